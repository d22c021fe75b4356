// Floating-point arithmetic that is exactly rounded. The 16-bit types are computed in binary32,
// which has enough bits for a sum or product to be rounded twice without harm.
#include "assembler/lower/lowering.h"

#include "abi/arithmetic.h"

#include <float.h>
#include <math.h>

IrRounding rounding_of(const Lowering *l) {
    int position = choice(l, "rn|rm|rp|rz|rni|rmi|rpi|rzi");
    return position < 0 ? IR_NEAREST : position % 4;
}

bool needs_subnormals(const PtxMnemonic *mnemonic) {
    switch (mnemonic->opcode) {
    case PTX_MOV:
    case PTX_SELP:
    case PTX_COPYSIGN:
    case PTX_LD:
    case PTX_LDU:
    case PTX_ST:
    case PTX_TEX:
    case PTX_TLD4: return false;
    case PTX_MMA:
    case PTX_WMMA_MMA: return true;
    default: break;
    }
    bool has_single = false;
    for (unsigned i = 0; i < PTX_MAX_TYPES; i++) {
        PtxType type = element_type(mnemonic->types[i]);
        // A subnormal half is a normal number in binary32.
        if (is_float(type) && type != PTX_F32 && type != PTX_F16) return true;
        has_single |= type == PTX_F32;
    }
    if (!has_single || mnemonic->opcode == PTX_TANH) return false;
    if (mnemonic->opcode == PTX_ATOM || mnemonic->opcode == PTX_RED)
        return mnemonic->space != PTX_GLOBAL;
    if (mnemonic->opcode == PTX_CVT && mnemonic->types[1] != PTX_F32) return false;
    if (ptx_choice(mnemonic, "rz|rm|rp") >= 0) return true;
    return ptx_choice(mnemonic, "ftz") < 0 && mnemonic->types[0] != PTX_F16;
}

// Whether the bits come straight from a register that only .ftz instructions write.
static bool is_flushed(const Lowering *l, const IrValue *bits) {
    const Activation *activation = l->activation;
    const bool *never_subnormal = l->plans[activation->function->index].never_subnormal;
    for (unsigned i = 1; bits->op == IR_GET && has_operand(l, i); i++) {
        const PtxOperand *from = operand(l, i);
        if (from->kind == PTX_OPERAND_REGISTER &&
            activation->registers[from->reg] == bits->immediate + 1)
            return never_subnormal[from->reg];
    }
    return false;
}

IrValue *float_input(Lowering *l, PtxType type, IrValue *bits) {
    if (has(l, "ftz") && !(type == PTX_F32 && is_flushed(l, bits)))
        bits = flush_subnormal(&l->builder, type, bits);
    return widen(&l->builder, type, bits);
}

IrValue *compared_input(Lowering *l, PtxType type, IrValue *bits) {
    return l->processor_flushes && type == PTX_F32 ? bits : float_input(l, type, bits);
}

static IrValue *canonical(IrBuilder *b, PtxType type, IrValue *bits) {
    return type == PTX_F32 ? ir_unary(b, IR_FCANONICAL, bits) : bits;
}

// Applies .sat and .relu.
static IrValue *limit(Lowering *l, IrValue *number) {
    IrBuilder *b = &l->builder;
    IrValue *zero = ir_constant(b, number->type, 0), *one = ir_float(b, number->type, 1);
    if (!has(l, "sat")) return rectify(l, number);
    number = ir_select(b, ir_fcompare(b, IR_GREATER, number, zero), number, zero);
    return ir_select(b, ir_fcompare(b, IR_LESS, number, one), number, one);
}

IrValue *rectify(Lowering *l, IrValue *number) {
    IrBuilder *b = &l->builder;
    if (!has(l, "relu")) return number;
    IrValue *zero = ir_constant(b, number->type, 0);
    return ir_select(b, ir_fcompare(b, IR_LESS | IR_EQUAL, number, zero), zero, number);
}

// A result is flushed if it would be below the smallest normal number with no limit on the
// exponent. Twice the exact result, when it is rounded, tells that.
static IrValue *flush_result(Lowering *l, PtxType type, IrValue *bits, IrValue *doubled) {
    IrBuilder *b = &l->builder;
    IrValue *size = ir_unary(b, IR_FABS, widen(b, type, narrow(b, type, rounding_of(l), doubled)));
    IrValue *bound = ir_float(b, IR_I32, type == PTX_F16 ? 0x1p-13 : 2 * FLT_MIN);
    return ir_select(b, ir_fcompare(b, IR_LESS, size, bound), sign_bit(b, bits), bits);
}

