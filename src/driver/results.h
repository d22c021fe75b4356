// The driver API's results: their words, and passing them on.
#ifndef HEDDLE_DRIVER_RESULTS_H
#define HEDDLE_DRIVER_RESULTS_H

#include <cuda.h>

// Both are NULL for a value that is no result.
const char *result_name(CUresult result);
const char *result_text(CUresult result);

// Answers as cuGetErrorName and cuGetErrorString do.
CUresult result_give_string(const char **place, const char *string);

#define TRY(call)                                                                                  \
    do {                                                                                           \
        CUresult tried_ = (call);                                                                  \
        if (tried_) return tried_;                                                                 \
    } while (0)

#endif
