// Stores. Where lanes share an address, the highest one wins.
#include "assembler/emit/emitter.h"

typedef struct Store {
    const IrValue *access;
    IrValue *const *elements;
    Address address;
    IrSpace space;
    unsigned size, count;
} Store;

// If the lanes' elements fill a run of memory, gives its start and, for each of its elements, the
// index in the concatenation of the lanes' vectors.
static bool fills_run(const Store *s, unsigned first, unsigned lane_count, int64_t *start,
                      uint64_t *indices) {
    const int64_t *offsets = &s->address.offsets[first];
    unsigned count = lane_count * s->count;
    *start = offsets[0];
    for (unsigned lane = 0; lane < lane_count; lane++)
        if (offsets[lane] < *start) *start = offsets[lane];
    for (unsigned i = 0; i < count; i++) indices[i] = count;
    for (unsigned i = 0; i < count; i++) {
        int64_t position = offsets[i % lane_count] - *start + i / lane_count * s->size;
        if (position % s->size || position / s->size >= count ||
            indices[position / s->size] != count)
            return false;
        indices[position / s->size] = i;
    }
    return true;
}

// Every lane's elements are stored, so all must be on.
static void store_pattern(Emitter *e, const Store *s) {
    Code *vectors = NEW_ARRAY(e->arena, Code, s->count),
         *slices = NEW_ARRAY(e->arena, Code, s->count);
    uint64_t *indices = NEW_ARRAY(e->arena, uint64_t, MAX_LANES * s->count);
    for (unsigned i = 0; i < s->count; i++) vectors[i] = vector_of(e, s->elements[i]);
    unsigned run = s->address.run, longest = e->machine->vector_bits / (8 * s->size);
    if (longest > run || (s->count == 1 && address_steps_by(e->lanes, &s->address, s->size)))
        longest = run;
    Code pointer = NULL;
    for (unsigned first = 0, lane_count; first < e->width; first += lane_count) {
        if (first % run == 0) pointer = run_pointer(e, &s->address, s->space, first);
        int64_t start;
        lane_count = longest;
        if (can_transpose(8 * s->size, s->count, lane_count)) {
            Code pointers[MAX_LANES];
            for (unsigned lane = 0; lane < lane_count; lane++)
                pointers[lane] = byte_offset_by(e, pointer, s->address.offsets[first + lane]);
            for (unsigned i = 0; i < s->count; i++)
                slices[i] = slice(e, vectors[i], first, lane_count);
            store_transposed(e, pointers, lane_count, slices, s->count);
            continue;
        }
        while (first % lane_count || !fills_run(s, first, lane_count, &start, indices))
            lane_count /= 2;
        Code block;
        if (lane_count * s->count == 1) {
            block = extract(e, vectors[0], first);
        } else {
            for (unsigned i = 0; i < s->count; i++)
                slices[i] = slice(e, vectors[i], first, lane_count);
            block = permute(e, concatenate(e, slices, s->count), indices, lane_count * s->count);
        }
        store(e, block, byte_offset_by(e, pointer, start));
    }
}

// Of contiguous single elements. No other worker touches private memory, so there the old
// contents can be written back.
static void store_masked(Emitter *e, const Store *s) {
    unsigned run = s->address.run;
    Code vector = vector_of(e, s->elements[0]);
    for (unsigned first = 0; first < e->width; first += run) {
        Code part = slice(e, vector, first, run), on = run_predicates(e, first, run, 8 * s->size);
        Code pointer = safe_run_pointer(e, &s->address, s->space, first);
        if (e->machine->has_masks)
            intrinsic(e, "llvm.masked.store", (LLVMTypeRef[]){LLVMTypeOf(part), e->pointer}, 2,
                      (Code[]){part, pointer, on}, 3);
        else
            store_blended(e, on, part, pointer);
    }
}

static void store_one(Emitter *e, const Store *s, Code pointer, const Code *elements) {
    Code whole = elements[0];
    if (s->count > 1) {
        whole = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(whole), s->count));
        for (unsigned i = 0; i < s->count; i++)
            whole = LLVMBuildInsertElement(e->b, whole, elements[i], constant_of(e->i32, i), "");
    }
    LLVMSetVolatile(store(e, whole, pointer), s->access->access.order == IR_ORDERED);
}

static void store_each_lane(Emitter *e, const Store *s) {
    LaneSource *sources = NEW_ARRAY(e->arena, LaneSource, s->count);
    Code *elements = NEW_ARRAY(e->arena, Code, s->count);
    for (unsigned i = 0; i < s->count; i++) sources[i] = lane_source(e, s->elements[i]);
    LanePointers pointers = lane_pointers(e, &s->address, s->space);
    bool once = is_uniform(e->lanes, s->access->operands[0]);
    LaneLoop loop = once ? (LaneLoop){.lane = highest_lane(e, e->mask)} : begin_lanes(e, e->mask);
    for (unsigned i = 0; i < s->count; i++) elements[i] = read_lane(e, &sources[i], loop.lane);
    store_one(e, s, lane_pointer(e, &pointers, loop.lane), elements);
    if (!once) end_lanes(e, loop);
}

static void store_scattered(Emitter *e, const Store *s) {
    bool common = s->address.segment == 1 || s->address.guess;
    if (!common || !e->machine->has_masks || s->count > 1 || s->size < 4) {
        store_each_lane(e, s);
        return;
    }
    Code operands[] = {vector_of(e, s->elements[0]), pointer_vector(e, &s->address, s->space),
                       mask_vector(e, e->mask, 8 * s->size)};
    intrinsic(e, "llvm.masked.scatter",
              (LLVMTypeRef[]){LLVMTypeOf(operands[0]), LLVMTypeOf(operands[1])}, 2, operands, 3);
}

static void store_likely_pattern(Emitter *e, const Store *s) {
    bool masked = !e->is_full && s->count == 1 &&
                  address_steps_by(e->lanes, &s->address, s->size) &&
                  (e->machine->has_masks || s->address.is_private);
    Code holds = both(e, test_pattern(e, &s->address), masked ? NULL : test_full(e));
    LLVMBasicBlockRef otherwise = holds ? new_block(e) : NULL;
    if (holds) {
        LLVMBasicBlockRef usual = new_block(e);
        branch_likely(e, holds, usual, otherwise);
        go_on_in(e, usual);
    }
    if (masked)
        store_masked(e, s);
    else
        store_pattern(e, s);
    if (!holds) return;
    LLVMBasicBlockRef behind = new_block(e);
    LLVMBuildBr(e->b, behind);
    go_on_in(e, otherwise);
    e->is_fallback = !s->address.guess;
    store_scattered(e, s);
    e->is_fallback = false;
    go_on_in(e, behind);
}

void emit_store(Emitter *e, const IrValue *access) {
    Store s = {.access = access,
               .elements = access->operands + 1,
               .space = access->access.space,
               .size = ir_access_type(access) / 8,
               .count = access->access.count};
    analyse_address(e->lanes, access, &s.address);
    bool between_workers = access->access.order == IR_ORDERED && !s.address.is_private;
    if (between_workers) LLVMBuildFence(e->b, LLVMAtomicOrderingRelease, false, "");
    if (between_workers || is_uniform(e->lanes, access->operands[0]))
        store_each_lane(e, &s);
    else if (s.address.segment > 1)
        store_likely_pattern(e, &s);
    else
        store_scattered(e, &s);
}
