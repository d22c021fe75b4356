// Reads and writes the operands of the current instruction.
#include "assembler/lower/lowering.h"

static PtxType register_type(const Lowering *l, uint32_t reg) {
    return l->activation->function->body->registers.items[reg];
}

// A 128-bit register is two adjacent ones of the IR.
static uint32_t ir_register(Lowering *l, uint32_t reg) {
    uint32_t *known = &l->activation->registers[reg];
    if (!*known) {
        PtxType type = register_type(l, reg);
        IrFunction *function = l->builder.function;
        *known = 1 + ir_new_register(function, type == PTX_B128 ? IR_I64 : width_of(type));
        if (type == PTX_B128) ir_new_register(function, IR_I64);
    }
    return *known - 1;
}

IrValue *read_register(Lowering *l, uint32_t reg) {
    return ir_get(&l->builder, ir_register(l, reg));
}

void set_if_guard_holds(Lowering *l, uint32_t target, IrValue *value) {
    IrBuilder *b = &l->builder;
    ir_set(b, target, l->guard ? ir_select(b, l->guard, value, ir_get(b, target)) : value);
}

void write_register(Lowering *l, uint32_t reg, IrValue *value) {
    set_if_guard_holds(l, ir_register(l, reg), value);
}

IrValue *read_operand(Lowering *l, const PtxOperand *operand, PtxType type) {
    IrBuilder *b = &l->builder;
    IrValue *value;
    switch (operand->kind) {
    case PTX_OPERAND_REGISTER:
        value = read_register(l, operand->reg);
        if (value->type == IR_I1 && operand->is_negated) value = ir_not(b, value);
        if (value->type != IR_I1 && operand->value)
            value = ir_with(b, IR_ADD, value, operand->value);
        break;
    case PTX_OPERAND_INTEGER:
    case PTX_OPERAND_SINGLE:
    case PTX_OPERAND_DOUBLE:
        return ir_constant(b, width_of(type),
                           ptx_constant_bits(operand, type) & ir_type_mask(width_of(type)));
    case PTX_OPERAND_SPECIAL: value = read_special(l, operand->special, operand->value); break;
    case PTX_OPERAND_VARIABLE:
        value = ir_with(b, IR_ADD, variable_address(l, operand->variable), operand->value);
        break;
    case PTX_OPERAND_FUNCTION:
        value = ir_constant(b, IR_I64, native_function_address(operand->function->index));
        break;
    default:
        if (operand->kind != PTX_OPERAND_VECTOR || operand->count != 1)
            lowering_fail(l, "has an operand that is not a single value");
        return read_operand(l, operand->elements, type);
    }
    if (type == PTX_PRED && value->type != IR_I1) return ir_with(b, IR_NE, value, 0);
    return ir_resize(b, width_of(type), false, value);
}

void write_operand(Lowering *l, const PtxOperand *operand, PtxType type, IrValue *value) {
    while (operand->kind >= PTX_OPERAND_VECTOR) operand = operand->elements;
    if (operand->kind == PTX_OPERAND_SINK) return;
    PtxType declared = register_type(l, operand->reg);
    if (declared == PTX_B128) lowering_fail(l, "cannot write a 128-bit register");
    write_register(l, operand->reg,
                   ir_resize(&l->builder, width_of(declared), is_signed(type), value));
}

IrValue *source(Lowering *l, unsigned position) {
    return read_operand(l, operand(l, position), l->mnemonic->roles[position].type);
}

void result(Lowering *l, IrValue *value) {
    write_operand(l, operand(l, 0), l->mnemonic->roles[0].type, value);
}

void second_result(Lowering *l, IrValue *predicate) {
    if (operand(l, 0)->kind == PTX_OPERAND_PAIR)
        write_operand(l, &operand(l, 0)->elements[1], PTX_PRED, predicate);
}

unsigned vector_length(const PtxOperand *operand) {
    if (operand->kind == PTX_OPERAND_PAIR) operand = operand->elements;
    return operand->kind == PTX_OPERAND_VECTOR ? operand->count : 1;
}

static const PtxOperand *vector_element(const PtxOperand *operand, unsigned index) {
    if (operand->kind == PTX_OPERAND_PAIR) operand = operand->elements;
    return operand->kind == PTX_OPERAND_VECTOR ? &operand->elements[index] : operand;
}

