#ifndef HEDDLE_LIBRARIES_CONTEXT_H
#define HEDDLE_LIBRARIES_CONTEXT_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

// Has the runtime give the thread a context, if it has none. The customary cudaFree(NULL) would
// spoil a capture in any thread.
static inline bool library_enter_context(void) {
    enum cudaFuncCache unused;
    return cudaDeviceGetCacheConfig(&unused) == cudaSuccess;
}

#endif
