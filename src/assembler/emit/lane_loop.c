#include "assembler/emit/emitter.h"

Code take_buffer(Emitter *e) {
    if (e->buffers_in_use == e->buffers.count) {
        Code buffer = new_variable(e, LLVMArrayType2(e->i64, e->width));
        LLVMSetAlignment(buffer, e->machine->vector_bits / 8);
        LIST_PUSH(e->arena, &e->buffers, buffer);
    }
    return e->buffers.items[e->buffers_in_use++];
}

Code buffer_element(Emitter *e, Code buffer, LLVMTypeRef type, Code lane) {
    return LLVMBuildGEP2(e->b, type, buffer, &lane, 1, "");
}

static Code distance_table(Emitter *e, const IrValue *value, unsigned segment) {
    uint64_t distances[MAX_LANES];
    for (unsigned lane = 0; lane < e->width; lane++)
        distances[lane] = lane_distance(e->lanes, value, lane & -segment, lane);
    Code elements = constant_vector(e, value->type, distances, e->width);
    Code table = LLVMAddGlobal(e->module, LLVMTypeOf(elements), "distances");
    LLVMSetInitializer(table, elements);
    LLVMSetGlobalConstant(table, true);
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(table, LLVMGlobalUnnamedAddr);
    return table;
}

LaneSource lane_source(Emitter *e, const IrValue *value) {
    unsigned segment = shape_of(e->lanes, value)->segment;
    LaneSource source = {.type = integer_type(e, value->type), .segment = segment};
    if (segment == 1) {
        source.array = take_buffer(e);
        store(e, vector_of(e, value), source.array);
        return source;
    }
    if (!is_flat(e->lanes, value, segment)) source.distances = distance_table(e, value, segment);
    if (segment == e->width) {
        source.scalar = scalar_of(e, value, 0);
        return source;
    }
    source.array = take_buffer(e);
    for (unsigned lane = 0; lane < e->width; lane += segment)
        store(e, scalar_of(e, value, lane),
              byte_offset_by(e, source.array, lane / segment * (value->type / 8)));
    return source;
}

Code read_lane(Emitter *e, const LaneSource *source, Code lane) {
    Code value = source->scalar;
    if (!value) {
        Code index = with_constant(e, LLVMLShr, lane, ir_trailing_zeros(source->segment));
        value = load(e, source->type, buffer_element(e, source->array, source->type, index));
    }
    if (!source->distances) return value;
    return binary(e, LLVMAdd, value,
                  load(e, source->type, buffer_element(e, source->distances, source->type, lane)));
}

LaneLoop begin_lanes(Emitter *e, Code mask) {
    Code all = resize(e, mask, 64, false);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(e->b);
    LaneLoop loop = {.top = new_block(e)};
    go_on_in(e, loop.top);
    loop.remaining = LLVMBuildPhi(e->b, e->i64, "");
    LLVMAddIncoming(loop.remaining, &all, &before, 1);
    loop.lane = lowest_lane(e, loop.remaining);
    return loop;
}

void end_lanes(Emitter *e, LaneLoop loop) {
    Code rest = binary(e, LLVMAnd, loop.remaining, with_constant(e, LLVMAdd, loop.remaining, -1));
    LLVMBasicBlockRef bottom = LLVMGetInsertBlock(e->b), behind = new_block(e);
    LLVMAddIncoming(loop.remaining, &rest, &bottom, 1);
    LLVMBuildCondBr(e->b, compare_with(e, LLVMIntNE, rest, 0), loop.top, behind);
    go_on_in(e, behind);
}
