// Stands in for a libcuda.so.1 whose cuInit returns $FAKE_RESULT.
#include <cuda.h>

CUresult cuInit(unsigned flags) {
    return flags ? CUDA_ERROR_INVALID_VALUE : (CUresult)strtol(getenv("FAKE_RESULT"), NULL, 10);
}

CUresult cuDeviceGetCount(int *count) {
    *count = 1;
    return CUDA_SUCCESS;
}
