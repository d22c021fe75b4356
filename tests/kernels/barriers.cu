// Barriers, and the values that live across them.
#include "cases.h"

// Passes each thread's value to the thread before it, among the first `count`.
static __device__ unsigned rotate(unsigned value, unsigned count) {
    __shared__ unsigned ring[1024];
    ring[threadIdx.x] = value;
    __syncthreads();
    value = ring[(threadIdx.x + 1) % count];
    __syncthreads();
    return value;
}

__global__ void rotate_in_loops(unsigned *values, unsigned rounds) {
    unsigned value = values[thread_in_grid()];
    for (unsigned round = 0; round < rounds; round++) {
        if (round == blockIdx.x) continue;
        for (unsigned turn = 0; turn < 100; turn++) {
            if (turn > round) break;
            value = rotate(value, blockDim.x);
        }
    }
    values[thread_in_grid()] = value;
}

CASE(barriers_in_nested_loops) {
    for (unsigned n : {45u, 1024u}) {
        Array<> values(3 * n, noise);
        rotate_in_loops<<<3, n>>>(values, 5);
        values.check([=](unsigned i) { return noise(i / n * n + (i + 15 - (i / n + 1)) % n); });
    }
}

__global__ void rotate_after_exit(unsigned *values, unsigned count) {
    if (threadIdx.x >= count) return;
    values[threadIdx.x] = rotate(values[threadIdx.x], count);
}

CASE(barrier_after_early_exit) {
    for (unsigned count : {1u, 20u, 64u, 77u}) {
        Array<> values(128, noise);
        rotate_after_exit<<<1, 128>>>(values, count);
        values.check([=](unsigned i) { return noise(i < count ? (i + 1) % count : i); });
    }
}

__global__ void sum_while_leaving(const unsigned *input, unsigned *sum) {
    __shared__ unsigned partial[256];
    unsigned t = threadIdx.x;
    partial[t] = input[t];
    for (unsigned half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (t >= half) return;
        partial[t] += partial[t + half];
    }
    *sum = partial[0];
}

CASE(threads_leave_a_barrier_loop) {
    Array<> input(256, noise), sum(1);
    sum_while_leaving<<<1, 256>>>(input, sum);
    sum.check_all(sum_of(0, 256, noise));
}

// The loop's condition comes from shared memory, so it is uniform in fact but not in form.
__global__ void sort_until_settled(unsigned *values) {
    __shared__ unsigned keys[100];
    __shared__ bool changed;
    unsigned t = threadIdx.x;
    keys[t] = values[t];
    do {
        __syncthreads();
        if (t == 0) changed = false;
        for (unsigned parity = 0; parity < 2; parity++) {
            __syncthreads();
            if (t % 2 != parity || t == 99 || keys[t] <= keys[t + 1]) continue;
            unsigned larger = keys[t];
            keys[t] = keys[t + 1];
            keys[t + 1] = larger;
            changed = true;
        }
        __syncthreads();
    } while (changed);
    values[t] = keys[t];
}

CASE(loop_on_shared_flag) {
    Array<> values(100, [](unsigned i) { return i * 37 % 100; });
    sort_until_settled<<<1, 100>>>(values);
    values.check([](unsigned i) { return i; });
}

// Every thread loads the same bound, but from an address of its own.
__global__ void rotate_by_loaded(unsigned *values, const unsigned *turns) {
    unsigned value = values[thread_in_grid()], mine = turns[thread_in_grid()];
    if (mine % 2) value = rotate(value, blockDim.x);
    for (unsigned turn = 0; turn < mine; turn++) value = rotate(value, blockDim.x);
    values[thread_in_grid()] = value;
}

CASE(barrier_under_varying_condition) {
    Array<> values(4 * 80, noise), turns(4 * 80, [](unsigned i) { return i / 80; });
    rotate_by_loaded<<<4, 80>>>(values, turns);
    values.check([](unsigned i) { return noise(i / 80 * 80 + (i + i / 80 + i / 80 % 2) % 80); });
}

__global__ void vote_at_barriers(unsigned *output) {
    unsigned t = threadIdx.x, turns = 0;
    while (__syncthreads_or(t % 13 > turns)) turns++;
    unsigned count = __syncthreads_count(t % 3 == 0);
    output[t] =
        turns * 10000 + count * 100 + __syncthreads_and(t < 70) * 10 + __syncthreads_and(t != 69);
}

CASE(barriers_that_vote) {
    Array<> output(70);
    vote_at_barriers<<<1, 70>>>(output);
    output.check_all(122410);
}

// Reading `box` again after the barrier would give another value.
__global__ void keep_across(const unsigned *input, unsigned *output) {
    __shared__ unsigned box;
    unsigned t = threadIdx.x, local[4] = {t, 2 * t, 3 * t, 4 * t};
    if (t == 0) box = 7;
    __syncthreads();
    unsigned old = box;
    bool is_odd = input[t] & 1;
    double half = 0.5 * input[t];
    local[input[t] % 4] = 0;
    __syncthreads();
    if (t == 63) box = 100;
    __syncthreads();
    output[t] = old + box + (is_odd ? (unsigned)(2 * half) : local[t % 4]);
}

