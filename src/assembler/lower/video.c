// The video instructions: arithmetic on selected bytes and half-words, without overflow between
// its steps.
//
// Today's GPUs emulate the scalar ones, and depart from the ISA's text in how they saturate,
// compare with the third operand and merge into .h1. This follows what an sm_90 GPU answers.
#include "assembler/lower/lowering.h"

#include <string.h>

typedef struct Field {
    unsigned bits, index;
} Field;

static Field selected_field(Lowering *l, unsigned position) {
    const char *selector = operand(l, position)->selector;
    if (!selector) return (Field){32, 0};
    Field field = {*selector == 'b' ? 8 : 16, selector[1] - '0'};
    if (selector[2] || field.bits * field.index >= 32)
        lowering_fail(l, "cannot select .%s", selector);
    return field;
}

static IrValue *extract(IrBuilder *b, IrValue *x, Field field, PtxType type, IrType width) {
    IrValue *raised = ir_with(b, IR_SHL, x, 32 - field.bits * (field.index + 1));
    IrValue *value = ir_with(b, is_signed(type) ? IR_ASHR : IR_LSHR, raised, 32 - field.bits);
    return ir_resize(b, width, is_signed(type), value);
}

static IrValue *insert(IrBuilder *b, IrValue *x, Field field, IrValue *value) {
    uint64_t mask = ir_type_mask(field.bits) << field.bits * field.index;
    value = ir_with(b, IR_SHL, ir_resize(b, IR_I32, false, value), field.bits * field.index);
    return ir_binary(b, IR_OR, ir_with(b, IR_AND, x, ~mask), ir_with(b, IR_AND, value, mask));
}

static IrValue *selected_source(Lowering *l, unsigned position) {
    return extract(&l->builder, source(l, position), selected_field(l, position),
                   l->mnemonic->roles[position].type, IR_I64);
}

static IrValue *operate(Lowering *l, IrValue *x, IrValue *y) {
    IrBuilder *b = &l->builder;
    switch (l->mnemonic->opcode) {
    case PTX_VADD:
    case PTX_VADD2:
    case PTX_VADD4: return ir_binary(b, IR_ADD, x, y);
    case PTX_VSUB:
    case PTX_VSUB2:
    case PTX_VSUB4: return ir_binary(b, IR_SUB, x, y);
    case PTX_VMIN:
    case PTX_VMIN2:
    case PTX_VMIN4: return ir_binary(b, IR_SMIN, x, y);
    case PTX_VMAX:
    case PTX_VMAX2:
    case PTX_VMAX4: return ir_binary(b, IR_SMAX, x, y);
    case PTX_VABSDIFF:
    case PTX_VABSDIFF2:
    case PTX_VABSDIFF4:
        return ir_binary(b, IR_SUB, ir_binary(b, IR_SMAX, x, y), ir_binary(b, IR_SMIN, x, y));
    case PTX_VAVRG2:
    case PTX_VAVRG4: { // halves round away from zero
        IrValue *sum = ir_binary(b, IR_ADD, x, y);
        IrValue *bias = ir_with(b, IR_ADD, ir_with(b, IR_ASHR, sum, sum->type - 1), 1);
        return ir_with(b, IR_ASHR, ir_binary(b, IR_ADD, sum, bias), 1);
    }
    case PTX_VSHL:
    case PTX_VSHR:
        return ir_binary(b, is(l, PTX_VSHL) ? IR_SHL : IR_ASHR, x,
                         has(l, "clamp") ? ir_with(b, IR_UMIN, y, 32) : ir_with(b, IR_AND, y, 31));
    default: return ir_resize(b, x->type, false, compare_integers(l, true, x, y));
    }
}

static IrValue *signed_word(IrBuilder *b, IrValue *x) {
    return ir_resize(b, IR_I64, true, ir_resize(b, IR_I32, false, x));
}

static IrValue *saturate(Lowering *l, IrValue *value, unsigned bits, bool sign) {
    IrBuilder *b = &l->builder;
    if (is(l, PTX_VSHL)) value = ir_with(b, IR_ASHR, ir_with(b, IR_SHL, value, 64 - 34), 64 - 34);
    if (is(l, PTX_VSHL) || is(l, PTX_VSHR)) return saturate_integer(b, value, 32, sign);
    if (bits < 32) return ir_with(b, IR_UMIN, value, (1u << (bits - sign)) - 1);
    return sign ? saturate_integer(b, value, 32, true) : ir_with(b, IR_SMAX, value, 0);
}

