// bfloat16 numbers, which are the top halves of floats, alone and in pairs.
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include <cuda_fp16.h>

typedef struct __align__(2) {
    unsigned short x;
} __nv_bfloat16_raw;

typedef struct __align__(4) {
    unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
extern "C++" {
#include <heddle/narrow/formats.h>

#define __HEDDLE_ONE __nv_bfloat16
#define __HEDDLE_TWO __nv_bfloat162
#define __HEDDLE_ONE_RAW __nv_bfloat16_raw
#define __HEDDLE_TWO_RAW __nv_bfloat162_raw
#define __HEDDLE_NAME(before, after) before##bfloat16##after
#define __HEDDLE_FORMAT __heddle::brain16
#define __HEDDLE_NATIVE __bf16
#define __HEDDLE_PTX "bf16"
#define __HEDDLE_HAS_ARITHMETIC (__HEDDLE_ARCH >= 800)
#define __HEDDLE_HAS_ATOMICS (__HEDDLE_ARCH >= 900)
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __HEDDLE_CONVERTS 1
#else
#define __HEDDLE_CONVERTS 0
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __HEDDLE_ONE_OPERATORS 1
#else
#define __HEDDLE_ONE_OPERATORS 0
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __HEDDLE_TWO_OPERATORS 1
#else
#define __HEDDLE_TWO_OPERATORS 0
#endif
#include <heddle/narrow/types.h>

#include <heddle/narrow/arithmetic.h>

__HEDDLE_BOTH __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 x) { return {x, x}; }

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
}

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif

#endif
