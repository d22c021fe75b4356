// Reductions over tiles and coalesced groups. Every member gets the result.
#ifndef _COOPERATIVE_GROUPS_REDUCE_H
#define _COOPERATIVE_GROUPS_REDUCE_H

#include <heddle/groups/operations.h>

namespace __heddle {

// In each, the last argument is 0, so that one instruction is preferred where it can do the work.
#if __HEDDLE_ARCH >= 800
template <
    class Group, class Value, class Combine,
    class = typename enable_if<is_same<Value, int>::value || is_same<Value, unsigned>::value>::type>
__HEDDLE_DEVICE auto reduce_lanes(const Group &group, Value value, Combine &combine, int)
    -> decltype(combine.__reduce_lanes(0, value)) {
    return combine.__reduce_lanes(group.__is.mask, value);
}
#endif

template <class Value, class Combine>
__HEDDLE_DEVICE Value reduce_lanes(const cooperative_groups::coalesced_group &group, Value value,
                                   Combine &combine, long) {
    return group.shfl(scan_lanes(group, value, combine), group.size() - 1);
}

template <unsigned Size, class Value, class Combine>
__HEDDLE_DEVICE Value reduce_lanes(const tile<Size, false> &group, Value value, Combine &combine,
                                   long) {
#pragma unroll
    for (unsigned distance = Size / 2; distance; distance /= 2)
        value = combine(value, group.shfl_xor(value, distance));
    return value;
}

template <class Group, class Value, class Combine>
__HEDDLE_DEVICE Value reduce_group(const Group &group, const void *, Value value,
                                   Combine &combine) {
    return reduce_lanes(group, value, combine, 0);
}
template <class Group, unsigned Size, class Value, class Combine>
__HEDDLE_DEVICE Value reduce_group(const Group &group, const tile<Size, true> *, Value value,
                                   Combine &combine) {
    return group.__across_warps(reduce_group(whole_warp(), nullptr, value, combine), 0, 0,
                                Size / 32, combine);
}

} // namespace __heddle

namespace cooperative_groups {

template <class Group, class Value, class Combine>
__HEDDLE_DEVICE auto reduce(const Group &group, Value value, Combine &&combine)
    -> __heddle::plain<decltype(combine(value, value), (void)group.thread_rank(), value)> {
    return __heddle::reduce_group(group, &group, value, combine);
}

template <class Group, class Atomic, class Value, class Combine>
__HEDDLE_DEVICE void reduce_update_async(const Group &group, Atomic &&atomic, Value value,
                                         Combine &&combine) {
    value = cooperative_groups::reduce(group, value, combine);
    if (group.thread_rank() == 0) __heddle::update(atomic, value, combine, 0);
}

template <class Group, class Atomic, class Value, class Combine>
__HEDDLE_DEVICE auto reduce_store_async(const Group &group, Atomic &&atomic, Value value,
                                        Combine &&combine) -> decltype(atomic.store(value)) {
    value = cooperative_groups::reduce(group, value, combine);
    if (group.thread_rank() == 0) atomic.store(value);
}
template <class Group, class Value, class Combine>
__HEDDLE_DEVICE void reduce_store_async(const Group &group, Value *to, __heddle::plain<Value> value,
                                        Combine &&combine) {
    value = cooperative_groups::reduce(group, value, combine);
    if (group.thread_rank() == 0) *to = value;
}

} // namespace cooperative_groups

#endif
