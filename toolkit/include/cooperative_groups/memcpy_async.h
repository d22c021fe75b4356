// Copies that a group shares out among its threads, and waits for later.
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC

#include <cooperative_groups.h>
#include <cuda_pipeline_primitives.h>

namespace __heddle {

// Only a copy from global to shared memory, in words or more, can run in the background.
template <size_t Unit, class Group>
__HEDDLE_DEVICE void copy_in_units(const Group &group, char *to, const char *from, size_t bytes) {
    bool in_background = Unit >= 4 && __isShared(to) && __isGlobal(from);
    for (size_t at = group.thread_rank() * Unit; at < bytes; at += group.size() * Unit) {
        if (in_background)
            __pipeline_memcpy_async(to + at, from + at, Unit);
        else
            copy_aligned<Unit>(to + at, from + at);
    }
}

} // namespace __heddle

namespace cooperative_groups {

// The size may also be a cuda::aligned_size_t.
template <class Group, class Element, class Size>
__HEDDLE_DEVICE void memcpy_async(const Group &group, Element *to, const Element *from,
                                  const Size &size) {
    size_t bytes = size, alignment = size_t(to) | size_t(from) | bytes;
    char *target = reinterpret_cast<char *>(to);
    const char *source = reinterpret_cast<const char *>(from);
    if (alignment % 16 == 0)
        __heddle::copy_in_units<16>(group, target, source, bytes);
    else if (alignment % 4 == 0)
        __heddle::copy_in_units<4>(group, target, source, bytes);
    else
        __heddle::copy_in_units<1>(group, target, source, bytes);
    __pipeline_commit();
}

// Copies as many elements as both sides have.
template <class Group, class Element, class ToCount, class FromCount>
__HEDDLE_DEVICE void memcpy_async(const Group &group, Element *to, const ToCount &to_count,
                                  const Element *from, const FromCount &from_count) {
    size_t count = min(size_t(to_count), size_t(from_count));
    cooperative_groups::memcpy_async(group, to, from, count * sizeof(Element));
}

template <unsigned Pending, class Group> __HEDDLE_DEVICE void wait_prior(const Group &group) {
    __pipeline_wait_prior(Pending);
    group.sync();
}
template <class Group> __HEDDLE_DEVICE void wait(const Group &group) { wait_prior<0>(group); }

} // namespace cooperative_groups

#endif
