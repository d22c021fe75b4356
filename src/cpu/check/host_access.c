#include "cpu/check/host_access.h"

#include "base/error.h"
#include "cpu/check/frees.h"
#include "cpu/check/order.h"

#include <stdio.h>
#include <stdlib.h>

// Within this much code, the C library's free reads the header before the block.
enum { START_OF_FREE = 128 };

bool host_access_judge(const Tracked *tracked, const HostAccess *access) {
    const char *verb = access->is_write ? "writes" : "reads",
               *kind = ledger_kind_name(tracked->kind);
    char message[ERROR_MESSAGE_SIZE], action[ERROR_MESSAGE_SIZE];
    Finding finding = {FINDING_DEVICE_POINTER, message, .allocation = tracked};
    if (!tracked_is_shared(tracked)) {
        snprintf(message, sizeof message, "the host %s %s, which only the device can reach", verb,
                 kind);
        if (access->is_write && !tracked->is_freed) shadow_excuse(tracked->shadow);
    } else if (tracked->is_freed) {
        finding.kind = FINDING_USE_AFTER_FREE;
        snprintf(message, sizeof message, "the host %s %s that has been freed", verb, kind);
    } else {
        uint32_t other =
            tracked_holds(tracked, access->address, 1)
                ? shadow_find_pending(order_host(), tracked, access->address,
                                      tracked_share(tracked, access->address, access->size),
                                      access->is_write)
                : 0;
        if (!other) return false;
        finding.kind = access->is_write ? FINDING_EARLY_WRITE : FINDING_EARLY_READ;
        snprintf(message, sizeof message, "the host %s %s without waiting for the %s that %s it",
                 verb, kind, order_noun(other), access->is_write ? "uses" : "writes");
        snprintf(action, sizeof action, "this %s may still be running", order_noun(other));
        finding.actors[1] = (Actor){action, .operation = other};
        finding.group = (uintptr_t)order_origin(other);
    }
    if (!finding.group) finding.group = tracked->start;
    Trace trace;
    trace_capture(&trace, access->instruction);
    finding.actors[0].trace = &trace;
    check_report(&finding);
    return true;
}

void host_access_stop_if_in_free(const Tracked *tracked, const HostAccess *access) {
    if ((uintptr_t)access->instruction - (uintptr_t)free >= START_OF_FREE) return;
    Trace trace;
    trace_capture(&trace, access->instruction);
    frees_report_refusal(tracked->start, FREER_C_LIBRARY, &(Actor){.trace = &trace});
    check_stop();
}
