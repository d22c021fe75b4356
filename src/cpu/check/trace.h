// Call stacks of the host. `heddle check` turns them into lines.
#ifndef HEDDLE_CPU_CHECK_TRACE_H
#define HEDDLE_CPU_CHECK_TRACE_H

#include <stddef.h>

// Thrust puts some thirty calls between the user's line and the API.
enum { MAX_TRACE_DEPTH = 64 };

typedef struct Trace {
    // A call in a kernel has these in place of frames.
    const char *kernel, *file;
    size_t line;
    size_t depth;
    void *frames[MAX_TRACE_DEPTH]; // return addresses, innermost first
} Trace;

// The bytes of it that mean anything.
static inline size_t trace_size(const Trace *trace) {
    return offsetof(Trace, frames) + trace->depth * sizeof(void *);
}

// Needs no lock. In a signal handler, `interrupted` is the instruction at which the stack should
// start; else it is NULL.
void trace_capture(Trace *trace, const void *interrupted);

// The caller's stack, kept for good; equal stacks give the same pointer. Only `depth` frames of it
// exist. A thread that runs a task gets the stack that issued the task.
const Trace *trace_here(void);
// Makes that the given place in a kernel for this thread, until `kernel` is NULL again.
void trace_set_kernel_call(const char *kernel, const char *file, size_t line);

#endif
