// The class that CUDA 11 built on the barriers of cuda_awbarrier_primitives.h.
#ifndef _CUDA_AWBARRIER_H_
#define _CUDA_AWBARRIER_H_

#include <cuda_awbarrier_primitives.h>

#ifdef __CUDACC__
namespace nvcuda {
namespace experimental {

class awbarrier {
public:
    struct arrival_token {
        __mbarrier_token_t __state;
    };

    awbarrier() = default;
    awbarrier(const awbarrier &) = delete;
    awbarrier &operator=(const awbarrier &) = delete;

    __HEDDLE_BOTH constexpr uint32_t max() { return __mbarrier_maximum_count(); }
    __HEDDLE_DEVICE_MEMBER arrival_token arrive() { return {__mbarrier_arrive(&__state)}; }
    __HEDDLE_DEVICE_MEMBER arrival_token arrive_and_drop() {
        return {__mbarrier_arrive_and_drop(&__state)};
    }
    __HEDDLE_DEVICE_MEMBER void wait(arrival_token token) {
        while (!__mbarrier_test_wait(&__state, token.__state)) {
        }
    }
    __HEDDLE_DEVICE_MEMBER void arrive_and_wait() { wait(arrive()); }

    __mbarrier_t __state;
};

__HEDDLE_DEVICE void init(awbarrier *barrier, uint32_t expected) {
    __mbarrier_init(&barrier->__state, expected);
}
__HEDDLE_DEVICE void inval(awbarrier *barrier) { __mbarrier_inval(&barrier->__state); }

} // namespace experimental
} // namespace nvcuda
#endif

#endif
