// Which waits must really stop, and whether the block can run in lockstep.
//
// A warp's lanes normally run together, so a warp wait has nothing to wait for. That fails where
// they may be apart: behind a yield or a divergent barrier, which park only some of them; in a
// dispatch loop, where they can be in different turns; and where two arms of a branch may wait
// with the same mask, and so for each other.
#include "assembler/ir/edit.h"
#include "assembler/ir/order.h"
#include "assembler/passes/passes.h"
#include "assembler/regions/regions.h"

typedef struct Planning {
    Kernel *kernel;
    IrFunction *function;
    IrValueList waits;
    bool *leads_to_wait; // by block index, and for the end
    bool *stops;         // by value id, for warp waits
} Planning;

static bool is_warp_wait(const IrValue *value) {
    return value->op == IR_WAIT && value->immediate == WAIT_WARP;
}

static bool waits_for_whole_warp(const IrValue *value) {
    return is_warp_wait(value) && ir_is_constant(value->operands[0], UINT32_MAX);
}

static bool waits_for_whole_block(const IrValue *wait) {
    return wait->immediate == WAIT_BARRIER && ir_is_constant(wait->operands[1], 0);
}

static void find_waits(Planning *plan) {
    IrFunction *function = plan->function;
    plan->waits.count = 0;
    plan->leads_to_wait = NEW_ARRAY(function->arena, bool, function->blocks.count + 1);
    EACH_BLOCK (block, function) {
        EACH_VALUE (value, block) {
            if (value->op != IR_WAIT) continue;
            LIST_PUSH(function->arena, &plan->waits, value);
            ir_mark_leading_to(plan->leads_to_wait, block);
        }
    }
}

// Whether threads that will wait again may be elsewhere while this block runs.
static bool leaves_others_behind(const Planning *plan, const Lanes *lanes, const IrBlock *block) {
    EACH_MEMBER (member, flow_of(lanes, block)->waiting)
        if (plan->leads_to_wait[member->first]) return true;
    return false;
}

// Marks what can follow the marked blocks within one turn of their loops.
static void mark_forwards(const IrFunction *function, bool *marks) {
    EACH_BLOCK (block, function)
        for (unsigned i = 0; marks[block->index] && i < block->successor_count; i++)
            if (block->successors[i]->index > block->index)
                marks[block->successors[i]->index] = true;
}

// A mask of the lanes that are active in one arm is never that of another.
static bool may_share_mask(const IrValue *a, const IrValue *b) {
    const IrValue *x = a->operands[0], *y = b->operands[0];
    return x == y || (x->op != IR_BALLOT && y->op != IR_BALLOT &&
                      (x->op != IR_CONSTANT || y->op != IR_CONSTANT));
}

static void find_partners(Planning *plan, const Lanes *lanes, const IrValue *wait,
                          bool *partnered) {
    const IrFunction *function = plan->function;
    Arena scratch = {0};
    bool *behind_this = NEW_ARRAY(&scratch, bool, function->blocks.count + 1);
    bool *behind_others = NEW_ARRAY(&scratch, bool, function->blocks.count + 1);
    behind_this[wait->block->index] = true;
    EACH_MEMBER (member, flow_of(lanes, wait->block)->waiting) behind_others[member->first] = true;
    mark_forwards(function, behind_this);
    mark_forwards(function, behind_others);
    LIST_EACH (other, &plan->waits) {
        uint32_t index = (*other)->block->index;
        if (is_warp_wait(*other) && may_share_mask(wait, *other) && behind_others[index] &&
            !behind_this[index])
            partnered[wait->id] = partnered[(*other)->id] = true;
    }
    arena_free(&scratch);
}

static bool in_dispatch_loop(const IrBlock *block) {
    const IrLoop *loop = block->loop;
    while (loop && !loop->header->dispatches) loop = loop->parent;
    return loop;
}