static unsigned checked_length(Lowering *l, const PtxOperand *operand, PtxType type) {
    if (vector_length(operand) > (type == PTX_B128 ? 1 : PTX_MAX_VECTOR))
        lowering_fail(l, "has too long a vector");
    return vector_length(operand);
}

unsigned read_vector(Lowering *l, const PtxOperand *operand, PtxType type, IrValue **values) {
    unsigned count = checked_length(l, operand, type);
    if (type == PTX_B128) {
        uint32_t low = ir_register(l, vector_element(operand, 0)->reg);
        for (unsigned i = 0; i < 2; i++) values[i] = ir_get(&l->builder, low + i);
        return 2;
    }
    for (unsigned i = 0; i < count; i++)
        values[i] = read_operand(l, vector_element(operand, i), type);
    return count;
}

void write_vector(Lowering *l, const PtxOperand *operand, PtxType type, IrValue *const *values) {
    unsigned count = checked_length(l, operand, type);
    if (type != PTX_B128) {
        for (unsigned i = 0; i < count; i++)
            write_operand(l, vector_element(operand, i), type, values[i]);
    } else if (vector_element(operand, 0)->kind != PTX_OPERAND_SINK) {
        uint32_t low = ir_register(l, vector_element(operand, 0)->reg);
        for (unsigned i = 0; i < 2; i++) set_if_guard_holds(l, low + i, values[i]);
    }
}

IrValue *part_of(IrBuilder *b, IrValue *whole, IrType type, unsigned index) {
    if (whole->type == type) return whole;
    return ir_resize(b, type, false, ir_with(b, IR_LSHR, whole, index * type));
}

IrValue *join_parts(IrBuilder *b, IrValue *const *parts, unsigned count) {
    IrType width = parts[0]->type, type = count * width;
    IrValue *whole = ir_resize(b, type, false, parts[0]);
    for (unsigned i = 1; i < count; i++)
        whole = ir_binary(b, IR_OR, whole,
                          ir_with(b, IR_SHL, ir_resize(b, type, false, parts[i]), i * width));
    return whole;
}

PtxType element_type(PtxType type) {
    switch (type) {
    case PTX_U16X2: return PTX_U16;
    case PTX_S16X2: return PTX_S16;
    case PTX_E4M3X2: return PTX_E4M3;
    case PTX_E5M2X2: return PTX_E5M2;
    case PTX_F16X2: return PTX_F16;
    case PTX_BF16X2: return PTX_BF16;
    default: return type;
    }
}

void lower_elements(Lowering *l, ElementOperation *operation) {
    IrBuilder *b = &l->builder;
    PtxType type = l->mnemonic->types[0], element = element_type(type);
    unsigned count = element == type ? 1 : 2;
    IrValue *results[2];
    for (unsigned i = 0; i < count; i++) {
        IrValue *x[PTX_MAX_OPERANDS] = {0};
        for (unsigned position = 1; has_operand(l, position); position++)
            x[position - 1] = part_of(b, source(l, position), width_of(element), i);
        results[i] = operation(l, element, x);
    }
    result(l, join_parts(b, results, count));
}

void lower_mov(Lowering *l) {
    IrBuilder *b = &l->builder;
    PtxType type = l->mnemonic->types[0];
    const PtxOperand *to = operand(l, 0), *from = operand(l, 1);
    IrValue *read[PTX_MAX_VECTOR], *written[PTX_MAX_VECTOR];
    if (vector_length(to) == vector_length(from) && vector_length(to) == l->mnemonic->vector) {
        read_vector(l, from, type, read);
        write_vector(l, to, type, read);
        return;
    }
    PtxType from_type = type - __builtin_ctz(vector_length(from)); // .b8 to .b128 are adjacent
    PtxType to_type = type - __builtin_ctz(vector_length(to));
    unsigned count = read_vector(l, from, from_type, read);
    IrType have = read[0]->type, want = to_type == PTX_B128 ? IR_I64 : width_of(to_type);
    for (unsigned i = 0; i < count * have / want; i++)
        written[i] = have < want ? join_parts(b, read + i * want / have, want / have)
                                 : part_of(b, read[i * want / have], want, i % (have / want));
    write_vector(l, to, to_type, written);
}
