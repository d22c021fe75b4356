// Complex numbers for C and C++, on the host and the device.
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <math.h>
#include <vector_types.h>

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

// Division first scales both operands, so that the divisor's squared magnitude stays in range.
#define __HEDDLE_COMPLEX(Complex, Real, f)                                                         \
    __HEDDLE_INLINE Complex make_##Complex(Real real, Real imaginary) {                            \
        Complex z = {real, imaginary};                                                             \
        return z;                                                                                  \
    }                                                                                              \
    __HEDDLE_INLINE Real cuCreal##f(Complex z) { return z.x; }                                     \
    __HEDDLE_INLINE Real cuCimag##f(Complex z) { return z.y; }                                     \
    __HEDDLE_INLINE Real cuCabs##f(Complex z) { return hypot##f(z.x, z.y); }                       \
    __HEDDLE_INLINE Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); }             \
    __HEDDLE_INLINE Complex cuCadd##f(Complex a, Complex b) {                                      \
        return make_##Complex(a.x + b.x, a.y + b.y);                                               \
    }                                                                                              \
    __HEDDLE_INLINE Complex cuCsub##f(Complex a, Complex b) {                                      \
        return make_##Complex(a.x - b.x, a.y - b.y);                                               \
    }                                                                                              \
    __HEDDLE_INLINE Complex cuCmul##f(Complex a, Complex b) {                                      \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                       \
    }                                                                                              \
    __HEDDLE_INLINE Complex cuCfma##f(Complex a, Complex b, Complex c) {                           \
        return make_##Complex(c.x + a.x * b.x - a.y * b.y, c.y + a.x * b.y + a.y * b.x);           \
    }                                                                                              \
    __HEDDLE_INLINE Complex cuCdiv##f(Complex a, Complex b) {                                      \
        Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                            \
        Complex conjugate = make_##Complex(b.x * scale, -b.y * scale);                             \
        Complex top = cuCmul##f(make_##Complex(a.x * scale, a.y * scale), conjugate);              \
        Real bottom = conjugate.x * conjugate.x + conjugate.y * conjugate.y;                       \
        return make_##Complex(top.x / bottom, top.y / bottom);                                     \
    }
__HEDDLE_COMPLEX(cuFloatComplex, float, f)
__HEDDLE_COMPLEX(cuDoubleComplex, double, )
#undef __HEDDLE_COMPLEX

__HEDDLE_INLINE cuComplex make_cuComplex(float real, float imaginary) {
    return make_cuFloatComplex(real, imaginary);
}
__HEDDLE_INLINE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
    return make_cuDoubleComplex((double)z.x, (double)z.y);
}
__HEDDLE_INLINE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
    return make_cuFloatComplex((float)z.x, (float)z.y);
}

#endif
