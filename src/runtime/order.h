// When a copy or a fill happens: in a stream, or as a blocking call.
#ifndef HEDDLE_RUNTIME_ORDER_H
#define HEDDLE_RUNTIME_ORDER_H

#include "driver/twins.h"
#include "runtime/runtime.h"

// For which kinds of memory a blocking call waits is the driver's to decide.
typedef struct Order {
    enum { ORDER_LEGACY, ORDER_PER_THREAD, ORDER_QUEUED } kind;
    cudaStream_t stream;
} Order;

static inline Order in_stream(cudaStream_t stream) { return (Order){ORDER_QUEUED, stream}; }

static inline Order blocking(void) {
    return (Order){this_thread.per_thread ? ORDER_PER_THREAD : ORDER_LEGACY, NULL};
}

// The suffix follows the version that cuda.h's macro adds to the name.
#define PER_THREAD_TWIN(function) function##_ptds

// Calls the form of a driver function that suits the order.
#define IN_ORDER(order, function, ...)                                                             \
    outcome((order).kind == ORDER_QUEUED       ? function##Async(__VA_ARGS__, (order).stream)      \
            : (order).kind == ORDER_PER_THREAD ? PER_THREAD_TWIN(function)(__VA_ARGS__)            \
                                               : function(__VA_ARGS__))

#endif
