#include "cpu/launch/launch.h"

#include "base/guard.h"
#include "base/pages.h"
#include "cpu/check/errors.h"
#include "cpu/engine/workers.h"
#include "cpu/graph/capture.h"
#include "cpu/tool.h"

#include <stdio.h>
#include <string.h>

enum { PARAMETER_ALIGNMENT = 128, REASON_SIZE = 144 };

// The API's error does not say why, but the tools do.
static PRINTF_LIKE(1) CUresult refuse(const char *format, ...) {
    char reason[REASON_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (tool_mode() == MODE_CHECK) errors_explain_launch(reason);
    if (tool_mode() == MODE_PROFILE) device_report("a launch is refused: %s", reason);
    return CUDA_ERROR_INVALID_VALUE;
}

static CUresult check_shape(const CUDA_KERNEL_NODE_PARAMS *given, const uint32_t block[3],
                            bool is_cooperative) {
    const Function *function = given->func;
    const uint32_t grid[] = {given->gridDimX, given->gridDimY, given->gridDimZ};
    if (!grid[0] || !grid[1] || !grid[2]) return refuse("the grid is empty");
    if (!block[0] || !block[1] || !block[2]) return refuse("the block is empty");
    if (grid[0] > INT32_MAX || MAXIMUM(grid[1], grid[2]) > MAX_GRID_HEIGHT)
        return refuse("the grid has %u x %u x %u blocks, and the limit is %d x %d x %d", grid[0],
                      grid[1], grid[2], INT32_MAX, MAX_GRID_HEIGHT, MAX_GRID_HEIGHT);
    double volume = (double)block[0] * block[1] * block[2];
    if (volume > function->max_threads)
        return refuse("the block has %.0f threads, and the kernel's limit is %u", volume,
                      (unsigned)function->max_threads);
    if (block[2] > MAX_BLOCK_DEPTH)
        return refuse("the block has %u threads in z, and the limit is %d", block[2],
                      MAX_BLOCK_DEPTH);
    const uint32_t threads = (uint32_t)volume, *required = function->ptx->required_threads;
    for (int i = 0; required[0] && i < 3; i++)
        if (block[i] != MAXIMUM(required[i], 1))
            return refuse("the kernel requires another shape of block");
    if (given->sharedMemBytes > function->max_dynamic_shared_size)
        return refuse("it asks for %u bytes of dynamic shared memory, and the kernel's limit is "
                      "%zu unless cudaFuncSetAttribute raises it",
                      given->sharedMemBytes, (size_t)function->max_dynamic_shared_size);
    if (function->local_size > MAX_THREAD_LOCAL)
        return refuse("a thread needs more than %d bytes of local memory", MAX_THREAD_LOCAL);
    if (!is_cooperative) return CUDA_SUCCESS;
    uint64_t resident = (uint64_t)function_occupancy(function, threads, given->sharedMemBytes) *
                        the_device.worker_count;
    return (uint64_t)given->gridDimX * given->gridDimY * given->gridDimZ <= resident
               ? CUDA_SUCCESS
               : CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
}

static CUresult copy_packed_arguments(Launch *launch, void **extra) {
    const void *buffer = NULL;
    const size_t *size = NULL;
    for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        REQUIRE(extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER ||
                extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE);
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
            buffer = extra[1];
        else
            size = extra[1];
    }
    size_t needed = launch->given.func->ptx->parameter_size;
    if (!needed) return CUDA_SUCCESS;
    REQUIRE(buffer && size);
    memcpy(launch->parameters, buffer, MINIMUM(*size, needed));
    return CUDA_SUCCESS;
}

static CUresult copy_arguments(Launch *launch, void **arguments, void **extra) {
    const PtxVariableList *parameters = &launch->given.func->ptx->parameters;
    REQUIRE(!arguments || !extra);
    for (size_t i = 0; i < parameters->count; i++) {
        const PtxVariable *parameter = parameters->items[i];
        launch->given.kernelParams[i] = launch->parameters + parameter->offset;
        if (extra) continue;
        REQUIRE(arguments && arguments[i]);
        memcpy(launch->given.kernelParams[i], arguments[i], parameter->size);
    }
    return extra ? copy_packed_arguments(launch, extra) : CUDA_SUCCESS;
}

