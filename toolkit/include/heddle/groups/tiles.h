// Tiles: runs of a block's threads whose size is a constant power of two, and aligned to it.
#ifndef HEDDLE_GROUPS_TILES_H
#define HEDDLE_GROUPS_TILES_H

#include <heddle/groups/groups.h>

namespace __heddle {

template <unsigned Size, bool SpansWarps = (Size > 32)> struct tile;

template <unsigned Size> struct tile<Size, false> : cooperative_groups::thread_group {
    __HEDDLE_DEVICE unsigned __first_lane() { return Size == 32 ? 0 : lane() & -Size; }
    __HEDDLE_DEVICE unsigned __lanes() { return ~0u >> (32 - Size) << __first_lane(); }

    __HEDDLE_DEVICE_MEMBER tile(unsigned rank, unsigned count)
        : thread_group({membership::lanes, __lanes(), 0, rank, count}) {}
    __HEDDLE_DEVICE_MEMBER operator cooperative_groups::coalesced_group() const {
        return cooperative_groups::coalesced_group(__lanes(), __is.rank_in_parent,
                                                   __is.count_in_parent);
    }
    __HEDDLE_DEVICE void sync() { __syncwarp(__lanes()); }

#define __HEDDLE_TILE_SHUFFLE(name, mode)                                                          \
    template <class Value> __HEDDLE_DEVICE Value name(Value value, unsigned lane) {                \
        return shuffle<shuffle_##mode>(__lanes(), value, lane, Size);                              \
    }
    __HEDDLE_TILE_SHUFFLE(shfl, idx)
    __HEDDLE_TILE_SHUFFLE(shfl_up, up)
    __HEDDLE_TILE_SHUFFLE(shfl_down, down)
    __HEDDLE_TILE_SHUFFLE(shfl_xor, bfly)
#undef __HEDDLE_TILE_SHUFFLE

    __HEDDLE_DEVICE int any(int predicate) { return __any_sync(__lanes(), predicate); }
    __HEDDLE_DEVICE int all(int predicate) { return __all_sync(__lanes(), predicate); }
    __HEDDLE_DEVICE unsigned ballot(int predicate) {
        return (__ballot_sync(__lanes(), predicate) & __lanes()) >> __first_lane();
    }
    template <class Value> __HEDDLE_DEVICE unsigned match_any(Value value) {
        return match(__lanes(), value) >> __first_lane();
    }
    template <class Value> __HEDDLE_DEVICE unsigned match_all(Value value, int &same) {
        same = match(__lanes(), value) == __lanes();
        return same ? __lanes() >> __first_lane() : 0;
    }
};

template <unsigned Size> struct tile<Size, true> : cooperative_groups::thread_group {
    __HEDDLE_DEVICE_MEMBER tile(unsigned rank, unsigned count)
        : thread_group({membership::warps, 0, Size, rank, count}) {}
    __HEDDLE_DEVICE void sync() { synchronize_warps(Size); }

    // Each warp offers the value of its lane `source`; the result is that of warps [first, end),
    // combined in order. A thread whose range is empty gets the first's value.
    template <class Value, class Combine>
    __HEDDLE_DEVICE Value __across_warps(Value value, unsigned source, unsigned first, unsigned end,
                                         Combine &&combine) {
        alignas(Value) static __shared__ char storage[32][sizeof(Value)];
        Value *offers = reinterpret_cast<Value *>(storage) + (rank_in_block() & -Size) / 32;
        if (lane() == source) __builtin_memcpy(storage[rank_in_block() / 32], &value, sizeof value);
        sync();
        value = offers[first];
        for (unsigned warp = first + 1; warp < end; warp++) value = combine(value, offers[warp]);
        sync();
        return value;
    }

    template <class Value> __HEDDLE_DEVICE Value shfl(Value value, unsigned rank) {
        return __across_warps(value, rank % 32, rank % Size / 32, 0,
                              [](Value a, Value) { return a; });
    }
    __HEDDLE_DEVICE int any(int predicate) {
        return __across_warps(__any_sync(~0u, predicate), 0, 0, Size / 32,
                              [](int a, int b) { return a | b; });
    }
    __HEDDLE_DEVICE int all(int predicate) { return !any(!predicate); }
};

// Once a block has cleared the barriers, they stay usable for all tiles that are cut from its
// tiles.
__HEDDLE_DEVICE void prepare_wide_tiles(const cooperative_groups::thread_block &) {
    __syncthreads();
    if (rank_in_block() < 32) tile_barriers()[rank_in_block()] = 0;
    __syncthreads();
}
__HEDDLE_DEVICE void prepare_wide_tiles(const cooperative_groups::thread_group &) {}

} // namespace __heddle

namespace cooperative_groups {

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public __heddle::tile<Size> {
    static_assert(Size - 1 < 1024 && (Size & (Size - 1)) == 0,
                  "a tile's size is a power of two, up to 1024");

public:
    __HEDDLE_DEVICE_MEMBER thread_block_tile(unsigned rank, unsigned count)
        : __heddle::tile<Size>(rank, count) {}
    __HEDDLE_DEVICE unsigned thread_rank() { return __heddle::rank_in_block() % Size; }
    __HEDDLE_BOTH constexpr unsigned num_threads() { return Size; }
    __HEDDLE_BOTH constexpr unsigned size() { return Size; }
    __HEDDLE_DEVICE_MEMBER unsigned meta_group_rank() const { return this->__is.rank_in_parent; }
    __HEDDLE_DEVICE_MEMBER unsigned meta_group_size() const { return this->__is.count_in_parent; }
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size> {
public:
    __HEDDLE_DEVICE_MEMBER explicit thread_block_tile(const Parent &parent)
        : thread_block_tile<Size>(parent.thread_rank() / Size, (parent.size() + Size - 1) / Size) {}
};

template <unsigned Size, class Parent>
__HEDDLE_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
    if (Size > 32) __heddle::prepare_wide_tiles(parent);
    return thread_block_tile<Size, Parent>(parent);
}

__HEDDLE_DEVICE thread_block_tile<1> this_thread() { return tiled_partition<1>(thread_block()); }

// Where these were before CUDA 12.
namespace experimental {
using cooperative_groups::block_tile_memory;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
} // namespace experimental

} // namespace cooperative_groups

#endif
