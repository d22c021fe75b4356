// Recursion within and beyond cudaLimitStackSize, and a breakpoint with no debugger.
#include "show.cuh"

// Each call takes a little more than 1 KB.
__device__ __noinline__ unsigned descend(unsigned depth) {
    volatile unsigned frame[256];
    frame[depth % 256] = depth + threadIdx.x;
    return depth ? descend(depth - 1) * 3 + frame[depth % 256] : 0;
}

__global__ void recurse(unsigned *sum, unsigned depth) { atomicAdd(sum, descend(depth) % 1000); }

static void descend_with(size_t limit, unsigned depth) {
    unsigned *sum = device_array<unsigned>(1);
    printf("%u calls in %zu bytes\n", depth, limit);
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, limit));
    recurse<<<2, 40>>>(sum, depth);
    SHOW(cudaDeviceSynchronize());
    if (cudaDeviceSynchronize() == cudaSuccess) print_array("sum", sum, 1);
}

static void growing() {
    descend_with(8 << 10, 5);
    descend_with(64 << 10, 55);
    descend_with(200 << 10, 180);
    descend_with(8 << 10, 5);
}

static void overflowing() { descend_with(64 << 10, 1 << 20); }

__global__ void stop(bool stops) {
    if (stops) __brkpt();
}

static void breakpoint() {
    stop<<<1, 1>>>(false);
    SHOW(cudaDeviceSynchronize());
    stop<<<1, 1>>>(true);
    SHOW(cudaDeviceSynchronize());
}

int main() {
    PART(growing);
    PART(overflowing);
    PART(breakpoint);
}
