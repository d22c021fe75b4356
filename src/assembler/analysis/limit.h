// Regions in which only the first threads of a block have work, as in a tree reduction. Once a
// gang has an idle lane there, all later gangs are idle, and need not run.
#ifndef HEDDLE_ASSEMBLER_ANALYSIS_LIMIT_H
#define HEDDLE_ASSEMBLER_ANALYSIS_LIMIT_H

#include "assembler/ir/ir.h"

// For a region of a kernel in lockstep whose threads all live. Returns a mark, by block index, on
// each block that only the threads below some limit enter; all work is behind those blocks.
// Returns NULL if the region is not of this kind.
const bool *find_limited_blocks(const IrFunction *function);

#endif
