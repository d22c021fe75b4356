// The GPU architectures that can be named, those that nvcc has dropped included.
#ifndef HEDDLE_COMPILER_ARCHITECTURE_H
#define HEDDLE_COMPILER_ARCHITECTURE_H

#include "base/text.h"

enum {
    // What nvcc assumes, and the oldest that current drivers' toolkits still serve.
    ARCHITECTURE_DEFAULT = 75,
    // What the CPU device reports.
    ARCHITECTURE_CPU = 80,
};

typedef struct Architecture {
    // 86 for sm_86.
    unsigned number;
    // 'a', 'f' or 0.
    char variant;
} Architecture;

// Takes sm_86, compute_86 or lto_86.
bool architecture_parse(const char *name, Architecture *architecture);
const char *architecture_name(Arena *arena, Architecture architecture);
// The version of PTX to write for it, as LLVM's feature: "+ptx80".
const char *architecture_ptx_feature(Arena *arena, Architecture architecture);
// Counts through the known numbers, and returns 0 after the last.
unsigned architecture_number(size_t index);

#endif