void lower_video(Lowering *l) {
    static const IrOp second_ops[2][3] = {{IR_ADD, IR_UMIN, IR_UMAX}, {IR_ADD, IR_SMIN, IR_SMAX}};
    IrBuilder *b = &l->builder;
    bool sign = is_signed(l->mnemonic->types[0]);
    Field target = selected_field(l, 0);
    IrValue *value = operate(l, selected_source(l, 1), selected_source(l, 2));
    if (has(l, "sat")) value = saturate(l, value, target.bits, sign);
    int second = choice(l, "add|min|max");
    if (second >= 0) {
        if (is(l, PTX_VADD) || is(l, PTX_VSUB) || (is(l, PTX_VSHL) && has(l, "sat")))
            value = signed_word(b, value);
        value =
            ir_binary(b, second_ops[sign][second], value, ir_resize(b, IR_I64, sign, source(l, 3)));
    } else if (has_operand(l, 3)) {
        if (target.bits == 16 && target.index == 1) value = ir_with(b, IR_LSHR, value, 16);
        value = insert(b, source(l, 3), target, value);
    }
    result(l, value);
}

void lower_video_multiply(Lowering *l) {
    IrBuilder *b = &l->builder;
    const PtxType *types = l->mnemonic->types;
    bool negates_product = operand(l, 1)->is_negated != operand(l, 2)->is_negated;
    bool negates_addend = operand(l, 3)->is_negated;
    bool sign = is_signed(types[1]) || is_signed(types[2]) || negates_product || negates_addend;
    IrValue *product = ir_binary(b, IR_MUL, signed_word(b, selected_source(l, 1)),
                                 signed_word(b, selected_source(l, 2)));
    IrValue *addend = negates_addend ? ir_not(b, source(l, 3)) : source(l, 3);
    IrValue *sum = ir_binary(b, IR_ADD, negates_product ? ir_not(b, product) : product,
                             ir_resize(b, IR_I64, true, addend));
    sum = ir_with(b, IR_ADD, sum, has(l, "po") || negates_product || negates_addend);
    sum = ir_with(b, sign ? IR_ASHR : IR_LSHR, sum, has(l, "shr7") ? 7 : has(l, "shr15") ? 15 : 0);
    if (has(l, "sat"))
        sum = sign ? saturate_integer(b, sum, 32, true) : ir_with(b, IR_UMIN, sum, UINT32_MAX);
    result(l, sum);
}

// A selector numbers the fields of both sources, and lists them from the highest.
static IrValue *packed_source(Lowering *l, unsigned position, unsigned count, unsigned element) {
    const char *selector = operand(l, position)->selector;
    if (selector && (strlen(selector) != count + 1 || *selector != (count == 2 ? 'h' : 'b')))
        lowering_fail(l, "cannot select .%s", selector);
    unsigned index =
        selector ? selector[count - element] - '0' + 0u : (position - 1) * count + element;
    return extract(&l->builder, source(l, 1 + index / count), (Field){32 / count, index % count},
                   l->mnemonic->roles[position].type, IR_I32);
}

void lower_packed_video(Lowering *l) {
    IrBuilder *b = &l->builder;
    unsigned count = l->mnemonic->opcode >= PTX_VADD4 ? 4 : 2;
    const char *mask = operand(l, 0)->selector;
    IrValue *total = source(l, 3);
    for (unsigned i = 0; i < count; i++) {
        if (mask && !strchr(mask, (int)('0' + i))) continue;
        IrValue *value = operate(l, packed_source(l, 1, count, i), packed_source(l, 2, count, i));
        if (has(l, "sat"))
            value = saturate_integer(b, value, 32 / count, is_signed(l->mnemonic->types[0]));
        total = has(l, "add") ? ir_binary(b, IR_ADD, total, value)
                              : insert(b, total, (Field){32 / count, i}, value);
    }
    result(l, total);
}
