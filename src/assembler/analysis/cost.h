// A rough model of the time that a region takes, in cycles. It only has to rank alternatives.
#ifndef HEDDLE_ASSEMBLER_ANALYSIS_COST_H
#define HEDDLE_ASSEMBLER_ANALYSIS_COST_H

#include "assembler/analysis/lanes.h"
#include "assembler/machine.h"

typedef struct Cost {
    double cycles; // for each thread
    double size;   // instructions
    bool spills;
} Cost;

Cost estimate_cost(const Lanes *lanes, const Machine *machine);

#endif
