#error "Heddle does not have cuFFT (cufftw.h). It has cuBLAS, cuRAND, NVRTC, NVTX, Thrust and CUB."
