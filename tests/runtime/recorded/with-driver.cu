// flags: -lcuda
// The runtime and the driver API in one program share contexts and handles.
#include "show.cuh"

#include <cuda.h>

__device__ int counter = 5;
__global__ void count(int amount) { counter += amount; }

static int counted() {
    int value = -1;
    count<<<1, 1>>>(1);
    MUST(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    return value;
}

static void primary_context() {
    CUcontext current, primary;
    int device;
    MUST(cudaGetDevice(&device));
    VALUE(cuCtxGetCurrent(&current));
    VALUE(current == NULL);
    MUST(cudaSetDevice(0));
    VALUE(cuCtxGetCurrent(&current));
    VALUE(cuDevicePrimaryCtxRetain(&primary, 0));
    VALUE(current == primary);
    VALUE(counted());
    cudaFunction_t function;
    int amount = 10;
    void *arguments[] = {&amount};
    MUST(cudaGetFuncBySymbol(&function, (const void *)count));
    VALUE(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
    VALUE(counted());
    VALUE(cuDevicePrimaryCtxReset(0));
    VALUE(counted());
    VALUE(cuCtxSetCurrent(NULL));
    VALUE(counted());
}

static void own_contexts() {
    VALUE(counted());
    for (int round = 0; round < 2; round++) {
        CUcontext own, current;
        VALUE(cuCtxCreate(&own, NULL, 0, 0));
        VALUE(counted());
        VALUE(cuCtxGetCurrent(&current));
        VALUE(current == own);
        VALUE(cuCtxDestroy(own));
        VALUE(counted());
    }
}

int main() {
    PART(primary_context);
    PART(own_contexts);
}
