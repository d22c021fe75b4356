// A thread's place in the grid, barriers, fences, clocks and hints to the optimiser.
// __syncthreads and __builtin_assume are Clang's own builtins.
#ifndef HEDDLE_EXECUTION_H
#define HEDDLE_EXECUTION_H

// The compiler turns their uses into reads of special registers.
extern "C" {
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
}
static constexpr int warpSize = 32;

__HEDDLE_DEVICE int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
__HEDDLE_DEVICE int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
__HEDDLE_DEVICE int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }
__HEDDLE_DEVICE void __barrier_sync(unsigned id) { __nvvm_barrier_sync(id); }
__HEDDLE_DEVICE void __barrier_sync_count(unsigned id, unsigned threads) {
    __nvvm_barrier_sync_cnt(id, threads);
}

__HEDDLE_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__HEDDLE_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__HEDDLE_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

__HEDDLE_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }

// The sleep may last from zero to twice the request, so older architectures need not sleep at all.
__HEDDLE_DEVICE void __nanosleep(unsigned nanoseconds) {
#if __HEDDLE_ARCH >= 700
    __nvvm_nanosleep(nanoseconds);
#endif
}

[[noreturn]] __HEDDLE_DEVICE void __trap() { __builtin_trap(); }
__HEDDLE_DEVICE void __brkpt() { asm volatile("brkpt;"); }
#define __prof_trigger(counter) asm volatile("pmevent %0;" ::"n"(counter))
__HEDDLE_DEVICE void __assume(bool truth) { __builtin_assume(truth); }

#endif
