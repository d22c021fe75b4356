// CUDA's execution model in its plainest form: each thread is a coroutine that runs until it must
// wait for others. It judges kernels that no GPU has recorded, such as those of a reduction.
#include <functional>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#include <vector>

#define __global__
#define __device__
#define __launch_bounds__(threads)
#define __noinline__
#define __shared__ static

struct dim3 {
    unsigned x, y, z;
    dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    unsigned count() const { return x * y * z; }
    dim3 coordinates(unsigned index) const { return {index % x, index / x % y, index / x / y}; }
};

struct uint4 {
    unsigned x, y, z, w;
};

// What the threads that met brought: each one's value, by lane or by thread.
struct Offer {
    unsigned index, value;
};
using Meeting = std::vector<Offer>;

struct Thread {
    enum { READY, AT_WARP, AT_BARRIER, EXITED } state = READY;
    unsigned mask = 0, value = 0;
    Meeting meeting;
    ucontext_t context;
    char stack[1 << 15];
};

static dim3 threadIdx, blockIdx, blockDim, gridDim;
static Thread *current;
static unsigned current_lane;
static ucontext_t scheduler;

static const Meeting &meet(decltype(Thread::state) state, unsigned mask, unsigned value) {
    current->state = state;
    current->mask = mask;
    current->value = value;
    swapcontext(&current->context, &scheduler);
    return current->meeting;
}

// Lets the threads from `first` to `end` that `mask` names go on, if all that live wait alike.
static bool release(std::vector<Thread> &threads, size_t first, size_t end,
                    decltype(Thread::state) state, unsigned mask) {
    Meeting meeting;
    for (size_t i = first; i < end && i < threads.size(); i++) {
        if (!(mask >> i % 32 & 1) || threads[i].state == Thread::EXITED) continue;
        if (threads[i].state != state || threads[i].mask != mask) return false;
        meeting.push_back({unsigned(i - first), threads[i].value});
    }
    for (Offer offer : meeting) {
        threads[first + offer.index].state = Thread::READY;
        threads[first + offer.index].meeting = meeting;
    }
    return !meeting.empty();
}

static void run_block(const std::function<void()> &kernel) {
    static const std::function<void()> *body;
    body = &kernel;
    std::vector<Thread> threads(blockDim.count());
    for (Thread &thread : threads) {
        getcontext(&thread.context);
        thread.context.uc_stack = {thread.stack, 0, sizeof thread.stack};
        makecontext(&thread.context, [] { (*body)(), meet(Thread::EXITED, 0, 0); }, 0);
    }
    for (bool moved = true; moved;) {
        for (size_t i = 0; i < threads.size(); i++) {
            current = &threads[i];
            current_lane = i % 32;
            threadIdx = blockDim.coordinates(i);
            if (current->state == Thread::READY) swapcontext(&scheduler, &current->context);
        }
        moved = release(threads, 0, threads.size(), Thread::AT_BARRIER, ~0u);
        for (size_t i = 0; i < threads.size(); i++)
            if (threads[i].state == Thread::AT_WARP)
                moved |= release(threads, i / 32 * 32, i / 32 * 32 + 32, Thread::AT_WARP,
                                 threads[i].mask);
    }
    for (const Thread &thread : threads)
        if (thread.state != Thread::EXITED) puts("deadlock"), exit(1);
}

static void run_grid(dim3 grid, dim3 block, const std::function<void()> &kernel) {
    gridDim = grid;
    blockDim = block;
    for (unsigned i = 0; i < grid.count(); i++) {
        blockIdx = grid.coordinates(i);
        run_block(kernel);
    }
}

inline unsigned min(unsigned a, unsigned b) { return a < b ? a : b; }
inline void atomicAdd(unsigned *place, unsigned value) { *place += value; }
inline void atomicXor(unsigned *place, unsigned value) { *place ^= value; }
inline void atomicMin(unsigned *place, unsigned value) { *place = min(*place, value); }
inline void atomicMax(unsigned *place, unsigned value) { *place = ~min(~*place, ~value); }

inline int __syncthreads_count(bool vote) {
    int count = 0;
    for (Offer offer : meet(Thread::AT_BARRIER, ~0u, vote)) count += offer.value;
    return count;
}
inline int __syncthreads_or(bool vote) { return __syncthreads_count(vote) != 0; }
inline int __syncthreads_and(bool vote) { return __syncthreads_count(!vote) == 0; }
inline void __syncthreads() { __syncthreads_count(false); }

// Combines what the lanes offer, as `step` says.
#define ACROSS_WARP(first, step)                                                                   \
    unsigned result = first;                                                                       \
    for (Offer offer : meet(Thread::AT_WARP, mask, value)) result = step;                          \
    return result

inline unsigned __ballot_sync(unsigned mask, bool value) {
    ACROSS_WARP(0, result | offer.value << offer.index);
}
inline unsigned __match_any_sync(unsigned mask, unsigned value) {
    ACROSS_WARP(0, result | unsigned(offer.value == value) << offer.index);
}
inline unsigned __reduce_add_sync(unsigned mask, unsigned value) {
    ACROSS_WARP(0, result + offer.value);
}
inline unsigned __reduce_xor_sync(unsigned mask, unsigned value) {
    ACROSS_WARP(0, result ^ offer.value);
}
inline unsigned __reduce_min_sync(unsigned mask, unsigned value) {
    ACROSS_WARP(~0u, min(result, offer.value));
}
inline unsigned read_lane(unsigned mask, unsigned value, unsigned lane) {
    ACROSS_WARP(0, offer.index == lane ? offer.value : result);
}
inline int __any_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, bool vote) { return __ballot_sync(mask, !vote) == 0; }
inline void __syncwarp(unsigned mask) { __ballot_sync(mask, false); }

#define SHUFFLE_MODEL(shuffle)                                                                     \
    static unsigned source_of##shuffle(unsigned lane, unsigned operand, unsigned width);           \
    inline unsigned shuffle(unsigned mask, unsigned value, unsigned operand, unsigned width) {     \
        return read_lane(mask, value, source_of##shuffle(current_lane, operand, width));           \
    }

SHUFFLE_MODEL(__shfl_sync)
SHUFFLE_MODEL(__shfl_up_sync)
SHUFFLE_MODEL(__shfl_down_sync)
SHUFFLE_MODEL(__shfl_xor_sync)
