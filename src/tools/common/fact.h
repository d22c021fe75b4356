// A figure for a whole kernel, as in {"shared memory", "1024 bytes"}.
#ifndef HEDDLE_TOOLS_COMMON_FACT_H
#define HEDDLE_TOOLS_COMMON_FACT_H

#include "base/arena.h"

typedef struct Fact {
    const char *name, *value;
} Fact;

typedef LIST(Fact) FactList;

#endif
