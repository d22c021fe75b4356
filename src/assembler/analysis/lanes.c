// Shapes and flow depend on each other: a varying condition makes a branch diverge, and a merge
// behind it makes phis vary. Both start from the best case and only get worse, so the rounds end.
#include "assembler/analysis/lanes.h"

// Returns whether a phi or a branch got worse.
static bool update_block(Lanes *lanes, const IrBlock *block) {
    bool changed = false;
    EACH_VALUE (value, block) {
        for (unsigned i = 0; i < value->operand_count; i++) {
            const IrValue *operand = value->operands[i];
            if (!operand->block && !shape_of(lanes, operand)->segment) update_shape(lanes, operand);
        }
        if (value->type) changed |= update_shape(lanes, value) && value->op == IR_PHI;
    }
    BlockFlow *flow = &lanes->flows[block->index];
    if (block->last->op != IR_BRANCH || flow->diverges) return changed;
    flow->diverges = !is_uniform(lanes, block->last->operands[0]);
    return changed || flow->diverges;
}

Lanes *analyse_lanes(IrFunction *function, unsigned width) {
    Lanes *lanes = NEW(function->arena, Lanes);
    // Two lanes are enough to tell uniform from varying.
    *lanes = (Lanes){.function = function,
                     .width = width == WHOLE_BLOCK  ? 2
                              : width == ONE_THREAD ? MIN_LANES
                                                    : width,
                     .whole_block = width == WHOLE_BLOCK,
                     .one_thread = width == ONE_THREAD,
                     .shapes = NEW_ARRAY(function->arena, Shape, function->value_count),
                     .last_block = function->blocks.count - 1,
                     .flows = NEW_ARRAY(function->arena, BlockFlow, function->blocks.count)};
    for (bool changed = true; changed;) {
        changed = false;
        EACH_BLOCK (block, function) changed |= update_block(lanes, block);
        if (changed) solve_flow(lanes);
    }
    return lanes;
}
