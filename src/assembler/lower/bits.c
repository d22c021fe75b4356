// Logic, shifts and fields of bits. The IR's shifts are defined for any count, which gives most of
// PTX's rules for fields that reach past the end of a word.
#include "assembler/lower/lowering.h"

void lower_logic(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *x = source(l, 1);
    if (is(l, PTX_NOT))
        result(l, ir_not(b, x));
    else if (is(l, PTX_CNOT))
        result(l, ir_with(b, IR_EQ, x, 0));
    else {
        IrOp op = is(l, PTX_AND) ? IR_AND : is(l, PTX_OR) ? IR_OR : IR_XOR;
        result(l, ir_binary(b, op, x, source(l, 2)));
    }
}

// The function of `count` inputs that has this truth table; the first input is the highest bit.
static IrValue *from_table(IrBuilder *b, unsigned table, IrValue *const *inputs, unsigned count) {
    if (!count) return word(b, table & 1 ? ~0u : 0);
    unsigned half = 1u << (count - 1), low = table & ((1u << half) - 1);
    IrValue *if_clear = from_table(b, low, inputs + 1, count - 1);
    IrValue *change = from_table(b, low ^ (table >> half), inputs + 1, count - 1);
    return ir_binary(b, IR_XOR, if_clear, ir_binary(b, IR_AND, inputs[0], change));
}

void lower_lop3(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *inputs[] = {source(l, 1), source(l, 2), source(l, 3)};
    IrValue *value = from_table(b, operand(l, 4)->value & UINT8_MAX, inputs, 3);
    if (has_operand(l, 5))
        second_result(l, ir_binary(b, has(l, "and") ? IR_AND : IR_OR, ir_with(b, IR_NE, value, 0),
                                   source(l, 5)));
    result(l, value);
}

static IrValue *shift(IrBuilder *b, IrOp op, IrValue *x, IrValue *count) {
    if (x->type < count->type) count = ir_with(b, IR_UMIN, count, x->type);
    return ir_binary(b, op, x, ir_resize(b, x->type, false, count));
}

static IrValue *low_ones(IrBuilder *b, IrType type, IrValue *count) {
    return ir_not(b, shift(b, IR_SHL, ir_constant(b, type, ir_type_mask(type)), count));
}

static IrValue *subtract_from(IrBuilder *b, uint32_t total, IrValue *count) {
    return ir_binary(b, IR_SUB, word(b, total), count);
}

void lower_shift(Lowering *l) {
    IrOp op = is(l, PTX_SHL) ? IR_SHL : is_signed(l->mnemonic->types[0]) ? IR_ASHR : IR_LSHR;
    result(l, shift(&l->builder, op, source(l, 1), source(l, 2)));
}

// A count of bits in a word, by .clamp or .wrap.
static IrValue *limited_count(Lowering *l, unsigned position) {
    IrValue *count = source(l, position);
    return has(l, "clamp") ? ir_with(&l->builder, IR_UMIN, count, 32)
                           : ir_with(&l->builder, IR_AND, count, 31);
}

void lower_funnel_shift(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *count = limited_count(l, 3), *rest = subtract_from(b, 32, count);
    bool is_left = has(l, "l");
    result(l, ir_binary(b, IR_OR, ir_binary(b, IR_SHL, source(l, 2), is_left ? count : rest),
                        ir_binary(b, IR_LSHR, source(l, 1), is_left ? rest : count)));
}

void lower_count_bits(Lowering *l) {
    result(l, ir_unary(&l->builder, is(l, PTX_POPC) ? IR_POPCOUNT : IR_CLZ, source(l, 1)));
}

void lower_brev(Lowering *l) { result(l, ir_unary(&l->builder, IR_REVERSE, source(l, 1))); }

void lower_bfind(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *x = source(l, 1);
    if (is_signed(l->mnemonic->types[0]))
        x = ir_binary(b, IR_XOR, x, ir_with(b, IR_ASHR, x, x->type - 1));
    IrValue *zeros = ir_resize(b, IR_I32, false, ir_unary(b, IR_CLZ, x));
    result(l, has(l, "shiftamt") ? ir_select(b, ir_with(b, IR_EQ, x, 0), word(b, ~0u), zeros)
                                 : subtract_from(b, x->type - 1, zeros));
}

