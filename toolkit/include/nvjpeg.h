#error "Heddle does not have nvJPEG (nvjpeg.h). It has cuBLAS, cuRAND, NVRTC, NVTX, Thrust and CUB."
