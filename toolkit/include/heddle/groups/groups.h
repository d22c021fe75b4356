// The groups whose size is known only at run time: the block, the grid, and some lanes of a warp.
#ifndef HEDDLE_GROUPS_GROUPS_H
#define HEDDLE_GROUPS_GROUPS_H

#include <cuda_runtime.h>

namespace __heddle {

// The type that a parameter of this type would have by value.
template <class Value> __device__ Value by_value(Value);
template <class Value> __device__ Value &&some();
template <class Value> using plain = decltype(__heddle::by_value(some<Value>()));

__HEDDLE_DEVICE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__HEDDLE_DEVICE unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__HEDDLE_DEVICE unsigned long long block_count() {
    return (unsigned long long)gridDim.x * (gridDim.y * gridDim.z);
}
__HEDDLE_DEVICE unsigned long long block_rank() {
    return (unsigned long long)gridDim.x * (blockIdx.z * gridDim.y + blockIdx.y) + blockIdx.x;
}

// A barrier in one word of memory. The arrivals of each round add up to exactly the top bit, so
// that bit flips when the last one comes, and the rest of the word is zero again for the next
// round.
__HEDDLE_DEVICE unsigned arrive(unsigned *barrier, bool is_leader, unsigned parties) {
    return atomicAdd(barrier, is_leader ? 0x80000000 - (parties - 1) : 1);
}
__HEDDLE_DEVICE void await(const volatile unsigned *barrier, unsigned arrival) {
    while (int(*barrier ^ arrival) >= 0) {
    }
}

// Both drivers give each cooperative launch two words of its own, and any other launch none.
struct grid_workspace {
    unsigned reserved, barrier;
};
__HEDDLE_DEVICE grid_workspace *find_grid_workspace() {
    unsigned high, low;
    asm("mov.u32 %0, %%envreg1;" : "=r"(high));
    asm("mov.u32 %0, %%envreg2;" : "=r"(low));
    return (grid_workspace *)((unsigned long long)high << 32 | low);
}
__HEDDLE_DEVICE unsigned *grid_barrier() { return &find_grid_workspace()->barrier; }

__HEDDLE_DEVICE unsigned arrive_in_grid() {
    if (!find_grid_workspace()) __trap();
    __syncthreads();
    if (rank_in_block() != 0) return 0;
    __threadfence();
    return arrive(grid_barrier(), block_rank() == 0, unsigned(block_count()));
}
__HEDDLE_DEVICE void await_grid(unsigned arrival) {
    if (rank_in_block() == 0) {
        await(grid_barrier(), arrival);
        __threadfence();
    }
    __syncthreads();
}

// The bits of `bits` that `mask` selects, packed together.
__HEDDLE_DEVICE unsigned pack_bits(unsigned bits, unsigned mask) {
    if (mask == ~0u) return bits;
    unsigned packed = 0;
    for (unsigned place = 1; mask; mask &= mask - 1, place <<= 1)
        if (bits & mask & -mask) packed |= place;
    return packed;
}

// A run of warps that is aligned to its size, which is a power of two above one, is named by the
// warp in its middle. No other such run has that middle.
__HEDDLE_DEVICE_MEMBER unsigned *tile_barriers() {
    static __shared__ unsigned barriers[32];
    return barriers;
}
__HEDDLE_DEVICE void synchronize_warps(unsigned threads) {
    unsigned first = rank_in_block() & -threads;
    __syncwarp();
    if (lane() == 0) {
        unsigned *barrier = tile_barriers() + (first + threads / 2) / 32;
        __threadfence_block();
        await(barrier, arrive(barrier, rank_in_block() == first, threads / 32));
        __threadfence_block();
    }
    __syncwarp();
}

// What a thread knows of a group. The optimiser nearly always sees where this was made.
struct membership {
    enum { lanes, warps, block, grid } kind;
    unsigned mask;    // of lanes
    unsigned threads; // of warps
    unsigned rank_in_parent, count_in_parent;
};

} // namespace __heddle

namespace cooperative_groups {

// Any group, with its kind forgotten.
class thread_group {
public:
    __HEDDLE_DEVICE_MEMBER explicit thread_group(__heddle::membership is) : __is(is) {}

