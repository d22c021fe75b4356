// What the CPU driver does for libraries that compute on the host, in the device's memory.
#ifndef HEDDLE_ABI_LIBRARY_H
#define HEDDLE_ABI_LIBRARY_H

#include <cuda.h>
#include <stdbool.h>
#include <stdint.h>

// The driver's LibraryServices. A change to anything here needs a new name.
#define LIBRARY_SERVICES_SYMBOL "heddleLibraryServices2"

enum { USE_READ = 1, USE_WRITE = 2 };

// The bytes of one operand: `height` runs of `width`, each `pitch` after the one before. Of a
// triangular matrix, the other half counts too.
typedef struct Footprint {
    const char *name;
    const void *start;
    uint64_t width, height, pitch;
    unsigned use;
} Footprint;

typedef struct LibraryServices {
    // Gives the stream's context, and whether work for it may as well be done at once by the
    // caller.
    CUresult (*examine_stream)(CUstream stream, CUcontext *context, bool *is_free);
    // The function `call` is about to touch the operands, none of which is empty. If one is not
    // in the device's memory, the context gets a fault and the result is false. May be called from
    // a host function.
    bool (*touch)(CUcontext context, const char *call, const Footprint *operands, size_t count);
    // As cuLaunchHostFunc, for a function that stands for a library's kernels. It does not wait for
    // the program's host functions in other streams, and a conditional node's body may hold it.
    // Such functions run one at a time.
    CUresult (*launch)(CUstream stream, CUhostFn function, void *data);
} LibraryServices;

#endif
