#include "cpu/check/ranges.h"

#include "base/error.h"
#include "cpu/check/check.h"
#include "cpu/check/errors.h"
#include "cpu/check/finding.h"
#include "cpu/check/ledger.h"
#include "cpu/check/order.h"
#include "cpu/memory/transfer.h"

#include <stdio.h>

static bool is_within(const Tracked *tracked, uint64_t start, size_t size) {
    while (tracked && tracked->kind == TRACKED_MAPPED && tracked_holds(tracked, start, 1)) {
        size_t share = tracked_share(tracked, start, size);
        if (!(size -= share)) return true;
        tracked = ledger_find(start += share);
    }
    return tracked && tracked_holds(tracked, start, size);
}

// Reports a range that is freed or out of bounds, and says whether it is neither.
static bool check_bounds(const Tracked *tracked, uint64_t start, size_t size, bool is_write,
                         const char *noun, Actor actor) {
    bool is_freed = tracked->is_freed;
    if (!is_freed && is_within(tracked, start, size)) return true;
    char place[PLACE_SIZE], message[ERROR_MESSAGE_SIZE];
    const char *verb = is_write ? "writes" : "reads";
    ledger_describe(tracked, start, size, place, sizeof place);
    if (is_freed)
        snprintf(message, sizeof message, "this %s %s %s that has been freed", noun, verb,
                 ledger_kind_name(tracked->kind));
    else
        snprintf(message, sizeof message, "this %s %s %zu bytes, and reaches %s", noun, verb, size,
                 place);
    check_report(&(Finding){
        is_freed ? FINDING_USE_AFTER_FREE : FINDING_OVERRUN, message,
        is_freed ? NULL : "compare the size and the offset with those of the allocation, in bytes",
        .actors = {actor}, .allocation = tracked, .is_refused = true});
    return false;
}

static void report_direction(const Claim *claim, const Tracked *tracked) {
    char message[ERROR_MESSAGE_SIZE];
    snprintf(message, sizeof message,
             "the %s of this copy is %s memory, but its direction says %s memory",
             claim->is_write ? "destination" : "source", tracked ? "device" : "host",
             tracked ? "host" : "device");
    Finding finding = {FINDING_COPY_DIRECTION, message, .actors = {{.trace = trace_here()}},
                       .allocation = tracked, .is_refused = !tracked};
    if (claim->is_fill) {
        finding.kind = FINDING_HOST_POINTER;
        finding.message = "this memset is given a pointer that is not to device memory";
        finding.cure = "pass the pointer that cudaMalloc gave; host memory is set with memset";
    }
    // A direction that is the wrong way round is wrong at both ends.
    if (errors_is_first_in_call())
        check_report(&finding);
    else if (finding.is_refused)
        errors_excuse_call();
}

CUresult ranges_check_claim(const Claim *claim) {
    const Tracked *tracked = ledger_find(claim->base);
    if (!tracked) {
        if (claim->type == CU_MEMORYTYPE_DEVICE) report_direction(claim, NULL);
        return CUDA_SUCCESS;
    }
    if (tracked->kind == TRACKED_MAPPED && ledger_find(claim->start))
        tracked = ledger_find(claim->start);
    // A graph's memory is not there yet while the graph is being made.
    if (tracked->kind == TRACKED_GRAPH && tracked_holds(tracked, claim->start, claim->span))
        return CUDA_SUCCESS;
    bool is_host = claim->type == CU_MEMORYTYPE_HOST;
    if (is_host && !tracked_is_shared(tracked) && !tracked->is_freed)
        report_direction(claim, tracked);
    bool is_sound = !tracked->is_freed && is_within(tracked, claim->start, claim->span);
    REQUIRE(is_sound ||
            check_bounds(tracked, claim->start, claim->span, claim->is_write,
                         claim->is_fill ? "memset" : "copy", (Actor){.trace = trace_here()}));
    return CUDA_SUCCESS;
}

// Returns the allocation, if the range is all in one that is live.
static const Tracked *touch(const Operation *operation, uint64_t start, size_t size, bool is_write,
                            bool is_awaited) {
    const Tracked *first = ledger_find(start);
    if (!first || !check_bounds(first, start, size, is_write, order_noun(operation->number),
                                (Actor){.operation = operation->number}))
        return NULL;
    for (size_t done = 0, share; done < size; done += share) {
        const Tracked *part = ledger_find(start + done);
        share = tracked_share(part, start + done, size - done);
        shadow_access(operation, part, start + done, share, is_write, is_awaited);
    }
    return tracked_holds(first, start, size) ? first : NULL;
}

