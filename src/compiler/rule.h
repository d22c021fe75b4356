// Rules for make, which list the files that an output depends on.
#ifndef HEDDLE_COMPILER_RULE_H
#define HEDDLE_COMPILER_RULE_H

#include "compiler/build.h"
#include "compiler/shared/trace.h"

const char *rule_write(const Build *build, const char *target, const char *source,
                       const Trace *trace);
// The files that the first rule of `text` depends on.
StringList rule_read(Arena *arena, const char *text);

#endif
