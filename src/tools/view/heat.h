// What `heddle profile` adds to the viewer's page. The page knows no count by name: it shows the
// columns that it is given. All strings are plain text.
#ifndef HEDDLE_TOOLS_VIEW_HEAT_H
#define HEDDLE_TOOLS_VIEW_HEAT_H

#include "ptx/ptx.h"
#include "tools/common/fact.h"

enum { HEAT_LANES = 32 };

// One kind of count, as in {"Global sectors", "32-byte pieces of global memory that were moved."}.
// The first must be how often code ran, since a line with none of it is marked as never run.
typedef struct HeatColumn {
    const char *name, *explanation;
} HeatColumn;

// `counts` has one number for each column. What is not listed counts as zero.
typedef struct HeatInstruction {
    uint32_t ptx_line; // PtxInstruction.line, in the kernel or in a function that it calls
    const uint64_t *counts;
} HeatInstruction;

typedef struct HeatLine {
    const char *path; // as in the module's .file
    uint32_t line;
    const uint64_t *counts;
} HeatLine;

// One warp's access to memory, which the page draws over sectors or banks.
typedef struct HeatAccess {
    PtxSpace space; // PTX_SHARED is drawn over banks, and all others over sectors
    uint32_t size;  // bytes for each lane
    uint32_t mask;  // the lanes that took part
    // From the 128-byte line of the lowest address, which keeps their sectors and banks.
    uint32_t offsets[HEAT_LANES];
} HeatAccess;

typedef struct HeatAdvice {
    const char *path; // NULL if there is no source line
    uint32_t line;
    uint32_t ptx_line;        // or 0
    const char *text;         // what is wasted
    const char *remedy;       // what to do about it, or NULL
    const HeatAccess *access; // or NULL
} HeatAdvice;

typedef struct HeatKernel {
    const char *name; // as in the PTX
    // The text of its module, as it was loaded. Kernels of one module give the same pointer.
    const char *ptx;
    FactList facts;
    LIST(HeatInstruction) instructions;
    LIST(HeatLine) lines;
    LIST(HeatAdvice) advice; // the worst first
} HeatKernel;

typedef struct Heat {
    const char *title; // such as the program's name
    LIST(HeatColumn) columns;
    // In the order for the page's list, which opens on the first. One that never ran has no counts.
    LIST(HeatKernel) kernels;
} Heat;

// Writes the page, with the source files that the PTX names if they can be read.
bool heat_write_page(Arena *arena, const Heat *heat, const char *path, Error *error);

#endif
