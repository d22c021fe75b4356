// What `heddle check` has found: read from the driver's records, merged, and put in words.
#ifndef HEDDLE_TOOLS_CHECK_REPORT_H
#define HEDDLE_TOOLS_CHECK_REPORT_H

#include "abi/check.h"
#include "base/error.h"
#include "tools/check/symbols.h"
#include "tools/common/sources.h"

#include <stdio.h>

typedef struct Place {
    const char *file; // as it is shown; NULL if there is no line
    unsigned line;
    const char *function; // the kernel or host function, without arguments; may be NULL
    // FILE:LINE, or what is known instead.
    const char *label;
} Place;

typedef enum Role {
    ROLE_FIRST,
    ROLE_SECOND,
    ROLE_CALLER,  // of one of those two, on the host
    ROLE_CONTEXT, // a launch, an allocation, a free
    ROLE_ALSO,    // another place of the same bug
} Role;

typedef struct Remark {
    Role role;
    Place place;
    const char *text;
    const char *detail; // who did it; may be NULL
} Remark;

// One finding of one process.
typedef struct Record {
    FindingKind kind;
    const char *cure, *process, *group; // the group may be NULL
    size_t index;
    bool is_refused;
    // The first has ROLE_FIRST, and its text is the message.
    LIST(Remark) remarks;
    Frames frames; // of the first actor
    // What its stack passes through: a launch, a library's pool of memory, Python.
    bool is_launch, is_pooled, is_interpreted;
    bool lacks_host_lines;
    // Of an error: whether the code after the call has been read, and what it does with the result.
    bool is_examined, is_discarded;
    uint64_t arrival;
} Record;

// All the records of one bug. The first speaks for it.
typedef struct Bug {
    LIST(Record *) records;
    LIST(Remark) remarks;
    bool is_suppressed, is_printed;
} Bug;

typedef struct Suppression {
    FindingKind kind;               // FINDING_KIND_COUNT for any
    const char *pattern;            // NULL for anywhere
    unsigned first_line, last_line; // 0 for any
} Suppression;

typedef struct Report {
    Arena *arena;
    const char *folder;
    Symbols symbols;
    SourceFiles sources;
    LIST(Suppression) suppressions;

    size_t read_size;
    LIST(Record *) records;
    size_t judged_count;
    LIST(Bug *) bugs;
    bool was_stopped;
} Report;

static inline const Record *bug_record(const Bug *bug) { return bug->records.items[0]; }

// NULL if it has no line, or that cannot be read.
static inline const char *place_source(Report *report, const Place *place) {
    return place->file ? source_line(&report->sources, place->file, place->line) : NULL;
}

// records.c

// Adds the records that have come since the last call.
void records_read(Report *report);
// How often it has happened so far.
uint64_t record_count(const Report *report, const Record *record);
// How many processes have used the driver, and how many findings they had no room for.
size_t records_count_processes(const Report *report, uint64_t *lost);

// merge.c

// Sorts new records into bugs. Some can be judged only once the program has ended.
void merge_records(Report *report, bool is_final);
uint64_t bug_count(const Report *report, const Bug *bug);

// suppress.c

// Takes KIND[:PLACE[:LINE[-LINE]]].
bool suppress_add(Report *report, const char *rule, Error *error);
bool suppress_add_file(Report *report, const char *path, Error *error);
bool suppress_applies(Report *report, const Record *record);
// FINDING_KIND_COUNT if there is none.
FindingKind finding_kind_named(const char *name);

// print.c and sarif.c

void print_bug(Report *report, const Bug *bug, FILE *stream);
// `ending` says how the program failed, or is NULL.
void print_summary(const Report *report, const char *ending, FILE *stream);
bool sarif_write(Report *report, const char *ending, const char *path, Error *error);

#endif
