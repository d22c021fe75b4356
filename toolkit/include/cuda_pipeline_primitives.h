// Copies from global to shared memory that run in the background. Before sm_80 they are done at
// once.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include <cuda_awbarrier_primitives.h>

#ifdef __CUDACC__
namespace __heddle {

template <size_t Size> __HEDDLE_DEVICE void copy_aligned(void *to, const void *from) {
    __builtin_memcpy(__builtin_assume_aligned(to, Size), __builtin_assume_aligned(from, Size),
                     Size);
}

// Reads the first `present` bytes, and writes zeros for the others.
template <size_t Size>
__HEDDLE_DEVICE void start_copy(void *to, const void *from, unsigned present) {
#if __HEDDLE_ARCH >= 800
#define __HEDDLE_COPY(caching)                                                                     \
    asm volatile("cp.async." caching                                                               \
                 ".shared.global [%0], [%1], %2, %3;" ::"r"(__nvvm_get_smem_pointer(to)),          \
                 "l"(from), "n"(Size), "r"(present)                                                \
                 : "memory")
    if (Size == 16)
        __HEDDLE_COPY("cg");
    else
        __HEDDLE_COPY("ca");
#undef __HEDDLE_COPY
#else
    if (present == Size) return copy_aligned<Size>(to, from);
    for (unsigned i = 0; i < Size; i++)
        static_cast<char *>(to)[i] = i < present ? static_cast<const char *>(from)[i] : 0;
#endif
}

template <int Pending> __HEDDLE_DEVICE void await_copies(size_t pending) {
#if __HEDDLE_ARCH >= 800
    if (pending < Pending) return await_copies<Pending - 1>(pending);
    asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
}
template <> __HEDDLE_DEVICE_MEMBER void await_copies<-1>(size_t) {}

} // namespace __heddle

__HEDDLE_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                             size_t zeros = 0) {
    switch (size) {
    case 4: return __heddle::start_copy<4>(to, from, 4 - zeros);
    case 8: return __heddle::start_copy<8>(to, from, 8 - zeros);
    case 16: return __heddle::start_copy<16>(to, from, 16 - zeros);
    default: __trap();
    }
}

__HEDDLE_DEVICE void __pipeline_commit() {
#if __HEDDLE_ARCH >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// The instruction takes a constant. To leave fewer batches pending than asked is always safe.
__HEDDLE_DEVICE void __pipeline_wait_prior(size_t pending) { __heddle::await_copies<8>(pending); }

__HEDDLE_DEVICE void __pipeline_arrive_on(__mbarrier_t *barrier) {
    __nvvm_cp_async_mbarrier_arrive_shared((__heddle::shared_barrier)barrier);
}
#endif

#endif
