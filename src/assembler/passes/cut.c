// LLVM takes quadratic time over one block, and a section ends only where a block does.
#include "assembler/ir/edit.h"
#include "assembler/ir/order.h"
#include "assembler/passes/passes.h"

enum { LONGEST_BLOCK = 2000, PIECE_LENGTH = 200 };

// From the end, so that each value moves once.
static bool cut_block(IrFunction *function, IrBlock *block) {
    size_t length = 0, behind = 0;
    EACH_VALUE (value, block) length++;
    if (length <= LONGEST_BLOCK) return false;
    for (IrValue *value = block->last; value->previous && value->op != IR_PHI;
         value = value->previous) {
        if (++behind < PIECE_LENGTH || value->op == IR_PART) continue;
        ir_split_block(function, value)->was_cut_off = true;
        value = block->last;
        behind = 0;
    }
    return true;
}

bool cut_long_blocks(IrFunction *function) {
    bool any = false;
    for (size_t i = function->blocks.count; i--;)
        any |= cut_block(function, function->blocks.items[i]);
    if (any) ir_order_blocks(function);
    return any;
}
