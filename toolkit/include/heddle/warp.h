// Votes, shuffles, matches and reductions within a warp.
//
// The forms without _sync, which CUDA 9 retired, act on the lanes that are active at the call.
#ifndef HEDDLE_WARP_H
#define HEDDLE_WARP_H

__HEDDLE_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
__HEDDLE_DEVICE void __syncwarp(unsigned mask = ~0u) { __nvvm_bar_warp_sync(mask); }

#define __HEDDLE_VOTE(Result, name)                                                                \
    __HEDDLE_DEVICE Result __##name##_sync(unsigned mask, int predicate) {                         \
        return __nvvm_vote_##name##_sync(mask, predicate);                                         \
    }                                                                                              \
    __HEDDLE_YIELDING __HEDDLE_DEVICE Result __##name(int predicate) {                             \
        return __nvvm_vote_##name##_sync(__activemask(), predicate);                               \
    }
__HEDDLE_VOTE(int, all)
__HEDDLE_VOTE(int, any)
__HEDDLE_VOTE(int, uni)
__HEDDLE_VOTE(unsigned, ballot)
#undef __HEDDLE_VOTE

namespace __heddle {

__HEDDLE_DEVICE unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
__HEDDLE_DEVICE unsigned lanes_below() { return __nvvm_read_ptx_sreg_lanemask_lt(); }

// `bounds` packs the mask of a segment's lane bits and the lane at which a source is clamped.
#define __HEDDLE_SHUFFLE_MODE(mode, clamp)                                                         \
    struct shuffle_##mode {                                                                        \
        __HEDDLE_DEVICE int word(unsigned mask, int value, int lane, int width) {                  \
            int bounds = (32 - width) << 8 | clamp;                                                \
            return __nvvm_shfl_sync_##mode##_i32(mask, value, lane, bounds);                       \
        }                                                                                          \
    };
__HEDDLE_SHUFFLE_MODE(idx, 31)
__HEDDLE_SHUFFLE_MODE(up, 0)
__HEDDLE_SHUFFLE_MODE(down, 31)
__HEDDLE_SHUFFLE_MODE(bfly, 31)
#undef __HEDDLE_SHUFFLE_MODE

// Shuffles a value of any size, one word at a time.
template <class Mode, class Value>
__HEDDLE_DEVICE Value shuffle(unsigned mask, Value value, int lane, int width) {
    constexpr int count = (sizeof value + 3) / 4;
    int words[count] = {};
    __builtin_memcpy(words, __builtin_addressof(value), sizeof value);
#pragma unroll
    for (int i = 0; i < count; i++) words[i] = Mode::word(mask, words[i], lane, width);
    __builtin_memcpy(static_cast<void *>(__builtin_addressof(value)), words, sizeof value);
    return value;
}

// The lanes of `mask` that hold the same bits as this one.
template <class Value> __HEDDLE_DEVICE unsigned match(unsigned mask, Value value) {
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
#if __HEDDLE_ARCH >= 700
    if (sizeof value <= 4) return __nvvm_match_any_sync_i32(mask, unsigned(bits));
    return __nvvm_match_any_sync_i64(mask, bits);
#else
    unsigned same = 0;
    for (unsigned rest = mask; rest; rest &= rest - 1)
        if (shuffle<shuffle_idx>(mask, bits, __builtin_ctz(rest), 32) == bits) same |= rest & -rest;
    return same;
#endif
}

// Combines the values of the lanes in `mask`, from the lowest lane up.
template <class Value, class Combine>
__HEDDLE_DEVICE Value fold_lanes(unsigned mask, Value value, Combine combine) {
    Value total = shuffle<shuffle_idx>(mask, value, __builtin_ctz(mask), 32);
    for (unsigned rest = mask & (mask - 1); rest; rest &= rest - 1)
        total = combine(total, shuffle<shuffle_idx>(mask, value, __builtin_ctz(rest), 32));
    return total;
}

} // namespace __heddle

#define __HEDDLE_SHUFFLE(Value, name, mode, Lane)                                                  \
    __HEDDLE_YIELDING __HEDDLE_DEVICE Value name##_sync(unsigned mask, Value value, Lane lane,     \
                                                        int width = 32) {                          \
        return __heddle::shuffle<__heddle::shuffle_##mode>(mask, value, lane, width);              \
    }                                                                                              \
    __HEDDLE_YIELDING __HEDDLE_DEVICE Value name(Value value, Lane lane, int width = 32) {         \
        return __heddle::shuffle<__heddle::shuffle_##mode>(__activemask(), value, lane, width);    \
    }

// The headers of the 16-bit floating-point types use this too.
#define __HEDDLE_SHUFFLES(Value)                                                                   \
    __HEDDLE_SHUFFLE(Value, __shfl, idx, int)                                                      \
    __HEDDLE_SHUFFLE(Value, __shfl_up, up, unsigned)                                               \
    __HEDDLE_SHUFFLE(Value, __shfl_down, down, unsigned)                                           \
    __HEDDLE_SHUFFLE(Value, __shfl_xor, bfly, int)

#define __HEDDLE_EXCHANGES(Value)                                                                  \
    __HEDDLE_SHUFFLES(Value)                                                                       \
    __HEDDLE_YIELDING __HEDDLE_DEVICE unsigned __match_any_sync(unsigned mask, Value value) {      \
        return __heddle::match(mask, value);                                                       \
    }                                                                                              \
    __HEDDLE_YIELDING __HEDDLE_DEVICE unsigned __match_all_sync(unsigned mask, Value value,        \
                                                                int *all_same) {                   \
        unsigned same = __heddle::match(mask, value);                                              \
        *all_same = same == __ballot_sync(mask, true);                                             \
        return *all_same ? same : 0;                                                               \
    }
__HEDDLE_EXCHANGES(int)
__HEDDLE_EXCHANGES(unsigned)
__HEDDLE_EXCHANGES(long)
__HEDDLE_EXCHANGES(unsigned long)
__HEDDLE_EXCHANGES(long long)
__HEDDLE_EXCHANGES(unsigned long long)
__HEDDLE_EXCHANGES(float)
__HEDDLE_EXCHANGES(double)
#undef __HEDDLE_EXCHANGES

#if __HEDDLE_ARCH >= 800
#define __HEDDLE_REDUCTION(Value, operation, combined) __nvvm_redux_sync_##operation(value, mask)
#else
#define __HEDDLE_REDUCTION(Value, operation, combined)                                             \
    __heddle::fold_lanes(mask, value, [](Value a, Value b) -> Value { return combined; })
#endif
#define __HEDDLE_REDUCE(Value, name, operation, combined)                                          \
    __HEDDLE_YIELDING __HEDDLE_DEVICE Value __reduce_##name##_sync(unsigned mask, Value value) {   \
        return __HEDDLE_REDUCTION(Value, operation, combined);                                     \
    }
__HEDDLE_REDUCE(int, add, add, unsigned(a) + b)
__HEDDLE_REDUCE(int, min, min, a < b ? a : b)
__HEDDLE_REDUCE(int, max, max, a < b ? b : a)
__HEDDLE_REDUCE(unsigned, add, add, a + b)
__HEDDLE_REDUCE(unsigned, min, umin, a < b ? a : b)
__HEDDLE_REDUCE(unsigned, max, umax, a < b ? b : a)
__HEDDLE_REDUCE(unsigned, and, and, (a & b))
__HEDDLE_REDUCE(unsigned, or, or, a | b)
__HEDDLE_REDUCE(unsigned, xor, xor, a ^ b)
#undef __HEDDLE_REDUCE
#undef __HEDDLE_REDUCTION

#endif
