// The four-bit floating-point format, packed two to a byte. It only converts.
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__
#define __CUDA_FP4_TYPES_EXIST__

#include <cuda_fp6.h>

typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;

typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus
extern "C++" {
namespace __heddle {
using e2m1 = finite_coding<2, 1>;
} // namespace __heddle

#define __HEDDLE_FP4(format, member) ((void)format, __heddle::e2m1::member)
__HEDDLE_FINITE_FUNCTIONS(fp4, 4, __HEDDLE_FP4)
__HEDDLE_TINY_CLASSES(fp4, e2m1)
}
#endif

#endif
