// Functions whose results are exact: rounding to integers, taking numbers apart, and remainders.
#ifndef HEDDLE_MATH_EXACT_H
#define HEDDLE_MATH_EXACT_H

#include <heddle/math/primitives.h>

namespace __heddle {
namespace math {

template <class Real> __HEDDLE_BOTH Real nearbyint(Real x) { return rint(x); }

// Adding one half would carry the number just below it up to 1.
template <class Real> __HEDDLE_BOTH Real round(Real x) {
    __HEDDLE_UNFUSED
    return trunc(x + copysign(by_type<Real>(0x1.fffffep-2f, 0x1.fffffffffffffp-2), x));
}

// These saturate, as the instructions do.
__HEDDLE_DEVICE long long llrint(float x) { return __nvvm_f2ll_rn(x); }
__HEDDLE_DEVICE long long llrint(double x) { return __nvvm_d2ll_rn(x); }
template <class Real> __HEDDLE_DEVICE long long llround(Real x) { return llrint(round(x)); }

template <class Real> __HEDDLE_BOTH Real modf(Real x, Real *whole) {
    __HEDDLE_UNFUSED
    *whole = trunc(x);
    return copysign(x == *whole ? 0 : x - *whole, x);
}

template <class Real> __HEDDLE_BOTH Real fdim(Real x, Real y) {
    __HEDDLE_UNFUSED
    return x <= y ? 0 : x - y;
}

template <class Real> __HEDDLE_BOTH Real nextafter(Real x, Real y) {
    using Bits = typename format<Real>::Bits;
    Real next = x == 0 ? copysign(bit_cast<Real>(Bits(1)), y)
                       : bit_cast<Real>(bit_cast<Bits>(x) + ((x < y) == (x > 0) ? 1 : -1));
    return x == y ? y : __builtin_isunordered(x, y) ? not_a_number<Real>() : next;
}

// For a finite x that is not zero: a value whose magnitude is in [1/2, 1).
template <class Real> __HEDDLE_BOTH scaled<Real> decompose(Real x) {
    using Format = format<Real>;
    int boost = is_below(x, Format::smallest_normal) ? Format::fraction_bits : 0;
    x *= two_to<Real>(boost);
    int exponent = ((high_word(x) & 0x7fffffff) >> Format::high_shift) - (Format::bias - 1);
    return {add_to_exponent(x, -exponent), exponent - boost};
}

template <class Real> __HEDDLE_BOTH Real frexp(Real x, int *exponent) {
    scaled<Real> parts = x != 0 && is_finite(x) ? decompose(x) : scaled<Real>{x, 0};
    *exponent = parts.exponent;
    return parts.value;
}

template <class Real> __HEDDLE_BOTH Real ldexp(Real x, long n) {
    constexpr long bias = format<Real>::bias;
    if (!rarely(n <= -bias || n > bias)) return x * two_to<Real>(int(n));
    int exponent;
    Real fraction = frexp(x, &exponent);
    exponent += int(max(min(n, 3 * bias), -3 * bias));
    return scale_in_two_steps(fraction, max(min(exponent, int(bias + 2)), int(-bias - 60)));
}

template <class Real> __HEDDLE_BOTH int ilogb(Real x) {
    if (!(fabs(x) > 0)) return -__INT_MAX__ - 1;
    return is_finite(x) ? decompose(x).exponent - 1 : __INT_MAX__;
}

template <class Real> __HEDDLE_BOTH Real logb(Real x) {
    return x == 0 ? -infinity<Real>() : is_finite(x) ? Real(decompose(x).exponent - 1) : x * x;
}

// `quotient` has only the low bits.
template <class Real> struct division {
    Real remainder;
    unsigned quotient;
};

// The most bits of a quotient that one multiplication by the reciprocal finds to within one.
template <class Real> struct division_step {
    static constexpr int bits = format<Real>::fraction_bits - 3;

    // The remainder is exact, for it is a multiple of b's last bit and smaller than b.
    __HEDDLE_BOTH division<Real> take(Real a, Real b, Real inverse) {
        __HEDDLE_UNFUSED
        integer<Real> quotient = round_product(a, inverse);
        Real rest = fma(-quotient.real, b, a);
        return {rest < 0 ? rest + b : rest, unsigned(quotient.bits) - (rest < 0)};
    }
};

// Long division of a by b, where a >= b > 0 and a is finite.
template <class Real> __HEDDLE_BOTH division<Real> divide_far_apart(Real a, Real b) {
    scaled<Real> dividend = decompose(a), divisor = decompose(b);
    Real inverse = reciprocal(divisor.value);
    division<Real> result = {dividend.value, 0};
    int remaining = dividend.exponent - divisor.exponent;
#pragma nounroll
    do {
        int bits = min(remaining, int(division_step<Real>::bits));
        division<Real> step = division_step<Real>::take(result.remainder * two_to<Real>(bits),
                                                        divisor.value, inverse);
        result = {step.remainder, (bits < 32 ? result.quotient << bits : 0) + step.quotient};
        remaining -= bits;
    } while (remaining > 0);
    return {scale_in_two_steps(result.remainder, divisor.exponent), result.quotient};
}

template <class Real> __HEDDLE_BOTH division<Real> divide_magnitudes(Real x, Real y) {
    Real a = fabs(x), b = fabs(y);
    // A divisor whose reciprocal is not normal makes this product infinite, NaN or zero.
    Real inverse = reciprocal(b), ratio = a * inverse;
    if (a < b) return {a, 0};
    if (!rarely(!(ratio > Real(0.5) && ratio < two_to<Real>(division_step<Real>::bits))))
        return division_step<Real>::take(a, b, inverse);
    if (!(b > 0 && is_finite(a))) return {not_a_number<Real>(), 0};
    return divide_far_apart(a, b);
}

template <class Real> __HEDDLE_BOTH Real fmod(Real x, Real y) {
    return copysign(divide_magnitudes(x, y).remainder, x);
}

template <class Real> __HEDDLE_BOTH Real remquo(Real x, Real y, int *quotient) {
    __HEDDLE_UNFUSED
    division<Real> down = divide_magnitudes(x, y);
    Real excess = fabs(y) - down.remainder;
    bool up = down.remainder > excess || (down.remainder == excess && down.quotient % 2);
    int low_bits = (down.quotient + up) % 8;
    *quotient = (high_word(x) ^ high_word(y)) < 0 ? -low_bits : low_bits;
    return flip_sign(up ? -excess : down.remainder, high_word(x));
}

template <class Real> __HEDDLE_BOTH Real remainder(Real x, Real y) {
    int quotient;
    return remquo(x, y, &quotient);
}

// A quiet NaN whose payload is `tag`, read as C reads an integer constant.
template <class Real> __HEDDLE_BOTH Real nan(const char *tag) {
    using Bits = typename format<Real>::Bits;
    unsigned base = tag[0] != '0' ? 10 : (tag[1] | 32) == 'x' ? 16 : 8;
    Bits payload = 0;
    for (tag += base == 16 ? 2 : 0; *tag; tag++) {
        unsigned digit = *tag <= '9' ? *tag - '0' : ((*tag | 32) - 'a' & 0xff) + 10;
        if (digit >= base) return not_a_number<Real>();
        payload = payload * base + digit;
    }
    return bit_cast<Real>(bit_cast<Bits>(not_a_number<Real>()) | payload << 1 >> 1);
}

} // namespace math
} // namespace __heddle

#endif
