// The order of blocks, their dominators and their loops.
#ifndef HEDDLE_ASSEMBLER_IR_ORDER_H
#define HEDDLE_ASSEMBLER_IR_ORDER_H

#include "assembler/ir/ir.h"

// Drops unreachable blocks and sorts the rest, so that only the back edges of loops go upwards,
// each loop's blocks are together, and so are the blocks that a block dominates within its loop.
// Returns false if the graph is irreducible; the order is then just a reverse postorder.
bool ir_order_blocks(IrFunction *function);

static inline bool ir_dominates(const IrBlock *a, const IrBlock *b) {
    return a->tree_first <= b->tree_first && b->tree_first <= a->tree_last;
}

// A NULL loop stands for the whole function.
static inline bool ir_loop_contains(const IrLoop *loop, const IrBlock *block) {
    return !loop || (loop->header->index <= block->index && block->index <= loop->last);
}

static inline bool ir_is_header(const IrBlock *block) {
    return block->loop && block->loop->header == block;
}

IrBlock *ir_common_dominator(IrBlock *a, const IrBlock *b);

// Marks, by index, the block and all from which it can be reached. A marked block ends the search.
void ir_mark_leading_to(bool *marks, const IrBlock *block);

// Where operand `index` is needed: for a phi, that is the end of the predecessor.
static inline IrBlock *ir_use_block(const IrValue *user, unsigned index) {
    return user->op == IR_PHI ? user->block->predecessors.items[index] : user->block;
}

#endif
