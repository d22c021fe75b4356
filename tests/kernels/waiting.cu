// Threads that wait for each other through memory, and so need each other to make progress.
#include "cases.h"

static __device__ void add_under_lock(unsigned *lock, volatile unsigned *total, unsigned value) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    *total = *total + value;
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void lock_from_leaders(unsigned *lock, unsigned *total) {
    if (threadIdx.x == 0) add_under_lock(lock, total, noise(blockIdx.x));
}

CASE(lock_between_blocks) {
    Array<> lock(1), total(1);
    lock_from_leaders<<<500, 64>>>(lock, total);
    total.check_all(sum_of(0, 500, noise));
}

__global__ void lock_from_all(unsigned *locks, unsigned *totals) {
    unsigned t = thread_in_grid();
    add_under_lock(&locks[t % 3], &totals[t % 3], noise(t));
}

CASE(locks_within_warps) {
    Array<> locks(3), totals(3);
    lock_from_all<<<4, 75>>>(locks, totals);
    totals.check(
        [](unsigned i) { return sum_of(0, 100, [=](unsigned j) { return noise(3 * j + i); }); });
}

__global__ void lock_in_shared(unsigned *totals) {
    __shared__ unsigned lock, total;
    if (threadIdx.x == 0) lock = total = 0;
    __syncthreads();
    for (unsigned turn = 0; turn < threadIdx.x % 3; turn++)
        add_under_lock(&lock, &total, threadIdx.x);
    __syncthreads();
    totals[thread_in_grid()] = total;
}

CASE(shared_lock_between_barriers) {
    Array<> totals(2 * 96);
    lock_in_shared<<<2, 96>>>(totals);
    totals.check_all(sum_of(0, 96, [](unsigned t) { return t % 3 * t; }));
}

// The form that was safe before Volta, with the critical section inside the loop.
__global__ void try_until_done(unsigned *lock, volatile unsigned *total) {
    for (bool done = false; !done;) {
        if (atomicExch(lock, 1) != 0) continue;
        __threadfence();
        *total = *total + noise(thread_in_grid());
        __threadfence();
        atomicExch(lock, 0);
        done = true;
    }
}

CASE(lock_with_section_in_loop) {
    Array<> lock(1), total(1);
    try_until_done<<<3, 64>>>(lock, total);
    total.check_all(sum_of(0, 192, noise));
}

// The last thread goes first, against any natural order of lanes and warps.
__global__ void pass_baton_down(unsigned *output) {
    __shared__ volatile unsigned holder, sum;
    if (threadIdx.x == 0) holder = blockDim.x - 1, sum = 0;
    __syncthreads();
    while (holder != threadIdx.x) {
    }
    output[threadIdx.x] = sum;
    sum = sum + noise(threadIdx.x);
    __threadfence_block();
    holder = threadIdx.x - 1;
}

CASE(baton_against_thread_order) {
    Array<> output(80);
    pass_baton_down<<<1, 80>>>(output);
    output.check([](unsigned t) { return sum_of(t + 1, 80, noise); });
}

// After the wait, the warp must come together again for the shuffle.
__global__ void wait_for_other_branch(unsigned *flags, unsigned *output) {
    unsigned t = threadIdx.x, value = 0;
    if (t % 2 == 0) {
        while (value == 0)
            asm volatile("ld.acquire.gpu.u32 %0, [%1];"
                         : "=r"(value)
                         : "l"(&flags[63 - t])
                         : "memory");
    } else {
        atomicExch(&flags[t], t);
    }
    output[t] = value + __shfl_xor_sync(FULL, value, 1);
}

CASE(acquire_waits_for_other_branch) {
    Array<> flags(64), output(64);
    wait_for_other_branch<<<1, 64>>>(flags, output);
    output.check([](unsigned t) { return 63 - t / 2 * 2; });
}

__global__ void multiply_atomically(unsigned *product) {
    unsigned seen = *product, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(product, assumed, assumed * (noise(thread_in_grid()) | 1));
    } while (seen != assumed);
}

CASE(compare_and_swap_loop) {
    Array<> product(1, [](unsigned) { return 1; });
    multiply_atomically<<<6, 100>>>(product);
    unsigned expected = 1;
    for (unsigned t = 0; t < 600; t++) expected *= noise(t) | 1;
    product.check_all(expected);
}

__global__ void finish_in_last_block(volatile unsigned *parts, unsigned *finished,
                                     unsigned *total) {
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = noise(blockIdx.x);
        __threadfence();
        is_last = atomicInc(finished, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (!is_last) return;
    for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x) atomicAdd(total, parts[i]);
}

CASE(last_block_finishes) {
    Array<> parts(1000), finished(1), total(1);
    finish_in_last_block<<<1000, 64>>>(parts, finished, total);
    total.check_all(sum_of(0, 1000, noise));
}

// A tile's state is a word: the kind of sum in its high half, and the sum in its low half.
enum : uint64_t { OWN_SUM = 1ull << 32, RUNNING_SUM = 2ull << 32 };

// A warp looks at 32 earlier tiles at once, until it finds one that knows all before it.
static __device__ unsigned look_back(const volatile uint64_t *states, int tile) {
    unsigned lane = threadIdx.x, before = 0;
    for (int seen = tile - 1 - lane;; seen -= 32) {
        uint64_t state;
        do state = seen >= 0 ? states[seen] : (uint64_t)RUNNING_SUM;
        while (__any_sync(FULL, state < OWN_SUM));
        unsigned complete = __ballot_sync(FULL, state >= RUNNING_SUM);
        before +=
            __reduce_add_sync(FULL, complete == 0 || lane < __ffs(complete) ? (unsigned)state : 0);
        if (complete) return before;
    }
}

