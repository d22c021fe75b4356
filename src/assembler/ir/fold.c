// Every rule is exact for all inputs and moves towards one canonical form, so folding ends:
// constants go to the right and outwards, products by powers of two are shifts, and signed
// operations on numbers that cannot be negative are unsigned.
#include "assembler/ir/fold.h"

enum { MAX_PURE_OPERANDS = 3, SMALL_MASK = 32, MAX_INDEX_DEPTH = 4 };

static bool is_power_of_two(uint64_t bits) { return bits && !(bits & (bits - 1)); }

static bool is_by_constant(const IrValue *value, IrOp op) {
    return value->op == op && value->operands[1]->op == IR_CONSTANT;
}

static uint64_t constant_of(const IrValue *value) { return value->operands[1]->immediate; }

// A simpler value that agrees with `x` on the bits in `wanted`. This unpacks packed words.
static IrValue *only_bits(IrValue *x, uint64_t wanted) {
    if (x->op == IR_OR || x->op == IR_XOR)
        for (unsigned side = 0; side < 2; side++)
            if (!(x->operands[side]->possible & wanted))
                return only_bits(x->operands[!side], wanted);
    // An addend has no effect below its lowest bit.
    for (unsigned side = 0; x->op == IR_ADD && side < 2; side++)
        if (wanted <= ir_low_bits(ir_trailing_zeros(x->operands[side]->possible)))
            return only_bits(x->operands[!side], wanted);
    if (is_by_constant(x, IR_AND) && !(wanted & ~constant_of(x)))
        return only_bits(x->operands[0], wanted);
    return x;
}

static IrValue *fold_shift(IrBuilder *b, IrOp op, IrValue *x, uint64_t count) {
    uint64_t all = ir_type_mask(x->type);
    if (!count) return x;
    if (count >= x->type)
        return op == IR_ASHR ? ir_with(b, op, x, x->type - 1) : ir_constant(b, x->type, 0);
    if (is_by_constant(x, op)) return ir_with(b, op, x->operands[0], constant_of(x) + count);
    IrValue *simpler = only_bits(x, op == IR_SHL ? all >> count : all << count & all);
    if (simpler != x) return ir_with(b, op, simpler, count);
    if (op == IR_SHL && is_by_constant(x, IR_ADD))
        return ir_with(b, IR_ADD, ir_with(b, op, x->operands[0], count), constant_of(x) << count);
    if (op == IR_SHL || !is_by_constant(x, IR_SHL)) return NULL;
    IrValue *shifted = x->operands[0];
    if (op == IR_LSHR && constant_of(x) == count) return ir_with(b, IR_AND, shifted, all >> count);
    // LLVM's way to sign-extend the low half, scaled or not.
    if (op == IR_ASHR && x->type == IR_I64 && constant_of(x) == 32 && count <= 32) {
        IrValue *low = ir_convert(b, IR_TRUNC, IR_I32, shifted);
        return ir_with(b, IR_SHL, ir_convert(b, IR_SEXT, IR_I64, low), 32 - count);
    }
    return NULL;
}

static IrValue *invert_comparison(IrBuilder *b, IrValue *comparison) {
    IrValue *x = comparison->operands[0], *y = comparison->operands[1];
    const unsigned any = IR_EQUAL | IR_GREATER | IR_LESS | IR_UNORDERED;
    switch (comparison->op) {
    case IR_EQ: return ir_binary(b, IR_NE, x, y);
    case IR_NE: return ir_binary(b, IR_EQ, x, y);
    case IR_ULT: return ir_binary(b, IR_ULE, y, x);
    case IR_ULE: return ir_binary(b, IR_ULT, y, x);
    case IR_SLT: return ir_binary(b, IR_SLE, y, x);
    case IR_SLE: return ir_binary(b, IR_SLT, y, x);
    case IR_FCOMPARE: return ir_fcompare(b, comparison->immediate ^ any, x, y);
    default: return NULL;
    }
}

