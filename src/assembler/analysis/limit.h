// Regions in which only the first threads of a block have work, as in a tree reduction.
#ifndef HEDDLE_ASSEMBLER_ANALYSIS_LIMIT_H
#define HEDDLE_ASSEMBLER_ANALYSIS_LIMIT_H

#include "assembler/ir/ir.h"

typedef struct ThreadLimit {
    // Threads whose index is above this value do nothing that thread 0 does not do too. It is the
    // same for the whole block, and stands in the entry block or is a leaf. NULL if there is none.
    const IrValue *value;
    bool is_signed;
    bool is_strict; // the thread whose index equals the value is idle as well
} ThreadLimit;

// For a region of a kernel in lockstep whose threads all live.
ThreadLimit find_thread_limit(const IrFunction *function);

#endif
