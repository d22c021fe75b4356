// The user's host functions run on a thread of their own, one at a time, because they may block.
// Those of libraries have another thread, since on a GPU they are kernels, which no host function
// in another stream holds up.
#ifndef HEDDLE_CPU_ENGINE_CALLBACKS_H
#define HEDDLE_CPU_ENGINE_CALLBACKS_H

#include "cpu/engine/task.h"

typedef struct HostCall {
    Work work;
    void *data;
    // One of these is set. Only a callback is still called after a fault.
    CUhostFn function;
    CUstreamCallback callback;
    CUstream stream;
    bool is_library;
} HostCall;

CUresult host_call_create(const CUDA_HOST_NODE_PARAMS *parameters, Work **work);
CUresult host_call_create_callback(CUstreamCallback callback, CUstream stream, void *data,
                                   Work **work);

CUresult host_call_create_for_library(CUhostFn function, void *data, Work **work);

static inline bool work_is_library_call(const Work *work) {
    return work->type->node_type == CU_GRAPH_NODE_TYPE_HOST && ((const HostCall *)work)->is_library;
}

CUresult callbacks_prepare(void);
void callbacks_offer(Task *task);

// A call that belongs to no stream. It comes from malloc, and is freed once made.
typedef struct Notice {
    CUhostFn function;
    void *data;
    Link link;
} Notice;

// Needs callbacks_prepare to have succeeded.
void callbacks_post(Notice *notice);

#endif
