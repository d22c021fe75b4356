#error "Heddle does not have cuFFT (cufft.h). It has cuBLAS, cuRAND, NVRTC, NVTX, Thrust and CUB."
