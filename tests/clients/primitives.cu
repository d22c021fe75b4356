// CUB's warp and block primitives and libcu++'s synchronisation, judged by plain host code.
#include <algorithm>
#include <cooperative_groups.h>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <numeric>
#include <vector>

#include "expect.h"

namespace groups = cooperative_groups;

constexpr int THREADS = 128, EACH = 4, COUNT = THREADS * EACH;

__global__ void warp_primitives(const int *in, int *out) {
    using Scan = cub::WarpScan<int, 16>;
    using Reduce = cub::WarpReduce<int>;
    __shared__ Scan::TempStorage scans[THREADS / 16];
    __shared__ Reduce::TempStorage sums[THREADS / 32];
    Scan(scans[threadIdx.x / 16]).InclusiveSum(in[threadIdx.x], out[threadIdx.x]);
    int sum = Reduce(sums[threadIdx.x / 32]).Sum(in[threadIdx.x]);
    if (threadIdx.x % 32 == 0) out[THREADS + threadIdx.x / 32] = sum;
}

// The running sums of the sorted input, and then its greatest item.
__global__ void block_primitives(const int *in, int *out) {
    using Load = cub::BlockLoad<int, THREADS, EACH, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Sort = cub::BlockRadixSort<int, THREADS, EACH>;
    using Scan = cub::BlockScan<int, THREADS>;
    using Reduce = cub::BlockReduce<int, THREADS>;
    __shared__ union {
        Load::TempStorage load;
        Sort::TempStorage sort;
        Scan::TempStorage scan;
        Reduce::TempStorage reduce;
    } storage;
    int items[EACH];
    Load(storage.load).Load(in, items);
    __syncthreads();
    int greatest = Reduce(storage.reduce).Reduce(items, cuda::maximum<>());
    if (threadIdx.x == 0) out[COUNT] = greatest;
    __syncthreads();
    Sort(storage.sort).Sort(items);
    __syncthreads();
    Scan(storage.scan).InclusiveSum(items, items);
    cub::StoreDirectBlocked(threadIdx.x, out, items);
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock{1};
__device__ cuda::atomic<unsigned char, cuda::thread_scope_device> narrow;

__global__ void atomics(const int *in, int *out) {
    int item = in[blockIdx.x * THREADS + threadIdx.x];
    cuda::atomic_ref<int, cuda::thread_scope_device>(out[0]).fetch_add(item);
    cuda::atomic_ref<int>(out[1]).fetch_max(item, cuda::memory_order_relaxed);
    lock.acquire();
    out[2] += item;
    out[3] = ++narrow;
    lock.release();
}

// Reverses the input through an asynchronous copy, with a barrier's arrival apart from its wait.
__global__ void barriers(const int *in, int *out) {
    __shared__ alignas(16) int tile[COUNT];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    auto block = groups::this_thread_block();
    if (threadIdx.x == 0) init(&barrier, THREADS);
    block.sync();
    cuda::memcpy_async(block, tile, in, cuda::aligned_size_t<16>(sizeof tile), barrier);
    barrier.arrive_and_wait();
    for (int i = threadIdx.x; i < COUNT; i += THREADS) {
        int item = tile[COUNT - 1 - i];
        auto token = barrier.arrive();
        out[i] = item;
        barrier.wait(cuda::std::move(token));
    }
}

// Reverses each tile while the next is on its way.
__global__ void pipelines(const int *in, int *out) {
    __shared__ int tiles[2][THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto block = groups::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int done = 0, asked = 0; done < EACH; done++) {
        for (; asked < EACH && asked < done + 2; asked++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tiles[asked % 2], in + asked * THREADS, sizeof tiles[0],
                               pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        out[done * THREADS + threadIdx.x] = tiles[done % 2][THREADS - 1 - threadIdx.x];
        pipeline.consumer_release();
    }
}

int main() {
    int *in, *out;
    cudaMallocManaged(&in, COUNT * sizeof(int));
    cudaMallocManaged(&out, (COUNT + 1) * sizeof(int));
    for (int i = 0; i < COUNT; i++) in[i] = i * 7919 % 2003 - 900;
    auto gives = [&](auto kernel, int blocks, const std::vector<int> &wanted) {
        std::fill_n(out, COUNT + 1, 0);
        kernel<<<blocks, THREADS>>>(in, out);
        return !cudaGetLastError() && !cudaDeviceSynchronize() &&
               std::equal(wanted.begin(), wanted.end(), out);
    };
    int sum = std::accumulate(in, in + COUNT, 0), greatest = *std::max_element(in, in + COUNT);

    std::vector<int> wanted(THREADS);
    for (int i = 0; i < THREADS; i += 16) std::partial_sum(in + i, in + i + 16, &wanted[i]);
    for (int i = 0; i < THREADS; i += 32) wanted.push_back(std::accumulate(in + i, in + i + 32, 0));
    EXPECT(gives(warp_primitives, 1, wanted));

    wanted.assign(in, in + COUNT);
    std::sort(wanted.begin(), wanted.end());
    std::partial_sum(wanted.begin(), wanted.end(), wanted.begin());
    wanted.push_back(greatest);
    EXPECT(gives(block_primitives, 1, wanted));

    EXPECT(gives(atomics, EACH, {sum, greatest, sum, COUNT % 256}));

    wanted.assign(in, in + COUNT);
    std::reverse(wanted.begin(), wanted.end());
    EXPECT(gives(barriers, 1, wanted));

    for (int i = 0; i < COUNT; i += THREADS)
        std::reverse_copy(in + i, in + i + THREADS, &wanted[i]);
    EXPECT(gives(pipelines, 1, wanted));
    return conclude();
}
