// Exponentials, logarithms, powers and the hyperbolic functions.
#ifndef HEDDLE_MATH_EXPONENTIALS_H
#define HEDDLE_MATH_EXPONENTIALS_H

#include <heddle/math/elementary_polynomials.h>
#include <heddle/math/exact.h>

namespace __heddle {
namespace math {

// x = value + exponent * ln 2, with the value at most ln 2 / 2 in magnitude.
template <class Real> __HEDDLE_BOTH scaled<Real> reduce_by_ln2(Real x) {
    using Constants = constants<Real>;
    integer<Real> n = round_product(x, Constants::log2_e);
    return {fma(n.real, -Constants::ln2_tail, fma(n.real, -Constants::ln2, x)), n.bits};
}

template <class Real> __HEDDLE_BOTH scaled<Real> exp_in_parts(Real x) {
    scaled<Real> reduced = reduce_by_ln2(x);
    Real r = reduced.value;
    return {fma(fma(polynomial::exp(r), r, 1), r, 1), reduced.exponent};
}

// Its error is under one ulp, so a result that can be exact is.
template <class Real> __HEDDLE_BOTH scaled<Real> exp_in_parts(sum<Real> x) {
    __HEDDLE_UNFUSED
    using Constants = constants<Real>;
    integer<Real> n = round_product(x.head, Constants::log2_e);
    sum<Real> r = ordered_sum(fma(n.real, -Constants::ln2, x.head),
                              fma(n.real, -Constants::ln2_tail, x.tail));
    return {1 + (r.head + fma(r.head * r.head, polynomial::exp(r.head), r.tail)), n.bits};
}

// Finishes base^x. The result is normal while |x| < limit, and zero or infinite well beyond it.
template <class Real> __HEDDLE_BOTH Real compose_power(scaled<Real> parts, Real x, Real limit) {
    __HEDDLE_UNFUSED
    if (!rarely(!is_below(x, limit))) return add_to_exponent(parts.value, parts.exponent);
    if (!is_below(x, limit * Real(1.5))) return x < 0 ? 0 : x + infinity<Real>();
    return scale_in_two_steps(parts.value, parts.exponent);
}

template <class Real> __HEDDLE_BOTH Real exp(sum<Real> x) {
    return compose_power(exp_in_parts(x), x.head, by_type<Real>(87, 708));
}

__HEDDLE_BOTH double exp(double x) { return compose_power(exp_in_parts(x), x, 708.0); }

__HEDDLE_BOTH double exp2(double x) {
    __HEDDLE_UNFUSED
    integer<double> n = round_product(x, 1.0);
    double r = x - n.real;
    return compose_power({fma(polynomial::exp2(r), r, 1), n.bits}, x, 1021.0);
}

__HEDDLE_BOTH double exp10(double x) {
    using Constants = constants<double>;
    integer<double> n = round_product(x, Constants::log2_10);
    double r = fma(n.real, -Constants::log10_2_tail, fma(n.real, -Constants::log10_2, x));
    return compose_power({fma(polynomial::exp10(r), r, 1), n.bits}, x, 307.0);
}

// 2^(x * factor). The integer part is held to the normal exponents, and the estimate takes what
// remains, however large, so that the ends of the range need no branch. The addition that rounds
// also biases that part, so one shift makes it a power of two.
__HEDDLE_BOTH float exp2_of_product(float x, sum<float> factor) {
    __HEDDLE_UNFUSED
    constexpr float shift = 0x1.8p23f + format<float>::bias;
    float shifted = fmin(fmax(fma(x, factor.head, shift), shift - 126), shift + 127);
    float rest = fma(x, factor.tail, fma(x, factor.head, shift - shifted));
    return estimate_exp2(rest) * bit_cast<float>(bit_cast<unsigned>(shifted) << 23);
}

__HEDDLE_BOTH float exp(float x) {
    return exp2_of_product(x, {constants<float>::log2_e, constants<float>::log2_e_tail});
}
__HEDDLE_BOTH float exp10(float x) {
    return exp2_of_product(x, {constants<float>::log2_10, constants<float>::log2_10_tail});
}
__HEDDLE_BOTH float exp2(float x) {
    return __HEDDLE_BY_SIDE(__HEDDLE_SINGLE(ex2_approx)(x), __builtin_exp2f(x));
}

// Where exp(x) / 2 has certainly overflowed.
template <class Real> __HEDDLE_BOTH Real exp_ceiling() { return by_type<Real>(89.5, 710.5); }

// Works on a quarter of the result, whose exponent is in range. Small arguments are not reduced,
// because the sum would cancel.
template <class Real> __HEDDLE_BOTH Real expm1(Real x) {
    __HEDDLE_UNFUSED
    scaled<Real> reduced = reduce_by_ln2(at_most(x < -40 ? -40 : x, exp_ceiling<Real>()));
    bool small = fabs(x) < Real(0.41);
    Real r = small ? x : reduced.value, excess = fma(r * r, polynomial::expm1(r), r);
    Real power = two_to<Real>(reduced.exponent - 2);
    return small ? copysign(excess, x) : 4 * fma(excess, power, power - Real(0.25));
}

// exp(|x|) + sign * exp(-|x|), halved.
template <class Real> __HEDDLE_BOTH Real mean_of_exponentials(Real x, Real sign) {
    scaled<Real> parts = exp_in_parts(at_most(fabs(x), exp_ceiling<Real>()));
    Real quarter = parts.value * two_to<Real>(parts.exponent - 2);
    return fma(quarter, 2, reciprocal(quarter) * (sign / 8));
}

template <class Real> __HEDDLE_BOTH Real cosh(Real x) { return mean_of_exponentials(x, Real(1)); }

template <class Real> __HEDDLE_BOTH Real sinh(Real x) {
    if (is_below(x, 1)) return fma(x * x * polynomial::sinh(x * x), x, x);
    return copysign(mean_of_exponentials(x, Real(-1)), x);
}

__HEDDLE_BOTH float tanh(float x) {
    __HEDDLE_UNFUSED
    float a = fabs(x), small = fma(x * x * polynomial::tanh(x * x), a, a);
    float large = fma(reciprocal(estimate_exp2(a * (2 * constants<float>::log2_e)) + 1), -2, 1);
    return copysign(a < 0.6f ? small : large, x);
}
__HEDDLE_BOTH double tanh(double x) {
    double a = fabs(x);
    if (is_below(x, 0.75)) return copysign(fma(x * x * polynomial::tanh(x * x), a, a), x);
    scaled<double> parts = exp_in_parts(2 * at_most(a, 20.0));
    return copysign(fma(reciprocal(fma(parts.value, two_to<double>(parts.exponent), 1)), -2, 1), x);
}

// A positive number is (1 + excess) * 2^exponent.
template <class Real> struct near_one {
    Real excess, exponent;
};

// For a positive normal x, with 1 + excess in [sqrt(1/2), sqrt(2)).
template <class Real> __HEDDLE_BOTH near_one<Real> split_near_one(Real x) {
    __HEDDLE_UNFUSED
    int exponent =
        (high_word(x) - high_word(constants<Real>::sqrt2 / 2)) >> format<Real>::high_shift;
    return {add_to_exponent(x, -exponent) - 1, Real(exponent)};
}

// The same for any x. For zero, infinity and what has no logarithm, the exponent is the logarithm.
template <class Real> __HEDDLE_BOTH near_one<Real> split_any(Real x) {
    __HEDDLE_UNFUSED
    if (!rarely(!is_positive_normal(x))) return split_near_one(x);
    if (!(x > 0 && is_finite(x)))
        return {0, x == 0 ? -infinity<Real>() : x > 0 ? x : not_a_number<Real>()};
    near_one<Real> boosted = split_near_one(x * two_to<Real>(64));
    return {boosted.excess, boosted.exponent - 64};
}

// u = 2f / (2 + f), for which log(1 + f) = 2 atanh(u / 2) = u + u^3 / 12 + ...
template <class Real> __HEDDLE_BOTH sum<Real> log_variable(Real f) {
    __HEDDLE_UNFUSED
    Real inverse = reciprocal(fma(f, 0.5, 1)), u = f * inverse;
    return {u, fma(f * Real(-0.5), u, f - u) * inverse};
}

// log(1 + f), as a sum and also rounded. A caller uses one, and the other is dead code.
template <class Real> struct small_log {
    sum<Real> parts;
    Real rounded;
};
__HEDDLE_BOTH small_log<float> log_near_one(float f) {
    float factor = f * polynomial::log1p(f);
    return {{f, f * factor}, fma(f, factor, f)};
}
__HEDDLE_BOTH small_log<double> log_near_one(double f) {
    __HEDDLE_UNFUSED
    sum<double> u = log_variable(f);
    double square = u.head * u.head, tail = fma(square * polynomial::log(square), u.head, u.tail);
    return {{u.head, tail}, u.head + tail};
}

// exponent * ln 2 + fraction. Rounded to a float, ln 2 is off by only 0.03 ulp.
__HEDDLE_BOTH float add_octaves(float exponent, float fraction) {
    return fma(exponent, constants<float>::ln2, fraction);
}
__HEDDLE_BOTH double add_octaves(double exponent, double fraction) {
    using Constants = constants<double>;
    return fma(exponent, Constants::short_ln2, fma(exponent, Constants::short_ln2_tail, fraction));
}

template <class Real> __HEDDLE_BOTH Real log(Real x) {
    near_one<Real> parts = split_any(x);
    return add_octaves(parts.exponent, log_near_one(parts.excess).rounded);
}

template <class Real> __HEDDLE_BOTH Real rounded_product(sum<Real> a, sum<Real> b) {
    return fma(a.head, b.head, fma(a.tail, b.head, a.head * b.tail));
}

template <class Real> __HEDDLE_BOTH Real log2(Real x) {
    __HEDDLE_UNFUSED
    using Constants = constants<Real>;
    near_one<Real> parts = split_any(x);
    return parts.exponent + rounded_product(log_near_one(parts.excess).parts,
                                            {Constants::log2_e, Constants::log2_e_tail});
}

// Exact for powers of ten, since programs count digits with it.
template <class Real> __HEDDLE_BOTH Real log10(Real x) {
    using Constants = constants<Real>;
    near_one<Real> parts = split_any(x);
    Real fraction = rounded_product(log_near_one(parts.excess).parts,
                                    {Constants::log10_e, Constants::log10_e_tail});
    return fma(parts.exponent, Constants::short_log10_2,
               fma(parts.exponent, Constants::short_log10_2_tail, fraction));
}

template <class Real> __HEDDLE_BOTH Real log1p(Real x) {
    __HEDDLE_UNFUSED
    Real whole = 1 + x;
    if (rarely(!is_positive_normal(whole * Real(0.25)))) return log(whole);
    near_one<Real> parts = split_near_one(whole);
    bool small = parts.exponent == 0;
    small_log<Real> fraction = log_near_one(small ? x : parts.excess);
    Real lost = (x - (whole - 1)) * reciprocal(whole);
    return small ? copysign(fraction.rounded, x)
                 : add_octaves(parts.exponent, fraction.parts.head + (fraction.parts.tail + lost));
}

// The logarithm of a positive finite number, with about ten more bits than the type has.
template <class Real> __HEDDLE_BOTH sum<Real> fine_log(near_one<Real> x) {
    __HEDDLE_UNFUSED
    using Constants = constants<Real>;
    sum<Real> u = log_variable(x.excess), square = product(u.head, u.head);
    sum<Real> cube = product(square, u.head);
    Real series = fma(square.head, polynomial::fine_log(square.head), Constants::twelfth_tail);
    sum<Real> factor = ordered_sum(Real(Constants::twelfth), series);
    Real head = fma(cube.head, factor.head, u.head);
    Real tail = fma(cube.head, factor.head, u.head - head);
    tail = fma(cube.tail, factor.head, fma(cube.head, factor.tail, tail));
    tail = fma(u.tail, fma(square.head, 0.25, 1), tail);
    Real total = fma(x.exponent, Constants::short_ln2, head);
    tail += fma(x.exponent, Constants::short_ln2, -total) + head;
    return {total, fma(x.exponent, Constants::short_ln2_tail, tail)};
}

template <class Real> __HEDDLE_BOTH Real pow(Real x, Real y) {
    if (__builtin_constant_p(y) && y == 2) return x * x;
    near_one<Real> parts = split_any(fabs(x));
    sum<Real> power = product(fine_log(parts), y);
    Real result = exp(power);
    if (!rarely(!(high_word(x) >= 0 && result == result))) return result;

    // A base of zero or infinity, or an infinite power of 1, has made a NaN.
    if (result != result) {
        if (y == 0 || x == 1 || (x == -1 && y == y && !is_finite(y))) return 1;
        Real direction = parts.exponent * y;
        result = direction < 0 ? 0 : direction * infinity<Real>();
    }
    if (trunc(y) != y) return x < 0 && is_finite(x) ? not_a_number<Real>() : result;
    return trunc(y / 2) != y / 2 ? copysign(result, x) : result;
}

// Beyond this, x^2 + 1 rounds to x^2.
template <class Real> __HEDDLE_BOTH bool dwarfs_one(Real x) {
    return x > two_to<Real>(format<Real>::fraction_bits / 2 + 2);
}

template <class Real> __HEDDLE_BOTH Real asinh(Real x) {
    __HEDDLE_UNFUSED
    Real a = fabs(x), excess = fma(a, a / (1 + sqrt(fma(a, a, 1))), a);
    Real logarithm = log1p(dwarfs_one(a) ? a - 1 : excess);
    return copysign(dwarfs_one(a) ? logarithm + constants<Real>::ln2 : logarithm, x);
}

template <class Real> __HEDDLE_BOTH Real acosh(Real x) {
    __HEDDLE_UNFUSED
    Real t = x - 1, logarithm = log1p(dwarfs_one(x) ? t : t + sqrt(fma(t, t, 2 * t)));
    if (x < 1) return not_a_number<Real>();
    return dwarfs_one(x) ? logarithm + constants<Real>::ln2 : logarithm;
}

template <class Real> __HEDDLE_BOTH Real atanh(Real x) {
    __HEDDLE_UNFUSED
    Real a = fabs(x);
    return copysign(log1p(2 * a / (1 - a)) / 2, x);
}

} // namespace math
} // namespace __heddle

#endif
