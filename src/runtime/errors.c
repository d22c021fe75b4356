#include "runtime/runtime.h"

#include "base/arena.h"

typedef struct ErrorWords {
    cudaError_t code;
    const char *name, *message;
} ErrorWords;

static const ErrorWords known[] = {
#define __HEDDLE_ERROR(name, value, message) {name, #name, message},
#include <heddle/runtime/errors.def>
};

static ErrorWords words_for(cudaError_t error) {
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].code == error) return known[i];
    const char *unknown = "unrecognized error code";
    return (ErrorWords){error, unknown, unknown};
}

const char *cudaGetErrorName(cudaError_t error) { return words_for(error).name; }

const char *cudaGetErrorString(cudaError_t error) { return words_for(error).message; }

cudaError_t cudaPeekAtLastError(void) { return this_thread.last_error; }

// An error that sticks is the context's, so the driver reports it again at the next call.
cudaError_t cudaGetLastError(void) {
    cudaError_t error = this_thread.last_error;
    this_thread.last_error = cudaSuccess;
    return error;
}
