// Integer intrinsics, and `min` and `max` on both sides.
#ifndef HEDDLE_INTEGER_H
#define HEDDLE_INTEGER_H

__HEDDLE_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__HEDDLE_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__HEDDLE_DEVICE int __clz(int x) { return __builtin_clzg(unsigned(x), 32); }
__HEDDLE_DEVICE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
__HEDDLE_DEVICE int __ffs(int x) { return 32 - __clz(x & -unsigned(x)); }
__HEDDLE_DEVICE int __ffsll(long long x) { return 64 - __clzll(x & -(unsigned long long)x); }
__HEDDLE_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__HEDDLE_DEVICE unsigned long long __brevll(unsigned long long x) {
    return __builtin_bitreverse64(x);
}
__HEDDLE_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
    return __nvvm_fns(mask, base, offset);
}

// The instruction reads the top bit of each selector as "replicate the sign"; the intrinsic does
// not.
__HEDDLE_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
    return __nvvm_prmt(x, y, selectors & 0x7777);
}

__HEDDLE_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return __builtin_elementwise_fshl(high, low, shift);
}
__HEDDLE_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return __builtin_elementwise_fshr(high, low, shift);
}
__HEDDLE_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
__HEDDLE_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

// Written as arithmetic, so that the optimiser drops the truncation of indices that it knows are
// small.
__HEDDLE_DEVICE int __mul24(int x, int y) {
    return unsigned(int(unsigned(x) << 8) >> 8) * unsigned(int(unsigned(y) << 8) >> 8);
}
__HEDDLE_DEVICE unsigned __umul24(unsigned x, unsigned y) {
    return (x & 0xffffff) * (y & 0xffffff);
}
__HEDDLE_DEVICE int __mulhi(int x, int y) { return __nvvm_mulhi_i(x, y); }
__HEDDLE_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return __nvvm_mulhi_ui(x, y); }
__HEDDLE_DEVICE long long __mul64hi(long long x, long long y) { return __nvvm_mulhi_ll(x, y); }
__HEDDLE_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
    return __nvvm_mulhi_ull(x, y);
}

__HEDDLE_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__HEDDLE_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__HEDDLE_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__HEDDLE_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }
__HEDDLE_DEVICE unsigned __sad(int x, int y, unsigned sum) { return __nvvm_sad_i(x, y, sum); }
__HEDDLE_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) {
    return __nvvm_sad_ui(x, y, sum);
}

#define __HEDDLE_DOT(name, instruction, Word, Left, Right)                                         \
    __HEDDLE_DEVICE Word name(Word a, Word b, Word sum) {                                          \
        asm(instruction " %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));                          \
        return sum;                                                                                \
    }                                                                                              \
    __HEDDLE_DEVICE Word name(Left a, Right b, Word sum) {                                         \
        return name(__builtin_bit_cast(Word, a), __builtin_bit_cast(Word, b), sum);                \
    }
__HEDDLE_DOT(__dp4a, "dp4a.s32.s32", int, char4, char4)
__HEDDLE_DOT(__dp4a, "dp4a.u32.u32", unsigned, uchar4, uchar4)
__HEDDLE_DOT(__dp2a_lo, "dp2a.lo.s32.s32", int, short2, char4)
__HEDDLE_DOT(__dp2a_lo, "dp2a.lo.u32.u32", unsigned, ushort2, uchar4)
__HEDDLE_DOT(__dp2a_hi, "dp2a.hi.s32.s32", int, short2, char4)
__HEDDLE_DOT(__dp2a_hi, "dp2a.hi.u32.u32", unsigned, ushort2, uchar4)
#undef __HEDDLE_DOT

__HEDDLE_BOTH unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
__HEDDLE_BOTH unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
__HEDDLE_BOTH unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

#define __HEDDLE_EXTREMES(prefix, Result, Left, Right, smaller, larger)                            \
    __HEDDLE_YIELDING __HEDDLE_BOTH Result prefix##min(Left a, Right b) {                          \
        return smaller(static_cast<Result>(a), static_cast<Result>(b));                            \
    }                                                                                              \
    __HEDDLE_YIELDING __HEDDLE_BOTH Result prefix##max(Left a, Right b) {                          \
        return larger(static_cast<Result>(a), static_cast<Result>(b));                             \
    }
#define __HEDDLE_NAMED_EXTREMES(prefix, Value)                                                     \
    __HEDDLE_EXTREMES(prefix, Value, Value, Value, __builtin_elementwise_min,                      \
                      __builtin_elementwise_max)
#define __HEDDLE_MIXED_EXTREMES(Narrow, Wide, smaller, larger)                                     \
    __HEDDLE_EXTREMES(, Narrow, Narrow, Narrow, smaller, larger)                                   \
    __HEDDLE_EXTREMES(, Wide, Narrow, Wide, smaller, larger)                                       \
    __HEDDLE_EXTREMES(, Wide, Wide, Narrow, smaller, larger)                                       \
    __HEDDLE_EXTREMES(, Wide, Wide, Wide, smaller, larger)
#define __HEDDLE_INTEGER_EXTREMES(Signed)                                                          \
    __HEDDLE_MIXED_EXTREMES(Signed, unsigned Signed, __builtin_elementwise_min,                    \
                            __builtin_elementwise_max)
__HEDDLE_INTEGER_EXTREMES(int)
__HEDDLE_INTEGER_EXTREMES(long)
__HEDDLE_INTEGER_EXTREMES(long long)
__HEDDLE_MIXED_EXTREMES(float, double, __builtin_elementwise_minnum, __builtin_elementwise_maxnum)
__HEDDLE_NAMED_EXTREMES(u, unsigned)
__HEDDLE_NAMED_EXTREMES(ll, long long)
__HEDDLE_NAMED_EXTREMES(ull, unsigned long long)
#undef __HEDDLE_INTEGER_EXTREMES
#undef __HEDDLE_MIXED_EXTREMES
#undef __HEDDLE_NAMED_EXTREMES
#undef __HEDDLE_EXTREMES

#endif
