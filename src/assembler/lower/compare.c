// Comparison and selection.
#include "assembler/lower/lowering.h"

IrValue *compare_integers(Lowering *l, bool is_signed, IrValue *x, IrValue *y) {
    IrBuilder *b = &l->builder;
    if (has(l, "eq|ne")) return ir_binary(b, has(l, "eq") ? IR_EQ : IR_NE, x, y);
    IrOp op = has(l, "lt|gt|lo|hi") ? (is_signed ? IR_SLT : IR_ULT) : (is_signed ? IR_SLE : IR_ULE);
    return has(l, "lt|le|lo|ls") ? ir_binary(b, op, x, y) : ir_binary(b, op, y, x);
}

// Compares element `index` of operands 1 and 2.
static IrValue *compare(Lowering *l, unsigned index) {
    IrBuilder *b = &l->builder;
    PtxType type = element_type(l->mnemonic->roles[1].type);
    IrValue *x = part_of(b, source(l, 1), width_of(type), index);
    IrValue *y = part_of(b, source(l, 2), width_of(type), index);
    if (!is_float(type)) return compare_integers(l, is_signed(type), x, y);
    // In the order of their sets of IrRelation, from 1.
    unsigned relations = 1 + choice(l, "eq|gt|ge|lt|le|ne|num|nan|equ|gtu|geu|ltu|leu|neu");
    return ir_fcompare(b, relations, compared_input(l, type, x), compared_input(l, type, y));
}

static IrValue *combine(Lowering *l, IrValue *truth) {
    static const IrOp ops[] = {IR_AND, IR_OR, IR_XOR};
    if (!has_operand(l, 3)) return truth;
    return ir_binary(&l->builder, ops[choice(l, "and|or|xor")], truth, source(l, 3));
}

void lower_setp(Lowering *l) {
    PtxType type = l->mnemonic->types[0];
    IrValue *truth = compare(l, 0), *first = combine(l, truth);
    if (operand(l, 0)->kind == PTX_OPERAND_PAIR)
        second_result(
            l, combine(l, element_type(type) == type ? ir_not(&l->builder, truth) : compare(l, 1)));
    result(l, first);
}

void lower_set(Lowering *l) {
    IrBuilder *b = &l->builder;
    const PtxType *types = l->mnemonic->types;
    unsigned count = element_type(types[1]) == types[1] ? 1 : 2;
    IrType width = width_of(types[0]) / count;
    IrValue *yes = is_float(types[0])
                       ? narrow(b, element_type(types[0]), IR_NEAREST, ir_float(b, IR_I32, 1))
                       : ir_constant(b, width, ir_type_mask(width));
    IrValue *parts[2];
    for (unsigned i = 0; i < count; i++)
        parts[i] = ir_select(b, combine(l, compare(l, i)), yes, ir_constant(b, width, 0));
    result(l, join_parts(b, parts, count));
}

void lower_selp(Lowering *l) {
    result(l, ir_select(&l->builder, source(l, 3), source(l, 1), source(l, 2)));
}

void lower_slct(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *x = source(l, 3), *zero = word(b, 0);
    IrValue *is_first =
        l->mnemonic->types[1] == PTX_F32
            ? ir_fcompare(b, IR_GREATER | IR_EQUAL, float_input(l, PTX_F32, x), zero)
            : ir_binary(b, IR_SLE, zero, x);
    result(l, ir_select(b, is_first, source(l, 1), source(l, 2)));
}
