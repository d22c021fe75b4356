// Errors that the program does and does not look at.
#include "../scenes.h"

#include <cassert>
#include <cuda.h>

const size_t TOO_MUCH = (size_t)1 << 60;

SCENE(result_dropped) {
    int *data;
    cudaSetDevice(99);                                // finds: unchecked-error
    cudaMalloc(&data, TOO_MUCH);                      // finds: unchecked-error
    for (int i = 0; i < 3; i++) cudaStreamDestroy(0); // finds: unchecked-error
}

SCENE(result_used) {
    int *data;
    if (cudaMalloc(&data, TOO_MUCH) != cudaSuccess) data = nullptr;
    EXPECT(!data);
    cudaError_t kept = cudaSetDevice(99);
    fflush(stdout);
    EXPECT(kept == cudaErrorInvalidDevice);
    EXPECT(*cudaGetErrorString(cudaSetDevice(98)));
    (void)cudaSetDevice(97);
}

static __attribute__((noinline)) cudaError_t choose(int device) { return cudaSetDevice(device); }

SCENE(result_passed_on) { EXPECT(choose(99) == cudaErrorInvalidDevice); }

SCENE(launch_fails) {
    Device data;
    fill<<<1, 2048>>>(data, 0); // finds: unchecked-error
    static int host[N];
    OK(cudaMemcpy(host, data, BYTES, cudaMemcpyDeviceToHost));
    OK(cudaDeviceSynchronize());
}

SCENE(asked_later) {
    Device data;
    fill<<<0, 32>>>(data, 0);
    cudaSetDevice(99);
    EXPECT(cudaPeekAtLastError());
    cudaSetDevice(98);
    cudaGetLastError();
}

SCENE(asked_too_soon) {
    for (int device : {99, 98}) {
        cudaGetLastError();
        cudaSetDevice(device); // finds: unchecked-error
    }
}

SCENE(driver_call) {
    CUdevice device;
    OK(cuInit(0));
    EXPECT(cuDeviceGet(&device, 99));
    cuDeviceGet(&device, 98); // finds: unchecked-error
}

__global__ void give_up();

// The errors that repeat the fault are no findings of their own.
SCENE(fault_ignored) {
    int *data;
    OK(cudaMalloc(&data, BYTES));
    give_up<<<1, 1>>>();
    cudaDeviceSynchronize();
    cudaFree(data);
}

__global__ void give_up() {
    __trap(); // finds: crash
}

__global__ void insist();

SCENE(failed_assertion) {
    insist<<<1, 4>>>();
    EXPECT(cudaDeviceSynchronize() == cudaErrorAssert);
}

__global__ void insist() {
    assert(threadIdx.x < 3); // finds: crash
}

__global__ void descend(int *data);

SCENE(endless_recursion) {
    int *data;
    OK(cudaMalloc(&data, BYTES));
    descend<<<1, 1>>>(data);
    EXPECT(cudaDeviceSynchronize());
}

// The stack may run out at any of these calls.
// clang-format off
__device__ int depth(int n) { return n ? depth(n + 1) * n + depth(n + 2) : 0; } __global__ void descend(int *data) { *data = depth(1); } // finds: crash
// clang-format on

__global__ void call(void (*function)());

SCENE(null_function) {
    call<<<1, 1>>>(nullptr);
    EXPECT(cudaDeviceSynchronize());
}

__global__ void call(void (*function)()) {
    function(); // finds: crash
}

__global__ void print(const char *text) { printf("%s", text); }

SCENE(fault_without_a_line) {
    print<<<1, 1>>>((const char *)16); // finds: crash
    EXPECT(cudaDeviceSynchronize());
}
