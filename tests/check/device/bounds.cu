// Overruns that the optimiser would remove, and pointers that only look wrong.
#include "kernels.h"

KERNEL_SCENE(local_write_in_unrolled_loop, 1) {
    int window[4];
    for (int i = 0; i <= 4; i++) window[i] = data[i]; // finds: overrun
    data[8 + TID] = window[0] + window[3];
}

KERNEL_SCENE(local_read_in_unrolled_loop, 1) {
    int window[4], sum = 0;
    for (int i = 0; i < 4; i++) window[i] = data[i];
    for (int i = 0; i <= 4; i++) sum += window[i]; // finds: overrun
    data[8 + TID] = sum;
}

__device__ int last_of(const int *values, int count);

KERNEL_SCENE(local_array_in_callee, 1) {
    int first[4] = {data[0], data[1], data[2], data[3]}, second[4] = {1, 2, 3, data[4]};
    data[8 + TID] = last_of(first, 4 + data[5]) + second[data[6]];
}

__device__ __noinline__ int last_of(const int *values, int count) {
    return values[count]; // finds: overrun
}

KERNEL_SCENE(shared_that_nobody_reads, 1) {
    __shared__ int tile[32];
    tile[TID] = data[0]; // finds: overrun
}

KERNEL_SCENE(one_of_two_shared_arrays, 1) {
    __shared__ int small[64], large[128];
    small[TID] = large[TID] = large[TID + 64] = 1;
    __syncthreads();
    const int *chosen = data[0] ? large : small;
    data[1 + TID] = chosen[TID + 1]; // finds: overrun
}

KERNEL_SCENE(null_pointer, 1) {
    int *nowhere = (int *)(size_t)data[0];
    nowhere[TID] = 1; // finds: overrun
}

KERNEL_SCENE(walk_back_from_the_end, 1) {
    __shared__ int first[64], second[64];
    first[TID] = second[TID] = 1;
    __syncthreads();
    int sum = 0;
    for (const int *at = first + 64; at != first + data[0];) sum += *--at;
    data[1 + TID] = sum + second[0];
}

__global__ void copy_by_distance(int *to, const int *from, const int *end) {
    for (const int *at = from + TID; at < end; at += blockDim.x) to[at - from] = *at;
}

__global__ void count_from_one(int *before_start) { before_start[1 + TID] = 1; }

SCENE(pointers_outside_their_arrays) {
    Device from, to;
    fill_on(0, from, 1);
    copy_by_distance<<<1, 64>>>(to, from, from.at + N);
    count_from_one<<<1, 64>>>(to.at - 1);
    OK(cudaDeviceSynchronize());
}

KERNEL_SCENE(local_of_another_thread, 1) {
    __shared__ int *chosen;
    int own = data[TID];
    if (TID == 0) chosen = &own;
    __syncthreads();
    data[TID] = *chosen; // finds: local-pointer
    __syncthreads();
}

KERNEL_SCENE(own_local_by_way_of_memory, 2) {
    __shared__ int *volatile places[64];
    int own[2] = {TID, 1};
    places[TID] = own;
    __syncthreads();
    data[blockIdx.x * 64 + TID] = places[TID][TID % 2];
}

__global__ void keep_local(int **place) {
    int own = TID;
    *place = &own;
}

__global__ void use_kept(int **place);

SCENE(local_of_an_earlier_kernel) {
    Device place;
    keep_local<<<1, 1>>>((int **)place.at);
    use_kept<<<1, 1>>>((int **)place.at);
}

__global__ void use_kept(int **place) {
    **place = 1; // finds: local-pointer
}
