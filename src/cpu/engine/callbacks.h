// The user's host functions run on a thread of their own, one at a time, because they may block.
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
} HostCall;

CUresult host_call_create(const CUDA_HOST_NODE_PARAMS *parameters, Work **work);
CUresult host_call_create_callback(CUstreamCallback callback, CUstream stream, void *data,
                                   Work **work);

void callbacks_offer(Task *task);

#endif
