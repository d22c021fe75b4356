#include "driver/family.h"

#include "driver/forward.h"
#include "driver/parents.h"

#include <driver_types.h>
#include <heddle/runtime/launch_queue.h>

#include <pthread.h>
#include <stdlib.h>

typedef struct __heddle_request Request;

// What one grid asked for. Children are made in one pass over it, and tail launches in a second.
typedef struct Batch {
    struct Batch *outer;
    Request *requests;
    size_t count, next;
    bool at_tail;
} Batch;

typedef struct Family {
    CUmodule module;
    CUdeviceptr queue;
    CUstream stream;
    struct __heddle_queue_state fresh;
    Batch *innermost;
    // The kernel that was last asked for, which is usually the next one too.
    const void *last_name;
    CUfunction last_kernel;
    bool is_last_parent;
} Family;

// A module has one queue, so one family runs at a time.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static CUresult read_back(const Family *family, void *to, CUdeviceptr from, size_t size) {
    CUresult result = cuMemcpyDtoHAsync_v2(to, from, size, family->stream);
    return result ? result : cuStreamSynchronize(family->stream);
}

static CUresult find_child(Family *family, const void *name) {
    if (!name) return (CUresult)cudaErrorInvalidDeviceFunction;
    if (name == family->last_name) return CUDA_SUCCESS;
    struct __heddle_kernel_name header;
    TRY(read_back(family, &header, (uintptr_t)name, sizeof header));
    char *text = calloc((size_t)header.size + 1, 1);
    if (!text) return CUDA_ERROR_OUT_OF_MEMORY;
    CUresult result = read_back(family, text, (uintptr_t)name + sizeof header, header.size);
    if (!result) result = cuModuleGetFunction(&family->last_kernel, family->module, text);
    family->is_last_parent = !result && parent_module(family->last_kernel);
    family->last_name = name;
    free(text);
    return result;
}

static CUresult open_queue(const Family *family) {
    return cuMemcpyHtoDAsync_v2(family->queue, &family->fresh, sizeof family->fresh,
                                family->stream);
}

// Waits for a parent, and takes its requests.
static CUresult collect(Family *family) {
    unsigned long long used;
    TRY(read_back(family, &used, family->queue + offsetof(struct __heddle_queue, state.used),
                  sizeof used));
    if (used == 0) return CUDA_SUCCESS;
    if (used > __HEDDLE_QUEUE_BYTES) return (CUresult)cudaErrorLaunchPendingCountExceeded;
    Batch *batch = malloc(sizeof *batch);
    if (!batch) return CUDA_ERROR_OUT_OF_MEMORY;
    *batch = (Batch){family->innermost, aligned_alloc(_Alignof(Request), used),
                     .count = used / sizeof(Request)};
    family->innermost = batch;
    if (!batch->requests) return CUDA_ERROR_OUT_OF_MEMORY;
    return read_back(family, batch->requests,
                     family->queue + offsetof(struct __heddle_queue, requests), used);
}

static CUresult serve(Family *family, const Request *request) {
    __auto_type memory = &request->of.memory;
    if (request->kind == __HEDDLE_REQUEST_COPY)
        return cuMemcpyDtoDAsync_v2((uintptr_t)memory->to, (uintptr_t)memory->from, memory->size,
                                    family->stream);
    if (request->kind == __HEDDLE_REQUEST_FILL)
        return cuMemsetD8Async((uintptr_t)memory->to, memory->value, memory->size, family->stream);

    const unsigned *grid = request->of.launch.grid, *block = request->of.launch.block;
    size_t size = request->parameter_size;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, (void *)(request + 1),
                     CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    TRY(find_child(family, request->of.launch.kernel));
    if (family->is_last_parent) TRY(open_queue(family));
    TRY(DIRECT(cuLaunchKernel, family->last_kernel, grid[0], grid[1], grid[2], block[0], block[1],
               block[2], request->shared_size, family->stream, NULL, size ? extra : NULL));
    return family->is_last_parent ? collect(family) : CUDA_SUCCESS;
}

// The batch's next request, or NULL.
static const Request *take(Batch *batch) {
    while (batch->next < batch->count || !batch->at_tail) {
        if (batch->next >= batch->count) {
            batch->next = 0;
            batch->at_tail = true;
        }
        const Request *request = &batch->requests[batch->next];
        batch->next += 1 + (request->parameter_size + sizeof *request - 1) / sizeof *request;
        if (request->kind != __HEDDLE_REQUEST_NOTHING && request->is_tail == batch->at_tail)
            return request;
    }
    return NULL;
}

static void remove_batch(Batch **link) {
    Batch *batch = *link;
    *link = batch->outer;
    free(batch->requests);
    free(batch);
}

static CUresult serve_all(Family *family) {
    for (Batch *batch; (batch = family->innermost);) {
        const Request *request = take(batch);
        if (request) TRY(serve(family, request));
        // Dropping a batch with its last request lets a kernel relaunch itself without end.
        Batch rest = *batch;
        if (!take(&rest))
            remove_batch(family->innermost == batch ? &family->innermost
                                                    : &family->innermost->outer);
    }
    return CUDA_SUCCESS;
}

// Waits, because the next family may run in another stream.
static CUresult close_queue(const Family *family) {
    TRY(cuMemsetD8Async(family->queue, 0, sizeof family->fresh, family->stream));
    return cuStreamSynchronize(family->stream);
}

CUresult family_run(CUmodule module, CUstream stream, CUresult (*start)(const void *data),
                    const void *data) {
    Family family = {.module = module, .stream = stream, .fresh.is_served = true};
    TRY(cuModuleGetGlobal_v2(&family.queue, NULL, module, __HEDDLE_LAUNCH_QUEUE_NAME));
    TRY(cuCtxGetDevice(&family.fresh.device));
    TRY(cuDeviceGetCount(&family.fresh.device_count));

    pthread_mutex_lock(&lock);
    CUresult result = open_queue(&family);
    if (!result) result = start(data);
    if (!result) result = collect(&family);
    if (!result) result = serve_all(&family);
    // A parent that is launched some other way must find that nobody will serve it.
    CUresult closed = close_queue(&family);
    pthread_mutex_unlock(&lock);
    while (family.innermost) remove_batch(&family.innermost);
    return result ? result : closed;
}
