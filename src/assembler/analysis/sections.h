// LLVM's time grows faster than a function's size, so the blocks of a huge region are dealt out, in
// their order, to several functions. A loop that does not fit into one section begins a section.
// Control then returns to a section only at its start, and never finds a value of that section's
// earlier run missing.
#ifndef HEDDLE_ASSEMBLER_ANALYSIS_SECTIONS_H
#define HEDDLE_ASSEMBLER_ANALYSIS_SECTIONS_H

#include "assembler/analysis/lanes.h"

// In values, more or less. A region or loop of up to four times as many stays whole.
enum { USUAL_SECTION_SIZE = 1500 };

typedef struct SectionPlan {
    uint32_t count;
    // By block index. The region's end counts as a section behind the last.
    uint32_t *section_of;
    // By block index: lanes may be on their way to the block while another section runs.
    bool *is_awaited_elsewhere;
} SectionPlan;

SectionPlan plan_sections(const Lanes *lanes, unsigned size);

#endif
