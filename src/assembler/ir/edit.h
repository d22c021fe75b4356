// Changes to a function that has been built.
#ifndef HEDDLE_ASSEMBLER_IR_EDIT_H
#define HEDDLE_ASSEMBLER_IR_EDIT_H

#include "assembler/ir/build.h"

IrBuilder ir_before(IrFunction *function, IrValue *value);
// Behind the value, and behind the phis or parts that must stay with it.
IrBuilder ir_after(IrFunction *function, IrValue *value);
IrBuilder ir_after_phis(IrFunction *function, IrBlock *block);

// Makes a value that stands nowhere yet, without simplifying it.
IrValue *ir_new_value(IrFunction *function, IrOp op, IrType type, uint64_t immediate,
                      unsigned operand_count, IrValue *const *operands);
// The caller fills in one operand for each predecessor.
IrValue *ir_new_phi(IrFunction *function, IrBlock *block, IrType type);
void ir_insert(IrBlock *block, IrValue *before, IrValue *value);
void ir_remove(IrValue *value);

// Removes `old`. Values keep no list of their users, so operands go on naming it until they are
// read through ir_resolve, or until ir_apply_replacements.
void ir_replace(IrValue *old, IrValue *replacement);
IrValue *ir_resolve(IrValue *value);
void ir_apply_replacements(IrFunction *function);
// Replaces the parts of a TUPLE operation, which follow it directly, and removes it.
void ir_replace_parts(IrValue *tuple, IrValue *const *elements);

// The blocks must be in order; the copy's are not yet. Fills `copies`, by the original's ids.
IrFunction *ir_copy_function(const IrFunction *original, IrValue **copies);

// For each value id, the values that name it as an operand.
IrValueList *ir_find_users(IrFunction *function);

unsigned ir_predecessor_index(const IrBlock *block, const IrBlock *predecessor);
// Drops the predecessor from the block's list and from its phis.
void ir_forget_predecessor(IrBlock *block, const IrBlock *predecessor);
// Points the edge at `target`, whose phis the caller must extend.
void ir_redirect_edge(IrFunction *function, IrBlock *from, IrBlock *old, IrBlock *target);
// Puts a new block on the edge, and returns it.
IrBlock *ir_split_edge(IrFunction *function, IrBlock *from, IrBlock *to);
// Moves `first` and all behind it to a new block, which the old one jumps to.
IrBlock *ir_split_block(IrFunction *function, IrValue *first);
// Gives `to` the successors of `from`.
void ir_move_successors(IrBlock *from, IrBlock *to);

#endif
