// Conversions between the narrow floating-point formats and C's numbers, as bits. The results are
// the GPU's, on the host too. Also compiles under g++.
#ifndef HEDDLE_NARROW_FORMATS_H
#define HEDDLE_NARROW_FORMATS_H

#include <device_types.h>
#include <heddle/common.h>

namespace __heddle {

// Whether the magnitude `kept` goes up, when `dropped` is cut off below it.
template <class Bits>
__HEDDLE_BOTH bool rounds_up(Bits kept, Bits dropped, Bits tie, bool negative, cudaRoundMode mode) {
    if (mode == cudaRoundNearest) return dropped + (kept & 1) > tie;
    return dropped != 0 && mode == (negative ? cudaRoundMinInf : cudaRoundPosInf);
}

// An IEEE format with these field widths, and the GPU's canonical NaN.
template <int ExponentBits, int FractionBits> struct binary_format {
    static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
    static constexpr unsigned sign = 1u << (ExponentBits + FractionBits), nan = sign - 1;
    static constexpr unsigned infinity = sign - (1u << FractionBits), one = bias << FractionBits;

    // The bits of |x|, as if the exponent had no upper limit.
    __HEDDLE_BOTH unsigned round_magnitude(float x, cudaRoundMode mode) {
        unsigned bits = bit_cast<unsigned>(x), field = bits >> 23 & 0xff;
        unsigned significand = (bits & 0x7fffff) | (field ? 0x800000 : 0);
        int exponent = int(field ? field : 1) - 127 + bias;
        int shift = 23 - FractionBits + (exponent < 1 ? 1 - exponent : 0);
        if (shift > 25) shift = 25;
        unsigned kept = significand >> shift, tie = 1u << (shift - 1);
        kept += rounds_up(kept, significand & (2 * tie - 1), tie, bits >> 31, mode);
        return kept + (exponent < 1 ? 0 : (exponent - 1) << FractionBits);
    }

    __HEDDLE_BOTH unsigned encode(float x, cudaRoundMode mode) {
        bool negative = bit_cast<int>(x) < 0;
        unsigned magnitude = round_magnitude(x, mode);
        if (magnitude >= infinity)
            magnitude = infinity - !(__builtin_isinf(x) || rounds_up(0, 2, 1, negative, mode));
        return x != x ? nan : magnitude | (negative ? sign : 0);
    }
};

// Rounding to odd keeps in the last bit whether anything was lost, so that a second rounding, to a
// format at least two bits narrower, gives what a single one would.
__HEDDLE_BOTH float round_to_odd(double x) {
    float nearest = float(x);
    unsigned bits = bit_cast<unsigned>(nearest);
    if (nearest == x || x != x) return nearest;
    return bit_cast<float>((bits - (__builtin_fabs(nearest) > __builtin_fabs(x))) | 1);
}
__HEDDLE_BOTH float round_to_odd(float x) { return x; }
template <class Integer> __HEDDLE_BOTH float round_to_odd(Integer x) {
    if (sizeof x < 4) return float(x);
    using Unsigned = typename choose<sizeof x == 8, unsigned long long, unsigned>::type;
    bool negative = Integer(-1) < Integer(1) && (long long)x < 0;
    Unsigned magnitude = negative ? -Unsigned(x) : Unsigned(x);
    int excess = 40 - __builtin_clzll(magnitude | 0x800000);
    Unsigned dropped = (Unsigned(1) << excess) - 1;
    float rounded = float((magnitude | ((magnitude & dropped) + dropped)) & ~dropped);
    return negative ? -rounded : rounded;
}

// a + b, rounded to odd.
__HEDDLE_BOTH double odd_sum(double a, double b) {
    double sum = a + b, moved = sum - a, lost = (a - (sum - moved)) + (b - moved);
    if (!(lost < 0 || lost > 0)) return sum;
    return bit_cast<double>((bit_cast<long long>(sum) - ((lost < 0) != (sum < 0))) | 1);
}

__HEDDLE_BOTH float round_to_whole(float x, cudaRoundMode mode) {
    return mode == cudaRoundNearest  ? __builtin_rintf(x)
           : mode == cudaRoundPosInf ? __builtin_ceilf(x)
           : mode == cudaRoundMinInf ? __builtin_floorf(x)
                                     : __builtin_truncf(x);
}

// Saturates. A NaN gives zero, but the top bit alone in 64 bits.
template <class Integer> __HEDDLE_BOTH Integer to_integer(float x, cudaRoundMode mode) {
    constexpr bool is_signed = Integer(-1) < Integer(1);
    constexpr Integer highest = Integer(~0ull >> (64 - 8 * sizeof(Integer) + is_signed));
    constexpr Integer lowest = Integer(is_signed ? ~highest : 0);
    x = round_to_whole(x, mode);
    if (x != x) return Integer(1ull << 63);
    return x >= float(highest) ? highest : x <= float(lowest) ? lowest : Integer(x);
}

struct binary16 : binary_format<5, 10> {
    __HEDDLE_BOTH float widen(unsigned short bits) {
#ifdef __CUDA_ARCH__
        return bit_cast<_Float16>(bits);
#else
        unsigned magnitude = bits & nan;
        if (magnitude > infinity) return bit_cast<float>(0x7fffffff);
        float value = magnitude == infinity ? __builtin_inff()
                      : magnitude >> 10     ? bit_cast<float>((magnitude << 13) + (112 << 23))
                                            : float(magnitude) / (1 << 24);
        return bits & sign ? -value : value;
#endif
    }

    __HEDDLE_BOTH unsigned short narrow(float x, cudaRoundMode mode) {
#ifdef __CUDA_ARCH__
        unsigned short bits = bit_cast<unsigned short>(_Float16(x));
        if (mode == cudaRoundZero) asm("cvt.rz.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
        if (mode == cudaRoundPosInf) asm("cvt.rp.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
        if (mode == cudaRoundMinInf) asm("cvt.rm.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
        return bits;
#else
        return (unsigned short)encode(x, mode);
#endif
    }

    // An integer that a float must round is far beyond this format's range.
    template <class Value> __HEDDLE_BOTH float before_narrowing(Value x) { return float(x); }
    __HEDDLE_BOTH float before_narrowing(double x) { return round_to_odd(x); }
};

struct brain16 : binary_format<8, 7> {
    __HEDDLE_BOTH float widen(unsigned short bits) { return bit_cast<float>(unsigned(bits) << 16); }

    __HEDDLE_BOTH unsigned short narrow(float x, cudaRoundMode mode) {
#if __HEDDLE_ARCH >= 800
        if (mode == cudaRoundNearest) return bit_cast<unsigned short>(__bf16(x));
#endif
        unsigned bits = bit_cast<unsigned>(x), kept = bits >> 16;
        if (x != x) return nan;
        return (unsigned short)(kept + rounds_up(kept, bits & 0xffff, 0x8000u, bits >> 31, mode));
    }

    template <class Value> __HEDDLE_BOTH float before_narrowing(Value x) { return round_to_odd(x); }
};

} // namespace __heddle

#endif