__global__ void scan_in_one_pass(unsigned *values, volatile uint64_t *states) {
    __shared__ unsigned sums[128], before;
    unsigned t = threadIdx.x;
    sums[t] = values[thread_in_grid()];
    for (unsigned distance = 1; distance < 128; distance *= 2) {
        __syncthreads();
        unsigned earlier = t >= distance ? sums[t - distance] : 0;
        __syncthreads();
        sums[t] += earlier;
    }
    __syncthreads();
    if (t < 32) {
        if (t == 0) states[blockIdx.x] = OWN_SUM | sums[127];
        unsigned found = look_back(states, blockIdx.x);
        if (t == 0) before = found, states[blockIdx.x] = RUNNING_SUM | (found + sums[127]);
    }
    __syncthreads();
    values[thread_in_grid()] = before + sums[t];
}

CASE(look_back_scan) {
    Array<> values(700 * 128, noise);
    Array<uint64_t> states(700);
    scan_in_one_pass<<<700, 128>>>(values, states);
    unsigned sum = 0;
    values.check([&](unsigned i) { return sum += noise(i); });
}

__global__ void wait_for_previous_block(volatile unsigned *turn, volatile unsigned *sums) {
    if (threadIdx.x == 0)
        while (*turn != blockIdx.x) {
        }
    __syncthreads();
    __threadfence();
    sums[threadIdx.x] = sums[threadIdx.x] * 3 + blockIdx.x;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) *turn = blockIdx.x + 1;
}

CASE(blocks_in_a_chain) {
    Array<> turn(1), sums(64);
    wait_for_previous_block<<<100, 64>>>(turn, sums);
    unsigned expected = 0;
    for (unsigned block = 0; block < 100; block++) expected = expected * 3 + block;
    sums.check_all(expected);
}

// Both arms of a branch take part in each operation, and go on to a barrier.
__global__ void operate_across_arms(unsigned *values) {
    unsigned t = threadIdx.x, x = values[t];
    if (t % 32 < 16) {
        x = __shfl_xor_sync(FULL, x, 16);
        x += __ballot_sync(FULL, t % 2) + __reduce_add_sync(FULL, t);
        x ^= __match_any_sync(FULL, t % 8);
    } else {
        x = __shfl_xor_sync(FULL, x + 1, 16) * 3;
        x -= __ballot_sync(FULL, t % 4 == 0) * 5 + __reduce_add_sync(FULL, 1);
        x += __match_any_sync(FULL, t % 8);
    }
    __syncthreads();
    values[t] = x;
}

CASE(warp_operations_across_arms) {
    Array<> values(64, noise);
    operate_across_arms<<<1, 64>>>(values);
    values.check([](unsigned t) {
        unsigned votes = 0x1111aaaa, sum = t / 32 * 32 * 16 + 120 + 16, same = 0x01010101u << t % 8;
        return t % 32 < 16 ? (noise(t ^ 16) + 1 + votes + sum) ^ same
                           : noise(t ^ 16) * 3 - (votes * 5 + sum) + same;
    });
}

// The lock is the word's lowest bit, and the count is the rest.
__global__ void count_under_lock_bit(unsigned *word) {
    unsigned seen = 0, unlocked;
    do {
        unlocked = seen & ~1u;
        seen = atomicCAS(word, unlocked, unlocked | 1);
    } while (seen != unlocked);
    atomicExch(word, unlocked + 2);
}

CASE(lock_bit_in_a_word) {
    Array<> word(1);
    count_under_lock_bit<<<1, 64>>>(word);
    word.check_all(2 * 64);
}

// Each half of a warp has its own mask, and its lanes stand in both arms.
__global__ void operate_in_half_warps(unsigned *values) {
    unsigned t = threadIdx.x, half = 0xffffu << (t & 16), x = values[t];
    if (t % 2)
        values[t] = __shfl_xor_sync(half, x, 1) + __reduce_max_sync(half, t);
    else
        values[t] = __shfl_xor_sync(half, x / 3, 1) * __reduce_max_sync(half, 0u);
}

CASE(half_warps_across_arms) {
    Array<> values(64, noise);
    operate_in_half_warps<<<1, 64>>>(values);
    values.check(
        [](unsigned t) { return t % 2 ? noise(t ^ 1) / 3 + (t | 15) : noise(t ^ 1) * (t | 15); });
}

// One thread watches the count, and tells its block.
__global__ void wait_through_shared(unsigned *count) {
    __shared__ unsigned seen;
    if (threadIdx.x == 0) atomicAdd(count, 1);
    do {
        __syncthreads();
        if (threadIdx.x == 0) seen = atomicAdd(count, 0);
        __syncthreads();
    } while (seen < gridDim.x);
}

CASE(poll_relayed_through_shared) {
    Array<> count(1);
    wait_through_shared<<<24, 64>>>(count);
    count.check_all(24);
}

// The swap succeeds at once while there is no permit, and the loop goes on.
__global__ void take_permit(unsigned *permits, unsigned *taken) {
    if (threadIdx.x == 32) atomicAdd(permits, 1);
    if (threadIdx.x) return;
    for (unsigned expected = 1;;) {
        unsigned found = atomicCAS(permits, expected, expected ? expected - 1 : 0);
        if (found == expected && expected) break;
        expected = found;
    }
    *taken = 1;
}

CASE(semaphore_by_swap) {
    Array<> permits(1), taken(1);
    take_permit<<<1, 64>>>(permits, taken);
    taken.check_all(1);
    permits.check_all(0);
}
