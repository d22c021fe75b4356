// Loads. Where the address has a pattern, they are plain vector loads and shuffles; a gather, or a
// loop over the lanes, serves the rest and the cases in which the pattern does not hold.
#include "assembler/emit/emitter.h"

#include <stdlib.h>

enum { MAX_GATHERED_FIELDS = 2 };

typedef struct Load {
    const IrValue *access;
    Address address;
    IrSpace space;
    LLVMTypeRef type; // of an element
    unsigned size, count;
} Load;

// Equal runs of adjacent elements that cover what some lanes need.
typedef struct Windows {
    unsigned length, count;
    int64_t *starts;
} Windows;

static int by_position(const void *a, const void *b) {
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

// `positions` rise. Returns no windows if they would reach outside the positions.
static Windows cover(Emitter *e, const Load *l, const int64_t *positions, unsigned count,
                     unsigned length) {
    Windows windows = {length, 0, NEW_ARRAY(e->arena, int64_t, count)};
    int64_t bytes = (int64_t)length * l->size, last_start = positions[count - 1] + l->size - bytes;
    if (last_start < positions[0] && !l->address.is_private) return windows;
    if (last_start < positions[0]) last_start = positions[0];
    for (unsigned i = 0; i < count; i++) {
        if (length > 1 && (positions[i] - positions[0]) % l->size) return (Windows){0};
        if (windows.count && positions[i] + l->size <= windows.starts[windows.count - 1] + bytes)
            continue;
        windows.starts[windows.count++] = positions[i] < last_start ? positions[i] : last_start;
    }
    return windows;
}

static Windows best_windows(Emitter *e, const Load *l, unsigned first, unsigned lane_count) {
    unsigned count = lane_count * l->count;
    int64_t *positions = NEW_ARRAY(e->arena, int64_t, count);
    for (unsigned i = 0; i < count; i++)
        positions[i] = l->address.offsets[first + i / l->count] + i % l->count * l->size;
    qsort(positions, count, sizeof *positions, by_position);
    Windows best = cover(e, l, positions, count, 1);
    for (unsigned length = 2; length * l->size * 8 <= e->machine->vector_bits; length *= 2) {
        Windows windows = cover(e, l, positions, count, length);
        if (windows.count && windows.count < best.count) best = windows;
    }
    return best;
}

static unsigned find_element(const Load *l, const Windows *windows, int64_t position) {
    unsigned i = 0;
    while (position + l->size > windows->starts[i] + (int64_t)windows->length * l->size) i++;
    return i * windows->length + (position - windows->starts[i]) / l->size;
}

static Code load_windows(Emitter *e, const Load *l, Code pointer, const Windows *windows) {
    if (windows->length == 1) {
        Code vector = LLVMGetPoison(LLVMVectorType(l->type, windows->count));
        for (unsigned i = 0; i < windows->count; i++) {
            Code element = load(e, l->type, byte_offset_by(e, pointer, windows->starts[i]));
            vector = LLVMBuildInsertElement(e->b, vector, element, constant_of(e->i32, i), "");
        }
        return vector;
    }
    Code *vectors = NEW_ARRAY(e->arena, Code, windows->count);
    for (unsigned i = 0; i < windows->count; i++)
        vectors[i] = load(e, LLVMVectorType(l->type, windows->length),
                          byte_offset_by(e, pointer, windows->starts[i]));
    return concatenate(e, vectors, windows->count);
}

// Loads one register's worth of lanes into results[element][first / lane_count].
static void load_chunk(Emitter *e, const Load *l, Code pointer, unsigned first, unsigned lane_count,
                       Code (*results)[MAX_LANES]) {
    Windows windows = best_windows(e, l, first, lane_count);
    if (windows.count > 1 && can_transpose(l->access->type, l->count, lane_count)) {
        Code pointers[MAX_LANES], *fields = NEW_ARRAY(e->arena, Code, l->count);
        for (unsigned lane = 0; lane < lane_count; lane++)
            pointers[lane] = byte_offset_by(e, pointer, l->address.offsets[first + lane]);
        load_transposed(e, pointers, lane_count, l->access->type, fields, l->count);
        for (unsigned i = 0; i < l->count; i++) results[i][first / lane_count] = fields[i];
        return;
    }
    Code loaded = load_windows(e, l, pointer, &windows);
    for (unsigned i = 0; i < l->count; i++) {
        uint64_t indices[MAX_LANES];
        for (unsigned lane = 0; lane < lane_count; lane++)
            indices[lane] =
                find_element(l, &windows, l->address.offsets[first + lane] + i * l->size);
        results[i][first / lane_count] = permute(e, loaded, indices, lane_count);
    }
}

// Each lane's element is loaded, whether the lane is on or not.
static void load_pattern(Emitter *e, const Load *l, Code *elements) {
    unsigned run = l->address.run, lane_count = e->machine->vector_bits / (8 * l->size);
    bool contiguous = l->count == 1 && address_steps_by(e->lanes, &l->address, l->size);
    bool flat = address_steps_by(e->lanes, &l->address, 0);
    if (lane_count > run || contiguous || flat) lane_count = run;
    Code(*chunks)[MAX_LANES] = arena_allocate(e->arena, l->count, sizeof *chunks);
    Code pointer = NULL;
    for (unsigned first = 0; first < e->width; first += lane_count) {
        if (first % run == 0) pointer = safe_run_pointer(e, &l->address, l->space, first);
        if (contiguous) chunks[0][first / run] = load(e, LLVMVectorType(l->type, run), pointer);
        for (unsigned i = 0; flat && i < l->count; i++)
            chunks[i][first / run] =
                splat(e, load(e, l->type, byte_offset_by(e, pointer, i * l->size)), run);
        if (!contiguous && !flat) load_chunk(e, l, pointer, first, lane_count, chunks);
    }
    for (unsigned i = 0; i < l->count; i++)
        elements[i] = concatenate(e, chunks[i], e->width / lane_count);
}

static Code load_masked(Emitter *e, const Load *l) {
    unsigned run = l->address.run;
    LLVMTypeRef types[] = {LLVMVectorType(l->type, run), e->pointer};
    Code runs[MAX_SEGMENTS];
    for (unsigned first = 0; first < e->width; first += run) {
        Code operands[] = {run_pointer(e, &l->address, l->space, first),
                           run_predicates(e, first, run, 8 * l->size), LLVMConstNull(types[0])};
        runs[first / run] = intrinsic(e, "llvm.masked.load", types, 2, operands, 3);
    }
    return concatenate(e, runs, e->width / run);
}

static void gather(Emitter *e, const Load *l, Code *elements) {
    Code first = pointer_vector(e, &l->address, l->space),
         predicates = mask_vector(e, e->mask, 8 * l->size);
    LLVMTypeRef types[] = {LLVMVectorType(l->type, e->width), LLVMTypeOf(first)};
    for (unsigned i = 0; i < l->count; i++) {
        Code operands[] = {byte_offset_by(e, first, i * l->size), predicates,
                           LLVMConstNull(types[0])};
        elements[i] = intrinsic(e, "llvm.masked.gather", types, 2, operands, 3);
    }
}

// Lanes that are off get a harmless pointer.
static void find_pointers(Emitter *e, const Load *l, Code *pointers) {
    if (e->is_full) {
        LanePointers source = lane_pointers(e, &l->address, l->space);
        for (unsigned lane = 0; lane < e->width; lane++)
            pointers[lane] = lane_pointer(e, &source, constant_of(e->i64, lane));
        return;
    }
    Code buffer = take_buffer(e), harmless = splat(e, e->frame, e->width);
    store(
        e,
        choose(e, mask_vector(e, e->mask, 64), pointer_vector(e, &l->address, l->space), harmless),
        buffer);
    for (unsigned lane = 0; lane < e->width; lane++) {
        pointers[lane] = load(e, e->pointer, byte_offset_by(e, buffer, lane * sizeof(uint64_t)));
        LLVMSetVolatile(pointers[lane], true); // as in read_lane
    }
}

// Each lane's fields are loaded together, straight into vector registers.
static void load_unrolled(Emitter *e, const Load *l, Code *elements) {
    Code pointers[MAX_LANES];
    find_pointers(e, l, pointers);
    if (can_transpose(l->access->type, l->count, e->width)) {
        load_transposed(e, pointers, e->width, l->access->type, elements, l->count);
        return;
    }
    // Two small fields travel as one word.
    unsigned together = l->count % 2 == 0 && l->size <= 4 ? 2 : 1;
    LLVMTypeRef word = integer_type(e, 8 * l->size * together);
    for (unsigned i = 0; i < l->count; i += together) {
        Code words = LLVMGetPoison(LLVMVectorType(word, e->width));
        for (unsigned lane = 0; lane < e->width; lane++)
            words = LLVMBuildInsertElement(
                e->b, words, load(e, word, byte_offset_by(e, pointers[lane], i * l->size)),
                constant_of(e->i32, lane), "");
        Code fields =
            LLVMBuildBitCast(e->b, words, LLVMVectorType(l->type, e->width * together), "");
        for (unsigned j = 0; j < together; j++) {
            uint64_t indices[MAX_LANES];
            for (unsigned lane = 0; lane < e->width; lane++) indices[lane] = lane * together + j;
            elements[i + j] = permute(e, fields, indices, e->width);
        }
    }
}

// One thread's elements are loaded together, which the look-back scans of libraries rely on.
static void load_one(Emitter *e, const Load *l, Code pointer, Code *elements) {
    bool ordered = l->access->access.order == IR_ORDERED;
    if (ordered && l->count > 1) {
        Code vector = load(e, LLVMVectorType(l->type, l->count), pointer);
        LLVMSetVolatile(vector, true);
        for (unsigned i = 0; i < l->count; i++) elements[i] = extract(e, vector, i);
        return;
    }
    for (unsigned i = 0; i < l->count; i++) {
        elements[i] = load(e, l->type, byte_offset_by(e, pointer, i * l->size));
        LLVMSetVolatile(elements[i], ordered);
    }
}

static void load_each_lane(Emitter *e, const Load *l, Code *elements) {
    Code *buffers = NEW_ARRAY(e->arena, Code, l->count);
    for (unsigned i = 0; i < l->count; i++) buffers[i] = take_buffer(e);
    LanePointers pointers = lane_pointers(e, &l->address, l->space);
    LaneLoop loop = begin_lanes(e, e->mask);
    load_one(e, l, lane_pointer(e, &pointers, loop.lane), elements);
    for (unsigned i = 0; i < l->count; i++)
        store(e, elements[i], buffer_element(e, buffers[i], l->type, loop.lane));
    end_lanes(e, loop);
    for (unsigned i = 0; i < l->count; i++)
        elements[i] = load(e, LLVMVectorType(l->type, e->width), buffers[i]);
}

static void load_scattered(Emitter *e, const Load *l, Code *elements) {
    // The rare failure of a certain pattern takes the smaller code.
    bool common = l->address.segment == 1 || l->address.guess;
    bool can_gather = e->machine->has_gather && l->size >= 4 && l->count <= MAX_GATHERED_FIELDS;
    if (l->address.segment == 1 && (l->count > 1 || (e->is_full && !can_gather)))
        load_unrolled(e, l, elements);
    else if (common && can_gather)
        gather(e, l, elements);
    else
        load_each_lane(e, l, elements);
}

static void load_likely_pattern(Emitter *e, const Load *l, Code *elements) {
    const Address *address = &l->address;
    bool is_harmless =
        e->is_full || stays_in_padding(e, address) || address_steps_by(e->lanes, address, 0);
    bool masked = !is_harmless && l->count == 1 && address_steps_by(e->lanes, address, l->size) &&
                  (e->machine->has_masks || (e->machine->has_gather && l->size >= 4));
    Code holds = both(e, test_pattern(e, address), is_harmless || masked ? NULL : test_full(e));
    LLVMBasicBlockRef ends[2], otherwise = holds ? new_block(e) : NULL;
    if (holds) {
        LLVMBasicBlockRef usual = new_block(e);
        branch_likely(e, holds, usual, otherwise);
        go_on_in(e, usual);
    }
    bool was_full = e->is_full;
    e->is_full |= !is_harmless && !masked;
    if (masked)
        elements[0] = load_masked(e, l);
    else
        load_pattern(e, l, elements);
    e->is_full = was_full;
    if (!holds) return;

    LLVMBasicBlockRef behind = new_block(e);
    ends[0] = LLVMGetInsertBlock(e->b);
    LLVMBuildBr(e->b, behind);
    go_on_in(e, otherwise);
    Code *others = NEW_ARRAY(e->arena, Code, l->count);
    e->is_fallback = !address->guess;
    load_scattered(e, l, others);
    e->is_fallback = false;
    ends[1] = LLVMGetInsertBlock(e->b);
    go_on_in(e, behind);
    for (unsigned i = 0; i < l->count; i++) {
        Code phi = LLVMBuildPhi(e->b, LLVMTypeOf(elements[i]), "");
        LLVMAddIncoming(phi, (Code[]){elements[i], others[i]}, ends, 2);
        elements[i] = phi;
    }
}

void emit_load(Emitter *e, const IrValue *access) {
    Load l = {.access = access,
              .space = access->access.space,
              .type = integer_type(e, access->type),
              .size = access->type / 8,
              .count = access->access.count};
    analyse_address(e->lanes, access, &l.address);
    Code *elements = NEW_ARRAY(e->arena, Code, l.count);
    bool between_workers = access->access.order == IR_ORDERED && !l.address.is_private;
    if (is_uniform(e->lanes, access)) {
        LanePointers pointers = lane_pointers(e, &l.address, l.space);
        load_one(e, &l, lane_pointer(e, &pointers, constant_of(e->i64, 0)), elements);
    } else if (between_workers) {
        load_each_lane(e, &l, elements);
    } else if (l.address.segment > 1) {
        load_likely_pattern(e, &l, elements);
    } else {
        load_scattered(e, &l, elements);
    }
    if (between_workers) LLVMBuildFence(e->b, LLVMAtomicOrderingAcquire, false, "");
    define_parts(e, access, elements);
}

void emit_prefetch(Emitter *e, const IrValue *hint) {
    enum { READ = 0, ALL_LEVELS = 3, DATA = 1 };
    Address address;
    analyse_address(e->lanes, hint, &address);
    if (address.segment == 1 || e->lanes->one_thread) return;
    Code pointer = NULL;
    int64_t line = 0;
    for (unsigned lane = 0; lane < e->width; lane++) {
        bool begins = lane % address.run == 0;
        if (begins) pointer = run_pointer(e, &address, IR_GLOBAL, lane);
        if (!begins && llabs(address.offsets[lane] - line) < CACHE_LINE_SIZE) continue;
        line = address.offsets[lane];
        Code operands[] = {byte_offset_by(e, pointer, line), constant_of(e->i32, READ),
                           constant_of(e->i32, ALL_LEVELS), constant_of(e->i32, DATA)};
        simple_intrinsic(e, "llvm.prefetch", operands, COUNT_OF(operands));
    }
}