static bool is_dense(const Transfer *transfer, const Side *side) {
    return !side->start ||
           ((transfer->height == 1 || side->row_pitch == transfer->width) &&
            (transfer->depth == 1 || side->slice_pitch == transfer->width * transfer->height));
}

// Padding may be copied, so only a copy to the host of nothing but unwritten bytes is reported.
static void report_blank(const Operation *operation, const Tracked *source, size_t size) {
    char message[ERROR_MESSAGE_SIZE];
    snprintf(message, sizeof message,
             "this copy gives the host %zu bytes of which none was ever written", size);
    check_report(&(Finding){FINDING_UNWRITTEN_READ, message,
                            "see that a kernel or a copy has written this very allocation",
                            .actors = {{.operation = operation->number}}, .allocation = source});
}

static void touch_transfer(const Operation *operation, const Transfer *transfer) {
    size_t size = transfer->width, rows = transfer->height * transfer->depth;
    if (!size || !rows) return;
    if (is_dense(transfer, &transfer->to) && is_dense(transfer, &transfer->from))
        size *= rows, rows = 1;
    bool is_awaited = transfer->is_awaited, is_blank = transfer->to.residence != RESIDES_ON_DEVICE;
    const Tracked *source = NULL;
    for (size_t row = 0; row < rows; row++) {
        uint64_t to = (uintptr_t)transfer_row(transfer, &transfer->to, row), from = 0;
        if (transfer->from.start) {
            from = (uintptr_t)transfer_row(transfer, &transfer->from, row);
            source = touch(operation, from, size, false, is_awaited);
        }
        is_blank = is_blank && source && shadow_is_blank(source, from, size);
        const Tracked *target = touch(operation, to, size, true, is_awaited);
        if (source && target && !tracked_is_shared(target))
            shadow_inherit(target, to, source, from, size);
    }
    if (is_blank) report_blank(operation, source, size * rows);
}

void ranges_of_task(Task *task) {
    CUgraphNodeType type = task->work->type->node_type;
    if (type == CU_GRAPH_NODE_TYPE_MEMCPY || type == CU_GRAPH_NODE_TYPE_MEMSET)
        touch_transfer(task->operation, (const Transfer *)task->work);
}

void ranges_of_word(Task *task, uint64_t address, size_t size) {
    // It races with nothing, so it is made as if it came after all else.
    Operation last = *task->operation;
    last.horizon = last.number - 1;
    const Tracked *tracked = touch(&last, address, size, true, true);
    if (tracked && tracked_is_shared(tracked)) order_signal_host(task->operation);
}

static bool is_blank(const Tracked *tracked, const Footprint *operand) {
    for (uint64_t i = 0, start = (uintptr_t)operand->start; i < operand->height;
         i++, start += operand->pitch)
        if (!tracked_holds(tracked, start, operand->width) ||
            !shadow_is_blank(tracked, start, operand->width))
            return false;
    return true;
}

bool ranges_of_library(const char *call, const Footprint *operand) {
    const Task *task = check_running_task();
    if (!task) return true;
    Actor actor = {.operation = task->operation->number};
    uint64_t start = (uintptr_t)operand->start;
    const Tracked *tracked = ledger_find(start);
    char message[ERROR_MESSAGE_SIZE];
    if (!tracked) {
        snprintf(message, sizeof message, "the operand '%s' of %s is not in device memory",
                 operand->name, call);
        check_report(
            &(Finding){FINDING_HOST_POINTER, message, .actors = {actor}, .is_refused = true});
        return false;
    }
    bool is_write = operand->use & USE_WRITE;
    if (!check_bounds(tracked, start, (operand->height - 1) * operand->pitch + operand->width,
                      is_write, "library call", actor))
        return false;
    // As for a copy, since half of a triangular matrix need not have been written.
    if (operand->use & USE_READ && is_blank(tracked, operand)) {
        snprintf(message, sizeof message,
                 "%s reads its operand '%s', of which nothing was ever written", call,
                 operand->name);
        check_report(
            &(Finding){FINDING_UNWRITTEN_READ, message,
                       is_write ? "fill it first, or, where there is a beta, make that zero" : NULL,
                       .actors = {actor}, .allocation = tracked});
    }
    for (uint64_t i = 0; i < operand->height; i++)
        touch(task->operation, start + i * operand->pitch, operand->width, is_write, false);
    return true;
}
