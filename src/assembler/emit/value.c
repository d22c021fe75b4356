#include "assembler/emit/emitter.h"

enum { MAX_LOGIC_DEPTH = 5 };

static Code load_leaf(Emitter *e, const IrValue *leaf) {
    Code base = e->block;
    uint64_t offset = leaf->immediate;
    if (leaf->op == IR_RESTORE_COMMON) base = e->frame;
    if (leaf->op == IR_ARGUMENT)
        base = load(e, e->pointer, byte_offset_by(e, base, offsetof(NativeBlock, parameters)));
    if (leaf->op == IR_VARIABLE) {
        base = load(e, e->pointer, byte_offset_by(e, base, offsetof(NativeBlock, variables)));
        offset *= sizeof(uint64_t);
    }
    return load(e, integer_type(e, leaf->type), byte_offset_by(e, base, (int64_t)offset));
}

static Code leaf_code(Emitter *e, const IrValue *leaf) {
    if (leaf->op == IR_THREAD) return e->first_thread;
    Code *code = &e->values[leaf->id].parts[0];
    if (*code) return *code;
    LLVMBuilderRef here = e->b;
    e->b = e->region_prologue ? e->region_prologue : e->prologue;
    *code = load_leaf(e, leaf);
    e->b = here;
    return *code;
}

Code scalar_of(Emitter *e, const IrValue *value, unsigned lane) {
    const Shape *shape = shape_of(e->lanes, value);
    if (is_varying(e->lanes, value)) return extract(e, vector_of(e, value), lane);
    if (is_fixed(e->lanes, value))
        return constant_of(integer_type(e, value->type), shape->pattern[lane]);
    Code first =
        value->block ? e->values[value->id].parts[lane / shape->segment] : leaf_code(e, value);
    return with_constant(e, LLVMAdd, first,
                         lane_distance(e->lanes, value, lane & -shape->segment, lane));
}

Code vector_of(Emitter *e, const IrValue *value) {
    const Shape *shape = shape_of(e->lanes, value);
    if (is_kept_as_bits(e, value)) return mask_vector(e, e->values[value->id].parts[0], 32);
    if (is_varying(e->lanes, value)) return e->values[value->id].parts[0];
    if (is_fixed(e->lanes, value)) return constant_vector(e, value->type, shape->pattern, e->width);
    Code segments[MAX_SEGMENTS];
    uint64_t distances[MAX_LANES];
    for (unsigned lane = 0; lane < e->width; lane++) {
        unsigned first = lane & -shape->segment;
        distances[lane] = lane_distance(e->lanes, value, first, lane);
        if (lane == first)
            segments[lane / shape->segment] = splat(e, scalar_of(e, value, lane), shape->segment);
    }
    Code bases = concatenate(e, segments, e->width / shape->segment);
    if (is_flat(e->lanes, value, shape->segment)) return bases;
    return binary(e, LLVMAdd, bases, constant_vector(e, value->type, distances, e->width));
}

Code mask_bits(Emitter *e, Code predicates) {
    return LLVMBuildBitCast(e->b, predicates, integer_type(e, e->width), "");
}

// The lanes of a segment where `counter < limit`, for a counter that rises by one in each.
static Code lanes_below(Emitter *e, Code counter, Code limit, unsigned length) {
    Code count = binary(e, LLVMSub, limit, counter);
    count = simple_intrinsic(e, "llvm.smax", (Code[]){count, constant_like(count, 0)}, 2);
    count = simple_intrinsic(e, "llvm.smin", (Code[]){count, constant_like(count, length)}, 2);
    Code below = with_constant(e, LLVMAdd, binary(e, LLVMShl, constant_like(count, 1), count), -1);
    if (length == 64)
        below = choose(e, compare_with(e, LLVMIntEQ, count, 64), constant_like(below, -1), below);
    return resize(e, below, e->width, false);
}

static bool counts_lanes(const Emitter *e, const IrValue *value) {
    const Shape *shape = shape_of(e->lanes, value);
    if (shape->segment != e->width || value->type != IR_I32) return false;
    for (unsigned lane = 1; lane < e->width; lane++)
        if (lane_distance(e->lanes, value, 0, lane) != lane) return false;
    // It must not wrap within the gang.
    return ir_is_natural(value) ||
           (1ull << shape->known >= e->width && !(shape->pattern[0] % e->width));
}

// Which operand counts lanes, if the predicate compares such a counter with a limit; else -1.
static int counter_side(const Emitter *e, const IrValue *predicate) {
    for (int side = 0; predicate->op >= IR_ULT && predicate->op <= IR_SLE && side < 2; side++)
        if (is_uniform(e->lanes, predicate->operands[!side]) &&
            counts_lanes(e, predicate->operands[side]))
            return side;
    return -1;
}

static Code bits_of_bound(Emitter *e, const IrValue *predicate, int side) {
    IrOp op = predicate->op;
    bool is_signed = op == IR_SLT || op == IR_SLE, strict = op == IR_ULT || op == IR_SLT;
    Code counter = resize(e, scalar_of(e, predicate->operands[side], 0), 64, is_signed);
    Code limit = resize(e, scalar_of(e, predicate->operands[!side], 0), 64, is_signed);
    Code below =
        lanes_below(e, counter, with_constant(e, LLVMAdd, limit, strict == side), e->width);
    return side ? LLVMBuildNot(e->b, below, "") : below;
}

