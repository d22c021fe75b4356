// Cooperative groups: each kind's ranks and collectives, partitions, copies and the grid's barrier.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>

#include "record.h"

namespace cg = cooperative_groups;

template <class Group> __device__ void place(Recorder &recorder, const Group &group) {
    RECORD(unsigned(group.thread_rank())), RECORD(unsigned(group.size()));
    RECORD(unsigned(group.meta_group_rank())), RECORD(unsigned(group.meta_group_size()));
}

template <class Group> __device__ void collectives(Recorder &recorder, const Group &group) {
    int a = recorder.random(0);
    place(recorder, group);
    group.sync();
    RECORD(group.shfl(a, group.size() - 1)), RECORD(bool(group.any(a % 16 == 0)));
    RECORD(bool(group.all(a % 16))), RECORD(cg::reduce(group, a >> 10, cg::plus<int>()));
    RECORD(cg::reduce(group, float(a), cg::greater<float>()));
    RECORD(cg::reduce(group, unsigned(a), cg::less<unsigned>()));
    RECORD(cg::reduce(group, recorder.random(1), [](uint64_t x, uint64_t y) { return x ^ y; }));
    RECORD(cg::inclusive_scan(group, a >> 10)), RECORD(cg::exclusive_scan(group, double(a)));
    RECORD(cg::inclusive_scan(group, a, cg::greater<int>()));
}

template <class Group> __device__ void within_warp(Recorder &recorder, const Group &group) {
    int a = recorder.random(0), same;
    collectives(recorder, group);
    int up = group.shfl_up(a, 1);
    double2 down = group.shfl_down(make_double2(a, 1), 2);
    RECORD(group.thread_rank() >= 1 ? up : 0);
    RECORD(group.thread_rank() + 2 < group.size() ? down.x : 0);
    RECORD(group.ballot(a & 1)), RECORD(group.match_any(a & 3));
    RECORD(group.match_all(a % 16 == 0 ? 1 : 0, same)), RECORD(same);
    RECORD(
        cg::inclusive_scan(group, unsigned(a), [](unsigned x, unsigned y) { return 3 * x + y; }));
}

template <unsigned Size> RECORDING(tiles) {
    START;
    auto tile = cg::tiled_partition<Size>(cg::this_thread_block());
    within_warp(recorder, tile);
    RECORD(tile.shfl_xor(recorder.thread, 1));
    RECORD(cg::reduce(tile, float(int(recorder.random(0))), cg::plus<float>()));
    cg::thread_block_tile<2> pair = cg::tiled_partition<2>(tile);
    place(recorder, pair);
}

RECORDING(wide_tiles) {
    START;
    auto tile = cg::tiled_partition<128>(cg::this_thread_block());
    collectives(recorder, tile);
    collectives(recorder, cg::tiled_partition<64>(tile));
    RECORD(cg::invoke_one_broadcast(tile, [](int x) { return x + 1; }, 41));
}

RECORDING(partitions) {
    START;
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    cg::coalesced_group side = cg::binary_partition(warp, recorder.random(2) % 3 == 0);
    within_warp(recorder, side);
    within_warp(recorder, cg::labeled_partition(warp, int(recorder.random(2) % 5)));
    place(recorder, cg::tiled_partition(side, 4));
}

__device__ unsigned describe(cg::thread_group group) {
    group.sync();
    return group.size() * 1000 + group.thread_rank();
}

__device__ int slots[thread_count];

RECORDING(grids) {
    START;
    cg::thread_block block = cg::this_thread_block();
    cg::grid_group grid = cg::this_grid();
    RECORD(describe(block)), RECORD(describe(cg::tiled_partition(block, 8)));
    RECORD(describe(cg::this_thread())), RECORD(describe(cg::tiled_partition<4>(block)));
    RECORD(block.thread_index()), RECORD(block.group_index()), RECORD(block.dim_threads());
    RECORD(grid.is_valid()), RECORD(grid.thread_rank()), RECORD(grid.size());
    RECORD(grid.block_rank()), RECORD(grid.num_blocks()), RECORD(grid.dim_blocks());
    int value = recorder.thread;
    for (int round = 0; round < 5; round++) {
        slots[grid.thread_rank()] = value;
        grid.sync();
        value = 3 * value + slots[(grid.thread_rank() + 300) % grid.size()];
        grid.barrier_wait(grid.barrier_arrive());
    }
    RECORD(value);
}

RECORDING(copies) {
    START;
    cg::thread_block block = cg::this_thread_block();
    __shared__ __align__(16) int shared[block_size];
    int *own = slots + blockIdx.x * block_size, &cell = shared[threadIdx.x];
    own[threadIdx.x] = recorder.random(0);
    block.sync();
    cg::memcpy_async(block, shared, own, sizeof shared), cg::wait(block), RECORD(cell),
        block.sync();
    cg::memcpy_async(block, shared, 99, own + 1, 77), cg::wait(block), RECORD(cell);
    block.sync();
    cg::memcpy_async(block, (char *)shared + 1, (char *)own, 501), cg::wait_prior<0>(block);
    RECORD(cell), block.sync();
    __pipeline_memcpy_async(&cell, own + (threadIdx.x ^ 5), 4, threadIdx.x % 2 * 4);
    __pipeline_commit(), __pipeline_wait_prior(0), RECORD(cell);

    __shared__ __mbarrier_t barrier;
    if (threadIdx.x == 0) __mbarrier_init(&barrier, block_size);
    block.sync();
    __pipeline_memcpy_async(&cell, own + (threadIdx.x ^ 9), 4), __pipeline_arrive_on(&barrier);
    __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    while (!__mbarrier_test_wait(&barrier, token)) {
    }
    RECORD(shared[block_size - 1 - threadIdx.x]);
}

int main(int argc, char **argv) {
    Report report(argc, argv);
    report.run("tiles of 32", tiles<32>);
    report.run("tiles of 8", tiles<8>, dim3(4, 64));
    report.run("wide tiles", wide_tiles);
    report.run("partitions", partitions);
    report.run("grids", grids, dim3(16, 16));
    report.run("copies", copies);
}
