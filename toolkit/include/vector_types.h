#pragma GCC system_header /* also lets C89 take the comments below */
// The short vectors, such as float4, and dim3.
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

#define __HEDDLE_VECTOR(name, Element, alignment, ...)                                             \
    typedef struct __align__(alignment) name {                                                     \
        Element __VA_ARGS__;                                                                       \
    } name;

// Vectors of two and of four are aligned to their size, up to 16 bytes.
#define __HEDDLE_VECTORS(name, Element)                                                            \
    __HEDDLE_VECTOR(name##1, Element, sizeof(Element), x)                                          \
    __HEDDLE_VECTOR(name##2, Element, 2 * sizeof(Element), x, y)                                   \
    __HEDDLE_VECTOR(name##3, Element, sizeof(Element), x, y, z)                                    \
    __HEDDLE_VECTOR(name##4, Element, sizeof(Element) < 8 ? 4 * sizeof(Element) : 16, x, y, z, w)

// CUDA 13 lets a program choose the alignment of the vectors of 32 bytes.
#define __HEDDLE_WIDE_VECTORS(name, Element)                                                       \
    __HEDDLE_VECTOR(name##4_16a, Element, 16, x, y, z, w)                                          \
    __HEDDLE_VECTOR(name##4_32a, Element, 32, x, y, z, w)

// clang-format off
#define __HEDDLE_EACH_WIDE_ELEMENT(apply)                                                          \
    apply(long, long)                                                                              \
    apply(ulong, unsigned long)                                                                    \
    apply(longlong, long long)                                                                     \
    apply(ulonglong, unsigned long long)                                                           \
    apply(double, double)

#define __HEDDLE_EACH_ELEMENT(apply)                                                               \
    apply(char, signed char)                                                                       \
    apply(uchar, unsigned char)                                                                    \
    apply(short, short)                                                                            \
    apply(ushort, unsigned short)                                                                  \
    apply(int, int)                                                                                \
    apply(uint, unsigned)                                                                          \
    apply(float, float)                                                                            \
    __HEDDLE_EACH_WIDE_ELEMENT(apply)
// clang-format on

__HEDDLE_EACH_ELEMENT(__HEDDLE_VECTORS)
__HEDDLE_EACH_WIDE_ELEMENT(__HEDDLE_WIDE_VECTORS)

#undef __HEDDLE_VECTOR
#undef __HEDDLE_VECTORS
#undef __HEDDLE_WIDE_VECTORS

typedef struct dim3 {
    unsigned x, y, z;
#if defined(__cplusplus) && __cplusplus >= 201103L
    __host__ __device__ constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1)
        : x(__x), y(__y), z(__z) {}
    __host__ __device__ constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
    __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#elif defined(__cplusplus)
    __host__ __device__ dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1)
        : x(__x), y(__y), z(__z) {}
    __host__ __device__ dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
    __host__ __device__ operator uint3() const {
        uint3 __v = {x, y, z};
        return __v;
    }
#endif
} dim3;

#endif
