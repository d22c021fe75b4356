// One bug is one finding. The driver tells its records apart by kernels and stacks; here they are
// told apart by the user's lines, and those that only follow from another are dropped.
#include "tools/check/report.h"

#include "tools/check/discard.h"

#include <string.h>

static bool is_same_place(const Remark *a, const Remark *b) {
    return string_equals(a->place.label, b->place.label);
}

static bool has_place(const Record *record, const Remark *wanted, Role last_role) {
    LIST_EACH (remark, &record->remarks)
        if (remark->role <= last_role && is_same_place(remark, wanted)) return true;
    return false;
}

static bool has_same_stack(const Record *a, const Record *b) {
    if (a->remarks.count != b->remarks.count) return false;
    for (size_t i = 0; i < a->remarks.count; i++)
        if (!is_same_place(&a->remarks.items[i], &b->remarks.items[i])) return false;
    return true;
}

static bool is_same_group(const Record *a, const Record *b) {
    return a->kind == b->kind && a->group && b->group && string_equals(a->group, b->group) &&
           string_equals(a->process, b->process);
}

static bool is_same_bug(const Record *a, const Record *b) {
    if (a->kind != b->kind) return false;
    if (is_same_group(a, b)) return true;
    // A wrapper around cudaMalloc serves many allocations.
    if (a->kind == FINDING_LEAK) return has_same_stack(a, b);
    Role last_role =
        a->kind == FINDING_RACE || a->kind == FINDING_STREAM_RACE ? ROLE_SECOND : ROLE_FIRST;
    LIST_EACH (remark, &a->remarks)
        if (remark->role <= last_role && has_place(b, remark, last_role)) return true;
    return false;
}

static bool bug_takes(const Bug *bug, const Record *record) {
    LIST_EACH (other, &bug->records)
        if (is_same_bug(*other, record)) return true;
    return false;
}

static void note_other_places(Report *report, Bug *bug, const Record *record) {
    LIST_EACH (remark, &record->remarks) {
        bool is_known = remark->role > ROLE_SECOND;
        LIST_EACH (known, &bug->remarks) is_known |= is_same_place(known, remark);
        if (!is_known)
            LIST_PUSH(report->arena, &bug->remarks,
                      (Remark){ROLE_ALSO, remark->place, .text = "also here"});
    }
}

static void add_to_bugs(Report *report, Record *record) {
    Bug *bug = NULL;
    LIST_EACH (known, &report->bugs)
        if (!bug && bug_takes(*known, record)) bug = *known;
    if (!bug) {
        bug = NEW(report->arena, Bug);
        LIST_EACH (remark, &record->remarks) LIST_PUSH(report->arena, &bug->remarks, *remark);
        LIST_PUSH(report->arena, &report->bugs, bug);
    }
    note_other_places(report, bug, record);
    LIST_PUSH(report->arena, &bug->records, record);
    if (!bug->is_printed && !bug->is_suppressed)
        bug->is_suppressed = suppress_applies(report, record);
}

static bool is_of_driver(const Record *record) {
    return string_starts_with(record->remarks.items[0].text, "CUDA_");
}

static bool is_ignored(Report *report, Record *record) {
    const char *source = place_source(report, &record->remarks.items[0].place);
    bool is_deliberate = source && string_starts_with(source + strspn(source, " \t"), "(void)");
    if (is_deliberate || record->is_interpreted || !record_count(report, record)) return false;
    if (!record->is_examined)
        record->is_discarded =
            result_is_discarded(&report->symbols, &record->frames, is_of_driver(record));
    record->is_examined = true;
    return record->is_discarded;
}

// All calls repeat a kernel's failure, and it is enough to look at one.
static bool is_unchecked(Report *report, Record *record) {
    if (record->kind != FINDING_UNCHECKED_ERROR || !is_ignored(report, record)) return false;
    LIST_EACH (other, &report->records)
        if (is_same_group(record, *other) && is_of_driver(record) == is_of_driver(*other) &&
            !is_ignored(report, *other))
            return false;
    return true;
}

// A copy or launch that failed leaves its output unwritten.
static bool follows_from_failure(Report *report, Record *const *record) {
    if ((*record)->kind != FINDING_UNWRITTEN_READ) return false;
    for (Record *const *earlier = report->records.items; earlier < record; earlier++) {
        Record *cause = *earlier;
        if (string_equals(cause->process, (*record)->process) && cause->kind != FINDING_BAD_FREE &&
            (cause->is_refused || is_unchecked(report, cause)) && !suppress_applies(report, cause))
            return true;
    }
    return false;
}

// The driver gives only the error's name.
static void word_error(Report *report, Record *record) {
    Remark *first = &record->remarks.items[0];
    const char *what = record->group       ? "a kernel has failed"
                       : record->is_launch ? "this launch fails"
                                           : "this call fails";
    first->text = string_format(report->arena, "%s with %s, and nobody looks at the error", what,
                                first->text);
    if (record->is_launch && !record->group &&
        string_equals(record->cure, finding_words(record->kind)->cure))
        record->cure =
            "call cudaGetLastError after each launch; a grid must not be empty, and a block has at "
            "most 1024 threads and, unless more is asked for, 48 KiB of shared memory";
}

void merge_records(Report *report, bool is_final) {
    for (; report->judged_count < report->records.count; report->judged_count++) {
        Record **record = &report->records.items[report->judged_count];
        // Interpreters and pools leave their memory to the end of the process.
        if ((*record)->kind == FINDING_LEAK && ((*record)->is_interpreted || (*record)->is_pooled))
            continue;
        if ((*record)->kind != FINDING_UNCHECKED_ERROR && !follows_from_failure(report, record))
            add_to_bugs(report, *record);
    }
    if (!is_final) return;
    LIST(Record *) errors = {0};
    LIST_EACH (record, &report->records)
        if (is_unchecked(report, *record)) LIST_PUSH(report->arena, &errors, *record);
    LIST_EACH (record, &errors) {
        word_error(report, *record);
        add_to_bugs(report, *record);
    }
}

uint64_t bug_count(const Report *report, const Bug *bug) {
    uint64_t total = 0;
    LIST_EACH (record, &bug->records) {
        uint64_t count = record_count(report, *record);
        // An error is noted by each function of the runtime that it passes through.
        if ((*record)->kind != FINDING_UNCHECKED_ERROR)
            total += count;
        else if (count > total)
            total = count;
    }
    return total ? total : 1;
}
