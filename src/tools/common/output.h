// The files that a tool's options name for its results. "-" is standard output.
#ifndef HEDDLE_TOOLS_COMMON_OUTPUT_H
#define HEDDLE_TOOLS_COMMON_OUTPUT_H

#include "base/error.h"

static inline bool output_is_standard(const char *path) { return path && string_equals(path, "-"); }

// For before the work: a long run should not end in finding that its results have nowhere to go,
// and an option whose value was forgotten should not destroy the source that follows it. `path` is
// NULL if the option was not given.
bool output_check(Arena *arena, const char *option, const char *path, Error *error);
// A file is written whole or not at all.
bool output_write(const char *path, const Text *text, Error *error);

#endif
