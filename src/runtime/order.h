// When a copy or a fill happens: in a stream, or as a blocking call.
#ifndef HEDDLE_RUNTIME_ORDER_H
#define HEDDLE_RUNTIME_ORDER_H

#include "runtime/runtime.h"

typedef struct Order {
    // If not, the driver's blocking calls are used, which belong to the legacy stream.
    bool queued;
    bool awaited;
    cudaStream_t stream;
} Order;

static inline Order in_stream(cudaStream_t stream) { return (Order){true, false, stream}; }

static inline Order blocking(void) {
    return this_thread.per_thread ? (Order){true, true, cudaStreamPerThread} : (Order){0};
}

static inline cudaError_t order_finish(Order order, CUresult result) {
    return outcome(!result && order.awaited ? cuStreamSynchronize(order.stream) : result);
}

// Calls the blocking or the asynchronous form of a driver function.
#define IN_ORDER(order, function, ...)                                                             \
    order_finish(order, (order).queued ? function##Async(__VA_ARGS__, (order).stream)              \
                                       : function(__VA_ARGS__))

#endif
