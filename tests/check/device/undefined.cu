// Reads of what was never written: relied on, discarded, or only padding.
#include "kernels.h"

KERNEL_SCENE(shared_that_nobody_writes, 1) {
    __shared__ int tile[64];
    data[TID] = tile[TID]; // finds: unwritten-read
}

KERNEL_SCENE(last_element_is_copied, 1) {
    __shared__ int tile[64];
    if (TID < 63) tile[TID] = 1;
    __syncthreads();
    data[TID] = tile[TID]; // finds: unwritten-read
}

KERNEL_SCENE(passed_on_through_shared_memory, 1) {
    __shared__ int first[64], second[64];
    if (TID) first[TID] = 1;
    __syncthreads();
    second[63 - TID] = first[TID] + 1; // finds: unwritten-read
    __syncthreads();
    if (second[TID] > 5) data[TID] = 1; // names: unwritten-read
}

KERNEL_SCENE(passed_on_and_discarded, 1) {
    __shared__ int first[64], second[64];
    if (TID) first[TID] = 1;
    __syncthreads();
    second[63 - TID] = first[TID] + 1;
    __syncthreads();
    int value = second[TID];
    if (TID < 63 && value > 5) data[TID] = value;
}

KERNEL_SCENE(counted_at_a_barrier, 1) {
    __shared__ int tile[64];
    if (TID) tile[TID] = 1;
    __syncthreads();
    data[TID] = __syncthreads_count(tile[TID]); // finds: unwritten-read
}

struct Padded {
    char tag;
    double weight;
    short rank;
};

KERNEL_SCENE(padding_of_small_structs, 1) {
    __shared__ Padded first[64], second[64];
    first[TID].tag = 1;
    first[TID].weight = 2;
    first[TID].rank = 3;
    __syncthreads();
    second[TID] = first[63 - TID];
    __syncthreads();
    ((Padded *)data)[TID] = second[TID ^ 1];
}

struct Large {
    char tag;
    int values[40];
    char flag;
    double weight;
};

KERNEL_SCENE(padding_of_a_large_struct, 1) {
    __shared__ Large large;
    if (TID < 40) large.values[TID] = 1;
    if (TID == 0) large.weight = large.flag = large.tag = 1;
    __syncthreads();
    if (TID == 5) *(Large *)data = large;
}

__global__ void add_up(const int *values, int *total);

SCENE(hole_that_a_copy_passes_on) {
    Device first, second, total;
    OK(cudaMemset(first, 0, 63 * sizeof(int)));
    OK(cudaMemset(total, 0, sizeof(int)));
    OK(cudaMemcpy(second, first, BYTES, cudaMemcpyDeviceToDevice));
    add_up<<<1, 64>>>(second, total);
    OK(cudaDeviceSynchronize());
}

__global__ void add_up(const int *values, int *total) {
    atomicAdd(total, values[TID]); // finds: unwritten-read
}

__global__ void total_up(const int *from, int *total);

SCENE(managed_total_not_cleared) {
    Managed from, total;
    for (int i = 0; i < N; i++) from[i] = 0;
    total_up<<<N / 256, 256>>>(from, total);
    OK(cudaDeviceSynchronize());
}

__global__ void total_up(const int *from, int *total) {
    atomicAdd(total, from[blockIdx.x * blockDim.x + TID]); // finds: unwritten-read
}

__global__ void copy_last(const int *from, int *to);

SCENE(pinned_input_filled_in_part) {
    int *from;
    Device to;
    OK(cudaMallocHost(&from, 64 * BYTES));
    for (int i = 0; i < N; i++) from[i] = i;
    copy_last<<<1, 1>>>(from, to);
    OK(cudaFreeHost(from));
}

__global__ void copy_last(const int *from, int *to) {
    to[0] = from[N - 1];
    to[1] = from[64 * N - 1]; // finds: unwritten-read
}

__global__ void copy_when_told(volatile int *flag, int *data) {
    data[0] = 1;
    __threadfence_system();
    while (!*flag) continue;
    data[0] = data[N - 1];
}

SCENE(host_writes_managed_memory_later) {
    Managed between, during, flag;
    fill<<<1, 1>>>(between, 1);
    OK(cudaDeviceSynchronize());
    between[N - 1] = flag[0] = 1;
    copy_when_told<<<1, 1>>>(flag, between);
    OK(cudaDeviceSynchronize());
    flag[0] = 0;
    copy_when_told<<<1, 1>>>(flag, during);
    during[N - 1] = 0;
    __atomic_store_n(flag.at, 1, __ATOMIC_RELEASE);
    OK(cudaDeviceSynchronize());
}
