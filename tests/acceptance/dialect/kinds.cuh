// The forms of the other files here, in a header, in macros and in templates.
#pragma once

#define LAUNCH(kernel, ...) kernel << <1, 2 >> > (__VA_ARGS__)
#define CONFIGURE(kernel, ...) kernel<<<__VA_ARGS__>>>
#define SHAPE {3, 1, 1}
#define SHARED __shared__
#define SCRATCH(type, name) __device__ SHARED type name
#define READ_SPECIAL(to, name) asm volatile("mov.u32 %0, %" #name ";" : "=r"(to))
#define LANE "%laneid"
#define UNROLL #pragma unroll

#ifdef __CUDA_ARCH__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

template <typename T> struct Cell {
    T value;
    __device__ Cell() : value(100) {}
    __host__ __device__ T twice() const;
};
template <typename T> T Cell<T>::twice() const { return 2 * value; }

template <typename T> ANYWHERE T thrice(T x) { return 3 * x; }

struct Sum {
    int value;
    ANYWHERE Sum(int start) : value(start) {}
    ANYWHERE Sum operator+(Sum other) const { return value + other.value; }
};

template <typename T> __device__ T same(T x);
template <typename T> __host__ __device__ T same(T x) { return x; }

inline int host_only() { return 8; }
template <typename T> __host__ __device__ T either_template() { return host_only(); }
__host__ __device__ int either() { return either_template<int>(); }

static __managed__ int managed[2] = {5, 6};
static __constant__ const int table[2] = {0, 0};
inline void fill_table(const int *values) { cudaMemcpyToSymbol(table, values, sizeof table); }

template <typename T> __global__ void shared_objects(int *out) {
    __shared__ Cell<T> cells[2];
    SCRATCH(T, scratch[2]);
    cells[threadIdx.x].value = threadIdx.x + 1;
    scratch[threadIdx.x] = 10;
    __syncthreads();
    atomicAdd(out, cells[1 - threadIdx.x].twice() + scratch[1 - threadIdx.x]);
}

template <typename T> __global__ void dynamic_struct(int *out) {
    extern __shared__ T whole;
    whole.value = 21;
    *out = whole.twice();
}

template <int Scale> __global__ void registers(int *out) {
    int lane, again;
    READ_SPECIAL(lane, laneid);
    asm("mov.u32 %0, " LANE ";" : "=r"(again));
    auto thread = threadIdx;
    UNROLL
    for (int i = 0; i < Scale; i++) atomicAdd(out, lane + again + thread.x);
}

template <typename T> void launch_template(T *out) { registers<2> << <1, SHAPE >> > (out); }
