// Pure operations, on scalars and on vectors alike.
#include "assembler/emit/emitter.h"

static LLVMTypeRef float_type(Emitter *e, unsigned bits, Code model) {
    return LLVMTypeOf(as_float(e, LLVMConstNull(type_like(integer_type(e, bits), model))));
}

static Code float_constant(Emitter *e, Code model, double number) {
    LLVMTypeRef type = LLVMTypeOf(model);
    if (!is_vector(model)) return LLVMConstReal(type, number);
    return splat(e, LLVMConstReal(LLVMGetElementType(type), number), LLVMGetVectorSize(type));
}

static Code high_product(Emitter *e, Code x, Code y, bool is_signed) {
    unsigned bits = element_bits(x);
    Code product =
        binary(e, LLVMMul, resize(e, x, 2 * bits, is_signed), resize(e, y, 2 * bits, is_signed));
    return resize(e, with_constant(e, LLVMLShr, product, bits), bits, false);
}

// Vector units have no integer division, but binary64 holds such quotients closely enough that
// truncation gives the exact one. A common divisor becomes a factor, made a little too large so
// that a whole quotient is never missed.
static Code quotient_by_doubles(Emitter *e, const IrValue *value, Code x, Code y, bool is_signed) {
    bool fits_signed = is_signed || ir_is_natural(value->operands[0]);
    LLVMOpcode widen = is_signed ? LLVMSIToFP : LLVMUIToFP;
    Code quotient =
        LLVMBuildCast(e->b, fits_signed ? LLVMSIToFP : LLVMUIToFP, x, float_type(e, 64, x), "");
    Code divisor = LLVMBuildCast(e->b, widen, y, float_type(e, 64, y), "");
    if (is_vector(y)) {
        quotient = binary(e, LLVMFDiv, quotient, divisor);
    } else {
        Code factor = binary(e, LLVMFDiv, float_constant(e, divisor, 1 + 0x1p-50), divisor);
        quotient = binary(e, LLVMFMul, quotient, splat(e, factor, e->width));
    }
    return LLVMBuildCast(e->b, fits_signed ? LLVMFPToSI : LLVMFPToUI, quotient, LLVMTypeOf(x), "");
}

static Code divide(Emitter *e, const IrValue *value, Code x, Code y) {
    bool is_signed = value->op == IR_SDIV || value->op == IR_SREM;
    bool remainder = value->op == IR_UREM || value->op == IR_SREM;
    LLVMOpcode division = is_signed ? LLVMSDiv : LLVMUDiv;
    const IrValue *divisor = value->operands[1];
    if (divisor->op == IR_CONSTANT && divisor->immediate && !ir_is_constant(divisor, -1))
        return binary(e, remainder ? is_signed ? LLVMSRem : LLVMURem : division, x, y);

    // The two divisors that could trap are replaced by 1.
    bool by_doubles = is_vector(x) && value->type <= IR_I32;
    Code given = by_doubles && is_uniform(e->lanes, divisor) ? scalar_of(e, divisor, 0) : y;
    given = LLVMBuildFreeze(e->b, given, "");
    Code by_zero = compare_with(e, LLVMIntEQ, given, 0);
    Code negates = is_signed ? compare_with(e, LLVMIntEQ, given, -1) : by_zero;
    Code safe = choose(e, binary(e, LLVMOr, by_zero, negates), constant_like(given, 1), given);
    Code result = by_doubles ? quotient_by_doubles(e, value, x, safe, is_signed)
                             : binary(e, division, x, safe);
    if (is_signed) result = choose(e, negates, LLVMBuildNeg(e->b, result, ""), result);
    if (remainder) result = binary(e, LLVMSub, x, binary(e, LLVMMul, result, y));
    return choose(e, by_zero, constant_like(x, -1), result);
}

static Code shift(Emitter *e, const IrValue *value, LLVMOpcode opcode, Code x, Code count) {
    if (value->operands[1]->op == IR_CONSTANT && value->operands[1]->immediate < value->type)
        return binary(e, opcode, x, count);
    if (opcode == LLVMAShr) {
        Code most = constant_like(count, value->type - 1);
        return binary(e, opcode, x, simple_intrinsic(e, "llvm.umin", (Code[]){count, most}, 2));
    }
    return choose(e, compare_with(e, LLVMIntULT, count, value->type), binary(e, opcode, x, count),
                  constant_like(x, 0));
}

