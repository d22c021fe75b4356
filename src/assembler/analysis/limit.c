#include "assembler/analysis/limit.h"

#include "assembler/ir/order.h"

enum { MAX_DEPTH = 6 };

static bool may_differ(const IrValue *value, unsigned depth) {
    if (depth == MAX_DEPTH || value->op == IR_THREAD || !ir_has(value->op, PURE)) return true;
    for (unsigned i = 0; i < value->operand_count; i++)
        if (may_differ(value->operands[i], depth + 1)) return true;
    return false;
}

// What is left for the block as a whole, by any one of its gangs.
static bool is_common_effect(const IrValue *value) {
    return value->op == IR_SAVE_COMMON || value->op == IR_ARRIVE || value == value->block->last;
}

static bool has_all_effects(const IrFunction *function, const IrBlock *guarded) {
    if (guarded->predecessors.count != 1) return false;
    EACH_BLOCK (block, function) {
        if (ir_dominates(guarded, block)) continue;
        EACH_VALUE (value, block)
            if (ir_has(value->op, EFFECT) && !is_common_effect(value)) return false;
    }
    return true;
}

ThreadLimit find_thread_limit(const IrFunction *function) {
    const IrBlock *entry = function->blocks.items[0];
    const IrValue *test = entry->last->op == IR_BRANCH ? entry->last->operands[0] : NULL;
    if (!test || test->op < IR_EQ || test->op > IR_SLE) return (ThreadLimit){0};
    unsigned side = test->operands[1]->op == IR_THREAD;
    const IrValue *limit = test->operands[!side];
    bool equality = test->op == IR_EQ || test->op == IR_NE;
    unsigned busy_arm = equality ? test->op == IR_NE : side;
    if (test->operands[side]->op != IR_THREAD || may_differ(limit, 0) ||
        !has_all_effects(function, entry->successors[busy_arm]))
        return (ThreadLimit){0};
    bool strict = test->op == IR_ULT || test->op == IR_SLT;
    return (ThreadLimit){limit, test->op == IR_SLT || test->op == IR_SLE,
                         !equality && strict != side};
}
