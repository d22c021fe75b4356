// Blocks that almost never run, such as a math function's path for huge arguments. PTX does not
// mark them, so this is a guess, and it affects only speed.
#ifndef HEDDLE_ASSEMBLER_ANALYSIS_RARITY_H
#define HEDDLE_ASSEMBLER_ANALYSIS_RARITY_H

#include "assembler/ir/ir.h"

// By block index.
const bool *find_rare_blocks(const IrFunction *function);

#endif
