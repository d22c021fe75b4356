// Operations between the lanes of a warp. The gang is a warp here.
#include "assembler/emit/emitter.h"

static Code shuffle(Emitter *e, const IrValue *value) {
    const IrValue *source = value->operands[1];
    Code vector = vector_of(e, value->operands[0]);
    // The GPU reads zero from a lane that does not take part.
    if (!e->is_full) vector = blend(e, e->mask, vector, constant_like(vector, 0));
    if (is_fixed(e->lanes, source)) {
        uint64_t indices[WARP_SIZE];
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            indices[lane] = shape_of(e->lanes, source)->pattern[lane] % WARP_SIZE;
        return is_uniform(e->lanes, value) ? extract(e, vector, indices[0])
                                           : permute(e, vector, indices, WARP_SIZE);
    }
    Code buffer = take_buffer(e);
    store(e, vector, buffer);
    Code lanes = is_uniform(e->lanes, value) ? scalar_of(e, source, 0) : vector_of(e, source);
    Code pointers =
        buffer_element(e, buffer, e->i32, with_constant(e, LLVMAnd, lanes, WARP_SIZE - 1));
    if (is_uniform(e->lanes, value)) return load(e, e->i32, pointers);
    Code all = LLVMConstAllOnes(type_like(integer_type(e, 1), vector));
    return intrinsic(e, "llvm.masked.gather",
                     (LLVMTypeRef[]){LLVMTypeOf(vector), LLVMTypeOf(pointers)}, 2,
                     (Code[]){pointers, all, constant_like(vector, 0)}, 3);
}

static Code reduce(Emitter *e, const IrValue *value, Code members) {
    static const struct {
        const char *name;
        uint32_t neutral;
    } REDUCTIONS[IR_OP_COUNT] = {
        [IR_ADD] = {"llvm.vector.reduce.add", 0},
        [IR_AND] = {"llvm.vector.reduce.and", UINT32_MAX},
        [IR_OR] = {"llvm.vector.reduce.or", 0},
        [IR_XOR] = {"llvm.vector.reduce.xor", 0},
        [IR_UMIN] = {"llvm.vector.reduce.umin", UINT32_MAX},
        [IR_UMAX] = {"llvm.vector.reduce.umax", 0},
        [IR_SMIN] = {"llvm.vector.reduce.smin", INT32_MAX},
        [IR_SMAX] = {"llvm.vector.reduce.smax", (uint32_t)INT32_MIN},
    };
    Code vector = vector_of(e, value->operands[0]);
    vector = blend(e, binary(e, LLVMAnd, members, e->mask), vector,
                   constant_like(vector, REDUCTIONS[value->immediate].neutral));
    return simple_intrinsic(e, REDUCTIONS[value->immediate].name, &vector, 1);
}

static Code match(Emitter *e, const IrValue *value, Code own) {
    Code same = compare(e, LLVMIntEQ, vector_of(e, value->operands[0]), splat(e, own, WARP_SIZE));
    return binary(e, LLVMAnd, mask_bits(e, same), e->mask);
}

// The result for each lane follows from that lane's last operand.
static Code for_each_lane(Emitter *e, const IrValue *value,
                          Code (*operation)(Emitter *, const IrValue *, Code)) {
    Code results = take_buffer(e);
    LaneSource source = lane_source(e, value->operands[value->operand_count - 1]);
    LaneLoop loop = begin_lanes(e, e->mask);
    store(e, operation(e, value, read_lane(e, &source, loop.lane)),
          buffer_element(e, results, e->i32, loop.lane));
    end_lanes(e, loop);
    return load(e, LLVMVectorType(e->i32, WARP_SIZE), results);
}

void emit_warp_operation(Emitter *e, const IrValue *value) {
    Code *result = &e->values[value->id].parts[0];
    switch (value->op) {
    case IR_BALLOT: *result = binary(e, LLVMAnd, bits_of(e, value->operands[0]), e->mask); break;
    case IR_SHUFFLE: *result = shuffle(e, value); break;
    case IR_MATCH: *result = for_each_lane(e, value, match); break;
    case IR_REDUCE:
        *result = is_uniform(e->lanes, value)
                      ? reduce(e, value, scalar_of(e, value->operands[1], 0))
                      : for_each_lane(e, value, reduce);
        break;
    default: break; // CONVERGE has done its work by fixing the width.
    }
}