static Code integer_operation(Emitter *e, const IrValue *value, const Code *operands) {
    // Zero where there is none.
    static const uint8_t OPCODES[IR_OP_COUNT] = {[IR_ADD] = LLVMAdd, [IR_SUB] = LLVMSub,
                                                 [IR_MUL] = LLVMMul, [IR_AND] = LLVMAnd,
                                                 [IR_OR] = LLVMOr,   [IR_XOR] = LLVMXor};
    static const uint8_t PREDICATES[IR_OP_COUNT] = {[IR_EQ] = LLVMIntEQ,   [IR_NE] = LLVMIntNE,
                                                    [IR_ULT] = LLVMIntULT, [IR_ULE] = LLVMIntULE,
                                                    [IR_SLT] = LLVMIntSLT, [IR_SLE] = LLVMIntSLE};
    static const char *const INTRINSICS[IR_OP_COUNT] = {
        [IR_UMIN] = "llvm.umin", [IR_UMAX] = "llvm.umax",      [IR_SMIN] = "llvm.smin",
        [IR_SMAX] = "llvm.smax", [IR_POPCOUNT] = "llvm.ctpop", [IR_REVERSE] = "llvm.bitreverse"};
    IrOp op = value->op;
    Code x = operands[0], y = value->operand_count > 1 ? operands[1] : NULL;
    if (OPCODES[op]) return binary(e, OPCODES[op], x, y);
    if (PREDICATES[op]) return compare(e, PREDICATES[op], x, y);
    if (INTRINSICS[op])
        return simple_intrinsic(e, INTRINSICS[op], (Code[]){x, y}, value->operand_count);
    switch (op) {
    case IR_UMULHI:
    case IR_SMULHI: return high_product(e, x, y, op == IR_SMULHI);
    case IR_SHL: return shift(e, value, LLVMShl, x, y);
    case IR_LSHR: return shift(e, value, LLVMLShr, x, y);
    case IR_ASHR: return shift(e, value, LLVMAShr, x, y);
    case IR_CLZ:
        return simple_intrinsic(e, "llvm.ctlz", (Code[]){x, constant_of(integer_type(e, 1), 0)}, 2);
    case IR_SELECT: return choose(e, x, y, operands[2]);
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC: return resize(e, x, value->type, op == IR_SEXT);
    default: return divide(e, value, x, y);
    }
}

static Code is_nan(Emitter *e, Code x) { return LLVMBuildFCmp(e->b, LLVMRealUNO, x, x, ""); }

Code canonical_nan(Emitter *e, Code bits) {
    return choose(e, is_nan(e, as_float(e, bits)), constant_like(bits, INT32_MAX), bits);
}

// LLVM's saturating conversion is taken apart into scalars, so this builds one that is not.
static Code float_to_integer(Emitter *e, Code x, unsigned bits, bool is_signed) {
    LLVMTypeRef type = type_like(integer_type(e, bits), x);
    double limit = 2.0 * (double)((uint64_t)1 << (bits - 1 - is_signed));
    Code least = float_constant(e, x, is_signed ? -limit : 0);
    Code raised = choose(e, LLVMBuildFCmp(e->b, LLVMRealOGT, x, least, ""), x, least);
    Code result = LLVMBuildCast(e->b, is_signed ? LLVMFPToSI : LLVMFPToUI, raised, type, "");
    result = choose(e, LLVMBuildFCmp(e->b, LLVMRealOGE, x, float_constant(e, x, limit), ""),
                    constant_of(type, ir_low_bits(bits - is_signed)), result);
    return is_signed ? choose(e, is_nan(e, x), constant_of(type, 0), result) : result;
}

// The divider works beside the other units and needs no special cases. AVX-512's estimate is good
// enough for one Newton step, and takes subnormals.
static Code inverse_root(Emitter *e, Code x) {
    enum { LENGTH = 16 };
    unsigned count = is_vector(x) ? LLVMGetVectorSize(LLVMTypeOf(x)) : 0;
    Code one = float_constant(e, x, 1), pieces[MAX_LANES / LENGTH];
    if (!e->machine->has_masks || count < LENGTH)
        return binary(e, LLVMFDiv, one, simple_intrinsic(e, "llvm.sqrt", &x, 1));
    for (unsigned first = 0; first < count; first += LENGTH) {
        Code piece = slice(e, x, first, LENGTH), all = constant_of(integer_type(e, LENGTH), -1);
        pieces[first / LENGTH] =
            intrinsic(e, "llvm.x86.avx512.rsqrt14.ps.512", NULL, 0, (Code[]){piece, piece, all}, 3);
    }
    Code y = concatenate(e, pieces, count / LENGTH);
    Code root = LLVMBuildFNeg(e->b, binary(e, LLVMFMul, x, y), "");
    Code error = simple_intrinsic(e, "llvm.fma", (Code[]){root, y, one}, 3);
    Code half = binary(e, LLVMFMul, y, float_constant(e, x, 0.5));
    return choose(e, is_nan(e, error), y,
                  simple_intrinsic(e, "llvm.fma", (Code[]){half, error, y}, 3));
}

