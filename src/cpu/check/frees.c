#include "cpu/check/frees.h"

#include "base/error.h"
#include "cpu/check/errors.h"
#include "cpu/check/ledger.h"
#include "cpu/check/order.h"
#include "cpu/memory/ordered.h"

#include <stdio.h>

#define BIT(freer) (1U << FREER_##freer)

// For each TrackedKind: what may free it, and the advice for one who tries anything else.
static const struct {
    unsigned freers;
    const char *advice;
} rules[] = {
    [TRACKED_DEVICE] = {BIT(DEVICE) | BIT(ASYNC), "free it on the host, with cudaFree"},
    [TRACKED_POOL] = {BIT(DEVICE) | BIT(ASYNC), "free it on the host, with cudaFreeAsync"},
    [TRACKED_GRAPH] = {BIT(DEVICE) | BIT(ASYNC), "free it on the host, with cudaFreeAsync"},
    [TRACKED_HEAP] = {BIT(KERNEL), "free it in a kernel, with free or delete"},
    [TRACKED_VARIABLE] = {0, "a variable is never freed"},
    [TRACKED_MAPPED] = {0, "release it with cuMemUnmap"},
    [TRACKED_IMPORTED] = {0, "close it with cudaIpcCloseMemHandle"},
    [TRACKED_MANAGED] = {BIT(DEVICE), "free it with cudaFree"},
    [TRACKED_MANAGED_VARIABLE] = {0, "a variable is never freed"},
    [TRACKED_PINNED] = {BIT(HOST), "free it with cudaFreeHost"},
    [TRACKED_REGISTERED] = {BIT(UNREGISTER), "release it with cudaHostUnregister"},
};

void frees_report_refusal(uint64_t address, Freer freer, const Actor *actor) {
    Tracked *tracked = (Tracked *)ledger_find(address);
    char message[ERROR_MESSAGE_SIZE], place[PLACE_SIZE];
    Finding finding = {FINDING_BAD_FREE, message, .allocation = tracked, .is_refused = !actor};
    finding.actors[0] = actor ? *actor : (Actor){.trace = trace_here()};
    const char *kind = tracked ? ledger_kind_name(tracked->kind) : NULL;
    if (!tracked) {
        finding.message = freer == FREER_UNREGISTER
                              ? "this memory is not registered"
                              : "this frees a pointer that CUDA did not allocate";
        if (freer != FREER_UNREGISTER && freer != FREER_KERNEL)
            finding.cure = "memory from malloc or new goes back with free or delete";
    } else if (address != tracked->start) {
        ledger_describe(tracked, address, 0, place, sizeof place);
        snprintf(message, sizeof message, "this frees a pointer %s", place);
        finding.cure = "keep the pointer that the allocation returned, and free that one";
    } else if (!(rules[tracked->kind].freers >> freer & 1)) {
        snprintf(message, sizeof message, "this is the wrong way to free %s", kind);
        finding.cure = rules[tracked->kind].advice;
    } else if (tracked->is_reset) {
        snprintf(message, sizeof message, "this frees %s that went with its context", kind);
        finding.cure = "free it before the reset; a destructor may run later than it seems to";
    } else {
        snprintf(message, sizeof message, "this frees %s a second time", kind);
        finding.cure = "free it once; two copies of an object may each think that they own it";
    }
    // The program meant to free it, so its leak is the same bug.
    if (tracked) tracked->is_claimed = true;
    check_report(&finding);
}

// Work in another stream that the free does not follow may still be using the memory.
static void check_last_uses(const Operation *operation, const Tracked *tracked) {
    uint32_t other =
        shadow_may_be_pending(operation, tracked, true)
            ? shadow_find_pending(operation, tracked, tracked->start, tracked->size, true)
            : 0;
    if (!other) return;
    char action[PLACE_SIZE];
    snprintf(action, sizeof action, "this %s uses it, and is not waited for", order_noun(other));
    check_report(
        &(Finding){FINDING_STREAM_RACE, "this frees memory that another stream may still be using",
                   .actors = {{.operation = operation->number}, {action, .operation = other}},
                   .allocation = tracked});
}

void frees_of_task(Task *task) {
    CUgraphNodeType type = task->work->type->node_type;
    if (type != CU_GRAPH_NODE_TYPE_MEM_ALLOC && type != CU_GRAPH_NODE_TYPE_MEM_FREE) return;
    const Allocation *allocation = ordered_allocation(task->work);
    if (type == CU_GRAPH_NODE_TYPE_MEM_ALLOC) {
        ledger_revive(allocation->tracked);
    } else if (!allocation->tracked->is_freed) {
        check_last_uses(task->operation, allocation->tracked);
        ledger_free(allocation->tracked, task->work->trace);
    }
}

static bool is_leak(const Tracked *tracked) {
    if (!rules[tracked->kind].freers || tracked->is_claimed) return false;
    // A kernel that has had a finding may have lost its way through its lists.
    if (tracked->kind == TRACKED_HEAP && errors_is_fault_excused()) return false;
    if (tracked->is_freed) return tracked->is_reset;
    return tracked->kind != TRACKED_GRAPH ||
           graph_memory_is_in_use(allocation_starting_at(tracked->start));
}

static void report_leak(Tracked *tracked, void *unused) {
    (void)unused;
    uint64_t key = (uintptr_t)tracked->made;
    if (!is_leak(tracked) || check_seen(FINDING_LEAK, key)) return;
    char message[ERROR_MESSAGE_SIZE], cure[PLACE_SIZE];
    snprintf(message, sizeof message, "%zu byte%s of %s, allocated %s, %s never freed",
             tracked->size, tracked->size == 1 ? "" : "s", ledger_kind_name(tracked->kind),
             tracked->kind == TRACKED_HEAP && !tracked->made->kernel ? "by this launch" : "here",
             tracked->size == 1 ? "is" : "are");
    snprintf(cure, sizeof cure, "%s, before the %s", rules[tracked->kind].advice,
             tracked->is_reset ? "device is reset" : "pointer is lost or the program ends");
    check_report(
        &(Finding){FINDING_LEAK, message, cure, .actors = {{.trace = tracked->made}}, .key = key});
}

void frees_report_leaks(void) { ledger_visit(report_leak, NULL); }
