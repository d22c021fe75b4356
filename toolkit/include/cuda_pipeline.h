// The C functions for background copies, and the class that CUDA 11 built on them.
#ifndef _CUDA_PIPELINE_H_
#define _CUDA_PIPELINE_H_

#include <cuda_awbarrier.h>
#include <cuda_pipeline_primitives.h>

#ifdef __CUDACC__
namespace nvcuda {
namespace experimental {

class pipeline {
public:
    __HEDDLE_DEVICE_MEMBER pipeline() {}
    pipeline(const pipeline &) = delete;
    pipeline &operator=(const pipeline &) = delete;

    // Returns the batch's number, for `wait`.
    __HEDDLE_DEVICE_MEMBER size_t commit() {
        __pipeline_commit();
        return batches++;
    }
    __HEDDLE_DEVICE_MEMBER void wait(size_t batch) {
        __pipeline_wait_prior(batches > batch ? batches - batch - 1 : 0);
    }
    template <unsigned Pending> __HEDDLE_DEVICE_MEMBER void wait_prior() {
        __pipeline_wait_prior(Pending);
    }
    __HEDDLE_DEVICE_MEMBER void commit_and_wait() { wait(commit()); }
    __HEDDLE_DEVICE_MEMBER void arrive_on(awbarrier &barrier) {
        __pipeline_arrive_on(&barrier.__state);
    }

private:
    size_t batches = 0;
};

template <class Value> __HEDDLE_DEVICE void memcpy_async(Value &to, const Value &from, pipeline &) {
    constexpr size_t unit = alignof(Value) < 16 ? alignof(Value) : 16;
    char *target = reinterpret_cast<char *>(&to);
    const char *source = reinterpret_cast<const char *>(&from);
    if (unit < 4 || !__isShared(target) || !__isGlobal(source))
        return void(memcpy(target, source, sizeof to));
    for (size_t at = 0; at < sizeof to; at += unit)
        __pipeline_memcpy_async(target + at, source + at, unit);
}

} // namespace experimental
} // namespace nvcuda
#endif

#endif