// Whether the predicate combines others of which some need no vectors.
static bool is_scalar_logic(const Emitter *e, const IrValue *predicate, unsigned depth) {
    if (predicate->op < IR_AND || predicate->op > IR_XOR || depth == MAX_LOGIC_DEPTH) return false;
    for (unsigned i = 0; i < 2; i++) {
        const IrValue *operand = predicate->operands[i];
        if (!is_varying(e->lanes, operand) || is_kept_as_bits(e, operand) ||
            counter_side(e, operand) >= 0 || is_scalar_logic(e, operand, depth + 1))
            return true;
    }
    return false;
}

static Code bits_within(Emitter *e, const IrValue *predicate, unsigned depth) {
    LLVMTypeRef type = integer_type(e, e->width);
    unsigned length = shape_of(e->lanes, predicate)->segment;
    if (is_kept_as_bits(e, predicate)) return e->values[predicate->id].parts[0];
    if (is_fixed(e->lanes, predicate)) {
        uint64_t bits = 0;
        for (unsigned lane = 0; lane < e->width; lane++)
            bits |= (shape_of(e->lanes, predicate)->pattern[lane] & 1) << lane;
        return constant_of(type, bits);
    }
    if (length > 1 && is_flat(e->lanes, predicate, length)) {
        Code bits = constant_of(type, 0);
        for (unsigned lane = 0; lane < e->width; lane += length) {
            Code all = resize(e, scalar_of(e, predicate, lane), e->width, true);
            bits = binary(e, LLVMOr, with_constant(e, LLVMAnd, all, ir_low_bits(length) << lane),
                          bits);
        }
        return bits;
    }
    if (is_scalar_logic(e, predicate, depth)) {
        LLVMOpcode opcode = predicate->op == IR_AND  ? LLVMAnd
                            : predicate->op == IR_OR ? LLVMOr
                                                     : LLVMXor;
        return binary(e, opcode, bits_within(e, predicate->operands[0], depth + 1),
                      bits_within(e, predicate->operands[1], depth + 1));
    }
    int side = counter_side(e, predicate);
    return side >= 0 ? bits_of_bound(e, predicate, side) : mask_bits(e, vector_of(e, predicate));
}

Code bits_of(Emitter *e, const IrValue *predicate) { return bits_within(e, predicate, 0); }

Code mask_vector(Emitter *e, Code mask, unsigned bits) {
    unsigned width = element_bits(mask);
    if (e->machine->has_masks || LLVMIsConstant(mask))
        return LLVMBuildBitCast(e->b, mask, LLVMVectorType(integer_type(e, 1), width), "");
    // Testing the bits in elements of the right size spares LLVM from widening bytes.
    unsigned length = width < bits ? width : bits;
    Code pieces[MAX_LANES / 8];
    uint64_t lane_bits[MAX_LANES];
    for (unsigned lane = 0; lane < width; lane++) {
        lane_bits[lane] = (uint64_t)1 << lane % length;
        if (lane % length) continue;
        Code shifted = with_constant(e, LLVMLShr, mask, lane);
        pieces[lane / length] = splat(e, resize(e, shifted, bits, false), length);
    }
    Code wanted = constant_vector(e, bits, lane_bits, width);
    return compare(e, LLVMIntEQ, binary(e, LLVMAnd, concatenate(e, pieces, width / length), wanted),
                   wanted);
}

Code run_predicates(Emitter *e, unsigned first, unsigned count, unsigned bits) {
    return mask_vector(e, resize(e, with_constant(e, LLVMLShr, e->mask, first), count, false),
                       bits);
}

Code blend(Emitter *e, Code mask, Code if_on, Code if_off) {
    if (is_vector(if_on))
        return choose(e, mask_vector(e, mask, element_bits(if_on)), if_on, if_off);
    // `if_off` may be undef, which need not be the same at two uses.
    return binary(e, LLVMOr, binary(e, LLVMAnd, if_on, mask),
                  binary(e, LLVMAnd, if_off, LLVMBuildNot(e->b, mask, "")));
}

Code test_full(Emitter *e) {
    return e->is_full ? NULL : compare_with(e, LLVMIntEQ, e->mask, UINT64_MAX);
}

Code lowest_lane(Emitter *e, Code mask) {
    Code wide = resize(e, mask, 64, false);
    return simple_intrinsic(e, "llvm.cttz", (Code[]){wide, constant_of(integer_type(e, 1), true)},
                            2);
}

Code highest_lane(Emitter *e, Code mask) {
    Code operands[] = {resize(e, mask, 64, false), constant_of(integer_type(e, 1), true)};
    return with_constant(e, LLVMXor, simple_intrinsic(e, "llvm.ctlz", operands, 2), 63);
}

void define_parts(Emitter *e, const IrValue *tuple, const Code *elements) {
    for (const IrValue *part = tuple->next; part->op == IR_PART; part = part->next)
        e->values[part->id].parts[0] = elements[part->immediate];
}
