// Operations across a warp, above all where its lanes have parted.
#include "cases.h"

// The lanes of thread t's warp whose threads pass a test.
template <class Test> static unsigned lanes_where(unsigned t, Test test) {
    return sum_of(0, 32, [=](unsigned lane) { return test(t / 32 * 32 + lane) ? 1u << lane : 0; });
}

__global__ void scan_warps(unsigned *values) {
    unsigned value = values[thread_in_grid()];
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        unsigned earlier = __shfl_up_sync(FULL, value, distance);
        if (thread_in_block() % 32 >= distance) value += earlier;
    }
    values[thread_in_grid()] = value;
}

CASE(scan_by_shuffles) {
    for (dim3 block : {dim3(96), dim3(12, 8), dim3(2, 16, 3)}) {
        Array<> values(2 * 96, noise);
        scan_warps<<<2, block>>>(values);
        values.check([](unsigned t) { return sum_of(t / 32 * 32, t + 1, noise); });
    }
}

__global__ void vote_in_branches(const unsigned *input, unsigned *output) {
    unsigned x = input[threadIdx.x], odd = __ballot_sync(FULL, x & 1);
    if (x & 1)
        output[threadIdx.x] = __ballot_sync(odd, x & 2);
    else
        output[threadIdx.x] = __shfl_sync(~odd, x, __ffs(~odd) - 1);
}

CASE(operations_in_both_branches) {
    Array<> input(96, noise), output(96);
    vote_in_branches<<<1, 96>>>(input, output);
    output.check([](unsigned t) {
        if (noise(t) & 1) return lanes_where(t, [](unsigned i) { return noise(i) % 4 == 3; });
        unsigned first = t / 32 * 32;
        while (noise(first) & 1) first++;
        return noise(first);
    });
}

// Since Volta, lanes may meet from different instructions.
__global__ void shuffle_between_branches(const unsigned *input, unsigned *output) {
    unsigned t = threadIdx.x;
    if (t % 2)
        output[t] = __shfl_xor_sync(FULL, input[t] / t, 1) + 1;
    else
        output[t + 64] = __shfl_xor_sync(FULL, input[t], 1);
}

CASE(shuffle_meets_across_branches) {
    Array<> input(64, noise), output(128);
    shuffle_between_branches<<<1, 64>>>(input, output);
    output.check([](unsigned i) {
        if (i < 64) return i % 2 ? noise(i - 1) + 1 : 0;
        return i % 2 ? 0 : noise(i - 63) / (i - 63);
    });
}

__global__ void vote_while_leaving(const unsigned *input, unsigned *output) {
    unsigned turns = input[threadIdx.x] % 9, sum = 0, mask = FULL;
    for (unsigned turn = 0;; turn++) {
        mask = __ballot_sync(mask, turn < turns);
        if (turn >= turns) break;
        sum += __reduce_add_sync(mask, turns);
    }
    output[threadIdx.x] = sum + __reduce_max_sync(FULL, threadIdx.x);
}

CASE(shrinking_mask_in_loop) {
    Array<> input(64, noise), output(64);
    vote_while_leaving<<<1, 64>>>(input, output);
    output.check([](unsigned t) {
        return (t | 31) + sum_of(t / 32 * 32, (t | 31) + 1, [=](unsigned other) {
                   unsigned mine = noise(t) % 9, theirs = noise(other) % 9;
                   return theirs * (mine < theirs ? mine : theirs);
               });
    });
}

// One instruction serves groups with different masks.
__global__ void sum_by_key(const unsigned *input, unsigned *output) {
    unsigned x = input[threadIdx.x], peers = __match_any_sync(FULL, x % 5);
    output[threadIdx.x] = __reduce_add_sync(peers, x) + __ballot_sync(peers, x & 8);
}

CASE(masks_differ_between_lanes) {
    Array<> input(64, noise), output(64);
    sum_by_key<<<1, 64>>>(input, output);
    output.check([](unsigned t) {
        return sum_of(t / 32 * 32, (t | 31) + 1, [=](unsigned i) {
            return noise(i) % 5 == noise(t) % 5 ? noise(i) + ((noise(i) >> 3 & 1) << i % 32) : 0;
        });
    });
}

__global__ void vote_after_exits(const unsigned *input, unsigned *output) {
    if (input[threadIdx.x] % 3 == 0) return;
    output[threadIdx.x] = __ballot_sync(FULL, true);
}

CASE(exited_lanes_are_not_awaited) {
    Array<> input(80, noise), output(80);
    vote_after_exits<<<1, 80>>>(input, output);
    auto stays = [](unsigned t) { return t < 80 && noise(t) % 3 != 0; };
    output.check([=](unsigned t) { return stays(t) ? lanes_where(t, stays) : 0; });
}

