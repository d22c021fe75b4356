#include "assembler/analysis/sections.h"

#include "assembler/ir/order.h"

// Blocks and accesses bring branches, which weigh on LLVM more than arithmetic does, and its
// analyses of a loop visit all the loops round it.
enum { BRANCHING_WEIGHT = 4, NESTING_WEIGHT = 8, SECTIONS_LEFT_WHOLE = 4 };

// By block index, and for the end: the weight of all earlier blocks.
static const size_t *sum_weights(const IrFunction *function) {
    size_t *sums = NEW_ARRAY(function->arena, size_t, function->blocks.count + 1), sum = 0;
    EACH_BLOCK (block, function) {
        EACH_VALUE (value, block)
            sum += ir_has(value->op, EFFECT) || value->op == IR_LOAD ? BRANCHING_WEIGHT : 1;
        if (ir_is_header(block)) sum += (size_t)NESTING_WEIGHT * block->loop->depth;
        sums[block->index + 1] = sum;
    }
    return sums;
}

static size_t weight_of(const size_t *sums, const IrLoop *loop) {
    return sums[loop->last + 1] - sums[loop->header->index];
}

static void deal_blocks(const IrFunction *function, size_t size, SectionPlan *plan) {
    const size_t *sums = sum_weights(function), whole = size * SECTIONS_LEFT_WHOLE;
    size_t start = 0;
    if (sums[function->blocks.count] <= whole) return;
    EACH_BLOCK (block, function) {
        const IrLoop *around = ir_is_header(block) ? block->loop->parent : block->loop;
        bool heads_huge_loop = ir_is_header(block) && weight_of(sums, block->loop) > whole;
        bool may_cut = !around || weight_of(sums, around) > whole;
        if (heads_huge_loop || (may_cut && sums[block->index] - start >= size)) {
            start = sums[block->index];
            plan->count++;
        }
        plan->section_of[block->index] = plan->count - 1;
    }
}

static void note_way(SectionPlan *plan, const IrBlock *from, uint32_t to) {
    plan->is_awaited_elsewhere[to] |= plan->section_of[from->index] != plan->section_of[to];
}

SectionPlan plan_sections(const Lanes *lanes, unsigned size) {
    const IrFunction *function = lanes->function;
    size_t end = function->blocks.count;
    SectionPlan plan = {1, NEW_ARRAY(function->arena, uint32_t, end + 1),
                        NEW_ARRAY(function->arena, bool, end + 1)};
    deal_blocks(function, size, &plan);
    plan.section_of[end] = plan.count;
    if (plan.count == 1) return plan;
    EACH_BLOCK (block, function) {
        EACH_MEMBER (member, flow_of(lanes, block)->waiting) note_way(&plan, block, member->first);
        for (unsigned i = 0; i < block->successor_count; i++)
            note_way(&plan, block, block->successors[i]->index);
    }
    return plan;
}
