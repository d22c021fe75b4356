// The .approx functions, as short branch-free polynomials that stay within the ISA's bounds.
// Each polynomial interpolates the function that its comment names, at Chebyshev's nodes.
#include "assembler/lower/lowering.h"

#include <float.h>
#include <math.h>

enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127 };

// Added to a small number, this rounds it and leaves the integer in the lowest bits.
static const double ROUNDER = 0x1.8p23;

static IrValue *number(IrBuilder *b, double value) { return ir_float(b, IR_I32, value); }

static IrValue *with_number(IrBuilder *b, IrOp op, IrValue *x, double y) {
    return ir_binary(b, op, x, number(b, y));
}

static IrValue *relates(IrBuilder *b, IrValue *x, unsigned relations, double y) {
    return ir_fcompare(b, relations, x, number(b, y));
}

// NaN passes.
static IrValue *clamp(IrBuilder *b, IrValue *x, double lowest, double highest) {
    x = ir_select(b, relates(b, x, IR_LESS, lowest), number(b, lowest), x);
    return ir_select(b, relates(b, x, IR_GREATER, highest), number(b, highest), x);
}

// Coefficients are from the constant term upwards.
static IrValue *polynomial(IrBuilder *b, IrValue *x, const double *coefficients, size_t count) {
    IrValue *sum = number(b, coefficients[--count]);
    while (count) sum = ir_fma(b, sum, x, number(b, coefficients[--count]));
    return sum;
}

// Gives zero where the result would be subnormal.
static IrValue *normal_power_of_two(IrBuilder *b, IrValue *x) {
    // 1, then (2^f - 1) / f on [0, 1].
    static const double terms[] = {
        1, 0.693147171, 0.240227204, 0.0554960236, 0.00965219506, 0.00126921661, 0.00020817915};
    x = clamp(b, x, -EXPONENT_BIAS, EXPONENT_BIAS + 1);
    IrValue *whole = ir_fround(b, IR_DOWN, x);
    IrValue *scale =
        ir_with(b, IR_SHL, with_number(b, IR_FADD, whole, ROUNDER + EXPONENT_BIAS), FRACTION_BITS);
    IrValue *fraction = ir_binary(b, IR_FSUB, x, whole);
    return ir_binary(b, IR_FMUL, polynomial(b, fraction, terms, COUNT_OF(terms)), scale);
}

static IrValue *power_of_two(IrBuilder *b, IrValue *x) {
    IrValue *is_small = relates(b, x, IR_LESS, 1 - EXPONENT_BIAS);
    IrValue *raised = ir_select(b, is_small, with_number(b, IR_FADD, x, 32), x);
    return ir_binary(b, IR_FMUL, normal_power_of_two(b, raised),
                     ir_select(b, is_small, number(b, 0x1p-32), number(b, 1)));
}

// Takes a subnormal for zero.
static IrValue *normal_logarithm(IrBuilder *b, IrValue *x) {
    // log2(1 + t) / t on [sqrt(1/2) - 1, sqrt(2) - 1].
    static const double terms[] = {1.442695,     -0.721347468, 0.480910753,
                                   -0.360693268, 0.287903261,  -0.239169881,
                                   0.216078226,  -0.20586188,  0.123109685};
    IrValue *exponent = ir_with(b, IR_ASHR, with_number(b, IR_SUB, x, M_SQRT1_2), FRACTION_BITS);
    IrValue *significand = ir_binary(b, IR_SUB, x, ir_with(b, IR_SHL, exponent, FRACTION_BITS));
    IrValue *t = with_number(b, IR_FSUB, significand, 1);
    IrValue *logarithm = ir_fma(b, polynomial(b, t, terms, COUNT_OF(terms)), t,
                                ir_convert(b, IR_STOF, IR_I32, exponent));
    logarithm = ir_select(b, relates(b, x, IR_LESS, INFINITY), logarithm, x);
    logarithm = ir_select(b, relates(b, x, IR_LESS, FLT_MIN), number(b, -INFINITY), logarithm);
    return ir_select(b, relates(b, x, IR_LESS | IR_EQUAL, -FLT_MIN), number(b, NAN), logarithm);
}

