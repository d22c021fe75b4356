// Each kernel is written once, in CUDA, and this header makes it OpenCL C too.
//
// Where OpenCL has an idiom of its own that its compilers know best (get_global_id, sub-group
// functions), a peer gets that idiom. A peer's speed also depends on the type of its indices, so it
// is built with each INDEX in turn and keeps the fastest. CUDA always gets `int`.
#include "shapes.h"

#ifdef __OPENCL_VERSION__

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef INDEX index_t;
typedef SIGNED_INDEX signed_index_t;

#define KERNEL __kernel void
#define WARP_KERNEL __attribute__((intel_reqd_sub_group_size(32))) KERNEL
#define IN(type) __global const type *restrict
#define OUT(type) __global type *restrict

#define AXIS_x 0
#define AXIS_y 1
#define AXIS_z 2
#define THREAD(axis) ((index_t)get_local_id(AXIS_##axis))
#define BLOCK(axis) ((index_t)get_group_id(AXIS_##axis))
#define BLOCK_SIZE(axis) ((index_t)get_local_size(AXIS_##axis))
#define GLOBAL_THREAD(axis) ((index_t)get_global_id(AXIS_##axis))
#define GLOBAL_SIZE(axis) ((index_t)get_global_size(AXIS_##axis))

#define __device__ static
#define __shared__ __local
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE)
#define atomicAdd atomic_add
#define warp_sum sub_group_reduce_add
#define warp_max sub_group_reduce_max
#define make_float4(x, y, z, w) ((float4)(x, y, z, w))
#define cosf cos
#define expf exp
#define fabsf fabs
#define fmaxf fmax
#define logf log
#define rsqrtf rsqrt
#define sinf sin
#define sqrtf sqrt

#else

typedef int index_t;
typedef int signed_index_t;

#define KERNEL extern "C" __global__ void
#define WARP_KERNEL KERNEL
#define IN(type) const type *__restrict__
#define OUT(type) type *__restrict__

#define THREAD(axis) threadIdx.axis
#define BLOCK(axis) blockIdx.axis
#define BLOCK_SIZE(axis) blockDim.axis
#define GLOBAL_THREAD(axis) (blockIdx.axis * blockDim.axis + threadIdx.axis)
#define GLOBAL_SIZE(axis) (gridDim.axis * blockDim.axis)

__device__ inline float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_xor_sync(0xffffffff, value, offset);
    return value;
}

__device__ inline float warp_max(float value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, offset));
    return value;
}

#endif
