#include "runtime/children.h"

#include <heddle/runtime/launch_queue.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    cudaStream_t stream;
    struct __heddle_queue_state fresh;
    Batch *innermost;
    // The kernel that was last asked for, which is usually the next one too.
    const void *last_name;
    Kernel last_kernel;
} Family;

// A module has one queue, so one family runs at a time.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

cudaError_t kernel_find(CUmodule module, const char *name, Kernel *kernel) {
    *kernel = (Kernel){.module = module};
    TRY(cuModuleGetFunction(&kernel->function, module, name));
    char *marker;
    REQUIRE(asprintf(&marker, __HEDDLE_PARENT_PREFIX "%s", name) > 0, cudaErrorMemoryAllocation);
    CUdeviceptr address;
    kernel->is_parent = cuModuleGetGlobal(&address, NULL, module, marker) == CUDA_SUCCESS;
    free(marker);
    return cudaSuccess;
}

CUresult kernel_start(CUfunction function, const cudaLaunchConfig_t *launch, void **arguments,
                      void **extra) {
    dim3 grid = launch->gridDim, block = launch->blockDim;
    unsigned shared_size = launch->dynamicSmemBytes;
    if (launch->numAttrs == 0)
        return cuLaunchKernel(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                              shared_size, launch->stream, arguments, extra);
    CUlaunchConfig converted = {grid.x,          grid.y,         grid.z,
                                block.x,         block.y,        block.z,
                                shared_size,     launch->stream, (CUlaunchAttribute *)launch->attrs,
                                launch->numAttrs};
    return cuLaunchKernelEx(&converted, function, arguments, extra);
}

static CUresult read_back(const Family *family, void *to, CUdeviceptr from, size_t size) {
    CUresult result = cuMemcpyDtoHAsync(to, from, size, family->stream);
    return result ? result : cuStreamSynchronize(family->stream);
}

static cudaError_t find_child(Family *family, const void *name) {
    if (name == family->last_name) return cudaSuccess;
    struct __heddle_kernel_name header;
    TRY(read_back(family, &header, to_address(name), sizeof header));
    char *text = calloc((size_t)header.size + 1, 1);
    REQUIRE(text, cudaErrorMemoryAllocation);
    int error = read_back(family, text, to_address(name) + sizeof header, header.size);
    if (!error) error = kernel_find(family->module, text, &family->last_kernel);
    free(text);
    family->last_name = name;
    return outcome(error);
}

static cudaError_t collect(Family *family) {
    unsigned long long used;
    TRY(read_back(family, &used, family->queue + offsetof(struct __heddle_queue, state.used),
                  sizeof used));
    if (used == 0) return cudaSuccess;
    REQUIRE(used <= __HEDDLE_QUEUE_BYTES, cudaErrorLaunchPendingCountExceeded);
    Batch *batch = malloc(sizeof *batch);
    REQUIRE(batch, cudaErrorMemoryAllocation);
    *batch = (Batch){family->innermost, aligned_alloc(_Alignof(Request), used),
                     .count = used / sizeof(Request)};
    family->innermost = batch;
    REQUIRE(batch->requests, cudaErrorMemoryAllocation);
    return outcome(read_back(family, batch->requests,
                             family->queue + offsetof(struct __heddle_queue, requests), used));
}

static cudaError_t start_member(Family *family, Kernel kernel, const cudaLaunchConfig_t *launch,
                                void **arguments, void **extra) {
    if (kernel.is_parent)
        TRY(cuMemcpyHtoDAsync(family->queue, &family->fresh, sizeof family->fresh, family->stream));
    TRY(kernel_start(kernel.function, launch, arguments, extra));
    return kernel.is_parent ? collect(family) : cudaSuccess;
}

static cudaError_t serve(Family *family, const Request *request) {
    __auto_type memory = &request->of.memory;
    if (request->kind == __HEDDLE_REQUEST_COPY)
        return outcome(cuMemcpyDtoDAsync(to_address(memory->to), to_address(memory->from),
                                         memory->size, family->stream));
    if (request->kind == __HEDDLE_REQUEST_FILL)
        return outcome(
            cuMemsetD8Async(to_address(memory->to), memory->value, memory->size, family->stream));

    const unsigned *grid = request->of.launch.grid, *block = request->of.launch.block;
    cudaLaunchConfig_t launch = {{grid[0], grid[1], grid[2]},
                                 {block[0], block[1], block[2]},
                                 request->shared_size,
                                 .stream = family->stream};
    size_t size = request->parameter_size;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, (void *)(request + 1),
                     CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    REQUIRE(request->of.launch.kernel, cudaErrorInvalidDeviceFunction);
    TRY(find_child(family, request->of.launch.kernel));
    return start_member(family, family->last_kernel, &launch, NULL, size ? extra : NULL);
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

static cudaError_t serve_all(Family *family) {
    for (Batch *batch; (batch = family->innermost);) {
        const Request *request = take(batch);
        if (request) TRY(serve(family, request));
        // Dropping a batch with its last request lets a kernel relaunch itself without end.
        Batch rest = *batch;
        if (!take(&rest))
            remove_batch(family->innermost == batch ? &family->innermost
                                                    : &family->innermost->outer);
    }
    return cudaSuccess;
}

// Waits, because the next family may run in another stream.
static cudaError_t close_queue(const Family *family) {
    TRY(cuMemsetD8Async(family->queue, 0, sizeof family->fresh, family->stream));
    return outcome(cuStreamSynchronize(family->stream));
}

cudaError_t children_refuse_graph(void) {
    fputs("heddle: a kernel that uses the device runtime cannot be part of a graph\n", stderr);
    return outcome(cudaErrorNotSupported);
}

cudaError_t children_launch(Kernel parent, const cudaLaunchConfig_t *launch, void **arguments,
                            void **extra) {
    Family family = {.module = parent.module, .stream = launch->stream, .fresh.is_served = true};
    CUstreamCaptureStatus capture;
    TRY(cuStreamIsCapturing(family.stream, &capture));
    if (capture != CU_STREAM_CAPTURE_STATUS_NONE) return children_refuse_graph();
    TRY(cuModuleGetGlobal(&family.queue, NULL, family.module, __HEDDLE_LAUNCH_QUEUE_NAME));
    TRY(cuCtxGetDevice(&family.fresh.device));
    TRY(cuDeviceGetCount(&family.fresh.device_count));

    pthread_mutex_lock(&lock);
    cudaError_t error = start_member(&family, parent, launch, arguments, extra);
    if (!error) error = serve_all(&family);
    // A parent that is launched some other way must find that nobody will serve it.
    if (!error) error = close_queue(&family);
    pthread_mutex_unlock(&lock);
    while (family.innermost) remove_batch(&family.innermost);
    return error;
}
