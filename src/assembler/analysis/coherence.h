// Code behind a bounds test runs under a mask, yet nearly always with every lane on. Where that is
// likely to pay, it gets a second copy for that case, without masked accesses or blends.
#ifndef HEDDLE_ASSEMBLER_ANALYSIS_COHERENCE_H
#define HEDDLE_ASSEMBLER_ANALYSIS_COHERENCE_H

#include "assembler/analysis/lanes.h"

// If `root` should begin such a copy, returns the analysis of the copy's blocks, else NULL.
const Lanes *plan_full_copy(const Lanes *lanes, const IrBlock *root);

#endif
