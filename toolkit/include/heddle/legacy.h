// Names from the first versions of CUDA, some of which take the rounding mode as an argument.
#ifndef HEDDLE_LEGACY_H
#define HEDDLE_LEGACY_H

#include <device_types.h>

#define __HEDDLE_OLD_NAME(Result, name, parameters, arguments)                                     \
    __HEDDLE_YIELDING __HEDDLE_DEVICE Result name parameters { return __##name arguments; }
__HEDDLE_OLD_NAME(int, float_as_int, (float x), (x))
__HEDDLE_OLD_NAME(unsigned, float_as_uint, (float x), (x))
__HEDDLE_OLD_NAME(float, int_as_float, (int x), (x))
__HEDDLE_OLD_NAME(float, uint_as_float, (unsigned x), (x))
__HEDDLE_OLD_NAME(int, mulhi, (int x, int y), (x, y))
__HEDDLE_OLD_NAME(long long, mul64hi, (long long x, long long y), (x, y))
__HEDDLE_OLD_NAME(int, mul24, (int x, int y), (x, y))
__HEDDLE_OLD_NAME(unsigned, umul24, (unsigned x, unsigned y), (x, y))
__HEDDLE_OLD_NAME(bool, syncthreads_and, (bool predicate), (predicate))
__HEDDLE_OLD_NAME(bool, syncthreads_or, (bool predicate), (predicate))
__HEDDLE_OLD_NAME(int, syncthreads_count, (bool predicate), (predicate))
#undef __HEDDLE_OLD_NAME

#define __HEDDLE_WITH_MODE(Result, name, usual, parameters, arguments)                             \
    __HEDDLE_YIELDING __HEDDLE_DEVICE Result name(__HEDDLE_LIST parameters,                        \
                                                  cudaRoundMode mode = usual) {                    \
        return mode == cudaRoundNearest  ? __##name##_rn arguments                                 \
               : mode == cudaRoundZero   ? __##name##_rz arguments                                 \
               : mode == cudaRoundPosInf ? __##name##_ru arguments                                 \
                                         : __##name##_rd arguments;                                \
    }
__HEDDLE_WITH_MODE(double, dadd, cudaRoundNearest, (double x, double y), (x, y))
__HEDDLE_WITH_MODE(double, dsub, cudaRoundNearest, (double x, double y), (x, y))
__HEDDLE_WITH_MODE(double, dmul, cudaRoundNearest, (double x, double y), (x, y))
__HEDDLE_WITH_MODE(int, float2int, cudaRoundZero, (float x), (x))
__HEDDLE_WITH_MODE(unsigned, float2uint, cudaRoundZero, (float x), (x))
__HEDDLE_WITH_MODE(int, double2int, cudaRoundZero, (double x), (x))
__HEDDLE_WITH_MODE(unsigned, double2uint, cudaRoundZero, (double x), (x))
__HEDDLE_WITH_MODE(long long, double2ll, cudaRoundZero, (double x), (x))
__HEDDLE_WITH_MODE(unsigned long long, double2ull, cudaRoundZero, (double x), (x))
__HEDDLE_WITH_MODE(float, int2float, cudaRoundNearest, (int x), (x))
__HEDDLE_WITH_MODE(float, uint2float, cudaRoundNearest, (unsigned x), (x))
__HEDDLE_WITH_MODE(double, ll2double, cudaRoundNearest, (long long x), (x))
__HEDDLE_WITH_MODE(double, ull2double, cudaRoundNearest, (unsigned long long x), (x))
#undef __HEDDLE_WITH_MODE

#endif
