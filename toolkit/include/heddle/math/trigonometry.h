// The circular functions and their inverses.
#ifndef HEDDLE_MATH_TRIGONOMETRY_H
#define HEDDLE_MATH_TRIGONOMETRY_H

#include <heddle/math/elementary_polynomials.h>

namespace __heddle {
namespace math {

// An angle is `rest` plus so many quarter turns, of which only the two low bits count.
template <class Real> struct angle {
    Real rest;
    unsigned quadrant;
};

__HEDDLE_BOTH unsigned long long high_product(unsigned long long a, unsigned long long b) {
    return __HEDDLE_BY_SIDE(__nvvm_mulhi_ull(a, b), (unsigned __int128)a * b >> 64);
}

__HEDDLE_BOTH unsigned long long funnel(unsigned long long high, unsigned long long low,
                                        int shift) {
    return high << shift | low >> 1 >> (63 - shift);
}

// Payne and Hanek's reduction, for |x| of 2^15 or more. The significand is multiplied by the 192
// bits of 2/pi that start just where the earlier ones add only whole turns. No double is within
// 2^-62 quarter turns of a multiple, so at least 64 bits survive the cancellation.
template <class Real> __HEDDLE_BOTH angle<Real> reduce_huge(double x) {
    using Word = unsigned long long;
    if (!is_finite(x)) return {not_a_number<Real>(), 0};
    Word significand = bit_cast<Word>(x) << 12 >> 12 | Word(1) << 52;
    int first_bit = (high_word(x) >> 20 & 0x7ff) - 1075 + 62, shift = first_bit & 63;
    const Word *words = two_over_pi_bits() + (first_bit >> 6);
    Word middle = funnel(words[1], words[2], shift);
    Word carried = high_product(significand, funnel(words[2], words[3], shift));
    Word low = significand * middle + carried;
    Word high = significand * funnel(words[0], words[1], shift) +
                high_product(significand, middle) + (low < carried);

    unsigned quadrant = (high + (Word(1) << 61)) >> 62;
    Word negative = (long long)(high << 2) >> 63;
    high = funnel(high, low, 2) ^ negative;
    low = low << 2 ^ negative;
    int zeros = __builtin_clzll(high);
    double magnitude = double(high_product(funnel(high, low, zeros), constants<double>::pi_bits));
    double rest = flip_sign(add_to_exponent(magnitude, -63 - zeros), unsigned(negative));
    return {Real(flip_sign(rest, high_word(x))), x < 0 ? -quadrant : quadrant};
}

template <class Real> __HEDDLE_BOTH bool is_huge(Real x) {
    return rarely(!is_below(x, by_type<Real>(0x1p17f, 0x1p31)));
}

// Cody and Waite's reduction for the rest, with pi/2 in three parts. The first step is exact.
template <class Real> __HEDDLE_BOTH angle<Real> reduce_moderate(Real x) {
    using Constants = constants<Real>;
    integer<Real> n = round_product(x, Constants::two_over_pi);
    Real rest = fma(n.real, -Constants::half_pi_first, x);
    rest = fma(n.real, -Constants::half_pi_second, rest);
    return {fma(n.real, -Constants::half_pi_third, rest), unsigned(n.bits)};
}

// r + r^3 * series. The zero that is added makes the cube of -0 positive, so that its product
// with a negative series is -0, and so is the result.
template <class Real> __HEDDLE_BOTH Real falling_odd_series(Real r, Real series) {
    return fma(fma(r, r * r, 0), series, r);
}
template <class Real> __HEDDLE_BOTH Real rising_odd_series(Real r, Real series) {
    return fma(r * r * series, r, r);
}

template <class Real> __HEDDLE_BOTH Real by_quadrant(Real sine, Real cosine, unsigned quadrant) {
    return flip_sign(quadrant & 1 ? cosine : sine, quadrant << 30);
}

// The sine of an angle that is `ahead` quarter turns further on.
template <class Real> __HEDDLE_BOTH Real sine(angle<Real> x, unsigned ahead) {
    Real square = x.rest * x.rest;
    return by_quadrant(falling_odd_series(x.rest, polynomial::sin(square)),
                       fma(polynomial::cos(square), square, 1), x.quadrant + ahead);
}

template <class Real> __HEDDLE_COLD Real sine_of_huge(Real x, unsigned ahead) {
    return sine(reduce_huge<Real>(x), ahead);
}

// All of the common path comes before the branch, so that the optimiser can share it between the
// sine and the cosine of one angle.
template <class Real> __HEDDLE_BOTH Real sine_of_radians(Real x, unsigned ahead) {
    Real usual = sine(reduce_moderate(x), ahead);
    return is_huge(x) ? sine_of_huge(x, ahead) : usual;
}

template <class Real> __HEDDLE_BOTH Real sin(Real x) { return sine_of_radians(x, 0); }
template <class Real> __HEDDLE_BOTH Real cos(Real x) { return sine_of_radians(x, 1); }
template <class Real> __HEDDLE_BOTH void sincos(Real x, Real *sin_x, Real *cos_x) {
    *sin_x = sin(x);
    *cos_x = cos(x);
}

template <class Real> __HEDDLE_BOTH Real tangent(angle<Real> reduced) {
    __HEDDLE_UNFUSED
    Real r = reduced.rest, factor = r * r * polynomial::tan(r * r), near = fma(factor, r, r);
    if (!(reduced.quadrant & 1)) return near;
    Real inverse = reciprocal(-near);
    if (sizeof(Real) == sizeof(float)) return inverse;
    Real lost = fma(factor, r, r - near);
    return fma(fma(lost, inverse, fma(near, inverse, 1)), inverse, inverse);
}

template <class Real> __HEDDLE_COLD Real tangent_of_huge(Real x) {
    return tangent(reduce_huge<Real>(x));
}
template <class Real> __HEDDLE_BOTH Real tan(Real x) {
    return is_huge(x) ? tangent_of_huge(x) : tangent(reduce_moderate(x));
}

// The sine of an angle in half turns, whose reduction is exact.
template <class Real> __HEDDLE_BOTH Real sine_of_half_turns(Real x, unsigned ahead) {
    using Constants = constants<Real>;
    Real within_turn = fma(rint(x / 2), -2, x);
    integer<Real> n = round_product(within_turn, Real(2));
    Real r = fma(n.real, -0.5, within_turn), square = r * r;
    Real series = fma(polynomial::sinpi(square), square, 2 * Constants::half_pi_tail);
    return by_quadrant(fma(r, 2 * Constants::half_pi, r * series),
                       fma(polynomial::cospi(square), square, 1), n.bits + ahead);
}

template <class Real> __HEDDLE_BOTH Real sinpi(Real x) {
    Real result = sine_of_half_turns(x, 0);
    return result == 0 ? copysign(result, x) : result;
}
template <class Real> __HEDDLE_BOTH Real cospi(Real x) {
    Real result = sine_of_half_turns(x, 1);
    return result == 0 ? 0 : result;
}
template <class Real> __HEDDLE_BOTH void sincospi(Real x, Real *sin_x, Real *cos_x) {
    *sin_x = sinpi(x);
    *cos_x = cospi(x);
}

// quarters * pi/2 - (head + tail).
template <class Real> __HEDDLE_BOTH Real complement(Real quarters, Real head, Real tail) {
    __HEDDLE_UNFUSED
    using Constants = constants<Real>;
    return fma(quarters, Constants::half_pi, -head) + fma(quarters, Constants::half_pi_tail, -tail);
}

// asin(x) if |x| <= 1/2. Otherwise acos(|x|) with x's sign, as 2 asin(sqrt((1 - |x|) / 2)).
template <class Real> __HEDDLE_BOTH sum<Real> smaller_arc(Real x) {
    bool steep = fabs(x) > Real(0.5);
    Real square = steep ? fma(fabs(x), -0.5, 0.5) : x * x;
    Real head = steep ? copysign(2 * moderate_sqrt(square), x) : x;
    return {head, head * (square * polynomial::asin(square))};
}

template <class Real> __HEDDLE_BOTH Real asin(Real x) {
    __HEDDLE_UNFUSED
    sum<Real> arc = smaller_arc(x);
    if (!(fabs(x) > Real(0.5))) return arc.head + arc.tail;
    return complement(copysign(Real(1), x), arc.head, arc.tail);
}

template <class Real> __HEDDLE_BOTH Real acos(Real x) {
    __HEDDLE_UNFUSED
    sum<Real> arc = smaller_arc(x);
    if (x > Real(0.5)) return arc.head + arc.tail;
    return x < Real(-0.5) ? complement(Real(2), -arc.head, -arc.tail)
                          : complement(Real(1), arc.head, arc.tail);
}

// For r from 0 to 1.
template <class Real> __HEDDLE_BOTH Real small_atan(Real r) {
    return rising_odd_series(r, polynomial::atan(r * r));
}

template <class Real> __HEDDLE_BOTH Real atan(Real x) {
    __HEDDLE_UNFUSED
    Real a = fabs(x), huge = 0x1p60f;
    bool steep = a > 1;
    Real arc = small_atan(steep ? reciprocal(is_below(a, huge) ? a : huge) : a);
    return copysign(steep ? constants<Real>::half_pi - arc : arc, x);
}

template <class Real> __HEDDLE_BOTH Real atan2(Real y, Real x) {
    __HEDDLE_UNFUSED
    bool steep = fabs(y) > fabs(x), behind = high_word(x) < 0;
    Real ratio = fabs(steep ? x : y) / fabs(steep ? y : x);
    if (rarely(fabs(x) == fabs(y))) ratio = x == 0 ? 0 : 1;
    Real arc = small_atan(ratio);
    Real quarters = steep ? 1 : behind ? 2 : 0;
    return copysign(fma(quarters, constants<Real>::half_pi, steep == behind ? arc : -arc), y);
}

} // namespace math
} // namespace __heddle

#endif
