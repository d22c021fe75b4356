// The calls that Heddle lacks. An error code cannot say which call it was, so each says so once.
#include "runtime/runtime.h"

#include <stdatomic.h>
#include <stdio.h>

#include <cuda_gl_interop.h>

static cudaError_t refuse(const char *name, atomic_flag *said) {
    if (!atomic_flag_test_and_set(said)) fprintf(stderr, "heddle: %s is not supported\n", name);
    return outcome(cudaErrorNotSupported);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define UNSUPPORTED(name, parameters)                                                              \
    cudaError_t name parameters {                                                                  \
        static atomic_flag said = ATOMIC_FLAG_INIT;                                                \
        return refuse(#name, &said);                                                               \
    }

#include "runtime/unsupported.def"
