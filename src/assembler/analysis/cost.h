// A rough model of the time that a region takes, in cycles. It only has to rank alternatives.
#ifndef HEDDLE_ASSEMBLER_ANALYSIS_COST_H
#define HEDDLE_ASSEMBLER_ANALYSIS_COST_H

#include "assembler/analysis/lanes.h"
#include "assembler/machine.h"

typedef struct Cost {
    double cycles; // for each thread
    double ragged; // those of them in loops that gather, and whose length depends on the data
    double size;   // instructions
    bool spills;
} Cost;

Cost estimate_cost(const Lanes *lanes, const Machine *machine);
// The cycles for each thread under ONE_THREAD. `gang` says which branches go their own way in each.
double estimate_one_thread(const Lanes *one, const Lanes *gang, const Machine *machine);

#endif
