#error                                                                                             \
    "Heddle does not have cuSOLVER (cusolverDn.h). It has cuBLAS, cuRAND, NVRTC, NVTX, Thrust and CUB."
