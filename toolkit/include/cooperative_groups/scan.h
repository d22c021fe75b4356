// Prefix scans over tiles and coalesced groups. An exclusive scan gives rank 0 a default value.
#ifndef _COOPERATIVE_GROUPS_SCAN_H
#define _COOPERATIVE_GROUPS_SCAN_H

#include <heddle/groups/operations.h>

namespace __heddle {

template <class Value> struct prefixes {
    Value inclusive, exclusive;
};

template <class Group, class Value, class Combine>
__HEDDLE_DEVICE prefixes<Value> scan_group(const Group &group, const void *, Value value,
                                           Combine &combine, bool wants_exclusive) {
    value = scan_lanes(group, value, combine);
    Value before = wants_exclusive ? group.shfl_up(value, 1) : value;
    return {value, group.thread_rank() ? before : Value()};
}
template <class Group, unsigned Size, class Value, class Combine>
__HEDDLE_DEVICE prefixes<Value> scan_group(const Group &group, const tile<Size, true> *,
                                           Value value, Combine &combine, bool wants_exclusive) {
    prefixes<Value> own = scan_group(whole_warp(), nullptr, value, combine, wants_exclusive);
    unsigned warp = group.thread_rank() / 32;
    Value before = group.__across_warps(own.inclusive, 31, 0, warp, combine);
    if (warp == 0) return own;
    return {combine(own.inclusive, before),
            lane() ? Value(combine(own.exclusive, before)) : before};
}

// The same, continuing from the value of an atomic, to which the group's total is added.
template <class Group, class Atomic, class Value, class Combine>
__HEDDLE_DEVICE prefixes<Value> scan_and_update(const Group &group, Atomic &atomic, Value value,
                                                Combine &combine, bool wants_exclusive) {
    prefixes<Value> own = scan_group(group, &group, value, combine, wants_exclusive);
    unsigned last = group.size() - 1;
    if (group.thread_rank() == last) value = update(atomic, own.inclusive, combine, 0);
    Value before = group.shfl(value, last);
    return {combine(own.inclusive, before),
            group.thread_rank() ? Value(combine(own.exclusive, before)) : before};
}

} // namespace __heddle

namespace cooperative_groups {

#define __HEDDLE_SCAN(kind, wants_exclusive)                                                       \
    template <class Group, class Value, class Combine = plus<Value>>                               \
    __HEDDLE_DEVICE Value kind##_scan(const Group &group, Value value, Combine combine = {}) {     \
        return __heddle::scan_group(group, &group, value, combine, wants_exclusive).kind;          \
    }                                                                                              \
    template <class Group, class Atomic, class Value, class Combine = plus<Value>>                 \
    __HEDDLE_DEVICE Value kind##_scan_update(const Group &group, Atomic &&atomic, Value value,     \
                                             Combine combine = {}) {                               \
        return __heddle::scan_and_update(group, atomic, value, combine, wants_exclusive).kind;     \
    }
__HEDDLE_SCAN(inclusive, false)
__HEDDLE_SCAN(exclusive, true)
#undef __HEDDLE_SCAN

} // namespace cooperative_groups

#endif
