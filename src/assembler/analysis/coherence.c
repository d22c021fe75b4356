#include "assembler/analysis/coherence.h"

#include "assembler/ir/order.h"

// In values. Copies cost time in LLVM, and long stretches of arithmetic gain little.
enum { MAX_LOOP_SIZE = 240, MAX_ARM_SIZE = 64, MAX_DEPTH = 4 };

// Whether the condition is bound to divide a gang, as a test for one thread or column does.
static bool singles_out(const Lanes *lanes, const IrValue *condition, unsigned depth) {
    if (is_uniform(lanes, condition)) return false;
    if (is_fixed(lanes, condition) || condition->op == IR_EQ || condition->op == IR_NE) return true;
    if (depth == MAX_DEPTH || (condition->op != IR_AND && condition->op != IR_OR)) return false;
    return singles_out(lanes, condition->operands[0], depth + 1) ||
           singles_out(lanes, condition->operands[1], depth + 1);
}

// A store alone tests for a full mask by itself.
static bool gains(const Lanes *lanes, const IrValue *value) {
    if (!ir_is_access(value) || is_uniform(lanes, value->operands[0])) return false;
    return value->op != IR_STORE || ir_is_private(value->access.space) || value->block->loop;
}

const Lanes *plan_full_copy(const Lanes *lanes, const IrBlock *root) {
    const IrBlock *from = root->dominator;
    bool is_loop = ir_is_header(root);
    if (!is_loop && (root->predecessors.count != 1 || !flow_of(lanes, from)->diverges ||
                     from->loop != root->loop || singles_out(lanes, from->last->operands[0], 0)))
        return NULL;

    unsigned size = 0;
    bool any_gain = false;
    uint32_t end = root->index;
    for (; end <= lanes->last_block; end++) {
        const IrBlock *block = lanes->function->blocks.items[end];
        if (!ir_dominates(root, block) || !ir_loop_contains(root->loop, block)) break;
        if (block->loop != root->loop) return NULL;
        EACH_VALUE (value, block) {
            any_gain |= gains(lanes, value);
            if (++size > (is_loop ? MAX_LOOP_SIZE : MAX_ARM_SIZE)) return NULL;
        }
    }
    return any_gain ? assume_all_lanes(lanes, root->index, end - 1) : NULL;
}
