// The services of abi/library.h.
#include "abi/library.h"

#include "abi/kernel.h"
#include "cpu/check/check.h"
#include "cpu/check/ranges.h"
#include "cpu/engine/callbacks.h"
#include "cpu/graph/capture.h"
#include "cpu/memory/allocation.h"

static CUresult examine_stream(CUstream stream, CUcontext *context, bool *is_free) {
    ENTER_STREAM(stream);
    TRY(capture_check_implicit(stream));
    *context = stream->object.context;
    // The tools follow tasks, and would not see work that has none.
    *is_free = !stream->capture && stream_is_idle(stream) && !tool_mode();
    return CUDA_SUCCESS;
}

// As for a kernel, here and on a GPU, it does no harm to stray a little past an array.
static bool is_accessible(const Footprint *operand) {
    uint64_t size;
    if (__builtin_mul_overflow(operand->height - 1, operand->pitch, &size) ||
        __builtin_add_overflow(size, operand->width, &size))
        return false;
    CUdeviceptr start = (CUdeviceptr)operand->start;
    if (allocation_holding(start, size)) return true;
    const Allocation *first = allocation_at(start);
    return first && first->piece && size <= first->start + first->size + NATIVE_PADDING - start;
}

static void report(const char *call, const Footprint *operand) {
    const Allocation *first = allocation_at((CUdeviceptr)operand->start);
    if (first)
        device_report("%s: the operand '%s' runs far past the end of its allocation of %zu bytes",
                      call, operand->name, first->size);
    else
        device_report("%s: the operand '%s' (%p) is not in device memory", call, operand->name,
                      operand->start);
}

static bool touch(CUcontext context, const char *call, const Footprint *operands, size_t count) {
    for (size_t i = 0; check_is_on() && i < count; i++)
        if (!ranges_of_library(call, &operands[i])) return false;
    device_lock();
    for (size_t i = 0; i < count && !context->fault; i++) {
        if (is_accessible(&operands[i])) continue;
        report(call, &operands[i]);
        context_fail(context, CUDA_ERROR_ILLEGAL_ADDRESS);
    }
    bool may_go_on = !context->fault;
    device_unlock();
    return may_go_on;
}

static CUresult launch(CUstream stream, CUhostFn function, void *data) {
    ENTER_STREAM(stream);
    Work *work;
    TRY(host_call_create_for_library(function, data, &work));
    return stream_submit(stream, work);
}

__attribute__((visibility("default")))
const LibraryServices library_services __asm__(LIBRARY_SERVICES_SYMBOL) = {
    .examine_stream = examine_stream, .touch = touch, .launch = launch};
