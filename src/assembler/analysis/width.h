// How many threads of a region run side by side.
#ifndef HEDDLE_ASSEMBLER_ANALYSIS_WIDTH_H
#define HEDDLE_ASSEMBLER_ANALYSIS_WIDTH_H

#include "assembler/analysis/lanes.h"
#include "assembler/machine.h"

// Returns the analysis for the best width. `wanted` overrides the choice where that is allowed,
// unless it is 0. The function's loops must be closed.
Lanes *choose_width(IrFunction *function, const Machine *machine, unsigned wanted);

// Returns `gang`, or its function's analysis for ONE_THREAD if that is faster, as it is where lanes
// would mostly gather, scatter and idle. The function must be the kernel's only region.
Lanes *consider_one_thread(Lanes *gang, const Machine *machine, unsigned wanted);

#endif