static IrValue *fold_equality(IrBuilder *b, IrOp op, IrValue *x, uint64_t c) {
    bool equal = op == IR_EQ;
    if (c > x->maximum || c & ~x->possible) return ir_constant(b, IR_I1, !equal);
    if (x->type == IR_I1) return equal == c ? x : ir_not(b, x);
    if (x->op == IR_ZEXT) return ir_with(b, op, x->operands[0], c);
    if (x->op == IR_SELECT && x->operands[1]->op == IR_CONSTANT &&
        x->operands[2]->op == IR_CONSTANT)
        return ir_select(b, x->operands[0], ir_with(b, op, x->operands[1], c),
                         ir_with(b, op, x->operands[2], c));
    return NULL;
}

static IrValue *fold_mask(IrBuilder *b, IrValue *x, uint64_t c) {
    if (!(x->possible & ~c)) return x;
    IrValue *simpler = only_bits(x, c);
    if (simpler != x) return ir_with(b, IR_AND, simpler, c);
    if (x->op == IR_ADD && c < SMALL_MASK && is_power_of_two(c + 1)) {
        IrValue *left = only_bits(x->operands[0], c), *right = only_bits(x->operands[1], c);
        if (left != x->operands[0] || right != x->operands[1])
            return ir_with(b, IR_AND, ir_binary(b, IR_ADD, left, right), c);
    }
    if (x->type == IR_I64 && c == UINT32_MAX)
        return ir_convert(b, IR_ZEXT, IR_I64, ir_convert(b, IR_TRUNC, IR_I32, x));
    return NULL;
}

static IrValue *fold_by_constant(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    uint64_t c = y->immediate, all = ir_type_mask(x->type);
    bool associates = op == IR_ADD || op == IR_MUL || op == IR_AND || op == IR_OR || op == IR_XOR;
    if (associates && is_by_constant(x, op))
        return ir_binary(b, op, x->operands[0], ir_binary(b, op, x->operands[1], y));
    switch (op) {
    case IR_ADD: return c ? NULL : x;
    case IR_SUB: return ir_with(b, IR_ADD, x, -c);
    case IR_MUL: return is_power_of_two(c) ? ir_with(b, IR_SHL, x, ir_trailing_zeros(c)) : NULL;
    case IR_UDIV: return is_power_of_two(c) ? ir_with(b, IR_LSHR, x, ir_trailing_zeros(c)) : NULL;
    case IR_UREM:
        if (x->maximum < c) return x;
        return is_power_of_two(c) ? ir_with(b, IR_AND, x, c - 1) : NULL;
    case IR_AND: return fold_mask(b, x, c);
    case IR_OR: return !c ? x : c == all ? y : NULL;
    case IR_XOR:
        if (!c) return x;
        return ir_has(x->op, COMPARES) && x->operand_count == 2 ? invert_comparison(b, x) : NULL;
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return fold_shift(b, op, x, c);
    case IR_UMIN: return x->maximum <= c ? x : NULL;
    case IR_EQ:
    case IR_NE: return fold_equality(b, op, x, c);
    default: return NULL;
    }
}

// The unsigned operation that agrees with `op` on these operands, or `op`.
static IrOp unsigned_form(IrOp op, const IrValue *x, const IrValue *y) {
    if (op == IR_ASHR && ir_is_natural(x)) return IR_LSHR;
    if (!ir_is_natural(x) || !ir_is_natural(y)) return op;
    return op == IR_SDIV ? IR_UDIV : op == IR_SREM ? IR_UREM : op;
}

// Comparisons stay signed, which vector units do best, but those with a known answer go.
static IrValue *fold_order(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    bool is_signed = op == IR_SLT || op == IR_SLE, strict = op == IR_SLT || op == IR_ULT;
    if (is_signed && !(ir_is_natural(x) && ir_is_natural(y))) return NULL;
    uint64_t least_x = x->op == IR_CONSTANT ? x->immediate : 0;
    uint64_t least_y = y->op == IR_CONSTANT ? y->immediate : 0;
    if (strict ? x->maximum < least_y : x->maximum <= least_y) return ir_constant(b, IR_I1, true);
    if (strict ? least_x >= y->maximum : least_x > y->maximum) return ir_constant(b, IR_I1, false);
    return NULL;
}

