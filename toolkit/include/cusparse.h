#error                                                                                             \
    "Heddle does not have cuSPARSE (cusparse.h). It has cuBLAS, cuRAND, NVRTC, NVTX, Thrust and CUB."