// Scales a subnormal up, and mends the result.
static IrValue *logarithm(Lowering *l, IrValue *x) {
    IrBuilder *b = &l->builder;
    if (has(l, "ftz")) return normal_logarithm(b, x);
    IrValue *is_tiny = relates(b, ir_unary(b, IR_FABS, x), IR_LESS, FLT_MIN);
    x = ir_binary(b, IR_FMUL, x, ir_select(b, is_tiny, number(b, 0x1p24), number(b, 1)));
    return ir_binary(b, IR_FSUB, normal_logarithm(b, x),
                     ir_select(b, is_tiny, number(b, 24), number(b, 0)));
}

// Takes away the nearest multiple of pi, whose parity gives the sign.
static IrValue *sine_or_cosine(IrBuilder *b, bool is_sine, IrValue *x) {
    // 1, then (sin(r) / r - 1) / r^2 or (cos(r) - 1) / r^2, in r^2 on [0, (pi/2)^2].
    static const double sine[] = {1, -0.16666666, 0.00833324214, -0.000198227395, 2.63475639e-06};
    static const double cosine[] = {1, -0.499999923, 0.0416656692, -0.00138686108, 2.34760866e-05};
    IrValue *shifted = ir_fma(b, x, number(b, M_1_PI), number(b, ROUNDER));
    IrValue *multiple = with_number(b, IR_FSUB, shifted, ROUNDER);
    const double pi_head = 0x1.921fb4p1; // below pi, so that both steps subtract and -0 stays
    IrValue *r = ir_fma(b, multiple, number(b, -pi_head), x);
    r = ir_fma(b, multiple, number(b, pi_head - M_PI), r);
    r = clamp(b, r, -2, 2); // for a huge x, where no accuracy is promised
    IrValue *value =
        polynomial(b, ir_binary(b, IR_FMUL, r, r), is_sine ? sine : cosine, COUNT_OF(sine));
    if (is_sine) value = ir_binary(b, IR_FMUL, value, r);
    return ir_binary(b, IR_XOR, value, ir_with(b, IR_SHL, shifted, 31));
}

static IrValue *hyperbolic_tangent(IrBuilder *b, IrValue *x) {
    IrValue *size = ir_unary(b, IR_FABS, x), *one = number(b, 1);
    IrValue *power = normal_power_of_two(b, with_number(b, IR_FMUL, size, -2 * M_LOG2E));
    IrValue *ratio =
        ir_binary(b, IR_FDIV, ir_binary(b, IR_FSUB, one, power), ir_binary(b, IR_FADD, one, power));
    return ir_select(b, relates(b, size, IR_LESS, 0x1p-8), x,
                     ir_binary(b, IR_OR, ratio, sign_bit(b, x)));
}

// With .ftz, the GPU reads and writes only the upper word.
static IrValue *approximate_double(Lowering *l, IrValue *x) {
    IrBuilder *b = &l->builder;
    const uint64_t upper = (uint64_t)UINT32_MAX << 32;
    if (has(l, "ftz")) x = flush_subnormal(b, PTX_F64, ir_with(b, IR_AND, x, upper));
    if (is(l, PTX_RSQRT)) x = ir_unary(b, IR_FSQRT, x);
    x = ir_binary(b, IR_FDIV, ir_float(b, IR_I64, 1), x);
    if (!has(l, "ftz")) return x;
    x = ir_select(b, is_nan(b, x), ir_constant(b, IR_I64, INT64_MAX), x);
    return flush_subnormal(b, PTX_F64, ir_with(b, IR_AND, x, upper));
}

static IrValue *approximate_element(Lowering *l, PtxType type, IrValue **bits) {
    IrBuilder *b = &l->builder;
    if (type == PTX_F64) return approximate_double(l, bits[0]);
    IrValue *x = widen(b, type, bits[0]), *y;
    switch (l->mnemonic->opcode) {
    case PTX_EX2:
        y = has(l, "ftz") || type == PTX_F16 ? normal_power_of_two(b, x) : power_of_two(b, x);
        break;
    case PTX_SIN: y = sine_or_cosine(b, true, flush_subnormal(b, type, x)); break;
    case PTX_COS: y = sine_or_cosine(b, false, x); break;
    case PTX_TANH: y = hyperbolic_tangent(b, x); break;
    case PTX_LG2: y = logarithm(l, x); break;
    default: y = ir_unary(b, IR_FRSQRT, compared_input(l, type, x));
    }
    return type == PTX_F32 ? ir_unary(b, IR_FCANONICAL, y) : narrow(b, type, IR_NEAREST, y);
}

void lower_approximation(Lowering *l) { lower_elements(l, approximate_element); }
