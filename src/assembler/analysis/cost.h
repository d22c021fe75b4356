// A rough model of the time that a region takes, in cycles. It only has to rank alternatives.
#ifndef HEDDLE_ASSEMBLER_ANALYSIS_COST_H
#define HEDDLE_ASSEMBLER_ANALYSIS_COST_H

#include "assembler/analysis/lanes.h"
#include "assembler/machine.h"

// For each thread, at the width of `lanes`.
double estimate_cycles(const Lanes *lanes, const Machine *machine);

#endif