// Whether the value is made of narrow numbers, and so is no distance to another memory space.
static bool is_index(const IrValue *value, unsigned depth) {
    if (value->op == IR_CONSTANT || value->op == IR_ZEXT || value->op == IR_SEXT) return true;
    bool scales = value->op == IR_SHL || value->op == IR_MUL;
    return depth < MAX_INDEX_DEPTH && (scales || ir_is_sum(value)) &&
           is_index(value->operands[0], depth + 1) && is_index(value->operands[1], depth + 1);
}

static IrValue *fold_binary(IrBuilder *b, IrOp op, IrValue *x, IrValue *y) {
    if (ir_has(op, COMMUTES) && x->op == IR_CONSTANT && y->op != IR_CONSTANT)
        return ir_binary(b, op, y, x);
    if (unsigned_form(op, x, y) != op) return ir_binary(b, unsigned_form(op, x, y), x, y);
    if (op == IR_ULT || op == IR_ULE || op == IR_SLT || op == IR_SLE)
        return fold_order(b, op, x, y);
    if (x == y && (op == IR_AND || op == IR_OR)) return x;
    if (x == y && (op == IR_SUB || op == IR_XOR)) return ir_constant(b, x->type, 0);
    // An offset moves inside a conversion, which leaves the conversion next to the access.
    for (unsigned side = 0; op == IR_ADD && side < 2; side++) {
        IrValue *pointer = side ? y : x, *offset = side ? x : y;
        if (pointer->op == IR_TO_GENERIC && is_index(offset, 0))
            return ir_space(b, IR_TO_GENERIC, pointer->immediate,
                            ir_binary(b, IR_ADD, pointer->operands[0], offset));
    }
    // LLVM turns an addition to an aligned stack address into an OR.
    if (op == IR_OR && y->op == IR_CONSTANT) {
        const IrValue *base = x->op == IR_TO_GENERIC ? x->operands[0] : x;
        uint64_t offset = is_by_constant(base, IR_ADD) ? constant_of(base) : 0;
        if (offset) base = base->operands[0];
        if (base->op == IR_OBJECT && !(offset & y->immediate) &&
            y->immediate < b->function->objects.items[base->immediate].alignment)
            return ir_binary(b, IR_ADD, x, y);
    }
    return y->op == IR_CONSTANT ? fold_by_constant(b, op, x, y) : NULL;
}

static bool is_extension(const IrValue *x) { return x->op == IR_ZEXT || x->op == IR_SEXT; }

static bool narrows_freely(const IrValue *x, IrType type) {
    return x->op == IR_CONSTANT || (is_extension(x) && x->operands[0]->type <= type);
}

static IrValue *fold_truncation(IrBuilder *b, IrType type, IrValue *x) {
    IrValue *simpler = only_bits(x, ir_type_mask(type));
    if (simpler != x) return ir_convert(b, IR_TRUNC, type, simpler);
    if (x->op == IR_TRUNC || is_extension(x))
        return ir_resize(b, type, x->op == IR_SEXT, x->operands[0]);
    bool modular = x->op == IR_ADD || x->op == IR_SUB || x->op == IR_MUL || x->op == IR_AND ||
                   x->op == IR_OR || x->op == IR_XOR || is_by_constant(x, IR_SHL);
    if (modular && type != IR_I1 && narrows_freely(x->operands[0], type) &&
        narrows_freely(x->operands[1], type))
        return ir_binary(b, x->op, ir_convert(b, IR_TRUNC, type, x->operands[0]),
                         ir_convert(b, IR_TRUNC, type, x->operands[1]));
    return NULL;
}

