// Barriers in shared memory at which a thread arrives first and waits later. They need sm_80.
#ifndef _CUDA_AWBARRIER_PRIMITIVES_H_
#define _CUDA_AWBARRIER_PRIMITIVES_H_

#include <cuda_runtime.h>
#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#ifdef __CUDACC__
namespace __heddle {
typedef __attribute__((address_space(3))) long *shared_barrier;
} // namespace __heddle

__HEDDLE_BOTH constexpr uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }
__HEDDLE_DEVICE void __mbarrier_init(__mbarrier_t *barrier, uint32_t expected) {
    __nvvm_mbarrier_init_shared((__heddle::shared_barrier)barrier, expected);
}
__HEDDLE_DEVICE void __mbarrier_inval(__mbarrier_t *barrier) {
    __nvvm_mbarrier_inval_shared((__heddle::shared_barrier)barrier);
}
__HEDDLE_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier) {
    return __nvvm_mbarrier_arrive_shared((__heddle::shared_barrier)barrier);
}
__HEDDLE_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier) {
    return __nvvm_mbarrier_arrive_drop_shared((__heddle::shared_barrier)barrier);
}
__HEDDLE_DEVICE bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token) {
    return __nvvm_mbarrier_test_wait_shared((__heddle::shared_barrier)barrier, token);
}
__HEDDLE_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool parity) {
    unsigned is_over;
    asm volatile("{ .reg .pred over; mbarrier.test_wait.parity.shared.b64 over, [%1], %2;"
                 " selp.u32 %0, 1, 0, over; }"
                 : "=r"(is_over)
                 : "r"(__nvvm_get_smem_pointer(barrier)), "r"(unsigned(parity))
                 : "memory");
    return is_over;
}

// The time is only the most that a thread may sleep, so these need not sleep.
__HEDDLE_DEVICE bool __mbarrier_try_wait(__mbarrier_t *barrier, __mbarrier_token_t token,
                                         uint32_t) {
    return __mbarrier_test_wait(barrier, token);
}
__HEDDLE_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t *barrier, bool parity, uint32_t) {
    return __mbarrier_test_wait_parity(barrier, parity);
}

__HEDDLE_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
    return __nvvm_mbarrier_pending_count(token);
}
#endif

#endif
