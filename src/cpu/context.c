#include "cpu/context.h"

#include "base/pages.h"
#include "cpu/check/errors.h"
#include "cpu/check/ledger.h"
#include "cpu/engine/workers.h"
#include "cpu/graph/capture.h"
#include "cpu/host_thread.h"

#include <string.h>

enum { API_VERSION = 3020, STACK_UNIT = 16, MAX_FETCH_GRANULARITY = 128 };

static const ObjectType context_type = {0};

static struct {
    Context *context;
    unsigned users, flags;
} primary;

// As on a GPU, a process whose kernel has crashed gets no more contexts.
static CUresult crash;

bool context_exists(CUcontext context) { return object_is(context, &context_type); }

Context *context_of_thread(void) {
    const Pointers *stack = &host_thread()->contexts;
    return stack->count ? stack->items[stack->count - 1] : NULL;
}

// For the calls that still work after a fault. NULL stands for the current context.
static CUresult find_active(Context **context) {
    if (!*context) *context = context_of_thread();
    REQUIRE_OR(context_exists(*context), CUDA_ERROR_INVALID_CONTEXT);
    return (*context)->is_active ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUresult context_current(Context **context) {
    *context = NULL;
    TRY(find_active(context));
    return (*context)->fault ? context_flush(*context) : CUDA_SUCCESS;
}

CUresult context_check_current(void) {
    Context *context;
    return context_current(&context);
}

void context_fail(Context *context, CUresult fault) {
    if (context->fault) return;
    context->fault = fault;
    errors_note_fault();
    if (fault == CUDA_ERROR_ILLEGAL_ADDRESS ||
        (fault >= CUDA_ERROR_HARDWARE_STACK_ERROR && fault <= CUDA_ERROR_LAUNCH_FAILED))
        crash = fault;
}

CUresult context_flush(Context *context) {
    output_write(&context->output, stdout);
    output_write(&context->errors, stderr);
    return context->fault;
}

CUresult context_synchronize(Context *context) {
    workers_wait_for_context(context);
    return context_flush(context);
}

static void activate(Context *context, unsigned flags) {
    static const size_t limits[COUNT_OF(context->limits)] = {
        [CU_LIMIT_STACK_SIZE] = 1 << 10,
        [CU_LIMIT_PRINTF_FIFO_SIZE] = 1 << 20,
        [CU_LIMIT_MALLOC_HEAP_SIZE] = 8 << 20,
        [CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH] = 2,
        [CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT] = 2048,
        [CU_LIMIT_MAX_L2_FETCH_GRANULARITY] = 64,
    };
    memcpy(context->limits, limits, sizeof limits);
    context->id = device_new_id();
    context->is_active = true;
    context->fault = CUDA_SUCCESS;
    context->flags = flags;
    context->cache_config = CU_FUNC_CACHE_PREFER_NONE;
    context->shared_config = CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE;
}

static void deactivate(Context *context) {
    if (!context || !context->is_active) return;
    // Other threads may add work while this one waits.
    do context_synchronize(context);
    while (context->tasks.first);
    ledger_set_resetting(true);
    while (context->objects.last) object_destroy(ITEM(context->objects.last, Object, in_context));
    ledger_set_resetting(false);
    context->is_active = false;
    context->legacy_stream = NULL;
    context->heap_used = 0;
}

static bool are_valid_flags(unsigned flags) {
    unsigned scheduling = flags & CU_CTX_SCHED_MASK;
    return flags <= CU_CTX_FLAGS_MASK && !(scheduling & (scheduling - 1));
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    ENTER();
    REQUIRE(context);
    TRY(device_check(device));
    if (!primary.context) primary.context = object_create(&context_type, sizeof(Context), NULL);
    REQUIRE_MEMORY(primary.context);
    if (!primary.context->is_active) {
        TRY(crash);
        activate(primary.context, primary.flags);
    }
    primary.users++;
    *context = primary.context;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
    ENTER();
    TRY(device_check(device));
    REQUIRE_OR(primary.users, CUDA_ERROR_INVALID_CONTEXT);
    if (--primary.users == 0) deactivate(primary.context);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) {
    ENTER();
    TRY(device_check(device));
    deactivate(primary.context);
    primary.flags = 0;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice device, unsigned flags) {
    ENTER();
    TRY(device_check(device));
    REQUIRE(are_valid_flags(flags));
    primary.flags = flags;
    if (primary.context) primary.context->flags = flags;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
    ENTER();
    TRY(device_check(device));
    REQUIRE(flags && active);
    *flags = primary.flags;
    *active = primary.context && primary.context->is_active;
    return CUDA_SUCCESS;
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device) {
    ENTER();
    REQUIRE(context && are_valid_flags(flags));
    TRY(device_check(device));
    TRY(crash);
    Pointers *stack = &host_thread()->contexts;
    REQUIRE_MEMORY(pointers_reserve(stack, 1));
    REQUIRE_MEMORY(*context = object_create(&context_type, sizeof(Context), NULL));
    activate(*context, flags);
    pointers_add(stack, *context);
    return CUDA_SUCCESS;
}

CUresult cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *affinities, int count,
                        unsigned flags, CUdevice device) {
    REQUIRE_OR(!affinities || !count, CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY);
    return cuCtxCreate_v2(context, flags, device);
}

CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *parameters, unsigned flags,
                        CUdevice device) {
    if (!parameters) return cuCtxCreate_v2(context, flags, device);
    REQUIRE_OR(!parameters->cigParams, CUDA_ERROR_NOT_SUPPORTED);
    return cuCtxCreate_v3(context, parameters->execAffinityParams,
                          parameters->numExecAffinityParams, flags, device);
}

