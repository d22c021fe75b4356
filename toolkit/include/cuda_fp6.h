// Six-bit floating-point formats, a byte to each element. They only convert.
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__
#define __CUDA_FP6_TYPES_EXIST__

#include <cuda_fp8.h>

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned __nv_fp6x4_storage_t;

typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus
extern "C++" {
namespace __heddle {
using e2m3 = finite_coding<2, 3>;
using e3m2 = finite_coding<3, 2>;
} // namespace __heddle

#define __HEDDLE_FP6(format, member)                                                               \
    (format == __NV_E2M3 ? __heddle::e2m3::member : __heddle::e3m2::member)
__HEDDLE_FINITE_FUNCTIONS(fp6, 8, __HEDDLE_FP6)
__HEDDLE_TINY_CLASSES(fp6, e2m3)
__HEDDLE_TINY_CLASSES(fp6, e3m2)
}
#endif

#endif
