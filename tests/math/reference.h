// The true values of the math functions, from MPFR.
#pragma once

#include <initializer_list>
#include <mpfr.h>

#include "wrappers.h"

struct Exact {
    mpfr_t value;

    Exact(double x = 0) {
        mpfr_init2(value, 128);
        mpfr_set_d(value, x, MPFR_RNDN);
    }
    Exact(const Exact &other) : Exact() { *this = other; }
    ~Exact() { mpfr_clear(value); }
    Exact &operator=(const Exact &other) {
        mpfr_set(value, other.value, MPFR_RNDN);
        return *this;
    }
    double rounded(double = 0) const { return mpfr_get_d(value, MPFR_RNDN); }
    float rounded(float) const { return mpfr_get_flt(value, MPFR_RNDN); }
};

template <class Function> Exact apply(Function function, const Exact &x) {
    Exact result;
    function(result.value, x.value, MPFR_RNDN);
    return result;
}
template <class Function> Exact apply(Function function, const Exact &x, const Exact &y) {
    Exact result;
    function(result.value, x.value, y.value, MPFR_RNDN);
    return result;
}

inline Exact operator+(const Exact &x, const Exact &y) { return apply(mpfr_add, x, y); }
inline Exact operator-(const Exact &x, const Exact &y) { return apply(mpfr_sub, x, y); }
inline Exact operator*(const Exact &x, const Exact &y) { return apply(mpfr_mul, x, y); }
inline Exact operator/(const Exact &x, const Exact &y) { return apply(mpfr_div, x, y); }
inline Exact operator-(const Exact &x) { return apply(mpfr_neg, x); }
inline bool operator>(const Exact &x, const Exact &y) { return mpfr_greater_p(x.value, y.value); }
inline Exact magnitude(const Exact &x) { return apply(mpfr_abs, x); }

inline Exact pi() { return apply(mpfr_acos, -1); }

inline Exact length(std::initializer_list<Exact> coordinates) {
    Exact total;
    for (const Exact &x : coordinates) total = apply(mpfr_hypot, total, x);
    return total;
}

// MPFR is slow for large arguments, where the asymptotic series is precise.
inline Exact erfcx(const Exact &x) {
    if (!(x > 9)) return apply(mpfr_exp, x * x) * apply(mpfr_erfc, x);
    Exact total = 1, term = 1;
    for (int k = 1; magnitude(term) > 1e-32; k++)
        total = total + (term = term * (0.5 - k) / (x * x));
    return total / (x * apply(mpfr_sqrt, pi()));
}
inline Exact erfc(const Exact &x) {
    return x > 9 ? erfcx(x) * apply(mpfr_exp, -x * x) : apply(mpfr_erfc, x);
}

// Newton's method on log erfc, which is concave, so it converges from any start.
inline Exact erfcinv(const Exact &y) {
    if (y > 1) return -erfcinv(2 - y);
    if (!(y > 0)) return y.rounded() == 0 ? INFINITY : NAN;
    Exact target = apply(mpfr_log, y), x = apply(mpfr_sqrt, 0 - target), step = 1;
    while (magnitude(step) > x * 1e-13 + 1e-36) {
        Exact scaled = erfcx(x);
        step = (apply(mpfr_log, scaled) - x * x - target) * scaled * apply(mpfr_sqrt, pi()) / 2;
        x = x + step;
    }
    return x;
}
inline Exact erfinv(const Exact &x) {
    return magnitude(x) > 1e-13 ? erfcinv(1 - x) : x * apply(mpfr_sqrt, pi()) / 2;
}

inline Exact lgamma(const Exact &x) {
    Exact result;
    int sign;
    mpfr_lgamma(result.value, &sign, x.value, MPFR_RNDN);
    return result;
}

template <class Function> Exact of_order(Function function, const Exact &order, const Exact &x) {
    Exact result;
    function(result.value, abs(small_integer(order.rounded(), 129)), x.value, MPFR_RNDN);
    return result;
}

inline Exact modified_bessel(int order, const Exact &x) {
    Exact term = order ? x / 2 : 1, total = term, quarter_square = x * x / 4;
    if (magnitude(x) > 800) return term * INFINITY;
    for (int k = 1; k == 1 || term / total > 1e-25; k++)
        total = total + (term = term * quarter_square / (k * (k + order)));
    return total;
}

inline Exact low_quotient(const Exact &x, const Exact &y) {
    Exact rest;
    long quotient;
    mpfr_remquo(rest.value, &quotient, x.value, y.value, MPFR_RNDN);
    return mpfr_nan_p(rest.value) ? NAN : double(quotient % 8);
}

inline Exact fraction_or_exponent(const Exact &x, const Exact &which) {
    int exponent;
    double fraction = frexp(x.rounded(), &exponent);
    return which > 0 ? fraction : exponent;
}

inline Exact fractional_part(const Exact &x) { return apply(mpfr_frac, x); }
