// CUDA's function and variable qualifiers. In plain C and C++, those about the device vanish.
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#ifdef __CUDA__
#define __location__(space) __attribute__((space))
#define __managed__ __attribute__((device, annotate("managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#else
#define __location__(space)
#define __managed__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#endif

// Portable code often defines these away before it includes a CUDA header.
#ifndef __host__
#define __host__ __location__(host)
#endif
#ifndef __device__
#define __device__ __location__(device)
#endif
#ifndef __global__
#define __global__ __location__(global)
#endif
#ifndef __shared__
#define __shared__ __location__(shared)
#endif
#ifndef __constant__
#define __constant__ __location__(constant)
#endif
#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

#define __grid_constant__ __location__(grid_constant)
#define __builtin_align__(bytes) __align__(bytes)
#define __no_return__ __attribute__((noreturn))
#define __nv_pure__ __attribute__((pure))
#define __thread__ __thread

// Hints that do not change what a program computes.
#define __inline_hint__
#define __maxnreg__(count)
#define __local_maxnreg__(count)
#define __device_builtin__
#define __cudart_builtin__

// The headers of NVIDIA's libraries use these. Nothing of ours is deprecated.
#define __NV_SILENCE_DEPRECATION_BEGIN
#define __NV_SILENCE_DEPRECATION_END

// Calling conventions, which only Windows distinguishes.
#define CUDARTAPI
#define CUDARTAPI_CDECL
#define CUDART_CB

#ifdef __cplusplus
#define __HEDDLE_DEFAULT(value) = value
#else
#define __HEDDLE_DEFAULT(value)
#endif

#define __HEDDLE_INLINE static __inline__ __attribute__((always_inline, unused)) __host__ __device__

#endif
