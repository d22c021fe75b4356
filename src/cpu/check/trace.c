#include "cpu/check/trace.h"

#include "base/table.h"
#include "cpu/check/check.h"
#include "cpu/engine/task.h"

#include <execinfo.h>
#include <string.h>

static struct {
    Arena arena;
    Table table;
} kept;

static _Thread_local const Trace *kernel_call;

void trace_capture(Trace *trace, const void *interrupted) {
    trace->kernel = trace->file = NULL;
    trace->line = 0;
    trace->depth = (size_t)backtrace(trace->frames, MAX_TRACE_DEPTH);
    // A sanitizer wraps backtrace, and that frame would pass for the program's.
    const void *innermost = interrupted ? interrupted : __builtin_return_address(0);
    size_t first = 0;
    while (first < trace->depth && trace->frames[first] != innermost) first++;
    size_t callers = first < trace->depth ? trace->depth - first - 1 : 0;
    if (callers) memmove(trace->frames + 1, trace->frames + first + 1, callers * sizeof(void *));
    // As a return address does, this points past the start of its instruction.
    trace->frames[0] = (char *)innermost + (interrupted != NULL);
    trace->depth = callers + 1;
}

static const Trace *keep(const Trace *trace) {
    size_t size = trace_size(trace);
    void **place = table_place(&kept.arena, &kept.table, trace, size);
    if (!*place) *place = arena_copy(&kept.arena, trace, size);
    return *place;
}

const Trace *trace_here(void) {
    if (kernel_call) return kernel_call;
    const Task *task = check_running_task();
    if (task) return task->work->trace;
    Trace trace;
    trace_capture(&trace, NULL);
    return keep(&trace);
}

void trace_set_kernel_call(const char *kernel, const char *file, size_t line) {
    kernel_call =
        kernel && file ? keep(&(Trace){.kernel = kernel, .file = file, .line = line}) : NULL;
}
