// The public names of the math library. The algorithms are in math/, in namespace __heddle.
//
// A function of the C library gets a __device__ overload beside the host's declaration. The C++
// overloads in <cmath> are constexpr, and so callable on the device already; they do the promotion
// of integer and mixed arguments, and then call __builtin_NAME. In the device pass, a function of
// that name in namespace std hides the builtin and leads back here.
#ifndef HEDDLE_MATH_H
#define HEDDLE_MATH_H

#ifdef __CUDA_ARCH__
#define __HEDDLE_BEHIND_BUILTIN(Result, name, parameters, arguments)                               \
    namespace std {                                                                                \
    __HEDDLE_YIELDING __HEDDLE_BOTH Result __builtin_##name parameters {                           \
        return ::name arguments;                                                                   \
    }                                                                                              \
    }
#else
#define __HEDDLE_BEHIND_BUILTIN(Result, name, parameters, arguments)
#endif

#define __HEDDLE_SIMPLE(name, builtin)                                                             \
    __HEDDLE_DEVICE float name##f(float x) { return builtin(x); }                                  \
    __HEDDLE_DEVICE double name(double x) { return builtin(x); }
__HEDDLE_SIMPLE(sqrt, __builtin_elementwise_sqrt)
__HEDDLE_SIMPLE(fabs, __builtin_elementwise_abs)
__HEDDLE_SIMPLE(floor, __builtin_elementwise_floor)
__HEDDLE_SIMPLE(ceil, __builtin_elementwise_ceil)
__HEDDLE_DEVICE float fminf(float x, float y) { return __builtin_fminf(x, y); }
__HEDDLE_DEVICE float fmaxf(float x, float y) { return __builtin_fmaxf(x, y); }
__HEDDLE_BEHIND_BUILTIN(float, sqrtf, (float x), (x))

#endif
