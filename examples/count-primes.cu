// Combines the answers of many threads: within each warp of 32 by shuffles, which pass values from
// lane to lane, and then between warps by an atomic addition.
#include "check.h"

__device__ unsigned total;

static __device__ bool is_prime(unsigned n) {
    for (unsigned divisor = 2; divisor * divisor <= n; divisor++)
        if (n % divisor == 0) return false;
    return n >= 2;
}

__global__ void count_primes(unsigned limit) {
    // Each thread takes every so-manyth number, so a grid of any size covers them all.
    unsigned count = 0, stride = gridDim.x * blockDim.x;
    for (unsigned n = blockIdx.x * blockDim.x + threadIdx.x; n < limit; n += stride)
        count += is_prime(n);

    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        count += __shfl_down_sync(0xffffffff, count, distance);
    if (threadIdx.x % warpSize == 0) atomicAdd(&total, count);
}

int main() {
    unsigned limit = 100000, count;
    count_primes<<<64, 128>>>(limit);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyFromSymbol(&count, total, sizeof count));
    printf("There are %u primes below %u\n", count, limit);
}
