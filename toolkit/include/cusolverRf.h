#error                                                                                             \
    "Heddle does not have cuSOLVER (cusolverRf.h). It has cuBLAS, cuRAND, NVRTC, NVTX, Thrust and CUB."
