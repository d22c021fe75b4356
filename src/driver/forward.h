// The driver's own functions, for the few that -lcuda wraps in order to serve the device runtime.
#ifndef HEDDLE_DRIVER_FORWARD_H
#define HEDDLE_DRIVER_FORWARD_H

#include "driver/results.h"

#include <cuda.h>

// NULL if the driver lacks it.
void *driver_entry(const char *name);

// Each wrapper has the type of the function that it stands for. NULL if there is none.
void *wrapper_of(const char *name);

// Calls through `find`, which is asked only until it answers.
#define CALL_ENTRY(find, name, arguments, if_absent)                                               \
    __extension__({                                                                                \
        static void *_Atomic known_entry;                                                          \
        __typeof__(name) *entry = known_entry;                                                     \
        if (!entry) known_entry = entry = find(#name);                                             \
        entry ? entry arguments : (if_absent);                                                     \
    })

// Passes by the wrapper, and by the checker, to which a failure here is no error of the program.
#define DIRECT(name, ...) CALL_ENTRY(driver_entry, name, (__VA_ARGS__), CUDA_ERROR_NOT_SUPPORTED)

#endif
