// The passes over one function. Each leaves the blocks in order.
#ifndef HEDDLE_ASSEMBLER_PASSES_PASSES_H
#define HEDDLE_ASSEMBLER_PASSES_PASSES_H

#include "assembler/ir/ir.h"

// Gives each cycle a single entry. The function must have no phis yet.
void make_reducible(IrFunction *function);

// Replaces registers by values and phis. A register that was never set reads as zero.
void construct_ssa(IrFunction *function);

// Folds, numbers and sweeps values, and tidies the graph, until little changes.
void simplify(IrFunction *function);
// Removes the phis that have one input. Those at loop exits stay if `keep_exits`.
void remove_trivial_phis(IrFunction *function, bool keep_exits);
// Returns whether the graph changed; the blocks may then be out of order.
bool tidy_graph(IrFunction *function);

// Turns local objects that are only accessed at constant offsets into values.
void promote_objects(IrFunction *function);

// Lowers thread_count if the threads beyond some number only repeat the work of earlier ones.
void drop_twin_threads(IrFunction *function);

// Makes an access that is not aligned to its size a fault.
void check_alignment(IrFunction *function);

// Prefetches global memory where the CPU would not.
void add_prefetches(IrFunction *function);

// Moves FCANONICAL out of loops and merges, to where the bits of a NaN can be seen.
void defer_canonical_nans(IrFunction *function);

// Rewrites a phi of `base + uniform offset` values as `base + phi of offsets`.
void split_inductions(IrFunction *function);

// Joins a thread's accesses to adjacent fields, where its neighbour's lie further away.
void merge_accesses(IrFunction *function);

// Moves pure values and restores down to their uses.
void sink_values(IrFunction *function);

// Cuts very long blocks into pieces, and returns whether there were any.
bool cut_long_blocks(IrFunction *function);

// Gives each loop a preheader, one latch that only jumps back, and a block on each exit edge.
void normalise_loops(IrFunction *function);
// Normalises the loops and passes each value that leaves one through a phi in an exit block,
// where lanes that leave early can keep theirs. The shape analysis needs this form.
void close_loops(IrFunction *function);

#endif