CASE(values_outlive_barriers) {
    Array<> input(64, noise), output(64);
    keep_across<<<1, 64>>>(input, output);
    output.check([](unsigned t) {
        return 107 + (noise(t) & 1 ? noise(t) : noise(t) % 4 == t % 4 ? 0 : (t % 4 + 1) * t);
    });
}

static __device__ __noinline__ unsigned rotate_recursively(unsigned value, unsigned depth) {
    if (depth == 0) return value;
    return rotate(rotate_recursively(value, depth - 1), blockDim.x) + depth;
}

__global__ void call_with_barriers(unsigned *values, unsigned depth) {
    values[threadIdx.x] = rotate_recursively(values[threadIdx.x], depth);
}

CASE(barrier_in_recursive_function) {
    Array<> values(96, noise);
    call_with_barriers<<<1, 96>>>(values, 4);
    values.check([](unsigned i) { return noise((i + 4) % 96) + 10; });
}

static __device__ void wait_at(unsigned barrier, unsigned threads) {
    asm volatile("bar.sync %0, %1;" ::"r"(barrier), "r"(threads) : "memory");
}

static __device__ void arrive_at(unsigned barrier, unsigned threads) {
    asm volatile("bar.arrive %0, %1;" ::"r"(barrier), "r"(threads) : "memory");
}

// Each pair of warps has a barrier of its own, and takes a different number of turns.
__global__ void rotate_in_groups(unsigned *values) {
    __shared__ unsigned ring[192];
    unsigned t = threadIdx.x, group = t / 64, value = values[t];
    for (unsigned turn = 0; turn <= 2 * group; turn++) {
        ring[t] = value;
        wait_at(1 + group, 64);
        value = ring[group * 64 + (t + 1) % 64];
        wait_at(1 + group, 64);
    }
    values[t] = value;
}

CASE(named_barriers) {
    Array<> values(192, noise);
    rotate_in_groups<<<1, 192>>>(values);
    values.check([](unsigned i) { return noise(i / 64 * 64 + (i + 1 + i / 64 * 2) % 64); });
}

__global__ void produce_and_consume(const unsigned *input, unsigned *sums, unsigned items) {
    enum { FILLED = 1, EMPTIED = 2 };
    __shared__ unsigned buffer[32];
    unsigned lane = threadIdx.x % 32, sum = 0;
    for (unsigned item = 0; item < items; item++) {
        if (threadIdx.x >= 64) {
            wait_at(EMPTIED, 96);
            buffer[lane] = input[item * 32 + lane];
            arrive_at(FILLED, 96);
        } else {
            arrive_at(EMPTIED, 96);
            wait_at(FILLED, 96);
            sum += buffer[31 - lane];
        }
    }
    if (threadIdx.x < 64) sums[threadIdx.x] = sum;
}

CASE(producer_and_consumers) {
    Array<> input(9 * 32, noise), sums(64);
    produce_and_consume<<<1, 96>>>(input, sums, 9);
    sums.check([](unsigned t) {
        return sum_of(0, 9, [=](unsigned item) { return noise(item * 32 + 31 - t % 32); });
    });
}

// Warps meet at one barrier from different instructions.
__global__ void meet_from_two_sides(unsigned *values) {
    __shared__ unsigned ring[128];
    unsigned t = threadIdx.x;
    if (t / 32 % 2) {
        ring[t] = values[t] / (t + 1);
        asm volatile("barrier.sync 0; // odd" ::: "memory");
        values[t] = ring[t - 32] + 1;
    } else {
        ring[t] = values[t];
        asm volatile("barrier.sync 0; // even" ::: "memory");
        values[t] = ring[t + 32];
    }
}

CASE(one_barrier_in_two_branches) {
    Array<> values(128, noise);
    meet_from_two_sides<<<1, 128>>>(values);
    values.check(
        [](unsigned t) { return t / 32 % 2 ? noise(t - 32) + 1 : noise(t + 32) / (t + 33); });
}

// The address is the same expression in every thread, but names the thread's own memory.
__global__ void exit_by_local_value(const unsigned *other, unsigned *marks, bool own, unsigned at) {
    unsigned local[8];
    for (unsigned i = 0; i < 8; i++) local[i] = threadIdx.x + i;
    if ((own ? local : other)[at] >= 40) return;
    __syncthreads();
    marks[threadIdx.x] = 1;
}

CASE(barrier_after_exit_by_generic_pointer) {
    Array<> other(8), marks(64);
    exit_by_local_value<<<1, 64>>>(other, marks, true, 2);
    marks.check([](unsigned t) { return t + 2 < 40; });
}