// Follows the block with lanes that may be `apart`; returns whether that spread to a new block.
static bool spread_apart(Planning *plan, const Lanes *lanes, const IrBlock *block, bool *apart_at) {
    bool apart = apart_at[block->index], changed = false;
    bool partial = leaves_others_behind(plan, lanes, block);
    EACH_VALUE (value, block) {
        if (value->op != IR_WAIT) continue;
        if (is_warp_wait(value)) {
            plan->stops[value->id] |= apart || in_dispatch_loop(block);
            if (!plan->stops[value->id]) continue;
        }
        bool gathers = value->immediate == WAIT_BARRIER || waits_for_whole_warp(value);
        apart = partial || value->immediate == WAIT_NONE || (apart && !gathers);
        EACH_MEMBER (member, flow_of(lanes, block)->waiting) {
            if (!partial || apart_at[member->first]) continue;
            apart_at[member->first] = changed = true;
        }
    }
    for (unsigned i = 0; apart && i < block->successor_count; i++) {
        changed |= !apart_at[block->successors[i]->index];
        apart_at[block->successors[i]->index] = true;
    }
    return changed;
}

static void drop_wait(IrValue *wait) {
    wait->op = IR_CONVERGE;
    wait->operand_count = wait->immediate = 0;
}

// Returns the waits whose operations have partners in another arm.
static IrValueList plan_warp_waits(Planning *plan) {
    IrFunction *function = plan->function;
    IrValueList exchanges = {0};
    bool any = false;
    LIST_EACH (wait, &plan->waits) any |= is_warp_wait(*wait);
    if (!any) return exchanges;

    const Lanes *lanes = analyse_lanes(function, WARP_SIZE);
    plan->stops = NEW_ARRAY(function->arena, bool, function->value_count);
    LIST_EACH (wait, &plan->waits)
        if (is_warp_wait(*wait) && leaves_others_behind(plan, lanes, (*wait)->block))
            find_partners(plan, lanes, *wait, plan->stops);
    LIST_EACH (wait, &plan->waits)
        if (plan->stops[(*wait)->id]) LIST_PUSH(function->arena, &exchanges, *wait);

    bool *apart_at = NEW_ARRAY(function->arena, bool, function->blocks.count + 1);
    for (bool changed = true; changed;) {
        changed = false;
        EACH_BLOCK (block, function) changed |= spread_apart(plan, lanes, block, apart_at);
    }
    LIST_EACH (wait, &plan->waits)
        if (is_warp_wait(*wait) && !plan->stops[(*wait)->id]) drop_wait(*wait);
    find_waits(plan);
    return exchanges;
}

static void plan_barriers(Planning *plan) {
    Kernel *kernel = plan->kernel;
    const Lanes *lanes = analyse_lanes(plan->function, WHOLE_BLOCK);
    LIST_EACH (wait, &plan->waits) {
        const IrBlock *block = (*wait)->block;
        kernel->scheduled |=
            !waits_for_whole_block(*wait) || leaves_others_behind(plan, lanes, block);
        kernel->thins |= flow_of(lanes, block)->waiting != NULL;
    }
    bool one_warp = padded_thread_count(kernel) == WARP_SIZE;
    if (kernel->scheduled || one_warp) kernel->thins = false;
    if (!kernel->scheduled && one_warp)
        LIST_EACH (wait, &plan->waits) drop_wait(*wait);
}

void plan_waits(Kernel *kernel) {
    Planning plan = {.kernel = kernel, .function = kernel->function};
    close_loops(plan.function);
    find_waits(&plan);
    IrValueList exchanges = plan_warp_waits(&plan);
    if (!plan.waits.count) return;
    plan_barriers(&plan);

    const size_t thread_bits = sizeof(uint32_t[MAX_BLOCK_WARPS]);
    if (kernel->thins) kernel->alive_offset = reserve_frame(kernel, thread_bits);
    if (!kernel->scheduled) return;
    // The driver expects its part at the start of the frame, and an exchange adds waits.
    size_t most_points = plan.waits.count + 1;
    LIST_EACH (wait, &exchanges)
        for (const IrValue *value = (*wait)->next; value; value = value->next)
            most_points += ir_has(value->op, WARP) * MAX_EXCHANGE_WAITS;
    reserve_frame(kernel, sizeof(NativeWaiting) + most_points * thread_bits);
    uint64_t offset = exchanges.count ? reserve_frame(kernel, EXCHANGE_SIZE) : 0;
    LIST_EACH (wait, &exchanges) exchange_through_frame(plan.function, *wait, offset);
    ir_apply_replacements(plan.function);
}