    __HEDDLE_DEVICE_MEMBER void sync() const {
        if (__is.kind == __is.lanes) return __syncwarp(__is.mask);
        if (__is.kind == __is.warps) return __heddle::synchronize_warps(__is.threads);
        if (__is.kind == __is.block) return __syncthreads();
        __heddle::await_grid(__heddle::arrive_in_grid());
    }
    __HEDDLE_DEVICE_MEMBER unsigned long long thread_rank() const {
        if (__is.kind == __is.lanes) return __popc(__is.mask & __heddle::lanes_below());
        if (__is.kind == __is.warps) return __heddle::rank_in_block() & (__is.threads - 1);
        return __heddle::rank_in_block() +
               (__is.kind == __is.grid ? __heddle::block_rank() * __heddle::block_size() : 0);
    }
    __HEDDLE_DEVICE_MEMBER unsigned long long num_threads() const {
        if (__is.kind == __is.lanes) return __popc(__is.mask);
        if (__is.kind == __is.warps) return __is.threads;
        return __heddle::block_size() * (__is.kind == __is.grid ? __heddle::block_count() : 1);
    }
    __HEDDLE_DEVICE_MEMBER unsigned long long size() const { return num_threads(); }

    __heddle::membership __is;
};

class thread_block : public thread_group {
public:
    struct arrival_token {};

    __HEDDLE_DEVICE_MEMBER thread_block() : thread_group({__heddle::membership::block}) {}
    __HEDDLE_DEVICE void sync() { __syncthreads(); }
    __HEDDLE_DEVICE arrival_token barrier_arrive() { return {}; }
    __HEDDLE_DEVICE void barrier_wait(arrival_token &&) { sync(); }
    __HEDDLE_DEVICE unsigned thread_rank() { return __heddle::rank_in_block(); }
    __HEDDLE_DEVICE unsigned num_threads() { return __heddle::block_size(); }
    __HEDDLE_DEVICE unsigned size() { return num_threads(); }
    __HEDDLE_DEVICE dim3 group_index() { return blockIdx; }
    __HEDDLE_DEVICE dim3 thread_index() { return threadIdx; }
    __HEDDLE_DEVICE dim3 dim_threads() { return blockDim; }
    __HEDDLE_DEVICE dim3 group_dim() { return blockDim; }
};

// Older architectures had the program lend memory to tiles of several warps. Ours have their own.
template <unsigned LargestBlock = 1024> struct block_tile_memory {};

__HEDDLE_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned LargestBlock>
__HEDDLE_DEVICE thread_block this_thread_block(block_tile_memory<LargestBlock> &) {
    return {};
}

// It can synchronise only in a cooperative launch.
class grid_group : public thread_group {
public:
    using arrival_token = unsigned;

    __HEDDLE_DEVICE_MEMBER grid_group() : thread_group({__heddle::membership::grid}) {}
    __HEDDLE_DEVICE bool is_valid() { return __heddle::find_grid_workspace() != nullptr; }
    __HEDDLE_DEVICE void sync() { barrier_wait(barrier_arrive()); }
    __HEDDLE_DEVICE arrival_token barrier_arrive() { return __heddle::arrive_in_grid(); }
    __HEDDLE_DEVICE void barrier_wait(arrival_token &&token) { __heddle::await_grid(token); }
    __HEDDLE_DEVICE unsigned long long block_rank() { return __heddle::block_rank(); }
    __HEDDLE_DEVICE unsigned long long num_blocks() { return __heddle::block_count(); }
    __HEDDLE_DEVICE unsigned long long thread_rank() {
        return block_rank() * __heddle::block_size() + __heddle::rank_in_block();
    }
    __HEDDLE_DEVICE unsigned long long num_threads() {
        return num_blocks() * __heddle::block_size();
    }
    __HEDDLE_DEVICE unsigned long long size() { return num_threads(); }
    __HEDDLE_DEVICE dim3 block_index() { return blockIdx; }
    __HEDDLE_DEVICE dim3 dim_blocks() { return gridDim; }
    __HEDDLE_DEVICE dim3 group_dim() { return gridDim; }
    __HEDDLE_DEVICE dim3 dim_threads() {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    __HEDDLE_DEVICE dim3 thread_index() {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }
};

__HEDDLE_DEVICE grid_group this_grid() { return {}; }

// Any lanes of one warp. Ranks and the bits of results count only the members.
class coalesced_group : public thread_group {
public:
    __HEDDLE_DEVICE_MEMBER explicit coalesced_group(unsigned mask, unsigned rank = 0,
                                                    unsigned count = 1)
        : thread_group({__heddle::membership::lanes, mask, 0, rank, count}) {}