CUresult launch_create(const CUDA_KERNEL_NODE_PARAMS *given, bool is_cooperative, Work **work) {
    REQUIRE(given);
    CUDA_KERNEL_NODE_PARAMS resolved = *given;
    if (!resolved.func) resolved.func = (CUfunction)given->kern;
    TRY(function_resolve(&resolved.func));
    const uint32_t block[] = {given->blockDimX, given->blockDimY, given->blockDimZ};
    TRY(check_shape(&resolved, block, is_cooperative));
    const PtxFunction *kernel = resolved.func->ptx;
    Module *module = resolved.func->module;
    const NativeKernel *native;
    size_t stack_limit = module->object.context->limits[CU_LIMIT_STACK_SIZE];
    TRY(image_find_code(module->image, kernel, block, stack_limit, &native));

    size_t pointers_size = kernel->parameters.count * sizeof(void *);
    Launch *launch = work_create(&grid_work_type, sizeof *launch + pointers_size +
                                                      PARAMETER_ALIGNMENT + kernel->parameter_size);
    REQUIRE_MEMORY(launch);
    resolved.kernelParams = (void **)(launch + 1);
    resolved.extra = NULL;
    char *parameters =
        (char *)round_up((uintptr_t)resolved.kernelParams + pointers_size, PARAMETER_ALIGNMENT);
    *launch = (Launch){launch->work,   resolved,   module,
                       module->id,     native,     block[0] * block[1] * block[2],
                       is_cooperative, parameters, .has_workspace = is_cooperative};
    CUresult result = copy_arguments(launch, given->kernelParams, given->extra);
    if (result)
        work_release(&launch->work);
    else
        *work = &launch->work;
    return result;
}

static CUresult submit(const CUDA_KERNEL_NODE_PARAMS *given, bool is_cooperative, CUstream stream) {
    ENTER();
    TRY(stream_resolve(&(CUstream){stream}));
    Work *work = NULL;
    CUresult result = launch_create(given, is_cooperative, &work);
    // The lock may have been given up, so the stream is looked for only now.
    CUresult lost = stream_resolve(&stream);
    if (!lost && !result && ((Launch *)work)->module->object.context != stream->object.context)
        result = CUDA_ERROR_INVALID_HANDLE;
    if (lost || result) {
        work_release(work);
        return lost ? lost : capture_note_result(stream, result);
    }
    // On a GPU, a cooperative launch leaves its workspace to the later launches in its stream.
    if (!stream->capture) ((Launch *)work)->has_workspace = stream->has_workspace |= is_cooperative;
    guard_install();
    result = stream_submit(stream, work);
    workers_settle();
    return result;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_size,
                        CUstream stream, void **arguments, void **extra) {
    CUDA_KERNEL_NODE_PARAMS given = {function,      grid_x,      grid_y,
                                     grid_z,        block_x,     block_y,
                                     block_z,       shared_size, .kernelParams = arguments,
                                     .extra = extra};
    return submit(&given, false, stream);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                   unsigned grid_z, unsigned block_x, unsigned block_y,
                                   unsigned block_z, unsigned shared_size, CUstream stream,
                                   void **arguments) {
    CUDA_KERNEL_NODE_PARAMS given = {function, grid_x,      grid_y,
                                     grid_z,   block_x,     block_y,
                                     block_z,  shared_size, .kernelParams = arguments};
    return submit(&given, true, stream);
}

static CUresult refuse_clusters(void) {
    ENTER();
    return device_lacks("clusters of blocks");
}

// The event that an attribute wants recorded no later than the kernel's end, or NULL.
static CUevent event_of(const CUlaunchAttribute *attribute) {
    if (attribute->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT)
        return attribute->value.programmaticEvent.event;
    return attribute->id == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT
               ? attribute->value.launchCompletionEvent.event
               : NULL;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments,
                          void **extra) {
    REQUIRE(config && (config->attrs || !config->numAttrs));
    bool is_cooperative = false;
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const CUlaunchAttributeValue *value = &config->attrs[i].value;
        CUlaunchAttributeID id = config->attrs[i].id;
        REQUIRE((unsigned)id <= CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING);
        if (id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) is_cooperative = value->cooperative;
        if (id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION &&
            (value->clusterDim.x | value->clusterDim.y | value->clusterDim.z) > 1)
            return refuse_clusters();
    }
    CUDA_KERNEL_NODE_PARAMS given = {
        function,          config->gridDimX,       config->gridDimY,
        config->gridDimZ,  config->blockDimX,      config->blockDimY,
        config->blockDimZ, config->sharedMemBytes, .kernelParams = arguments,
        .extra = extra};
    TRY(submit(&given, is_cooperative, config->hStream));
    for (unsigned i = 0; i < config->numAttrs; i++)
        if (event_of(&config->attrs[i]))
            TRY(cuEventRecord(event_of(&config->attrs[i]), config->hStream));
    return CUDA_SUCCESS;
}
