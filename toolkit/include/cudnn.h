#error "Heddle does not have cuDNN (cudnn.h). It has cuBLAS, cuRAND, NVRTC, NVTX, Thrust and CUB."
