// What ends a launch: a trap, a failed assertion, an exhausted stack, a call of no function.
#include "cpu/check/device/state.h"

static void report(const Access *access, uint32_t mask, const char *message, const char *cure) {
    const Monitor *monitor = access->monitor;
    // The value that stood in for a bad read may be to blame.
    if (monitor->bad_access_count) return;
    uint32_t thread = access->first_thread + __builtin_ctz(mask);
    check_report(&(Finding){
        FINDING_CRASH, message, cure,
        .actors = {actor_of(monitor->grid->episode, monitor->index, thread, access->site_index)}});
}

DEFINE_SERVICE(check_fault) {
    Access access = access_of(block, first_thread, mask, rows);
    switch (rows[1][__builtin_ctz(mask)]) {
    case FAULT_STACK_OVERFLOW:
        report(&access, mask, "the thread's stack overflows",
               "see that the recursion ends; if it does, raise cudaLimitStackSize with "
               "cudaDeviceSetLimit");
        break;
    case FAULT_BAD_FUNCTION:
        report(&access, mask, "call through a pointer that is to no device function of this type",
               "take a function's address in device code; an object with virtual functions must be "
               "constructed there, not copied from the host");
        break;
    default: report(&access, mask, "the kernel stops at a trap", NULL);
    }
}

DEFINE_SERVICE(check_assert) {
    Access access = access_of(block, first_thread, mask, rows);
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "the assertion '%.*s' fails", PHRASE_SIZE,
             (const char *)(uintptr_t)rows[1][__builtin_ctz(mask)]);
    report(&access, mask, message, NULL);
}
