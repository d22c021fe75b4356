// Instructions that the lanes of a warp do together.
#include "assembler/lower/lowering.h"

static IrValue *ballot(IrBuilder *b, IrValue *truth) {
    return ir_build(b, IR_BALLOT, IR_I32, 0, 1, &truth);
}

static IrValue *lanes_here(IrBuilder *b) { return ballot(b, ir_constant(b, IR_I1, 1)); }

// Waits for the lanes that the last operand names, and returns them. Old forms name none.
static IrValue *gather_members(Lowering *l) {
    IrBuilder *b = &l->builder;
    if (!is(l, PTX_BAR_WARP) && !has(l, "sync")) return word(b, ~0u);
    IrValue *members = source(l, l->instruction->operand_count - 1);
    ir_wait(b, WAIT_WARP, members, NULL);
    return members;
}

void lower_warp_barrier(Lowering *l) { gather_members(l); }

void lower_shuffle(Lowering *l) {
    IrBuilder *b = &l->builder;
    gather_members(l);
    IrValue *lane = lane_index(b), *control = source(l, 3);
    IrValue *amount = ir_with(b, IR_AND, source(l, 2), WARP_SIZE - 1);
    IrValue *segment = ir_with(b, IR_AND, ir_with(b, IR_LSHR, control, 8), WARP_SIZE - 1);
    IrValue *within = ir_with(b, IR_XOR, segment, WARP_SIZE - 1);
    IrValue *first = ir_binary(b, IR_AND, lane, segment);
    IrValue *bound = ir_binary(b, IR_OR, first, ir_binary(b, IR_AND, control, within));
    static const IrOp ops[] = {IR_SUB, IR_ADD, IR_XOR};
    IrValue *other = has(l, "idx")
                         ? ir_binary(b, IR_OR, first, ir_binary(b, IR_AND, amount, within))
                         : ir_binary(b, ops[choice(l, "up|down|bfly")], lane, amount);
    IrValue *is_inside =
        has(l, "up") ? ir_binary(b, IR_SLE, bound, other) : ir_binary(b, IR_SLE, other, bound);
    // Seeing this lets a broadcast from one lane be recognised as one.
    if (!has(l, "up|down") && ir_is_constant(control, WARP_SIZE - 1))
        is_inside = ir_constant(b, IR_I1, 1);
    IrValue *operands[] = {source(l, 1), ir_select(b, is_inside, other, lane)};
    result(l, ir_build(b, IR_SHUFFLE, IR_I32, 0, 2, operands));
    second_result(l, is_inside);
}

void lower_vote(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *members = gather_members(l), *truth = source(l, 1);
    IrValue *votes =
        ir_binary(b, IR_AND, ballot(b, has(l, "all") ? ir_not(b, truth) : truth), members);
    if (has(l, "ballot")) {
        result(l, votes);
        return;
    }
    IrValue *outcome = ir_with(b, has(l, "any") ? IR_NE : IR_EQ, votes, 0);
    if (has(l, "uni"))
        outcome =
            ir_binary(b, IR_OR, outcome,
                      ir_binary(b, IR_EQ, votes, ir_binary(b, IR_AND, lanes_here(b), members)));
    result(l, outcome);
}

void lower_match(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *members = gather_members(l), *value = source(l, 1);
    IrValue *same = ir_binary(b, IR_AND, ir_build(b, IR_MATCH, IR_I32, 0, 1, &value), members);
    if (has(l, "all")) {
        IrValue *all = ir_binary(b, IR_EQ, same, ir_binary(b, IR_AND, lanes_here(b), members));
        same = ir_select(b, all, same, word(b, 0));
        second_result(l, all);
    }
    result(l, same);
}

void lower_redux(Lowering *l) {
    static const IrOp ops[2][6] = {{IR_ADD, IR_AND, IR_OR, IR_XOR, IR_UMIN, IR_UMAX},
                                   {IR_ADD, IR_AND, IR_OR, IR_XOR, IR_SMIN, IR_SMAX}};
    IrOp op = ops[is_signed(l->mnemonic->types[0])][choice(l, "add|and|or|xor|min|max")];
    IrValue *members = gather_members(l), *operands[] = {source(l, 1), members};
    result(l, ir_build(&l->builder, IR_REDUCE, IR_I32, op, 2, operands));
}

void lower_activemask(Lowering *l) { result(l, lanes_here(&l->builder)); }

void lower_elect(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *members = gather_members(l);
    members = ir_binary(b, IR_AND, lanes_here(b), members);
    IrValue *leader = ir_unary(b, IR_CLZ, ir_unary(b, IR_REVERSE, members));
    result(l, leader);
    second_result(l, ir_binary(b, IR_EQ, leader, lane_index(b)));
}
