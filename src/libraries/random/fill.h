// Where a generator keeps its state and makes its numbers: in the host's memory with plain code, or
// in the device's with kernels.
#ifndef HEDDLE_LIBRARIES_RANDOM_FILL_H
#define HEDDLE_LIBRARIES_RANDOM_FILL_H

#include "libraries/random/sequence.h"

#include <cuda.h>
#include <curand.h>

typedef struct Filler {
    CUmodule module; // NULL on the host
    CUcontext context;
    unsigned long long context_id;
    CUfunction plain, shaped;
    CUstream stream;
    void *state;
} Filler;

// A zeroed Filler is one for the host.
curandStatus_t filler_use_device(Filler *filler, Engine engine);
// Replaces the state with a copy of `contents`, or with zeros if that is NULL. Waits for the
// device.
curandStatus_t filler_set_state(Filler *filler, const void *contents, size_t size);
curandStatus_t filler_run(const Filler *filler, const Request *request);
void filler_finish(Filler *filler);

#endif
