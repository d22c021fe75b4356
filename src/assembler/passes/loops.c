#include "assembler/ir/edit.h"
#include "assembler/ir/facts.h"
#include "assembler/ir/order.h"
#include "assembler/passes/passes.h"

// Leads the edges from `sources` to the header through one new block.
static void funnel(IrFunction *function, IrBlock *header, IrBlockList sources) {
    if (sources.count == 1 && sources.items[0]->successor_count == 1) return;
    IrBlock *funnel = ir_split_edge(function, sources.items[0], header);
    if (sources.count == 1) return;
    for (size_t i = 1; i < sources.count; i++) {
        IrBlock *source = sources.items[i];
        source->successors[source->successors[0] != header] = funnel;
        LIST_PUSH(function->arena, &funnel->predecessors, source);
    }
    for (IrValue *phi = header->first; phi->op == IR_PHI; phi = phi->next) {
        IrValue *merged = ir_new_phi(function, funnel, phi->type);
        for (size_t i = 0; i < sources.count; i++)
            merged->operands[i] =
                phi->operands[ir_predecessor_index(header, i ? sources.items[i] : funnel)];
        phi->operands[ir_predecessor_index(header, funnel)] = merged;
    }
    for (size_t i = 1; i < sources.count; i++) ir_forget_predecessor(header, sources.items[i]);
}

static void funnel_edges(IrFunction *function, IrBlock *header) {
    IrBlockList outside = {0}, inside = {0};
    LIST_EACH (source, &header->predecessors)
        LIST_PUSH(function->arena, ir_loop_contains(header->loop, *source) ? &inside : &outside,
                  *source);
    funnel(function, header, outside);
    funnel(function, header, inside);
}

void normalise_loops(IrFunction *function) {
    ir_order_blocks(function);
    for (size_t i = 0, count = function->blocks.count; i < count; i++)
        if (ir_is_header(function->blocks.items[i]))
            funnel_edges(function, function->blocks.items[i]);
    ir_order_blocks(function);
    for (size_t i = 0, count = function->blocks.count; i < count; i++) {
        IrBlock *block = function->blocks.items[i];
        for (unsigned j = 0; j < block->successor_count; j++) {
            IrBlock *target = block->successors[j];
            if (!ir_loop_contains(block->loop, target) && target->predecessors.count > 1)
                ir_split_edge(function, block, target);
        }
    }
    ir_order_blocks(function);
    remove_trivial_phis(function, true);
}

// Returns a register that holds the value, by way of a phi, behind every exit of its loop.
static uint32_t pass_through_exits(IrFunction *function, IrValue *value) {
    const IrLoop *loop = value->block->loop;
    uint32_t reg = ir_new_register(function, value->type);
    for (uint32_t i = value->block->index; i <= loop->last; i++) {
        IrBlock *block = function->blocks.items[i];
        for (unsigned j = 0; j < block->successor_count; j++) {
            IrBlock *exit = block->successors[j];
            if (ir_loop_contains(loop, exit) || !ir_dominates(value->block, block)) continue;
            IrValue *phi = ir_new_phi(function, exit, value->type);
            phi->operands[0] = value;
            IrBuilder b = ir_after(function, phi);
            ir_set(&b, reg, phi);
        }
    }
    return reg;
}

typedef struct Use {
    IrValue *user;
    unsigned index;
} Use;

// Takes each escaping value out of its innermost loop. Returns whether there was any.
static bool close_one_level(IrFunction *function) {
    LIST(Use) escapes = {0};
    EACH_BLOCK (block, function) {
        EACH_VALUE (value, block) {
            for (unsigned i = 0; i < value->operand_count; i++) {
                const IrBlock *home = value->operands[i]->block;
                if (home && !ir_loop_contains(home->loop, ir_use_block(value, i)))
                    LIST_PUSH(function->arena, &escapes, (Use){value, i});
            }
        }
    }
    if (!escapes.count) return false;
    uint32_t *registers = NEW_ARRAY(function->arena, uint32_t, function->value_count); // plus one
    LIST_EACH (use, &escapes) {
        IrValue *user = use->user, **operand = &user->operands[use->index];
        uint32_t *reg = &registers[(*operand)->id];
        if (!*reg) *reg = pass_through_exits(function, *operand) + 1;
        IrBuilder b =
            ir_before(function, user->op == IR_PHI ? ir_use_block(user, use->index)->last : user);
        *operand = ir_get(&b, *reg - 1);
    }
    construct_ssa(function);
    return true;
}

void close_loops(IrFunction *function) {
    normalise_loops(function);
    while (close_one_level(function)) continue;
    ir_solve_facts(function);
}
