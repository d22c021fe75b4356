// Cooperative groups: named sets of threads that synchronise and exchange values.
// The algorithms over them are in cooperative_groups/.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#if defined(__cplusplus) && defined(__CUDACC__)
#include <heddle/groups/groups.h>
#include <heddle/groups/tiles.h>

#define _CG_HAS_GRID_GROUP
#define _CG_HAS_MATCH_COLLECTIVE

namespace cooperative_groups {

template <class Group> __HEDDLE_DEVICE void sync(const Group &group) { group.sync(); }
template <class Group>
__HEDDLE_DEVICE auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
    return group.thread_rank();
}
template <class Group>
__HEDDLE_DEVICE auto group_size(const Group &group) -> decltype(group.num_threads()) {
    return group.num_threads();
}

template <class Group, class Function, class... Arguments>
__HEDDLE_DEVICE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
    if (group.thread_rank() == 0) function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__HEDDLE_DEVICE auto invoke_one_broadcast(const Group &group, Function &&function,
                                          Arguments &&...arguments)
    -> __heddle::plain<decltype(function(static_cast<Arguments &&>(arguments)...))> {
    __heddle::plain<decltype(function(static_cast<Arguments &&>(arguments)...))> result{};
    if (group.thread_rank() == 0) result = function(static_cast<Arguments &&>(arguments)...);
    return group.shfl(result, 0);
}

} // namespace cooperative_groups
#endif

#endif
