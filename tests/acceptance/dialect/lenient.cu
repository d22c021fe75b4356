// What nvcc lets pass, with a warning at most.
#include <cstdio>

template <typename T> __device__ T pick(T) { return 1; }
template <> int pick<int>(int) { return 2; }
template <typename T> __host__ __device__ T both(T) { return 3; }
template <> __device__ int both<int>(int) { return 4; }

struct Plain {
    __device__ Plain() = default;
    int value = 5;
};

class Secret {
    int value = 6;
    friend int reveal(Secret);
};
__device__ int reveal(Secret secret) { return secret.value; }

__global__ void probe(int *out) {
#pragma unroll
    int sum = pick(1.0f) + 10 * pick(1) + 100 * both(1);
#pragma unroll
#pragma unroll 2
    for (int i = 0; i < 4; i++) sum += 1000;
    switch (*out) {
    case 0:
        int plain = Plain().value;
        sum += 10000 * plain;
        break;
    case 1: sum = 0;
    }
    *out = sum + 100000 * reveal(Secret()) + ((unsigned)out & 3);
}

__device__ int add_one(int *out) { atomicAdd(out, 1); }

// Only one lane has a value to give.
__global__ void broadcast(int *out) {
    int ticket;
    if (threadIdx.x == 0) ticket = atomicAdd(out, 100);
    ticket = __shfl_sync(~0u, ticket, 0);
    if (ticket == 0) add_one(out);
}

void show(int *out) {
    cudaDeviceSynchronize();
    printf("%d\n", *out);
    *out = 0;
}

main() {
    int *out;
    cudaMallocManaged(&out, sizeof *out);
    *out = Plain().value - 5;
    probe<<<1, 1>>>(out);
    show(out);
    broadcast<<<1, 32>>>(out);
    show(out);
}
