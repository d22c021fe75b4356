#include "cpu/check/errors.h"

#include "base/error.h"
#include "cpu/check/finding.h"

#include <stdatomic.h>
#include <stdio.h>

enum { MAX_UNSEEN = 64, REASON_SIZE = 200 };

typedef struct Unseen {
    _Atomic uint64_t *count;
    uint64_t share;
} Unseen;

static _Thread_local struct {
    Unseen unseen[MAX_UNSEEN];
    size_t unseen_count;
    // Of the latest API call.
    bool is_excused;
    char cure[REASON_SIZE];
    unsigned question_count;
} this_thread;

static atomic_bool has_fault, is_fault_excused;

void errors_begin_call(void) {
    this_thread.is_excused = false;
    this_thread.cure[0] = '\0';
    this_thread.question_count = 0;
}

void errors_explain_launch(const char *reason) {
    snprintf(this_thread.cure, sizeof this_thread.cure,
             "%s; call cudaGetLastError after each launch", reason);
}

bool errors_is_first_in_call(void) { return !this_thread.question_count++; }

void errors_excuse_call(void) { this_thread.is_excused = true; }
void errors_excuse_fault(void) { is_fault_excused = true; }
void errors_note_fault(void) { has_fault = true; }
bool errors_had_fault(void) { return has_fault; }
bool errors_is_fault_excused(void) { return is_fault_excused; }

// NULL if there is no room.
static Unseen *find_unseen(_Atomic uint64_t *count) {
    Unseen *unseen = this_thread.unseen, *end = unseen + this_thread.unseen_count;
    while (unseen < end && unseen->count != count) unseen++;
    if (unseen < end) return unseen;
    if (this_thread.unseen_count == MAX_UNSEEN) return NULL;
    this_thread.unseen_count++;
    *unseen = (Unseen){count, 0};
    return unseen;
}

void errors_note(const char *name, const char *text) {
    if (this_thread.is_excused || (has_fault && is_fault_excused)) return;
    char message[ERROR_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s (%s)", name, text);
    Trace trace;
    trace_capture(&trace, NULL);
    // The calls that repeat a kernel's failure are one group.
    _Atomic uint64_t *count = check_report(
        &(Finding){FINDING_UNCHECKED_ERROR, message, *this_thread.cure ? this_thread.cure : NULL,
                   .actors = {{.trace = &trace}}, .group = has_fault});
    Unseen *unseen = find_unseen(count);
    // One that could not be withdrawn later might be a false alarm.
    if (unseen)
        unseen->share++;
    else
        --*count;
}

void errors_note_seen(void) {
    for (size_t i = 0; i < this_thread.unseen_count; i++)
        *this_thread.unseen[i].count -= this_thread.unseen[i].share;
    this_thread.unseen_count = 0;
    if (has_fault) is_fault_excused = true;
}
