// Floating-point formats and rounding modes, from the IR's round-to-nearest operations.
//
// A directed rounding is the nearest result, moved by one step if it lies on the wrong side of the
// exact one. Where a result is rounded twice, the first rounding is "to odd": an inexact result
// gets its lowest bit set, so the second sees on which side of a boundary the exact one lay.
#include "assembler/lower/lowering.h"

#include <math.h>

// A rounded result, and how the exact one lies to it.
typedef struct Rounded {
    IrValue *bits;
    IrValue *is_short, *is_beyond; // whether `bits` is nearer to zero, or further from it
} Rounded;

IrValue *is_nan(IrBuilder *b, IrValue *number) {
    return ir_fcompare(b, IR_UNORDERED, number, number);
}

IrValue *sign_bit(IrBuilder *b, IrValue *bits) {
    return ir_with(b, IR_AND, bits, (uint64_t)1 << (bits->type - 1));
}

IrValue *flush_subnormal(IrBuilder *b, PtxType type, IrValue *bits) {
    uint64_t exponent = type == PTX_F64    ? 0x7ff0000000000000
                        : type == PTX_F32  ? 0x7f800000
                        : type == PTX_BF16 ? 0x7f80
                                           : 0x7c00;
    IrValue *is_tiny = ir_with(b, IR_EQ, ir_with(b, IR_AND, bits, exponent), 0);
    return ir_select(b, is_tiny, sign_bit(b, bits), bits);
}

// Its fields, moved to binary16's places, give 2^-8 of the value. It has one NaN and no infinity.
static IrValue *widen_e4m3(IrBuilder *b, IrValue *bits) {
    IrValue *half =
        ir_with(b, IR_AND, ir_with(b, IR_SHL, ir_resize(b, IR_I16, true, bits), 7), 0xbf80);
    IrValue *number = ir_binary(b, IR_FMUL, widen(b, PTX_F16, half), ir_float(b, IR_I32, 256));
    IrValue *is_special = ir_with(b, IR_EQ, ir_with(b, IR_AND, half, 0x3f80), 0x3f80);
    return ir_select(b, is_special, ir_float(b, IR_I32, NAN), number);
}

IrValue *widen(IrBuilder *b, PtxType type, IrValue *bits) {
    switch (type) {
    case PTX_E4M3: return widen_e4m3(b, bits);
    case PTX_E5M2:
        return widen(b, PTX_F16, ir_with(b, IR_SHL, ir_resize(b, IR_I16, false, bits), 8));
    case PTX_F16: return ir_convert(b, IR_FCONVERT, IR_I32, bits);
    case PTX_BF16: return ir_with(b, IR_SHL, ir_resize(b, IR_I32, false, bits), 16);
    default: return bits;
    }
}

static IrValue *step(IrBuilder *b, IrOp op, IrValue *bits, IrValue *condition) {
    return ir_binary(b, op, bits, ir_resize(b, bits->type, false, condition));
}

static IrValue *direct(IrBuilder *b, IrRounding rounding, Rounded x) {
    IrValue *truncated = step(b, IR_SUB, x.bits, x.is_beyond);
    if (rounding == IR_TOWARDS_ZERO) return truncated;
    IrValue *is_negative = ir_with(b, IR_SLT, x.bits, 0);
    IrValue *goes_out = rounding == IR_DOWN ? is_negative : ir_not(b, is_negative);
    return ir_select(b, goes_out, step(b, IR_ADD, x.bits, x.is_short), truncated);
}

static IrValue *to_odd(IrBuilder *b, Rounded x) {
    return step(b, IR_OR, direct(b, IR_TOWARDS_ZERO, x),
                ir_binary(b, IR_OR, x.is_short, x.is_beyond));
}

static IrValue *nearest(IrBuilder *b, PtxType type, IrValue *number) {
    if (type != PTX_BF16) return ir_convert(b, IR_FCONVERT, width_of(type), number);
    IrValue *parity = ir_with(b, IR_AND, ir_with(b, IR_LSHR, number, 16), 1);
    return part_of(b, ir_binary(b, IR_ADD, ir_with(b, IR_ADD, number, 0x7fff), parity), IR_I16, 1);
}

// To the next narrower format.
static Rounded convert(IrBuilder *b, PtxType type, IrValue *number) {
    IrValue *bits = nearest(b, type, number);
    IrValue *back =
        type == PTX_F32 ? ir_convert(b, IR_FCONVERT, IR_I64, bits) : widen(b, type, bits);
    IrValue *got = ir_unary(b, IR_FABS, back), *exact = ir_unary(b, IR_FABS, number);
    return (Rounded){bits, ir_fcompare(b, IR_LESS, got, exact),
                     ir_fcompare(b, IR_GREATER, got, exact)};
}

IrValue *narrow(IrBuilder *b, PtxType type, IrRounding rounding, IrValue *number) {
    if (width_of(type) == number->type) return number;
    if (type != PTX_F32 && number->type == IR_I64) number = to_odd(b, convert(b, PTX_F32, number));
    IrValue *bits = rounding == IR_NEAREST ? nearest(b, type, number)
                                           : direct(b, rounding, convert(b, type, number));
    if (type == PTX_F32) return bits;
    return ir_select(b, is_nan(b, number), ir_constant(b, IR_I16, INT16_MAX), bits);
}

// Knuth's two-sum gives the error. It needs a sum that does not overflow.
static Rounded add(IrBuilder *b, IrRounding rounding, IrValue *x, IrValue *y) {
    IrValue *sum = ir_binary(b, IR_FADD, x, y);
    IrValue *y_part = ir_binary(b, IR_FSUB, sum, x), *x_part = ir_binary(b, IR_FSUB, sum, y_part);
    IrValue *error =
        ir_binary(b, IR_FADD, ir_binary(b, IR_FSUB, x, x_part), ir_binary(b, IR_FSUB, y, y_part));
    IrValue *outward = ir_binary(b, IR_XOR, error, sign_bit(b, sum));
    IrValue *zero = ir_constant(b, sum->type, 0);
    if (rounding == IR_DOWN) // where terms cancel, this mode alone gives -0
        sum = ir_select(b, ir_fcompare(b, IR_EQUAL, sum, zero),
                        sign_bit(b, ir_binary(b, IR_OR, x, y)), sum);
    return (Rounded){sum, ir_fcompare(b, IR_GREATER, outward, zero),
                     ir_fcompare(b, IR_LESS, outward, zero)};
}

IrValue *rounded_sum(IrBuilder *b, IrRounding rounding, IrValue *x, IrValue *y) {
    if (rounding == IR_NEAREST) return ir_binary(b, IR_FADD, x, y);
    return direct(b, rounding, add(b, rounding, x, y));
}

IrValue *sticky_sum(IrBuilder *b, IrRounding rounding, IrValue *x, IrValue *y) {
    return to_odd(b, add(b, rounding, x, y));
}
