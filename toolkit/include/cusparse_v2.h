#error                                                                                             \
    "Heddle does not have cuSPARSE (cusparse_v2.h). It has cuBLAS, cuRAND, NVRTC, NVTX, Thrust and CUB."
