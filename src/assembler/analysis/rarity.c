#include "assembler/analysis/rarity.h"

#include <string.h>

// A magnitude is seldom outside these bounds, if the code tests for that at all.
static const double HUGE_MAGNITUDE = 16384, TINY_MAGNITUDE = 1e-30;

static double number_of(const IrValue *constant) {
    float narrow;
    double wide;
    memcpy(&narrow, &constant->immediate, sizeof narrow);
    memcpy(&wide, &constant->immediate, sizeof wide);
    return constant->type == IR_I32 ? narrow : wide;
}

// Whether the condition is seldom `outcome`.
static bool is_seldom(const IrValue *condition, bool outcome) {
    if (condition->op == IR_XOR && ir_is_constant(condition->operands[1], true))
        return is_seldom(condition->operands[0], !outcome);
    // A test of a float's exponent, made on its bits.
    for (unsigned side = 0; (condition->op == IR_ULT || condition->op == IR_ULE) && side < 2;
         side++) {
        const IrValue *bound = condition->operands[side];
        if (bound->op == IR_CONSTANT && bound->type >= IR_I32 &&
            bound->immediate >> (bound->type - 2))
            return outcome == (side == 0);
    }
    if (condition->op != IR_FCOMPARE) return false;
    unsigned relations = (outcome ? condition->immediate : ~condition->immediate) &
                         (IR_LESS | IR_EQUAL | IR_GREATER);
    const IrValue *x = condition->operands[0], *bound = condition->operands[1];
    if (!relations || (x == bound && !(relations & IR_EQUAL))) return true;
    if (x->op != IR_FABS || bound->op != IR_CONSTANT) return false;
    return (!(relations & IR_LESS) && number_of(bound) >= HUGE_MAGNITUDE) ||
           (!(relations & IR_GREATER) && number_of(bound) <= TINY_MAGNITUDE);
}

static bool is_rare_edge(const IrBlock *from, const IrBlock *to) {
    return from->last->op == IR_BRANCH &&
           is_seldom(from->last->operands[0], from->successors[0] == to);
}

static bool reports(const IrBlock *block) {
    EACH_VALUE (value, block)
        if (value->op == IR_SERVICE &&
            (value->immediate == SERVICE_FAULT || value->immediate == SERVICE_ASSERT))
            return true;
    return false;
}

const bool *find_rare_blocks(const IrFunction *function) {
    bool *rare = NEW_ARRAY(function->arena, bool, function->blocks.count);
    EACH_BLOCK (block, function) {
        bool all_rare = block->index > 0;
        LIST_EACH (from, &block->predecessors)
            if ((*from)->index < block->index)
                all_rare &= rare[(*from)->index] || is_rare_edge(*from, block);
        rare[block->index] = all_rare || reports(block);
    }
    return rare;
}
