// Half precision: IEEE binary16 numbers, alone and in pairs.
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include <vector_types.h>

typedef struct __align__(2) {
    unsigned short x;
} __half_raw;

typedef struct __align__(4) {
    unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
extern "C++" {
#include <heddle/narrow/formats.h>

#define __HEDDLE_ONE __half
#define __HEDDLE_TWO __half2
#define __HEDDLE_ONE_RAW __half_raw
#define __HEDDLE_TWO_RAW __half2_raw
#define __HEDDLE_NAME(before, after) before##half##after
#define __HEDDLE_FORMAT __heddle::binary16
#define __HEDDLE_NATIVE _Float16
#define __HEDDLE_PTX "f16"
#define __HEDDLE_HAS_ARITHMETIC (__HEDDLE_ARCH >= 530)
#define __HEDDLE_HAS_ATOMICS (__HEDDLE_ARCH >= 700)
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __HEDDLE_CONVERTS 1
#else
#define __HEDDLE_CONVERTS 0
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __HEDDLE_ONE_OPERATORS 1
#else
#define __HEDDLE_ONE_OPERATORS 0
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __HEDDLE_TWO_OPERATORS 1
#else
#define __HEDDLE_TWO_OPERATORS 0
#endif
#include <heddle/narrow/types.h>

#include <heddle/narrow/arithmetic.h>

__HEDDLE_BOTH __half2 __half2half2(__half x) { return {x, x}; }

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
}

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif

#endif
