// Reinterpretation of bits, and conversions and arithmetic with an explicit rounding mode.
#ifndef HEDDLE_CONVERSIONS_H
#define HEDDLE_CONVERSIONS_H

#define __HEDDLE_REINTERPRET(To, name, From)                                                       \
    __HEDDLE_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }
__HEDDLE_REINTERPRET(int, __float_as_int, float)
__HEDDLE_REINTERPRET(unsigned, __float_as_uint, float)
__HEDDLE_REINTERPRET(float, __int_as_float, int)
__HEDDLE_REINTERPRET(float, __uint_as_float, unsigned)
__HEDDLE_REINTERPRET(long long, __double_as_longlong, double)
__HEDDLE_REINTERPRET(double, __longlong_as_double, long long)
#undef __HEDDLE_REINTERPRET

__HEDDLE_DEVICE int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
__HEDDLE_DEVICE int __double2loint(double x) { return int(__double_as_longlong(x)); }
__HEDDLE_DEVICE double __hiloint2double(int high, int low) { return __nvvm_lohi_i2d(low, high); }
__HEDDLE_DEVICE double __int2double_rn(int x) { return x; }
__HEDDLE_DEVICE double __uint2double_rn(unsigned x) { return x; }

#if defined(__CUDA_FTZ) && __CUDA_FTZ
#define __HEDDLE_FLUSHING(conversion) __nvvm_##conversion##_ftz
#else
#define __HEDDLE_FLUSHING(conversion) __nvvm_##conversion
#endif
#define __HEDDLE_DOUBLE(operation) __nvvm_##operation##_d

#define __HEDDLE_UNARY(Result, name, Operand, builtin)                                             \
    __HEDDLE_DEVICE Result name(Operand x) { return builtin(x); }
#define __HEDDLE_BINARY(Real, name, builtin)                                                       \
    __HEDDLE_DEVICE Real name(Real x, Real y) { return builtin(x, y); }

// The compiler never fuses these with a neighbouring operation.
#define __HEDDLE_ARITHMETIC(Real, letter, fused, FORM, mode, ptx)                                  \
    __HEDDLE_BINARY(Real, __##letter##add_##mode, FORM(add_##ptx))                                 \
    __HEDDLE_BINARY(Real, __##letter##mul_##mode, FORM(mul_##ptx))                                 \
    __HEDDLE_BINARY(Real, __##letter##div_##mode, FORM(div_##ptx))                                 \
    __HEDDLE_UNARY(Real, __##letter##rcp_##mode, Real, FORM(rcp_##ptx))                            \
    __HEDDLE_UNARY(Real, __##letter##sqrt_##mode, Real, FORM(sqrt_##ptx))                          \
    __HEDDLE_DEVICE Real __##letter##sub_##mode(Real x, Real y) { return FORM(add_##ptx)(x, -y); } \
    __HEDDLE_DEVICE Real __##fused##_##mode(Real x, Real y, Real z) {                              \
        return FORM(fma_##ptx)(x, y, z);                                                           \
    }

#define __HEDDLE_INTEGER_CONVERSIONS(Integer, name, code, mode, ptx)                               \
    __HEDDLE_UNARY(Integer, __float2##name##_##mode, float, __HEDDLE_FLUSHING(f2##code##_##ptx))   \
    __HEDDLE_UNARY(Integer, __double2##name##_##mode, double, __nvvm_d2##code##_##ptx)             \
    __HEDDLE_UNARY(float, __##name##2float_##mode, Integer, __nvvm_##code##2f_##ptx)

#define __HEDDLE_ROUNDING(mode, ptx)                                                               \
    __HEDDLE_ARITHMETIC(float, f, fmaf, __HEDDLE_SINGLE, mode, ptx)                                \
    __HEDDLE_ARITHMETIC(double, d, fma, __HEDDLE_DOUBLE, mode, ptx)                                \
    __HEDDLE_INTEGER_CONVERSIONS(int, int, i, mode, ptx)                                           \
    __HEDDLE_INTEGER_CONVERSIONS(unsigned, uint, ui, mode, ptx)                                    \
    __HEDDLE_INTEGER_CONVERSIONS(long long, ll, ll, mode, ptx)                                     \
    __HEDDLE_INTEGER_CONVERSIONS(unsigned long long, ull, ull, mode, ptx)                          \
    __HEDDLE_UNARY(double, __ll2double_##mode, long long, __nvvm_ll2d_##ptx)                       \
    __HEDDLE_UNARY(double, __ull2double_##mode, unsigned long long, __nvvm_ull2d_##ptx)            \
    __HEDDLE_UNARY(float, __double2float_##mode, double, __HEDDLE_FLUSHING(d2f_##ptx))             \
    __HEDDLE_DEVICE float __fmaf_ieee_##mode(float x, float y, float z) {                          \
        return __nvvm_fma_##ptx##_f(x, y, z);                                                      \
    }
__HEDDLE_ROUNDING(rn, rn)
__HEDDLE_ROUNDING(rz, rz)
__HEDDLE_ROUNDING(ru, rp)
__HEDDLE_ROUNDING(rd, rm)

#undef __HEDDLE_ROUNDING
#undef __HEDDLE_INTEGER_CONVERSIONS
#undef __HEDDLE_ARITHMETIC
#undef __HEDDLE_BINARY
#undef __HEDDLE_UNARY
#undef __HEDDLE_DOUBLE
#undef __HEDDLE_FLUSHING

#endif
