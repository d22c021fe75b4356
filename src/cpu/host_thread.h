// What the driver keeps for each thread that calls it.
#ifndef HEDDLE_CPU_HOST_THREAD_H
#define HEDDLE_CPU_HOST_THREAD_H

#include "cpu/device.h"

typedef struct HostThread {
    uint64_t id;
    Pointers contexts; // a stack; the last is current
    Pointers streams;  // its default streams, one for each context that it has used one in
    CUstreamCaptureMode capture_mode;
    bool is_in_callback;
    // Whether it may run kernels while it waits; found out when it first could.
    bool is_examined, is_guarded;
    StackBounds stack;
} HostThread;

// NULL only if memory runs out, which cannot be once ENTER has passed.
HostThread *host_thread(void);

#endif
