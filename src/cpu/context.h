// A context owns memory, modules, streams and events, and is the unit that a fault disables.
#ifndef HEDDLE_CPU_CONTEXT_H
#define HEDDLE_CPU_CONTEXT_H

#include "cpu/object.h"
#include "cpu/output.h"

// Its memory is never freed, since other threads may still have it current.
struct CUctx_st {
    Object object;
    uint64_t id;
    bool is_active;
    unsigned attachments; // by cuCtxAttach
    // The first fault of a kernel; all later calls return it. Workers read it without the lock.
    _Atomic CUresult fault;
    unsigned flags;
    size_t limits[CU_LIMIT_PERSISTING_L2_CACHE_SIZE + 1];
    CUfunc_cache cache_config;
    CUsharedconfig shared_config;

    Chain objects;
    Chain tasks; // those not finished, in the order of submission
    CUstream legacy_stream;
    size_t heap_used; // by malloc in kernels
    Output output, errors;
};

// Fails if the thread has no context, or one that is destroyed or has had a fault.
CUresult context_current(Context **context);
CUresult context_check_current(void);
// NULL if there is none.
Context *context_of_thread(void);
bool context_exists(CUcontext context);

#define ENTER_CONTEXT(context)                                                                     \
    ENTER();                                                                                       \
    Context *context;                                                                              \
    TRY(context_current(&context))

// For a function that needs a working context and has no use for it.
#define ENTER_ANY_CONTEXT()                                                                        \
    ENTER();                                                                                       \
    TRY(context_check_current())

void context_fail(Context *context, CUresult fault);
// Prints what kernels have printed, and returns the context's fault.
CUresult context_flush(Context *context);
// Waits for all work submitted so far, and flushes.
CUresult context_synchronize(Context *context);

#endif