    __HEDDLE_DEVICE_MEMBER void sync() const { __syncwarp(__is.mask); }
    __HEDDLE_DEVICE_MEMBER unsigned thread_rank() const {
        return __popc(__is.mask & __heddle::lanes_below());
    }
    __HEDDLE_DEVICE_MEMBER unsigned num_threads() const { return __popc(__is.mask); }
    __HEDDLE_DEVICE_MEMBER unsigned size() const { return num_threads(); }
    __HEDDLE_DEVICE_MEMBER unsigned meta_group_rank() const { return __is.rank_in_parent; }
    __HEDDLE_DEVICE_MEMBER unsigned meta_group_size() const { return __is.count_in_parent; }

    template <class Value> __HEDDLE_DEVICE_MEMBER Value shfl(Value value, int rank) const {
        unsigned lane = rank == 0 ? __builtin_ctz(__is.mask) : __lane_of(unsigned(rank) % size());
        return __heddle::shuffle<__heddle::shuffle_idx>(__is.mask, value, lane, 32);
    }
    template <class Value> __HEDDLE_DEVICE_MEMBER Value shfl_up(Value value, int distance) const {
        return shfl_down(value, -distance);
    }
    template <class Value> __HEDDLE_DEVICE_MEMBER Value shfl_down(Value value, int distance) const {
        unsigned rank = thread_rank() + distance;
        unsigned lane = rank < size() ? __lane_of(rank) : __heddle::lane();
        return __heddle::shuffle<__heddle::shuffle_idx>(__is.mask, value, lane, 32);
    }

    __HEDDLE_DEVICE_MEMBER int any(int predicate) const { return __any_sync(__is.mask, predicate); }
    __HEDDLE_DEVICE_MEMBER int all(int predicate) const { return __all_sync(__is.mask, predicate); }
    __HEDDLE_DEVICE_MEMBER unsigned ballot(int predicate) const {
        return __heddle::pack_bits(__ballot_sync(__is.mask, predicate), __is.mask);
    }
    template <class Value> __HEDDLE_DEVICE_MEMBER unsigned match_any(Value value) const {
        return __heddle::pack_bits(__heddle::match(__is.mask, value), __is.mask);
    }
    template <class Value> __HEDDLE_DEVICE_MEMBER unsigned match_all(Value value, int &same) const {
        same = __heddle::match(__is.mask, value) == __is.mask;
        return same ? ~0u >> (32 - size()) : 0;
    }

    __HEDDLE_DEVICE_MEMBER unsigned __lane_of(unsigned rank) const {
        return __is.mask == ~0u ? rank : __fns(__is.mask, 0, rank + 1);
    }
};

__HEDDLE_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

// Tiles whose size is chosen at run time: a power of two up to 32. The last may be short.
__HEDDLE_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
    if (size - 1 >= 32 || (size & (size - 1))) __trap();
    unsigned first = parent.thread_rank() & -size, last = min(first + size, parent.size()) - 1;
    unsigned span = (2u << parent.__lane_of(last)) - (1u << parent.__lane_of(first));
    return coalesced_group(parent.__is.mask & span, first / size,
                           (parent.size() + size - 1) / size);
}
__HEDDLE_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned size) {
    unsigned present = min(__heddle::block_size() - (__heddle::rank_in_block() & -32), 32u);
    bool is_lanes = parent.__is.kind == parent.__is.lanes;
    return tiled_partition(coalesced_group(is_lanes ? parent.__is.mask : ~0u >> (32 - present)),
                           size);
}

// Both take a coalesced group or a tile within a warp.
template <class Group>
__HEDDLE_DEVICE coalesced_group binary_partition(const Group &parent, bool side) {
    unsigned mask = parent.__is.mask, chosen = __ballot_sync(mask, side);
    if (chosen == 0 || chosen == mask) return coalesced_group(mask);
    return coalesced_group(side ? chosen : mask ^ chosen, side, 2);
}
template <class Group, class Label>
__HEDDLE_DEVICE coalesced_group labeled_partition(const Group &parent, Label label) {
    unsigned mask = __heddle::match(parent.__is.mask, label);
    unsigned leaders = __ballot_sync(parent.__is.mask, !(mask & __heddle::lanes_below()));
    return coalesced_group(mask, __popc(leaders & ((mask & -mask) - 1)), __popc(leaders));
}

} // namespace cooperative_groups

#endif