static IrValue *fold_unary(IrBuilder *b, IrOp op, IrType type, uint64_t immediate, IrValue *x) {
    switch (op) {
    case IR_TRUNC: return type == x->type ? x : fold_truncation(b, type, x);
    case IR_SEXT:
        if (type == x->type) return x;
        if (ir_is_natural(x)) return ir_convert(b, IR_ZEXT, type, x);
        return x->op == IR_SEXT ? ir_convert(b, op, type, x->operands[0]) : NULL;
    case IR_ZEXT:
        if (type == x->type) return x;
        if (x->op == IR_TRUNC && x->operands[0]->maximum <= ir_type_mask(x->type))
            return ir_resize(b, type, false, x->operands[0]);
        return x->op == IR_ZEXT ? ir_convert(b, op, type, x->operands[0]) : NULL;
    case IR_UTOF: return ir_is_natural(x) ? ir_convert(b, IR_STOF, type, x) : NULL;
    case IR_FROM_GENERIC:
        return x->op == IR_TO_GENERIC && x->immediate == immediate ? x->operands[0] : NULL;
    case IR_IS_SPACE:
        return x->op == IR_TO_GENERIC ? ir_constant(b, IR_I1, x->immediate == immediate) : NULL;
    default: return NULL;
    }
}

static IrValue *fold_select(IrBuilder *b, IrValue *condition, IrValue *x, IrValue *y) {
    if (condition->op == IR_CONSTANT) return condition->immediate ? x : y;
    if (x == y) return x;
    if (is_by_constant(condition, IR_XOR)) return ir_select(b, condition->operands[0], y, x);
    if (x->op == IR_SELECT && x->operands[0] == condition)
        return ir_select(b, condition, x->operands[1], y);
    if (y->op == IR_SELECT && y->operands[0] == condition)
        return ir_select(b, condition, x, y->operands[2]);
    if (x->op == IR_TO_GENERIC && y->op == IR_TO_GENERIC && x->immediate == y->immediate)
        return ir_space(b, IR_TO_GENERIC, x->immediate,
                        ir_select(b, condition, x->operands[0], y->operands[0]));
    if (x->type != IR_I1) return NULL;
    if (x->op == IR_CONSTANT)
        return x->immediate ? ir_binary(b, IR_OR, condition, y)
                            : ir_binary(b, IR_AND, ir_not(b, condition), y);
    if (y->op == IR_CONSTANT)
        return y->immediate ? ir_binary(b, IR_OR, ir_not(b, condition), x)
                            : ir_binary(b, IR_AND, condition, x);
    return NULL;
}

IrValue *ir_fold(IrBuilder *b, IrOp op, IrType type, uint64_t immediate, IrValue *const *operands) {
    unsigned count = ir_op_operand_count(op), constant_count = 0;
    uint64_t constants[MAX_PURE_OPERANDS] = {0}, result;
    IrValue *bare[MAX_PURE_OPERANDS];
    bool stripped = false;
    for (unsigned i = 0; i < count; i++) {
        constant_count += operands[i]->op == IR_CONSTANT;
        constants[i] = operands[i]->immediate;
        // A conversion passes a NaN's payload on, so it must see the right one.
        bool strips =
            ir_has(op, READS_FLOAT) && op != IR_FCONVERT && operands[i]->op == IR_FCANONICAL;
        bare[i] = strips ? operands[i]->operands[0] : operands[i];
        stripped |= strips;
    }
    if (constant_count == count && ir_evaluate(op, type, operands[0]->type, constants, &result))
        return ir_constant(b, type, result);
    if (stripped) return ir_build(b, op, type, immediate, count, bare);
    if (op == IR_SELECT) return fold_select(b, operands[0], operands[1], operands[2]);
    if (count == 1) return fold_unary(b, op, type, immediate, operands[0]);
    if (count == 2 && !ir_has(op, READS_FLOAT)) return fold_binary(b, op, operands[0], operands[1]);
    return NULL;
}
