#error                                                                                             \
    "Heddle does not have cuSOLVER (cusolverSp.h). It has cuBLAS, cuRAND, NVRTC, NVTX, Thrust and CUB."
