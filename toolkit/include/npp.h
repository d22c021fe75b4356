#error "Heddle does not have NPP (npp.h). It has cuBLAS, cuRAND, NVRTC, NVTX, Thrust and CUB."