CUresult cuCtxDestroy_v2(CUcontext context) {
    ENTER();
    REQUIRE(context);
    REQUIRE_OR(context != primary.context && !find_active(&context), CUDA_ERROR_INVALID_CONTEXT);
    deactivate(context);
    if (context == context_of_thread()) host_thread()->contexts.count--;
    return CUDA_SUCCESS;
}

CUresult cuCtxAttach(CUcontext *context, unsigned flags) {
    ENTER_CONTEXT(current);
    REQUIRE(context && !flags);
    current->attachments++;
    *context = current;
    return CUDA_SUCCESS;
}

static CUresult end_attachment(CUcontext context) {
    ENTER();
    REQUIRE(context_exists(context) && context->attachments);
    context->attachments--;
    return CUDA_SUCCESS;
}

// The last to detach is the context's creator.
CUresult cuCtxDetach(CUcontext context) {
    return end_attachment(context) == CUDA_SUCCESS ? CUDA_SUCCESS : cuCtxDestroy_v2(context);
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
    ENTER();
    REQUIRE(context);
    REQUIRE_OR(context_exists(context), CUDA_ERROR_INVALID_CONTEXT);
    REQUIRE_MEMORY(pointers_add(&host_thread()->contexts, context));
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent_v2(CUcontext *context) {
    ENTER();
    GIVE(context, context_of_thread());
    REQUIRE_OR(context_of_thread(), CUDA_ERROR_INVALID_CONTEXT);
    host_thread()->contexts.count--;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    ENTER();
    REQUIRE_OR(!context || context_exists(context), CUDA_ERROR_INVALID_CONTEXT);
    Pointers *stack = &host_thread()->contexts;
    if (stack->count) stack->count--;
    REQUIRE_MEMORY(!context || pointers_add(stack, context));
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    ENTER();
    REQUIRE(context);
    *context = context_of_thread();
    return CUDA_SUCCESS;
}

// Defines a function that reads a property of `context`, which is NULL for the current one.
#define GETTER(signature, context, place, value)                                                   \
    CUresult signature {                                                                           \
        ENTER();                                                                                   \
        Context *found = (context);                                                                \
        TRY(find_active(&found));                                                                  \
        REQUIRE(place);                                                                            \
        *(place) = (value);                                                                        \
        return CUDA_SUCCESS;                                                                       \
    }

GETTER(cuCtxGetDevice(CUdevice *device), NULL, device, 0)
GETTER(cuCtxGetFlags(unsigned *flags), NULL, flags, found->flags)
GETTER(cuCtxGetId(CUcontext context, unsigned long long *id), context, id, found->id)
GETTER(cuCtxGetApiVersion(CUcontext context, unsigned *version), context, version, API_VERSION)
GETTER(cuCtxGetCacheConfig(CUfunc_cache *config), NULL, config, found->cache_config)
GETTER(cuCtxGetSharedMemConfig(CUsharedconfig *config), NULL, config, found->shared_config)

CUresult cuCtxSetFlags(unsigned flags) {
    ENTER_CONTEXT(context);
    REQUIRE(are_valid_flags(flags));
    context->flags = flags;
    if (context == primary.context) primary.flags = flags;
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
    ENTER();
    // Even after a fault, so that all which the kernel printed is written.
    Context *context = NULL;
    TRY(find_active(&context));
    TRY(capture_forbid_in_context(context));
    return context_synchronize(context);
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
    ENTER_CONTEXT(context);
    REQUIRE((unsigned)limit < COUNT_OF(context->limits));
    TRY(capture_forbid_unsafe());
    if (limit == CU_LIMIT_STACK_SIZE) {
        REQUIRE(value <= MAX_THREAD_LOCAL);
        value = round_up(value, STACK_UNIT);
    }
    REQUIRE(limit != CU_LIMIT_MAX_L2_FETCH_GRANULARITY || value <= MAX_FETCH_GRANULARITY);
    context->limits[limit] = value;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit) {
    ENTER_CONTEXT(context);
    REQUIRE(value && (unsigned)limit < COUNT_OF(context->limits));
    *value = context->limits[limit];
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
    ENTER_CONTEXT(context);
    REQUIRE((unsigned)config <= CU_FUNC_CACHE_PREFER_EQUAL);
    context->cache_config = config;
    return CUDA_SUCCESS;
}

// Since compute capability 5.0 the size of a bank is fixed, and a request changes nothing.
CUresult cuCtxSetSharedMemConfig(CUsharedconfig config) {
    ENTER_ANY_CONTEXT();
    REQUIRE((unsigned)config <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE);
    return CUDA_SUCCESS;
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) {
    ENTER_ANY_CONTEXT();
    GIVE(least, 0);
    GIVE(greatest, HIGHEST_PRIORITY);
    return CUDA_SUCCESS;
}

static CUresult accept_hint(void) {
    ENTER();
    return context_check_current();
}

CUresult cuCtxResetPersistingL2Cache(void) { return accept_hint(); }
CUresult cuProfilerInitialize(const char *settings, const char *output, CUoutput_mode mode) {
    (void)settings, (void)output, (void)mode;
    ENTER();
    return device_lacks("the command-line profiler of cuProfilerInitialize");
}

CUresult cuProfilerStart(void) { return accept_hint(); }
CUresult cuProfilerStop(void) { return accept_hint(); }

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
    ENTER_ANY_CONTEXT();
    REQUIRE(flags == 0);
    return context_exists(peer) ? CUDA_ERROR_PEER_ACCESS_UNSUPPORTED : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
    ENTER_ANY_CONTEXT();
    return context_exists(peer) ? CUDA_ERROR_PEER_ACCESS_NOT_ENABLED : CUDA_ERROR_INVALID_CONTEXT;
}
