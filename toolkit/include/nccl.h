#error "Heddle does not have NCCL (nccl.h). It has cuBLAS, cuRAND, NVRTC, NVTX, Thrust and CUB."
