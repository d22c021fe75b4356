// Bessel functions of integer order. Floats use the double-precision code.
//
// Below 8, each root has a polynomial of its own with that root factored out, so the relative error
// stays small beside it. From 8 on, Hankel's expansion bounds only the absolute error.
#ifndef HEDDLE_MATH_BESSEL_H
#define HEDDLE_MATH_BESSEL_H

#include <heddle/math/special.h>

namespace __heddle {
namespace math {

// J of this order at x >= 8; or Y, which is a quarter turn behind it.
template <int Order> __HEDDLE_BOTH double hankel(double x, unsigned behind) {
    __HEDDLE_UNFUSED
    if (x == infinity<double>()) return 0;
    double inverse = 1 / x, square = inverse * inverse;
    double p = Order ? polynomial::hankel_p1(square) : polynomial::hankel_p0(square);
    double q = inverse * (Order ? polynomial::hankel_q1(square) : polynomial::hankel_q0(square));
    unsigned ahead = -(Order + behind);
    return fma(p + q, sine_of_radians(x, ahead + 1), (p - q) * sine_of_radians(x, ahead)) *
           rsqrt(x) * constants<double>::rsqrt_pi;
}

template <int Order> __HEDDLE_BOTH double small_j(double a) {
    return Order ? a * polynomial::j1_small(a * a) : polynomial::j0_small(a * a);
}

template <int Order> __HEDDLE_LONG double first_kind(double x) {
    double a = fabs(x);
    double value = a < 1.5 ? small_j<Order>(a)
                   : a < 8 ? (Order ? polynomial::j1(a) : polynomial::j0(a))
                           : hankel<Order>(a, 0);
    return Order ? flip_sign(value, high_word(x)) : value;
}

template <int Order> __HEDDLE_LONG double second_kind(double x) {
    if (x == 0) return -infinity<double>();
    if (!(x < 8)) return hankel<Order>(x, 1);
    if (x >= 0.5) return Order ? polynomial::y1(x) : polynomial::y0(x);
    constexpr double factor = constants<double>::two_over_pi;
    double regular =
        Order ? fma(x, polynomial::y1_small(x * x), -factor / x) : polynomial::y0_small(x * x);
    return fma(log(x) * small_j<Order>(x), factor, regular);
}

// Order n from orders 0 and 1. Stable for Y, and for J while n < x.
__HEDDLE_BOTH double recur_upwards(int n, double x, double previous, double current) {
    for (int k = 1; k < n && is_finite(current); k++) {
        double next = fma(2.0 * k / x, current, -previous);
        previous = current;
        current = next;
    }
    return n ? current : previous;
}

// Miller's method on the ratios J(k) / J(k - 1), which cannot overflow. It starts where the
// truncation has died away, and is anchored on whichever of J0 and J1 is further from a root.
__HEDDLE_BOTH double recur_downwards(int n, double a, double j0, double j1) {
    double ratio = 0, from_first = 1;
    for (long k = n + 16L + long(8 * cbrt(a)); k > 1; k--) {
        ratio = a / fma(-a, ratio, 2.0 * k);
        if (k <= n) from_first *= ratio;
    }
    return from_first * (fabs(j1) > fabs(j0) ? j1 : j0 * a / fma(-a, ratio, 2));
}

template <int = 0> __HEDDLE_LONG double first_kind(int n, double x) {
    if (n < 0 || x != x) return not_a_number<double>();
    double a = fabs(x), j0 = first_kind<0>(a), j1 = first_kind<1>(a);
    double value = n < 2 || n < a ? recur_upwards(n, a, j0, j1) : recur_downwards(n, a, j0, j1);
    return n % 2 ? flip_sign(value, high_word(x)) : value;
}

template <int = 0> __HEDDLE_LONG double second_kind(int n, double x) {
    if (n < 0) return not_a_number<double>();
    return recur_upwards(n, x, second_kind<0>(x), second_kind<1>(x));
}

template <int Order> __HEDDLE_LONG double modified_first_kind(double x) {
    double a = at_most(fabs(x), 720.0), inverse = 1 / a;
    if (a < 4) return Order ? x * polynomial::i1_small(a * a) : polynomial::i0_small(a * a);
    scaled<double> growth = exp_in_parts(a);
    double factor = Order ? polynomial::i1_large(inverse) : polynomial::i0_large(inverse);
    double value = scale_in_two_steps(growth.value * factor / sqrt(a), growth.exponent);
    return Order ? copysign(value, x) : value;
}

} // namespace math
} // namespace __heddle

#endif
