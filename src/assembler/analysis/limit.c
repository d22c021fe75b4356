#include "assembler/analysis/limit.h"

enum { MAX_DEPTH = 6 };

static bool may_differ(const IrValue *value, unsigned depth) {
    if (depth == MAX_DEPTH || value->op == IR_THREAD || !ir_has(value->op, PURE)) return true;
    for (unsigned i = 0; i < value->operand_count; i++)
        if (may_differ(value->operands[i], depth + 1)) return true;
    return false;
}

// What is left for the block as a whole is left by any one of its gangs.
static bool has_own_work(const IrBlock *block) {
    EACH_VALUE (value, block)
        if (ir_has(value->op, EFFECT) && value->op != IR_SAVE_COMMON && value->op != IR_ARRIVE &&
            value != block->last)
            return true;
    return false;
}

// The successor that only threads below a limit take, or NULL.
static const IrBlock *limited_arm(const IrBlock *block) {
    const IrValue *test = block->last->operands[0];
    if (test->op < IR_EQ || test->op > IR_SLE) return NULL;
    unsigned side = test->operands[1]->op == IR_THREAD;
    const IrValue *limit = test->operands[!side];
    bool equality = test->op == IR_EQ || test->op == IR_NE;
    if (test->operands[side]->op != IR_THREAD || may_differ(limit, 0) ||
        (equality && !ir_is_constant(limit, 0)))
        return NULL;
    const IrBlock *arm = block->successors[equality ? test->op == IR_NE : side];
    return arm->predecessors.count == 1 ? arm : NULL;
}

const bool *find_limited_blocks(const IrFunction *function) {
    bool *limited = NEW_ARRAY(function->arena, bool, function->blocks.count);
    bool *behind_limit = NEW_ARRAY(function->arena, bool, function->blocks.count);
    EACH_BLOCK (block, function) {
        behind_limit[block->index] =
            limited[block->index] || (block->dominator && behind_limit[block->dominator->index]);
        if (behind_limit[block->index]) continue;
        if (block->loop || has_own_work(block)) return NULL;
        if (block->last->op != IR_BRANCH || !may_differ(block->last->operands[0], 0)) continue;
        const IrBlock *arm = limited_arm(block);
        if (!arm) return NULL;
        limited[arm->index] = true;
    }
    return limited;
}
