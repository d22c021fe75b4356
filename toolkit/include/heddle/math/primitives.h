// What the math library is built from. Each algorithm is a template for float and double, and runs
// on the host too, where exact operations stand in for the GPU's estimates.
//
// The same PTX runs on the GPU and on a CPU's vector lanes. So the common path of a function has
// no table, local array or call, and what is uncommon sits behind one `rarely` branch.
#ifndef HEDDLE_MATH_PRIMITIVES_H
#define HEDDLE_MATH_PRIMITIVES_H

#include <heddle/math/constants.h>

// For functions so long that the optimiser should decide whether to inline them.
#define __HEDDLE_LONG static __host__ __device__ inline __attribute__((nodebug))

// For a rare path that would bloat each of its callers.
#define __HEDDLE_COLD static __host__ __device__ __attribute__((noinline, const))

#ifdef __CUDA_ARCH__
#define __HEDDLE_BY_SIDE(device, host) device
#else
#define __HEDDLE_BY_SIDE(device, host) host
#endif

namespace __heddle {

template <class Real> __HEDDLE_BOTH Real horner(Real, Real last) { return last; }
template <class Real, class... Rest>
__HEDDLE_BOTH Real horner(Real x, Real first, Real second, Rest... rest) {
    return __builtin_elementwise_fma(horner(x, second, rest...), x, first);
}

namespace math {

// `high_shift` is the position of the exponent in the top 32 bits.
template <class Real> struct format;
template <> struct format<float> {
    using Bits = unsigned;
    static constexpr int fraction_bits = 23, bias = 127, high_shift = 23;
    static constexpr float smallest_normal = __FLT_MIN__;
};
template <> struct format<double> {
    using Bits = unsigned long long;
    static constexpr int fraction_bits = 52, bias = 1023, high_shift = 20;
    static constexpr double smallest_normal = __DBL_MIN__;
};

// A number held as an unevaluated sum, for about twice the precision.
template <class Real> struct sum {
    Real head, tail;
};

// value * 2^exponent.
template <class Real> struct scaled {
    Real value;
    int exponent;
};

template <class Real> __HEDDLE_BOTH Real by_type(float single, double full) {
    return sizeof(Real) == sizeof(float) ? Real(single) : Real(full);
}

__HEDDLE_BOTH bool rarely(bool condition) { return __builtin_expect(condition, false); }

template <class Real> __HEDDLE_BOTH Real infinity() { return __builtin_inff(); }
template <class Real> __HEDDLE_BOTH Real not_a_number() { return __builtin_nanf(""); }
template <class Real> __HEDDLE_BOTH bool is_finite(Real x) { return __builtin_isfinite(x); }

#define __HEDDLE_INSTRUCTION(name, builtin)                                                        \
    template <class Real, class... Rest> __HEDDLE_BOTH Real name(Real x, Rest... rest) {           \
        return __builtin_elementwise_##builtin(x, Real(rest)...);                                  \
    }
__HEDDLE_INSTRUCTION(fabs, abs)
__HEDDLE_INSTRUCTION(copysign, copysign)
__HEDDLE_INSTRUCTION(fmin, minnum)
__HEDDLE_INSTRUCTION(fmax, maxnum)
__HEDDLE_INSTRUCTION(fma, fma)
__HEDDLE_INSTRUCTION(sqrt, sqrt)
__HEDDLE_INSTRUCTION(floor, floor)
__HEDDLE_INSTRUCTION(ceil, ceil)
__HEDDLE_INSTRUCTION(trunc, trunc)
__HEDDLE_INSTRUCTION(rint, rint)
#undef __HEDDLE_INSTRUCTION

// Unlike fmin, this keeps a NaN.
template <class Real> __HEDDLE_BOTH Real at_most(Real x, Real limit) {
    return x > limit ? limit : x;
}

// The word with the sign and the exponent, and the word with the last bit.
__HEDDLE_BOTH int high_word(float x) { return bit_cast<int>(x); }
__HEDDLE_BOTH int high_word(double x) { return int(bit_cast<long long>(x) >> 32); }
template <class Real> __HEDDLE_BOTH int low_word(Real x) {
    return int(bit_cast<typename format<Real>::Bits>(x));
}
__HEDDLE_BOTH float with_high_word(float, unsigned high) { return bit_cast<float>(high); }
__HEDDLE_BOTH double with_high_word(double x, unsigned high) {
    return __HEDDLE_BY_SIDE(
        __nvvm_lohi_i2d(low_word(x), high),
        bit_cast<double>((unsigned long long)high << 32 | unsigned(low_word(x))));
}

// Flips the sign of x if the top bit of `sign` is set.
template <class Real> __HEDDLE_BOTH Real flip_sign(Real x, unsigned sign) {
    return with_high_word(x, high_word(x) ^ (sign & 0x80000000));
}

// |x| < limit, for a limit whose low word is zero. This spares the double-precision unit.
__HEDDLE_BOTH bool is_below(float x, float limit) { return fabs(x) < limit; }
__HEDDLE_BOTH bool is_below(double x, double limit) {
    return (high_word(x) & 0x7fffffff) < high_word(limit);
}

template <class Real> __HEDDLE_BOTH bool is_positive_normal(Real x) {
    constexpr unsigned unit = 1 << format<Real>::high_shift;
    return high_word(x) - unit < 2 * format<Real>::bias * unit;
}

// x * 2^n, where both x and the result are normal.
template <class Real> __HEDDLE_BOTH Real add_to_exponent(Real x, int n) {
    return with_high_word(x, high_word(x) + (unsigned(n) << format<Real>::high_shift));
}
template <class Real> __HEDDLE_BOTH Real two_to(int n) { return add_to_exponent(Real(1), n); }

// x * 2^n with one rounding, for x near 1 and n within twice the range of exponents.
template <class Real> __HEDDLE_BOTH Real scale_in_two_steps(Real x, int n) {
    return x * two_to<Real>(n >> 1) * two_to<Real>(n - (n >> 1));
}

// The integer nearest to x * factor, which must be under 2^22. The addition of a large number
// rounds it and leaves it in the low bits, which is cheaper than two conversions.
template <class Real> struct integer {
    Real real;
    int bits;
};
template <class Real> __HEDDLE_BOTH integer<Real> round_product(Real x, Real factor) {
    __HEDDLE_UNFUSED
    Real shift = Real(3ull << (format<Real>::fraction_bits - 1)), shifted = fma(x, factor, shift);
    return {shifted - shift, int(unsigned(low_word(shifted)) - low_word(shift))};
}

// Exact, if a's exponent is no less than b's.
template <class Real> __HEDDLE_BOTH sum<Real> ordered_sum(Real a, Real b) {
    __HEDDLE_UNFUSED
    Real head = a + b;
    return {head, a - head + b};
}
template <class Real> __HEDDLE_BOTH sum<Real> product(Real a, Real b) {
    Real head = a * b;
    return {head, fma(a, b, -head)};
}
template <class Real> __HEDDLE_BOTH sum<Real> product(sum<Real> a, Real b) {
    sum<Real> heads = product(a.head, b);
    return {heads.head, fma(a.tail, b, heads.tail)};
}

// The GPU's estimates, good to about 22 bits. They take subnormal numbers for zero.
__HEDDLE_BOTH float estimate_exp2(float x) {
    return __HEDDLE_BY_SIDE(__nvvm_ex2_approx_ftz_f(x), __builtin_exp2f(x));
}
__HEDDLE_BOTH float estimate_log2(float x) {
    return __HEDDLE_BY_SIDE(__nvvm_lg2_approx_ftz_f(x), __builtin_log2f(x));
}

// 1 / x within an ulp, where both are normal.
__HEDDLE_BOTH float reciprocal(float x) {
    return __HEDDLE_BY_SIDE(__nvvm_rcp_approx_ftz_f(x), 1 / x);
}
__HEDDLE_BOTH double reciprocal(double x) {
    double estimate = __HEDDLE_BY_SIDE(__nvvm_rcp_approx_ftz_d(x), 1 / x);
    double error = fma(-x, estimate, 1);
    return fma(fma(error, error, error), estimate, estimate);
}

// For zero, or x far from both ends of the range. Nearly always rounded correctly, with no branch.
__HEDDLE_BOTH float moderate_sqrt(float x) {
    __HEDDLE_UNFUSED
    float nonzero = x + format<float>::smallest_normal;
    float inverse = __HEDDLE_BY_SIDE(__nvvm_rsqrt_approx_ftz_f(nonzero), 1 / sqrt(nonzero));
    float root = x * inverse;
    return fma(fma(-root, root, x), inverse / 2, root);
}
__HEDDLE_BOTH double moderate_sqrt(double x) { return sqrt(x); }

} // namespace math
} // namespace __heddle

#endif
