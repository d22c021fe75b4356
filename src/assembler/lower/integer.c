// Integer arithmetic. Instructions that also have floating-point forms pass those to float.c.
#include "assembler/lower/lowering.h"

IrValue *clamp_signed(IrBuilder *b, IrValue *x, int64_t lowest, int64_t highest) {
    return ir_with(b, IR_SMIN, ir_with(b, IR_SMAX, x, lowest), highest);
}

IrValue *saturate_integer(IrBuilder *b, IrValue *x, unsigned bits, bool is_signed) {
    int64_t limit = (int64_t)1 << (bits - is_signed);
    return clamp_signed(b, x, is_signed ? -limit : 0, limit - 1);
}

static IrValue *saturating(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    IrValue *exact = ir_binary(b, op, ir_resize(b, IR_I64, true, x), ir_resize(b, IR_I64, true, y));
    return ir_resize(b, IR_I32, true, saturate_integer(b, exact, 32, true));
}

// x + y or x - y, with .sat, the carry in and the carry out as the instruction asks. As in the
// hardware, a subtraction adds the complement, so the flag that it leaves means "no borrow".
static IrValue *sum(Lowering *l, IrOp op, IrValue *x, IrValue *y) {
    IrBuilder *b = &l->builder;
    bool takes_carry = is(l, PTX_ADDC) || is(l, PTX_SUBC) || is(l, PTX_MADC);
    if (has(l, "sat")) return saturating(b, op, x, y);
    if (!takes_carry && !has(l, "cc")) return ir_binary(b, op, x, y);
    IrValue *carry = takes_carry ? ir_get(b, l->carry) : ir_constant(b, IR_I1, op == IR_SUB);
    IrValue *partial = ir_binary(b, IR_ADD, x, op == IR_SUB ? ir_not(b, y) : y);
    IrValue *total = ir_binary(b, IR_ADD, partial, ir_resize(b, x->type, false, carry));
    if (has(l, "cc"))
        set_if_guard_holds(l, l->carry,
                           ir_binary(b, IR_OR, ir_binary(b, IR_ULT, partial, x),
                                     ir_binary(b, IR_ULT, total, partial)));
    return total;
}

static IrValue *add_element(Lowering *l, PtxType type, IrValue **x) {
    (void)type;
    return sum(l, is(l, PTX_SUB) || is(l, PTX_SUBC) ? IR_SUB : IR_ADD, x[0], x[1]);
}

void lower_add(Lowering *l) {
    if (is_float(l->mnemonic->types[0]))
        lower_float_arithmetic(l);
    else
        lower_elements(l, add_element);
}

static void accumulate(Lowering *l, IrValue *product) {
    result(l, has_operand(l, 3) ? sum(l, IR_ADD, product, source(l, 3)) : product);
}

void lower_multiply(Lowering *l) {
    IrBuilder *b = &l->builder;
    PtxType type = l->mnemonic->types[0];
    if (is_float(type)) {
        lower_float_arithmetic(l);
        return;
    }
    IrType width = width_of(l->mnemonic->roles[0].type);
    IrOp op = !has(l, "hi") ? IR_MUL : is_signed(type) ? IR_SMULHI : IR_UMULHI;
    accumulate(l, ir_binary(b, op, ir_resize(b, width, is_signed(type), source(l, 1)),
                            ir_resize(b, width, is_signed(type), source(l, 2))));
}

void lower_multiply24(Lowering *l) {
    IrBuilder *b = &l->builder;
    bool sign = is_signed(l->mnemonic->types[0]);
    IrValue *x = ir_with(b, IR_SHL, source(l, 1), 8), *y = ir_with(b, IR_SHL, source(l, 2), 8);
    IrOp shift = sign ? IR_ASHR : IR_LSHR;
    accumulate(l, has(l, "hi")
                      ? ir_binary(b, sign ? IR_SMULHI : IR_UMULHI, x, y)
                      : ir_binary(b, IR_MUL, ir_with(b, shift, x, 8), ir_with(b, shift, y, 8)));
}

void lower_sad(Lowering *l) {
    IrBuilder *b = &l->builder;
    bool sign = is_signed(l->mnemonic->types[0]);
    IrValue *x = source(l, 1), *y = source(l, 2);
    accumulate(l, ir_binary(b, IR_SUB, ir_binary(b, sign ? IR_SMAX : IR_UMAX, x, y),
                            ir_binary(b, sign ? IR_SMIN : IR_UMIN, x, y)));
}

void lower_divide(Lowering *l) {
    PtxType type = l->mnemonic->types[0];
    if (is_float(type)) {
        lower_float_arithmetic(l);
        return;
    }
    IrOp op = is(l, PTX_DIV) ? (is_signed(type) ? IR_SDIV : IR_UDIV)
                             : (is_signed(type) ? IR_SREM : IR_UREM);
    result(l, ir_binary(&l->builder, op, source(l, 1), source(l, 2)));
}

void lower_sign(Lowering *l) {
    IrBuilder *b = &l->builder;
    if (is_float(l->mnemonic->types[0])) {
        lower_float_sign(l);
        return;
    }
    IrValue *x = source(l, 1), *negated = ir_binary(b, IR_SUB, ir_constant(b, x->type, 0), x);
    result(l, is(l, PTX_NEG) ? negated : ir_binary(b, IR_SMAX, x, negated));
}

static IrValue *extreme_element(Lowering *l, PtxType type, IrValue **x) {
    IrBuilder *b = &l->builder;
    IrOp op = is(l, PTX_MIN) ? (is_signed(type) ? IR_SMIN : IR_UMIN)
                             : (is_signed(type) ? IR_SMAX : IR_UMAX);
    IrValue *extreme = ir_binary(b, op, x[0], x[1]);
    return has(l, "relu") ? ir_with(b, IR_SMAX, extreme, 0) : extreme;
}

void lower_extreme(Lowering *l) {
    if (is_float(l->mnemonic->types[0]))
        lower_float_extreme(l);
    else
        lower_elements(l, extreme_element);
}

// Field `index` of those of `bits` in a word, extended to a word.
static IrValue *field(IrBuilder *b, IrValue *x, PtxType type, unsigned bits, unsigned index) {
    IrValue *raised = ir_with(b, IR_SHL, x, 32 - bits * (index + 1));
    return ir_with(b, is_signed(type) ? IR_ASHR : IR_LSHR, raised, 32 - bits);
}

void lower_dot_product(Lowering *l) {
    IrBuilder *b = &l->builder;
    const PtxType *types = l->mnemonic->types;
    unsigned count = is(l, PTX_DP4A) ? 4 : 2, first_byte = has(l, "hi") ? 2 : 0;
    IrValue *x = source(l, 1), *y = source(l, 2), *total = source(l, 3);
    for (unsigned i = 0; i < count; i++)
        total = ir_binary(b, IR_ADD, total,
                          ir_binary(b, IR_MUL, field(b, x, types[0], 32 / count, i),
                                    field(b, y, types[1], 8, first_byte + i)));
    result(l, total);
}
