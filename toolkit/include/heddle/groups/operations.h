// The operations that reductions and scans know by name, each with its warp instruction and atomic.
#ifndef HEDDLE_GROUPS_OPERATIONS_H
#define HEDDLE_GROUPS_OPERATIONS_H

#include <cooperative_groups.h>

namespace cooperative_groups {

#define __HEDDLE_GROUP_OPERATION(name, word, result)                                               \
    template <class Value> struct name {                                                           \
        __HEDDLE_DEVICE_MEMBER Value operator()(Value a, Value b) const { return result; }         \
        __HEDDLE_DEVICE Value __reduce_lanes(unsigned mask, Value value) {                         \
            return __reduce_##word##_sync(mask, value);                                            \
        }                                                                                          \
        template <class Atomic> __HEDDLE_DEVICE Value __update(Atomic &atomic, Value value) {      \
            return atomic.fetch_##word(value);                                                     \
        }                                                                                          \
    };
__HEDDLE_GROUP_OPERATION(plus, add, a + b)
__HEDDLE_GROUP_OPERATION(less, min, b < a ? b : a)
__HEDDLE_GROUP_OPERATION(greater, max, a < b ? b : a)
__HEDDLE_GROUP_OPERATION(bit_and, and, (a & b))
__HEDDLE_GROUP_OPERATION(bit_or, or, a | b)
__HEDDLE_GROUP_OPERATION(bit_xor, xor, a ^ b)
#undef __HEDDLE_GROUP_OPERATION

} // namespace cooperative_groups

namespace __heddle {

// Combines a value into a cuda::atomic or atomic_ref, and returns what was there. The last argument
// is 0, so that an operation's own atomic is preferred.
template <class Atomic, class Value, class Combine>
__HEDDLE_DEVICE auto update(Atomic &atomic, Value value, Combine &combine, int)
    -> decltype(combine.__update(atomic, value)) {
    return combine.__update(atomic, value);
}
template <class Atomic, class Value, class Combine>
__HEDDLE_DEVICE Value update(Atomic &atomic, Value value, Combine &combine, long) {
    Value old = atomic.load();
    while (!atomic.compare_exchange_weak(old, combine(old, value))) {
    }
    return old;
}

// The inclusive scan of a group within one warp.
template <class Group, class Value, class Combine>
__HEDDLE_DEVICE Value scan_lanes(const Group &group, Value value, Combine &combine) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        Value earlier = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance) value = combine(value, earlier);
    }
    return value;
}

__HEDDLE_DEVICE cooperative_groups::thread_block_tile<32> whole_warp() { return {0, 1}; }

} // namespace __heddle

#endif
