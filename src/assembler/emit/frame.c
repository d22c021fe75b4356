// What a region leaves in the frame for the next: saved values, and where its threads now stand.
#include "assembler/emit/emitter.h"

Code gang_bits_pointer(Emitter *e, Code array) {
    return byte_offset(e, array,
                       resize(e, with_constant(e, LLVMLShr, e->first_thread, 3), 64, false));
}

// The gang's elements of an array in the frame that has one for each thread.
static Code row_pointer(Emitter *e, uint64_t offset, unsigned bits) {
    Code start = with_constant(e, LLVMMul, resize(e, e->first_thread, 64, false), bits / 8);
    return byte_offset_by(e, byte_offset(e, e->frame, start), (int64_t)offset);
}

static unsigned stored_bits(IrType type) { return type == IR_I1 ? IR_I8 : type; }

static void save(Emitter *e, uint64_t offset, const IrValue *value) {
    unsigned bits = stored_bits(value->type);
    Code pointer = row_pointer(e, offset, bits),
         vector = resize(e, vector_of(e, value), bits, true);
    if (e->is_alone)
        store(e, vector, pointer);
    else
        store_blended(e, mask_vector(e, e->mask, bits), vector, pointer);
}

static Code restore(Emitter *e, const IrValue *value) {
    unsigned bits = stored_bits(value->type);
    Code vector = load(e, LLVMVectorType(integer_type(e, bits), e->width),
                       row_pointer(e, value->immediate, bits));
    return value->type == IR_I1 ? compare_with(e, LLVMIntSLT, vector, 0) : vector;
}

static void save_common(Emitter *e, uint64_t offset, const IrValue *value) {
    // The region's own analysis may not see that the lanes agree.
    Code scalar =
        is_uniform(e->lanes, value)
            ? scalar_of(e, value, 0)
            : LLVMBuildExtractElement(e->b, vector_of(e, value), lowest_lane(e, e->mask), "");
    store(e, scalar, byte_offset_by(e, e->frame, (int64_t)offset));
}

static void add_gang_bits(Emitter *e, uint64_t offset) {
    Code pointer = gang_bits_pointer(e, byte_offset_by(e, e->frame, (int64_t)offset));
    store(e, binary(e, LLVMOr, load(e, LLVMTypeOf(e->mask), pointer), e->mask), pointer);
}

static void arrive(Emitter *e, const IrValue *value) {
    const Kernel *kernel = e->kernel;
    if (!kernel->scheduled) {
        store(e, constant_of(e->i32, value->immediate), e->next_point);
        if (kernel->thins) add_gang_bits(e, kernel->alive_offset);
        return;
    }
    NativeWait wait = kernel->regions.items[value->immediate].wait;
    if (wait != WAIT_NONE) save(e, offsetof(NativeWaiting, operands[0]), value->operands[0]);
    if (wait != WAIT_NONE && wait != WAIT_WARP)
        save(e, offsetof(NativeWaiting, operands[1]), value->operands[1]);
    add_gang_bits(e, offsetof(NativeWaiting, arrived) +
                         value->immediate * sizeof(uint32_t[MAX_BLOCK_WARPS]));
}

void emit_frame_operation(Emitter *e, const IrValue *value) {
    switch (value->op) {
    case IR_RESTORE: e->values[value->id].parts[0] = restore(e, value); break;
    case IR_SAVE: save(e, value->immediate, value->operands[0]); break;
    case IR_SAVE_COMMON: save_common(e, value->immediate, value->operands[0]); break;
    default: arrive(e, value); break;
    }
}