// One atomic serves whichever lanes happen to be together.
__global__ void take_tickets_together(const unsigned *input, unsigned *count, unsigned *seen) {
    for (unsigned i = 0; i < input[thread_in_grid()] % 4; i++) {
        unsigned active = __activemask(), lane = threadIdx.x % 32, leader = __ffs(active) - 1;
        unsigned first = lane == leader ? atomicAdd(count, __popc(active)) : 0;
        seen[__shfl_sync(active, first, leader) + __popc(active & ((1u << lane) - 1))] += 1;
    }
}

CASE(aggregated_atomics) {
    Array<> input(500, noise), count(1),
        seen(sum_of(0, 500, [](unsigned i) { return noise(i) % 4; }));
    take_tickets_together<<<5, 100>>>(input, count, seen);
    seen.check_all(1);
}

__global__ void exchange_between_branches(unsigned *values) {
    __shared__ unsigned boxes[64];
    unsigned t = threadIdx.x;
    if (t % 32 < 16) {
        boxes[t] = values[t] / (t + 1);
        __syncwarp();
        values[t] = boxes[t + 16];
    } else {
        boxes[t] = values[t];
        __syncwarp();
        values[t] ^= boxes[t - 16];
    }
}

CASE(syncwarp_across_branches) {
    Array<> values(64, noise);
    exchange_between_branches<<<1, 64>>>(values);
    values.check([](unsigned t) {
        return t % 32 < 16 ? noise(t + 16) : noise(t) ^ noise(t - 16) / (t - 15);
    });
}

// The rest was written for GPUs whose warps ran in step, and has no __syncwarp.

__global__ void sum_with_unrolled_warp(const unsigned *input, unsigned *sums) {
    __shared__ unsigned partial[128];
    unsigned t = threadIdx.x;
    partial[t] = input[thread_in_grid()];
    __syncthreads();
    if (t < 64) partial[t] += partial[t + 64];
    __syncthreads();
    if (t < 32) {
        volatile unsigned *live = partial;
#pragma unroll
        for (unsigned half = 32; half > 0; half /= 2) live[t] = live[t] + live[t + half];
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}

CASE(warp_synchronous_reduction) {
    Array<> input(3 * 128, noise), sums(3);
    sum_with_unrolled_warp<<<3, 128>>>(input, sums);
    sums.check([](unsigned block) { return sum_of(block * 128, block * 128 + 128, noise); });
}

__global__ void scan_in_step(unsigned *values) {
    __shared__ volatile unsigned sums[96];
    unsigned t = threadIdx.x, lane = t % 32;
    sums[t] = values[t];
#pragma unroll
    for (unsigned distance = 1; distance < 32; distance *= 2)
        if (lane >= distance) sums[t] = sums[t] + sums[t - distance];
    values[t] = sums[t];
}

CASE(warp_synchronous_scan) {
    Array<> values(96, noise);
    scan_in_step<<<1, 96>>>(values);
    values.check([](unsigned t) { return sum_of(t / 32 * 32, t + 1, noise); });
}

__global__ void broadcast_in_step(unsigned *values) {
    __shared__ volatile unsigned boxes[3];
    unsigned t = threadIdx.x;
    if (t % 32 == 31) boxes[t / 32] = values[t];
    values[t] = boxes[t / 32];
}

CASE(warp_synchronous_broadcast) {
    Array<> values(96, noise);
    broadcast_in_step<<<1, 96>>>(values);
    values.check([](unsigned t) { return noise(t | 31); });
}

// Lanes that collide find out by a tag whose store won, and the others try again.
__global__ void count_by_tags(const unsigned *input, unsigned *output) {
    __shared__ volatile unsigned bins[32];
    unsigned t = threadIdx.x;
    bins[t] = 0;
    for (unsigned i = t; i < 320; i += 32) {
        unsigned bin = input[i] % 32, tagged;
        do {
            tagged = t << 27 | ((bins[bin] & 0x7ffffff) + 1);
            bins[bin] = tagged;
        } while (bins[bin] != tagged);
        __syncwarp();
    }
    output[t] = bins[t] & 0x7ffffff;
}

CASE(warp_synchronous_histogram) {
    Array<> input(320, noise), output(32);
    count_by_tags<<<1, 32>>>(input, output);
    output.check([](unsigned bin) {
        return sum_of(0, 320, [=](unsigned i) { return noise(i) % 32 == bin; });
    });
}
