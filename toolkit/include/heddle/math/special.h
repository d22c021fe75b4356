// The error functions and their inverses, and the gamma functions.
#ifndef HEDDLE_MATH_SPECIAL_H
#define HEDDLE_MATH_SPECIAL_H

#include <heddle/math/exponentials.h>
#include <heddle/math/roots.h>
#include <heddle/math/special_polynomials.h>
#include <heddle/math/trigonometry.h>

namespace __heddle {
namespace math {

// For a >= 0. Shepherd and Laframboise's change of variable makes (1 + 2a) erfcx(a) nearly flat,
// so one polynomial serves the whole half line.
template <class Real> __HEDDLE_BOTH Real positive_erfcx(Real a) {
    __HEDDLE_UNFUSED
    constexpr Real huge = 0x1p60f;
    Real bounded = at_most(a, huge), inverse = reciprocal(bounded + 3);
    Real q = (bounded - 3) * inverse;
    q = fma(fma(-q, bounded, fma(q + 1, -3, bounded)), inverse, q);
    Real excess = polynomial::erfcx(q);
    if (rarely(a > huge)) return constants<Real>::rsqrt_pi / a;
    Real half_inverse = reciprocal(a + Real(0.5)) / 2;
    Real quotient = fma(excess, half_inverse, half_inverse);
    return fma(fma(quotient, -2 * a, 1) - quotient + excess, half_inverse, quotient);
}

template <class Real> __HEDDLE_BOTH Real erfcx(Real x) {
    Real mirrored = positive_erfcx(fabs(x));
    return x < 0 ? fma(exp(product(x, x)), 2, -mirrored) : mirrored;
}

template <class Real> __HEDDLE_BOTH Real erfc(Real x) {
    __HEDDLE_UNFUSED
    Real mirrored = positive_erfcx(fabs(x)) * exp(product(x, -x));
    return x < 0 ? 2 - mirrored : mirrored;
}

// Only the exponential is sensitive to the rounding of x / sqrt(2), and it does not see it.
template <class Real> __HEDDLE_BOTH Real normcdf(Real x) {
    __HEDDLE_UNFUSED
    Real scaled_tail = positive_erfcx(fabs(x) * (constants<Real>::sqrt2 / 2)) / 2;
    Real tail = scaled_tail * exp(product(x, -x / 2));
    return x > 0 ? 1 - tail : tail;
}

template <class Real> __HEDDLE_BOTH Real erf(Real x) {
    __HEDDLE_UNFUSED
    if (is_below(x, 1)) return fma(polynomial::erf(x * x), x, x);
    Real beyond = at_most(fabs(x), by_type<Real>(4, 6)) - 1;
    return copysign(1 - exp2(polynomial::log2_erfc(beyond)), x);
}

// erfinv(x), given also 1 - x^2, which the caller can compute without cancellation.
template <class Real> __HEDDLE_LONG Real invert_erf(Real x, Real complement) {
    Real w = -log(complement);
    if (w < 5) return fma(polynomial::erfinv(w), x, x);
    if (!is_finite(w)) return w * x;
    Real root = sqrt(w);
    return x * fma(polynomial::erfinv_tail(reciprocal(root)), root, root);
}

template <class Real> __HEDDLE_BOTH Real erfinv(Real x) {
    return copysign(invert_erf(x, fma(x, -x, 1)), x);
}
template <class Real> __HEDDLE_BOTH Real erfcinv(Real y) {
    __HEDDLE_UNFUSED
    return invert_erf(1 - y, fma(y, -y, 2 * at_most(y, Real(2))));
}
template <class Real> __HEDDLE_BOTH Real normcdfinv(Real p) {
    using Constants = constants<Real>;
    Real root = erfcinv(2 * p);
    return is_finite(root) ? fma(root, -Constants::sqrt2, fma(root, -Constants::sqrt2_tail, 0))
                           : -root;
}

// lgamma(x) - (x - 1/2) log x + x - log sqrt(2 pi), for x >= 8.
template <class Real> __HEDDLE_BOTH Real stirling_correction(Real x) {
    Real inverse = 1 / x;
    return inverse * polynomial::stirling(inverse * inverse);
}

template <class Real> __HEDDLE_LONG Real positive_lgamma(Real x) {
    __HEDDLE_UNFUSED
    if (!(x < 8))
        return fma(x - Real(0.5), log(x) - 1,
                   stirling_correction(x) + (constants<Real>::log_sqrt_two_pi - Real(0.5)));
    if (x < Real(1.5)) {
        Real t = x < Real(0.5) ? x : x - 1;
        return fma(t, polynomial::lgamma1(t), x < Real(0.5) ? -log(x) : 0);
    }
    Real factors = 1;
    while (x > Real(2.5)) factors *= --x;
    return fma(x - 2, polynomial::lgamma2(x - 2), log(factors));
}

template <class Real> __HEDDLE_BOTH Real lgamma(Real x) {
    __HEDDLE_UNFUSED
    if (!(x < -0x1p-60f)) return positive_lgamma(fabs(x));
    if (x == trunc(x)) return infinity<Real>();
    // The reflection formula cancels, so floats take it in double precision.
    double a = -x;
    return Real(-log(fabs(sinpi(a) * a) * (constants<double>::two_over_pi / 2)) -
                positive_lgamma(a));
}

// lgamma(x) for x >= 8, precise enough to be exponentiated.
template <class Real> __HEDDLE_BOTH sum<Real> fine_lgamma(Real x) {
    __HEDDLE_UNFUSED
    sum<Real> leading = product(fine_log(split_near_one(x)), x - Real(0.5));
    sum<Real> rough = ordered_sum(leading.head, -x);
    sum<Real> total =
        ordered_sum(rough.head, constants<Real>::log_sqrt_two_pi + stirling_correction(x));
    return {total.head, total.tail + (rough.tail + leading.tail)};
}

// Floats use this too. The recurrence makes factorials exact for as long as they fit.
template <int = 0> __HEDDLE_LONG double double_tgamma(double x) {
    __HEDDLE_UNFUSED
    if (x < 0 && x == trunc(x)) return not_a_number<double>();
    if (!is_finite(x)) return x;
    if (!is_below(x, 24)) {
        sum<double> logarithm = fine_lgamma(fmin(fabs(x), 200));
        if (x > 0) return exp(logarithm);
        scaled<double> parts = exp_in_parts(sum<double>{-logarithm.head, -logarithm.tail});
        return ldexp(parts.value * (2 * constants<double>::half_pi) / (-x * sinpi(x)),
                     parts.exponent);
    }
    double n = rint(x), t = x - n, inverse = fma(t, polynomial::rgamma(t), 1);
    sum<double> factors = {1, 0};
    for (int k = min(int(n), 1); k < max(int(n), 1); k++) factors = product(factors, x - k);
    double whole = factors.tail == 0 ? factors.head : factors.head + factors.tail;
    return n > 0 ? whole / inverse : 1 / (whole * inverse);
}
template <class Real> __HEDDLE_BOTH Real tgamma(Real x) { return Real(double_tgamma(x)); }

} // namespace math
} // namespace __heddle

#endif
