// The public names of the math library. The algorithms are in math/.
//
// A function of the C library gets a __device__ overload beside the host's declaration. The C++
// overloads in <cmath> are constexpr, and so callable on the device already: they promote integer
// and mixed arguments, and then call __builtin_NAME. In the device pass, a function of that name in
// namespace std hides the builtin and leads back here.
#ifndef HEDDLE_MATH_H
#define HEDDLE_MATH_H

#include <heddle/math/bessel.h>

// The fast intrinsics, each one or two of the GPU's estimates.
__HEDDLE_DEVICE float __saturatef(float x) { return __HEDDLE_SINGLE(saturate)(x); }
__HEDDLE_DEVICE float __fdividef(float x, float y) { return __HEDDLE_SINGLE(div_approx)(x, y); }
__HEDDLE_DEVICE float __frsqrt_rn(float x) { return __heddle::math::rounded_rsqrt(x); }
__HEDDLE_DEVICE float __sinf(float x) { return __HEDDLE_SINGLE(sin_approx)(x); }
__HEDDLE_DEVICE float __cosf(float x) { return __HEDDLE_SINGLE(cos_approx)(x); }
__HEDDLE_DEVICE float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
__HEDDLE_DEVICE void __sincosf(float x, float *sin_x, float *cos_x) {
    *sin_x = __sinf(x);
    *cos_x = __cosf(x);
}
__HEDDLE_DEVICE float __log2f(float x) { return __HEDDLE_SINGLE(lg2_approx)(x); }
__HEDDLE_DEVICE float __logf(float x) { return __log2f(x) * __heddle::constants<float>::ln2; }
__HEDDLE_DEVICE float __log10f(float x) { return __log2f(x) * __heddle::constants<float>::log10_2; }
__HEDDLE_DEVICE float __expf(float x) {
    return __heddle::math::exp2(x * __heddle::constants<float>::log2_e);
}
__HEDDLE_DEVICE float __exp10f(float x) {
    return __heddle::math::exp2(x * __heddle::constants<float>::log2_10);
}
__HEDDLE_DEVICE float __powf(float x, float y) { return __heddle::math::exp2(y * __log2f(x)); }
__HEDDLE_DEVICE float __tanhf(float x) {
#if __HEDDLE_ARCH >= 750
    asm("tanh.approx.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return __heddle::math::tanh(x);
#endif
}

__HEDDLE_DEVICE float fdividef(float x, float y) { return x / y; }
__HEDDLE_DEVICE double fdivide(double x, double y) { return x / y; }
__HEDDLE_YIELDING __HEDDLE_DEVICE float saturate(float x) { return __saturatef(x); }

// The shapes of signature. Each gives DEFINE a result type, parameters and arguments.
#define __HEDDLE_X(DEFINE, Real, ...) DEFINE(Real, (Real x), (x), __VA_ARGS__)
#define __HEDDLE_XY(DEFINE, Real, ...) DEFINE(Real, (Real x, Real y), (x, y), __VA_ARGS__)
#define __HEDDLE_XYZ(DEFINE, Real, ...)                                                            \
    DEFINE(Real, (Real x, Real y, Real z), (x, y, z), __VA_ARGS__)
#define __HEDDLE_XYZW(DEFINE, Real, ...)                                                           \
    DEFINE(Real, (Real x, Real y, Real z, Real w), (x, y, z, w), __VA_ARGS__)
#define __HEDDLE_TO_INT(DEFINE, Real, ...) DEFINE(int, (Real x), (x), __VA_ARGS__)
#define __HEDDLE_TO_LONG(DEFINE, Real, ...) DEFINE(long, (Real x), (x), __VA_ARGS__)
#define __HEDDLE_TO_LONG_LONG(DEFINE, Real, ...) DEFINE(long long, (Real x), (x), __VA_ARGS__)
#define __HEDDLE_TO_PAIR(DEFINE, Real, ...)                                                        \
    DEFINE(void, (Real x, Real * sin_x, Real * cos_x), (x, sin_x, cos_x), __VA_ARGS__)
#define __HEDDLE_X_INT(DEFINE, Real, ...) DEFINE(Real, (Real x, int n), (x, n), __VA_ARGS__)
#define __HEDDLE_X_LONG(DEFINE, Real, ...) DEFINE(Real, (Real x, long n), (x, n), __VA_ARGS__)
#define __HEDDLE_ORDER_X(DEFINE, Real, ...) DEFINE(Real, (int n, Real x), (n, x), __VA_ARGS__)
#define __HEDDLE_X_EXPONENT(DEFINE, Real, ...)                                                     \
    DEFINE(Real, (Real x, int *exponent), (x, exponent), __VA_ARGS__)
#define __HEDDLE_X_WHOLE(DEFINE, Real, ...)                                                        \
    DEFINE(Real, (Real x, Real * whole), (x, whole), __VA_ARGS__)
#define __HEDDLE_XY_QUOTIENT(DEFINE, Real, ...)                                                    \
    DEFINE(Real, (Real x, Real y, int *quotient), (x, y, quotient), __VA_ARGS__)
#define __HEDDLE_ARRAY(DEFINE, Real, ...)                                                          \
    DEFINE(Real, (int count, const Real *values), (count, values), __VA_ARGS__)

// Who else has the name: see functions.def.
#define __HEDDLE_IN_LIBC(Result, parameters, arguments, name, algorithm)                           \
    __HEDDLE_DEVICE Result name parameters { return algorithm arguments; }
#define __HEDDLE_IN_CUDA(Result, parameters, arguments, name, algorithm)                           \
    __HEDDLE_YIELDING __HEDDLE_BOTH Result name parameters { return algorithm arguments; }
#ifdef __CUDA_ARCH__
#define __HEDDLE_IN_CMATH(Result, parameters, arguments, name, algorithm)                          \
    __HEDDLE_IN_LIBC(Result, parameters, arguments, name, algorithm)                               \
    namespace std {                                                                                \
    __HEDDLE_IN_CUDA(Result, parameters, arguments, __builtin_##name, ::name)                      \
    }
#else
#define __HEDDLE_IN_CMATH __HEDDLE_IN_LIBC
#endif

// <cmath> gives its own names an overload for floats; the others need one.
#define __HEDDLE_OVERLOAD_CMATH(shape, name, single, full)
#define __HEDDLE_OVERLOAD_BUILTIN(shape, name, single, full)
#define __HEDDLE_OVERLOAD_LIBC(shape, name, single, full)                                          \
    shape(__HEDDLE_IN_CUDA, float, name, __HEDDLE_BY_SIDE(single, full))
#define __HEDDLE_OVERLOAD_CUDA(shape, name, single, full)                                          \
    shape(__HEDDLE_IN_CUDA, float, name, single)
#define __HEDDLE_OVERLOAD_STORING(shape, name, single, full)                                       \
    shape(__HEDDLE_IN_LIBC, float, name, single)
#define __HEDDLE_IN_BUILTIN __HEDDLE_IN_LIBC
#define __HEDDLE_IN_STORING __HEDDLE_IN_LIBC

#define __HEDDLE_PRECISE(owner, shape, name, single, full)                                         \
    shape(__HEDDLE_IN_##owner, float, name##f, single)                                             \
        shape(__HEDDLE_IN_##owner, double, name, full)                                             \
            __HEDDLE_OVERLOAD_##owner(shape, name, single, full)
#define HEDDLE_FUNCTION(owner, shape, name, algorithm)                                             \
    __HEDDLE_PRECISE(owner, __HEDDLE_##shape, name, __heddle::math::algorithm,                     \
                     __heddle::math::algorithm)
#ifdef __USE_FAST_MATH__
#define HEDDLE_FUNCTION_OR_INTRINSIC(owner, shape, name)                                           \
    __HEDDLE_PRECISE(owner, __HEDDLE_##shape, name, __##name##f, __heddle::math::name)
#else
#define HEDDLE_FUNCTION_OR_INTRINSIC(owner, shape, name) HEDDLE_FUNCTION(owner, shape, name, name)
#endif
#include <heddle/math/functions.def>

__HEDDLE_IN_LIBC(float, (const char *tag), (tag), nanf, __heddle::math::nan<float>)
__HEDDLE_IN_LIBC(double, (const char *tag), (tag), nan, __heddle::math::nan<double>)

// glibc's names for the classification functions, which older programs call.
#define __HEDDLE_CLASSIFY(name, builtin)                                                           \
    __HEDDLE_TO_INT(__HEDDLE_IN_LIBC, float, name##f, builtin)                                     \
    __HEDDLE_TO_INT(__HEDDLE_IN_LIBC, double, name, builtin)
__HEDDLE_CLASSIFY(__isnan, __builtin_isnan)
__HEDDLE_CLASSIFY(__isinf, __builtin_isinf)
__HEDDLE_CLASSIFY(__finite, __builtin_isfinite)
__HEDDLE_CLASSIFY(__signbit, __builtin_signbit)

#endif