// `doubled` is NULL if nothing is to be flushed.
static IrValue *finish(Lowering *l, PtxType type, IrValue *number, IrValue *doubled) {
    IrBuilder *b = &l->builder;
    IrValue *bits = narrow(b, type, rounding_of(l), limit(l, number));
    if (doubled) bits = flush_result(l, type, bits, doubled);
    return has(l, "sat") ? bits : canonical(b, type, bits);
}

static IrValue *twice(IrBuilder *b, IrValue *x) { return ir_binary(b, IR_FADD, x, x); }

IrValue *float_output(Lowering *l, PtxType type, IrValue *number) {
    bool flushes = has(l, "ftz") && (!is(l, PTX_CVT) || type == PTX_F32);
    return finish(l, type, number, flushes ? twice(&l->builder, number) : NULL);
}

static IrValue *to_double(IrBuilder *b, IrValue *x) {
    return ir_convert(b, IR_FCONVERT, IR_I64, x);
}

static IrValue *compute_nearest(IrBuilder *b, Arithmetic operation, IrValue **x) {
    switch (operation) {
    case ARITHMETIC_ADD: return ir_binary(b, IR_FADD, x[0], x[1]);
    case ARITHMETIC_SUBTRACT: return ir_binary(b, IR_FSUB, x[0], x[1]);
    case ARITHMETIC_MULTIPLY: return ir_binary(b, IR_FMUL, x[0], x[1]);
    case ARITHMETIC_DIVIDE: return ir_binary(b, IR_FDIV, x[0], x[1]);
    case ARITHMETIC_ROOT: return ir_unary(b, IR_FSQRT, x[0]);
    default: return ir_fma(b, x[0], x[1], x[2]);
    }
}

// A result with enough bits to be rounded once more. Products of the operands are exact, and their
// quotient or root cannot be mistaken for a number of the narrower type.
static IrValue *compute_sticky(IrBuilder *b, Arithmetic operation, IrRounding rounding,
                               IrValue **x) {
    switch (operation) {
    case ARITHMETIC_ADD: return sticky_sum(b, rounding, x[0], x[1]);
    case ARITHMETIC_SUBTRACT: return sticky_sum(b, rounding, x[0], ir_unary(b, IR_FNEG, x[1]));
    case ARITHMETIC_FMA: return sticky_sum(b, rounding, ir_binary(b, IR_FMUL, x[0], x[1]), x[2]);
    default: return compute_nearest(b, operation, x);
    }
}

static IrValue *compute(Lowering *l, Arithmetic operation, PtxType type, IrValue **x,
                        unsigned count) {
    IrBuilder *b = &l->builder;
    IrRounding rounding = rounding_of(l);
    if (rounding == IR_NEAREST && (width_of(type) >= IR_I32 || operation != ARITHMETIC_FMA))
        return compute_nearest(b, operation, x);
    if (type == PTX_F64) {
        IrValue *operands[] = {word(b, operation), word(b, rounding), x[0], x[count > 1],
                               x[count - 1]};
        IrValue *rounded;
        ir_service(b, SERVICE_ARITHMETIC, COUNT_OF(operands), operands, 1, &rounded);
        return rounded;
    }
    if (type != PTX_F16)
        for (unsigned i = 0; i < count; i++) x[i] = to_double(b, x[i]);
    return compute_sticky(b, operation, rounding, x);
}

// The GPU multiplies by a reciprocal, which is flushed to zero for the largest divisors.
static IrValue *approximate_divisor(IrBuilder *b, IrValue *x) {
    IrValue *is_huge =
        ir_fcompare(b, IR_GREATER, ir_unary(b, IR_FABS, x), ir_float(b, IR_I32, 1 / FLT_MIN));
    return ir_select(b, is_huge, ir_binary(b, IR_FMUL, x, ir_float(b, IR_I32, INFINITY)), x);
}

static Arithmetic arithmetic_of(PtxOpcode opcode) {
    switch (opcode) {
    case PTX_ADD: return ARITHMETIC_ADD;
    case PTX_SUB: return ARITHMETIC_SUBTRACT;
    case PTX_MUL: return ARITHMETIC_MULTIPLY;
    case PTX_DIV:
    case PTX_RCP: return ARITHMETIC_DIVIDE;
    case PTX_SQRT: return ARITHMETIC_ROOT;
    default: return ARITHMETIC_FMA;
    }
}

