// Launches and kernels that go wrong. Most of these errors outlive their case, so each case needs a
// process of its own.
#include "cases.h"

__global__ void store(unsigned *place, unsigned thread) {
    if (thread_in_grid() == thread) *place = 1;
}

CASE(bad_launch_shapes) {
    const dim3 shapes[][2] = {
        {1, 0},          {0, 1},          {1, 1025},          {1, {33, 32}},
        {1, {1, 1, 65}}, {{1, 65536}, 1}, {{1, 1, 65536}, 1}, {1u << 31, 1},
    };
    Array<> flag(1);
    for (const dim3 *shape : shapes) {
        store<<<shape[0], shape[1]>>>(flag, 0);
        // Before CUDA 13, this was cudaErrorInvalidConfiguration.
        EXPECT(cudaGetLastError(), cudaErrorInvalidValue);
    }
    store<<<1, 1, 1 << 20>>>(flag, 0);
    EXPECT(cudaGetLastError(), cudaErrorInvalidValue);
    flag.check_all(0);
    store<<<1, 1024>>>(flag, 1023);
    flag.check_all(1);
}

static void expect_sticky(cudaError_t error) {
    void *memory = nullptr;
    EXPECT(cudaDeviceSynchronize(), error);
    cudaGetLastError();
    EXPECT(cudaMalloc(&memory, 4), error);
}

CASE(null_store) {
    store<<<100, 64>>>(nullptr, 4321);
    expect_sticky(cudaErrorIllegalAddress);
}

__global__ void load_between_barriers(const unsigned *const *pointers, unsigned *output) {
    __syncthreads();
    unsigned value = *pointers[threadIdx.x];
    output[threadIdx.x] = value + __syncthreads_count(value);
}

CASE(null_load_in_one_lane) {
    Array<> output(64);
    Array<const unsigned *> pointers(64,
                                     [&](unsigned i) { return i == 37 ? nullptr : output.data; });
    load_between_barriers<<<4, 64>>>(pointers, output);
    expect_sticky(cudaErrorIllegalAddress);
}

__global__ void fault_with_lock_held(unsigned *lock, unsigned *nowhere) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    atomicExch(lock, atomicAdd(nowhere, 1));
}

CASE(fault_ends_waiting_blocks) {
    Array<> lock(1);
    fault_with_lock_held<<<8, 1>>>(lock, nullptr);
    expect_sticky(cudaErrorIllegalAddress);
}

__global__ void trap_in(unsigned thread) {
    if (thread_in_grid() == thread) __trap();
}

CASE(trap_in_one_lane) {
    trap_in<<<2, 64>>>(1000);
    EXPECT(cudaDeviceSynchronize(), cudaSuccess);
    trap_in<<<2, 64>>>(77);
    expect_sticky(cudaErrorLaunchFailure);
}
