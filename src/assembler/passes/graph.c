// Tidies the control-flow graph. No rule here copies code or moves a merge, so threads reconverge
// where the PTX has them reconverge.
#include "assembler/ir/edit.h"
#include "assembler/ir/order.h"
#include "assembler/passes/passes.h"

// Speculating this many operations costs less than testing whether any lane needs them.
enum { MAX_SPECULATED = 6 };

static void become_jump(IrBlock *block, IrBlock *target) {
    block->last->op = IR_JUMP;
    block->last->operand_count = 0;
    block->successors[0] = target;
    block->successor_count = 1;
}

static bool fold_branch(IrBlock *block) {
    if (block->last->op != IR_BRANCH) return false;
    IrValue *condition = ir_resolve(block->last->operands[0]);
    if (condition->op != IR_CONSTANT) return false;
    ir_forget_predecessor(block->successors[condition->immediate], block);
    become_jump(block, block->successors[!condition->immediate]);
    return true;
}

static void move_body(IrBlock *from, IrBlock *to, IrValue *before) {
    EACH_VALUE_SAFE (value, from) {
        if (value->op == IR_PHI) {
            ir_replace(value, value->operands[0]);
        } else if (!before || value != from->last) {
            ir_remove(value);
            ir_insert(to, before, value);
        }
    }
}

static bool absorb_successor(IrBlock *block) {
    IrBlock *next = block->successors[0];
    if (block->successor_count != 1 || next == block || next->predecessors.count != 1) return false;
    ir_remove(block->last);
    move_body(next, block, NULL);
    ir_move_successors(next, block);
    next->predecessors.count = 0;
    return true;
}

static bool is_slow(IrOp op) {
    return op == IR_UDIV || op == IR_SDIV || op == IR_UREM || op == IR_SREM || op == IR_FDIV ||
           op == IR_FSQRT;
}

// Whether the block is one arm of a branch, and may as well run for all lanes.
static bool is_light_arm(const IrBlock *block) {
    if (block->predecessors.count != 1 || block->successor_count != 1) return false;
    unsigned count = 0;
    for (const IrValue *value = block->first; value != block->last; value = value->next) {
        if (!ir_has(value->op, PURE) || is_slow(value->op)) return false;
        count += value->op != IR_FCANONICAL;
    }
    return count <= MAX_SPECULATED;
}

// Turns a triangle or diamond with light arms into selects.
static bool flatten_branch(IrFunction *function, IrBlock *block) {
    if (block->last->op != IR_BRANCH) return false;
    IrBlock *sources[2], *targets[2];
    for (unsigned i = 0; i < 2; i++) {
        IrBlock *arm = block->successors[i];
        sources[i] = is_light_arm(arm) ? arm : block;
        targets[i] = sources[i] == block ? arm : arm->successors[0];
    }
    IrBlock *merge = targets[0];
    if (merge != targets[1] || merge->index <= block->index) return false;

    for (unsigned i = 0; i < 2; i++)
        if (sources[i] != block) move_body(sources[i], block, block->last);
    IrBuilder b = ir_before(function, block->last);
    unsigned kept = ir_predecessor_index(merge, sources[0]);
    unsigned dropped = ir_predecessor_index(merge, sources[1]);
    for (IrValue *phi = merge->first; phi->op == IR_PHI; phi = phi->next)
        phi->operands[kept] =
            ir_select(&b, ir_resolve(block->last->operands[0]), ir_resolve(phi->operands[kept]),
                      ir_resolve(phi->operands[dropped]));
    merge->predecessors.items[kept] = NULL;
    ir_forget_predecessor(merge, sources[1]);
    merge->predecessors.items[ir_predecessor_index(merge, NULL)] = block;
    for (unsigned i = 0; i < 2; i++)
        if (sources[i] != block) sources[i]->predecessors.count = sources[i]->successor_count = 0;
    become_jump(block, merge);
    return true;
}

// Removes an empty block from an edge.
static bool bypass(IrBlock *block) {
    if (block->first->op != IR_JUMP || block->predecessors.count != 1) return false;
    IrBlock *from = block->predecessors.items[0], *to = block->successors[0];
    if (from == block || from->successor_count != 2) return false;
    if (from->successors[0] == to || from->successors[1] == to) return false;
    from->successors[from->successors[0] != block] = to;
    to->predecessors.items[ir_predecessor_index(to, block)] = from;
    block->predecessors.count = block->successor_count = 0;
    return true;
}

bool tidy_graph(IrFunction *function) {
    bool changed = false;
    EACH_BLOCK (block, function) changed |= fold_branch(block);
    if (changed) ir_order_blocks(function);
    // Backwards, so that inner branches are flattened before those around them.
    for (size_t i = function->blocks.count; i--;)
        changed |= flatten_branch(function, function->blocks.items[i]);
    EACH_BLOCK (block, function) {
        if (block->index && !block->predecessors.count) continue;
        while (absorb_successor(block)) changed = true;
        changed |= bypass(block);
    }
    return changed;
}
