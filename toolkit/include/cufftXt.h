#error "Heddle does not have cuFFT (cufftXt.h). It has cuBLAS, cuRAND, NVRTC, NVTX, Thrust and CUB."