// A search downwards is one upwards in the reversed word, and that is a binary search by counts.
void lower_fns(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *mask = source(l, 1), *base = source(l, 2), *offset = source(l, 3);
    IrValue *is_down = ir_with(b, IR_SLT, offset, 0), *is_here = ir_with(b, IR_EQ, offset, 0);
    IrValue *flip = ir_select(b, is_down, word(b, 31), word(b, 0));
    mask = ir_select(b, is_down, ir_unary(b, IR_REVERSE, mask), mask);
    IrValue *window = ir_select(b, is_here, word(b, 1), word(b, ~0u));
    mask =
        ir_binary(b, IR_AND, mask, ir_binary(b, IR_SHL, window, ir_binary(b, IR_XOR, base, flip)));
    IrValue *wanted = ir_select(b, is_down, subtract_from(b, 0, offset), offset);
    wanted = ir_with(b, IR_UMAX, wanted, 1);
    IrValue *position = word(b, 0);
    for (unsigned step = 16; step; step /= 2) {
        IrValue *next = ir_with(b, IR_ADD, position, step);
        IrValue *below = ir_binary(b, IR_AND, mask, low_ones(b, IR_I32, next));
        IrValue *is_short = ir_binary(b, IR_ULT, ir_unary(b, IR_POPCOUNT, below), wanted);
        position = ir_select(b, is_short, next, position);
    }
    IrValue *is_found = ir_binary(b, IR_ULE, wanted, ir_unary(b, IR_POPCOUNT, mask));
    result(l, ir_select(b, is_found, ir_binary(b, IR_XOR, position, flip), word(b, ~0u)));
}

// A field's position or length. The GPU's 64-bit forms read the whole operand.
static IrValue *field_operand(Lowering *l, unsigned position) {
    bool is_wide = width_of(l->mnemonic->types[0]) == IR_I64;
    return ir_with(&l->builder, IR_AND, source(l, position), is_wide ? UINT32_MAX : UINT8_MAX);
}

// `length` is at most the width.
static IrValue *extend_field(IrBuilder *b, bool is_signed, IrValue *x, IrValue *length) {
    if (!is_signed) return ir_binary(b, IR_AND, x, low_ones(b, x->type, length));
    IrValue *spare = subtract_from(b, x->type, length);
    return shift(b, IR_ASHR, shift(b, IR_SHL, x, spare), spare);
}

void lower_bfe(Lowering *l) {
    IrBuilder *b = &l->builder;
    bool sign = is_signed(l->mnemonic->types[0]);
    IrValue *x = shift(b, sign ? IR_ASHR : IR_LSHR, source(l, 1), field_operand(l, 2));
    result(l, extend_field(b, sign, x, ir_with(b, IR_UMIN, field_operand(l, 3), x->type)));
}

void lower_szext(Lowering *l) {
    result(l, extend_field(&l->builder, is_signed(l->mnemonic->types[0]), source(l, 1),
                           limited_count(l, 2)));
}

void lower_bfi(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *field = source(l, 1), *x = source(l, 2), *start = field_operand(l, 3);
    IrValue *mask = shift(b, IR_SHL, low_ones(b, x->type, field_operand(l, 4)), start);
    result(l, ir_binary(b, IR_OR, ir_binary(b, IR_AND, x, ir_not(b, mask)),
                        ir_binary(b, IR_AND, shift(b, IR_SHL, field, start), mask)));
}

void lower_bmsk(Lowering *l) {
    IrBuilder *b = &l->builder;
    result(l, shift(b, IR_SHL, low_ones(b, IR_I32, limited_count(l, 2)), limited_count(l, 1)));
}

// The selectors of prmt's named modes: four nibbles for each value of the operand's low two bits.
static IrValue *mode_selectors(IrBuilder *b, int mode, IrValue *control) {
    static const uint64_t selectors[] = {0x6543543243213210, 0x0123701267015670,
                                         0x3333222211110000, 0x3333322232113210,
                                         0x3210221011100000, 0x3232101032321010};
    IrValue *place = ir_with(b, IR_SHL, ir_with(b, IR_AND, control, 3), 4);
    return ir_resize(b, IR_I32, false,
                     shift(b, IR_LSHR, ir_constant(b, IR_I64, selectors[mode]), place));
}

void lower_prmt(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *low = source(l, 1), *high = source(l, 2), *control = source(l, 3), *all = word(b, 0);
    int mode = choice(l, "f4e|b4e|rc8|ecl|ecr|rc16");
    if (mode >= 0) control = mode_selectors(b, mode, control);
    for (unsigned i = 0; i < 4; i++) {
        IrValue *selector = ir_with(b, IR_LSHR, control, 4 * i);
        IrValue *is_high = ir_with(b, IR_NE, ir_with(b, IR_AND, selector, 4), 0);
        IrValue *is_sign = ir_with(b, IR_NE, ir_with(b, IR_AND, selector, 8), 0);
        IrValue *place = ir_with(b, IR_SHL, ir_with(b, IR_AND, selector, 3), 3);
        IrValue *byte = ir_binary(b, IR_LSHR, ir_select(b, is_high, high, low), place);
        byte = ir_select(b, is_sign, ir_with(b, IR_ASHR, ir_with(b, IR_SHL, byte, 24), 31), byte);
        byte = ir_with(b, IR_SHL, ir_with(b, IR_AND, byte, UINT8_MAX), 8 * i);
        all = ir_binary(b, IR_OR, all, byte);
    }
    result(l, all);
}