static Code float_result(Emitter *e, const IrValue *value, Code *operands) {
    static const char *const ROUNDINGS[] = {[IR_NEAREST] = "llvm.roundeven",
                                            [IR_DOWN] = "llvm.floor",
                                            [IR_UP] = "llvm.ceil",
                                            [IR_TOWARDS_ZERO] = "llvm.trunc"};
    Code x = operands[0];
    switch (value->op) {
    case IR_FADD: return binary(e, LLVMFAdd, x, operands[1]);
    case IR_FSUB: return binary(e, LLVMFSub, x, operands[1]);
    case IR_FMUL: return binary(e, LLVMFMul, x, operands[1]);
    case IR_FDIV: return binary(e, LLVMFDiv, x, operands[1]);
    case IR_FMA: return simple_intrinsic(e, "llvm.fma", operands, 3);
    case IR_FSQRT: return simple_intrinsic(e, "llvm.sqrt", operands, 1);
    case IR_FNEG: return LLVMBuildFNeg(e->b, x, "");
    case IR_FABS: return simple_intrinsic(e, "llvm.fabs", operands, 1);
    case IR_FMIN: return simple_intrinsic(e, "llvm.minimumnum", operands, 2);
    case IR_FMAX: return simple_intrinsic(e, "llvm.maximumnum", operands, 2);
    case IR_FROUND: return simple_intrinsic(e, ROUNDINGS[value->immediate], operands, 1);
    case IR_FRSQRT: return inverse_root(e, x);
    case IR_FCONVERT: return LLVMBuildFPCast(e->b, x, float_type(e, value->type, x), "");
    case IR_STOF: return LLVMBuildSIToFP(e->b, x, float_type(e, value->type, x), "");
    default: return LLVMBuildUIToFP(e->b, x, float_type(e, value->type, x), "");
    }
}

// Whether an operation with this operand might be dropped, as a product with 1 is.
static bool may_be_neutral(const IrValue *value, Code code) {
    enum { ONE = 0x3f800000 };
    uint64_t magnitude = value->immediate & INT32_MAX;
    return value->op == IR_CONSTANT ? !magnitude || magnitude == ONE : LLVMIsConstant(code);
}

// LLVM may fold as if there were subnormals, whatever a function's attributes say: flushing is only
// ever allowed, and never required. So it must not see the constants that would let it fold. One
// that it finds later, by following a store to a load, still escapes.
static void hide_constants(Emitter *e, const IrValue *value, Code *floats) {
    bool all_constant = true;
    for (unsigned i = 0; i < value->operand_count; i++) all_constant &= LLVMIsConstant(floats[i]);
    for (unsigned i = 0; i < value->operand_count; i++)
        if (all_constant ||
            (value->op != IR_FCOMPARE && may_be_neutral(value->operands[i], floats[i])))
            floats[i] = simple_intrinsic(e, "llvm.arithmetic.fence", &floats[i], 1);
}

Code emit_arithmetic(Emitter *e, const IrValue *value, const Code *operands) {
    if (value->op == IR_FCANONICAL) return canonical_nan(e, operands[0]);
    if (!ir_has(value->op, READS_FLOAT | MAKES_FLOAT)) return integer_operation(e, value, operands);
    Code floats[3] = {NULL};
    for (unsigned i = 0; i < value->operand_count; i++)
        floats[i] = ir_has(value->op, READS_FLOAT) ? as_float(e, operands[i]) : operands[i];
    if (e->flushes && ir_has(value->op, READS_FLOAT) && value->operands[0]->type == IR_I32)
        hide_constants(e, value, floats);
    // IrRelation has the bits of LLVM's predicates.
    if (value->op == IR_FCOMPARE)
        return LLVMBuildFCmp(e->b, (LLVMRealPredicate)value->immediate, floats[0], floats[1], "");
    if (value->op == IR_FTOS || value->op == IR_FTOU)
        return float_to_integer(e, floats[0], value->type, value->op == IR_FTOS);
    return as_bits(e, float_result(e, value, floats));
}
