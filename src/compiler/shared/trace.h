// What a compilation saw of the file system: the files it read, and those it looked for in vain.
// A cached result is good for as long as its trace holds, so a header that changes, or that comes
// to hide another, is never missed.
#ifndef HEDDLE_COMPILER_TRACE_H
#define HEDDLE_COMPILER_TRACE_H

#include "base/error.h"
#include "base/hash.h"
#include "base/table.h"

typedef enum ObservationKind {
    // Whether the path is a folder, a file or nothing.
    OBSERVED_PRESENCE = 'p',
    // A folder's or library's inode, size and times.
    OBSERVED_STAMP = 's',
    // The same for a header of the system or the toolkit.
    OBSERVED_SYSTEM_HEADER = 'h',
    // The bytes of a user's source, which may change twice within a tick of the clock.
    OBSERVED_SOURCE = 'c',
} ObservationKind;

typedef struct Observation {
    ObservationKind kind;
    const char *path;
    Digest value;
} Observation;

// Start one as `Trace trace = {.arena = arena}`. It keeps the first of like observations.
typedef struct Trace {
    Arena *arena;
    LIST(Observation) observations;
    Table seen;
} Trace;

void trace_observe(Trace *trace, ObservationKind kind, const char *path);
void trace_observe_source(Trace *trace, const char *path, const void *bytes, size_t size);
void trace_merge(Trace *trace, const Trace *other);
bool trace_holds(const Trace *trace);
// For the key of a result whose trace may hold relative paths.
void digest_add_working_folder(Arena *arena, Digest *key);
Digest trace_digest(const Trace *trace, Digest seed);
// Of the file's contents; zero if it cannot be read.
Digest trace_file_digest(const char *path);
// The same, in hexadecimal.
const char *trace_file_checksum(Arena *arena, const char *path);

// A trace's file also carries a `note` for its reader. trace_load adds to `trace`, and returns the
// note, or NULL if the file is missing or damaged.
bool trace_save(const Trace *trace, const char *note, const char *path, Error *error);
const char *trace_load(Trace *trace, const char *path);

#endif
