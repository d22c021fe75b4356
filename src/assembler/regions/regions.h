// From one thread's program to regions: the passes that need the whole Kernel.
#ifndef HEDDLE_ASSEMBLER_REGIONS_REGIONS_H
#define HEDDLE_ASSEMBLER_REGIONS_REGIONS_H

#include "assembler/kernel.h"
#include "assembler/machine.h"

// Lets other threads run in each loop that may be waiting for one of them.
void add_yields(IrFunction *function);

// Turns each wait that threads need not stop for into CONVERGE, and decides Kernel.scheduled.
void plan_waits(Kernel *kernel);

enum { EXCHANGE_SIZE = 2 * MAX_BLOCK_THREADS * sizeof(uint64_t), MAX_EXCHANGE_WAITS = 4 };

// Makes the warp operations behind `wait` include the lanes that stand at other waits, through
// EXCHANGE_SIZE bytes at `offset` in the frame. Leaves replacements to be applied.
void exchange_through_frame(IrFunction *function, IrValue *wait, uint64_t offset);

// Places local memory in the frame, and turns conversions of addresses into arithmetic.
void lay_out_memory(Kernel *kernel);

// What a thread needs when it resumes behind a wait.
typedef struct Point {
    IrValue *wait;
    IrBlock *resume;
    IrValueList saved, recomputed;
} Point;

typedef struct Slot {
    uint64_t offset; // in the frame
    bool common;     // one for the block, not one for each thread
} Slot;

typedef struct Carrying {
    LIST(Point) points; // in the order of the regions that they begin, from the second
    bool *recomputable; // by value id
    Slot *slots;        // by value id, for saved values
} Carrying;

// Ends a block at each wait, and decides how each value gets across.
Carrying plan_carrying(Kernel *kernel);

// Fills Kernel.regions, with functions in SSA form.
void split_regions(Kernel *kernel);

// Spares the transposing of loaded fields where sums take them all alike. Restores must have sunk.
void keep_fields_in_place(Kernel *kernel);

// Replaces the one piece of a region in lockstep by several, if that saves enough spills.
void split_wide_region(Region *region, const Machine *machine, unsigned wanted_width);

#endif