static IrValue *arithmetic_element(Lowering *l, PtxType type, IrValue **bits) {
    IrBuilder *b = &l->builder;
    Arithmetic operation = arithmetic_of(l->mnemonic->opcode);
    bool is_left_to_processor = l->processor_flushes && type == PTX_F32;
    IrValue *x[PTX_MAX_OPERANDS];
    unsigned count = 0;
    if (is(l, PTX_RCP)) x[count++] = ir_float(b, width_of(type), 1);
    for (; *bits; bits++) x[count++] = is_left_to_processor ? *bits : float_input(l, type, *bits);
    if (is(l, PTX_DIV) && has(l, "approx")) x[1] = approximate_divisor(b, x[1]);
    IrValue *number = compute(l, operation, type, x, count);
    if (is_left_to_processor || operation == ARITHMETIC_ROOT) return finish(l, type, number, NULL);
    // Only a product or quotient that is already rounded can have lost what decides its flushing.
    if (!has(l, "ftz") || number->type != width_of(type) || operation < ARITHMETIC_MULTIPLY ||
        has(l, "approx|full"))
        return float_output(l, type, number);
    x[0] = twice(b, x[0]);
    if (operation == ARITHMETIC_FMA) x[2] = twice(b, x[2]);
    return finish(l, type, number, compute_nearest(b, operation, x));
}

void lower_float_arithmetic(Lowering *l) { lower_elements(l, arithmetic_element); }

void lower_root(Lowering *l) {
    if (has(l, "approx") && l->mnemonic->types[0] == PTX_F64)
        lower_approximation(l);
    else
        lower_float_arithmetic(l);
}

static IrValue *sign_element(Lowering *l, PtxType type, IrValue **x) {
    IrBuilder *b = &l->builder;
    IrValue *number = ir_unary(b, is(l, PTX_NEG) ? IR_FNEG : IR_FABS, float_input(l, type, x[0]));
    return canonical(b, type, narrow(b, type, IR_NEAREST, number));
}

void lower_float_sign(Lowering *l) { lower_elements(l, sign_element); }

// On the bits, since a NaN keeps its payload.
static IrValue *with_sign_of(IrBuilder *b, IrValue *magnitude, IrValue *sign) {
    return ir_binary(b, IR_OR, ir_with(b, IR_AND, magnitude, ir_type_mask(magnitude->type) >> 1),
                     sign_bit(b, sign));
}

void lower_copysign(Lowering *l) {
    result(l, with_sign_of(&l->builder, source(l, 2), source(l, 1)));
}

static IrValue *extreme_element(Lowering *l, PtxType type, IrValue **bits) {
    IrBuilder *b = &l->builder;
    IrValue *x = float_input(l, type, bits[0]), *y = float_input(l, type, bits[1]), *extreme;
    IrOp op = is(l, PTX_MIN) ? IR_FMIN : IR_FMAX;
    if (has(l, "xorsign"))
        extreme =
            with_sign_of(b, ir_binary(b, op, ir_unary(b, IR_FABS, x), ir_unary(b, IR_FABS, y)),
                         ir_binary(b, IR_XOR, x, y));
    else
        extreme = ir_binary(b, op, x, y);
    if (has(l, "NaN"))
        extreme = ir_select(b, ir_fcompare(b, IR_UNORDERED, x, y), word(b, INT32_MAX), extreme);
    return canonical(b, type, narrow(b, type, IR_NEAREST, extreme));
}

void lower_float_extreme(Lowering *l) { lower_elements(l, extreme_element); }

void lower_testp(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *x = ir_unary(b, IR_FABS, source(l, 1));
    IrValue *infinity = ir_float(b, x->type, INFINITY);
    IrValue *smallest = ir_float(b, x->type, x->type == IR_I64 ? DBL_MIN : FLT_MIN);
    IrValue *is_subnormal =
        ir_binary(b, IR_AND, ir_fcompare(b, IR_LESS, x, smallest), ir_with(b, IR_NE, x, 0));
    static const unsigned relations[] = {IR_LESS, IR_EQUAL, IR_LESS | IR_EQUAL, IR_UNORDERED};
    int position = choice(l, "finite|infinite|number|notanumber");
    if (position >= 0)
        result(l, ir_fcompare(b, relations[position], x, infinity));
    else if (has(l, "subnormal"))
        result(l, is_subnormal);
    else // zero counts as normal
        result(l, ir_binary(b, IR_XOR, ir_fcompare(b, IR_LESS, x, infinity), is_subnormal));
}
