#include "assembler/emit/emitter.h"

// `sum` may be NULL, for none.
static Code add_term(Emitter *e, const Address *address, Code sum, const AddressTerm *term,
                     Code value) {
    // Narrow vectors are worth having even where nothing wraps.
    bool narrow = address->wraps || (address->is_private && is_vector(value));
    Code scaled =
        with_constant(e, LLVMMul, resize(e, value, narrow ? 32 : 64, term->is_signed), term->scale);
    return sum ? binary(e, LLVMAdd, sum, scaled) : scaled;
}

static Code private_base(Emitter *e, IrSpace space) {
    return space == IR_SHARED ? e->shared : e->frame;
}

static Code to_pointer(Emitter *e, const Address *address, IrSpace space, Code sum) {
    if (!sum) sum = constant_of(e->i64, 0);
    Code pointer = address->is_private
                       ? byte_offset(e, private_base(e, space), resize(e, sum, 64, true))
                       : LLVMBuildIntToPtr(e->b, sum, type_like(e->pointer, sum), "");
    return byte_offset_by(e, pointer, address->displacement);
}

// Whether no lane of any segment wraps round, starting from the segment's first.
static Code test_no_wrap(Emitter *e, const Address *address, const AddressTerm *term) {
    Code holds = NULL;
    for (unsigned first = 0; first < e->width; first += address->segment) {
        int64_t least = 0, most = 0;
        for (unsigned lane = first; lane < first + address->segment; lane++) {
            int64_t distance = term_distance(e->lanes, address, term, lane);
            least = distance < least ? distance : least;
            most = distance > most ? distance : most;
        }
        if (least == most) continue;
        Code value = scalar_of(e, term->value, first);
        int64_t bottom = term->is_signed ? INT32_MIN : 0, top = bottom + UINT32_MAX;
        if (most)
            holds =
                both(e, holds,
                     compare_with(e, term->is_signed ? LLVMIntSLE : LLVMIntULE, value, top - most));
        if (least)
            holds = both(
                e, holds,
                compare_with(e, term->is_signed ? LLVMIntSGE : LLVMIntUGE, value, bottom - least));
    }
    return holds;
}

static Code test_guess(Emitter *e, const Address *address) {
    uint64_t firsts[MAX_LANES], distances[MAX_LANES];
    for (unsigned lane = 0; lane < e->width; lane++) {
        firsts[lane] = lane & -address->segment;
        distances[lane] = address->slope * (lane - firsts[lane]);
    }
    Code actual = vector_of(e, address->guess);
    Code expected = binary(e, LLVMAdd, permute(e, actual, firsts, e->width),
                           constant_vector(e, element_bits(actual), distances, e->width));
    Code wrong = mask_bits(e, compare(e, LLVMIntNE, actual, expected));
    return compare_with(e, LLVMIntEQ, binary(e, LLVMAnd, wrong, e->mask), 0);
}

Code test_pattern(Emitter *e, const Address *address) {
    Code holds = address->guess ? test_guess(e, address) : NULL;
    for (unsigned i = 0; i < address->term_count && !address->is_private; i++)
        if (address->terms[i].value->type == IR_I32)
            holds = both(e, holds, test_no_wrap(e, address, &address->terms[i]));
    return holds;
}

Code run_pointer(Emitter *e, const Address *address, IrSpace space, unsigned lane) {
    Code sum = NULL;
    for (unsigned i = 0; i < address->term_count; i++) {
        const AddressTerm *term = &address->terms[i];
        sum = add_term(e, address, sum, term, scalar_of(e, term->value, lane & -address->segment));
    }
    return byte_offset_by(e, to_pointer(e, address, space, sum), address->run_starts[lane]);
}

static bool are_near(const Emitter *e, const int64_t *distances) {
    const int64_t reach = NATIVE_PADDING / 8;
    for (unsigned lane = 0; lane < e->width; lane++)
        if (distances[lane] < -reach || distances[lane] > reach) return false;
    return true;
}

Code safe_run_pointer(Emitter *e, const Address *address, IrSpace space, unsigned lane) {
    Code pointer = run_pointer(e, address, space, lane);
    bool near_a_live_lane =
        address->is_private && address->segment == e->width && are_near(e, address->run_starts);
    if (e->is_full || address->run == e->width || near_a_live_lane) return pointer;
    Code own = with_constant(e, LLVMAnd, e->mask, ir_low_bits(address->run) << lane);
    return choose(e, compare_with(e, LLVMIntNE, own, 0), pointer, e->frame);
}

bool stays_in_padding(const Emitter *e, const Address *address) {
    return address->is_private && are_near(e, address->offsets);
}

// A scalar base and 32-bit indices make one gather of half the size.
static Code indexed_pointers(Emitter *e, const Address *address, Code base,
                             const AddressTerm *term) {
    Code indices = vector_of(e, term->value);
    if (term->value->type < IR_I32) {
        indices = resize(e, indices, 32, term->is_signed);
    } else if (!term->is_signed) {
        indices = with_constant(e, LLVMXor, indices, (uint32_t)INT32_MIN);
        base = with_constant(e, LLVMAdd, base, (uint64_t)term->scale << 31);
    }

    return LLVMBuildGEP2(e->b, LLVMArrayType2(e->i8, term->scale),
                         to_pointer(e, address, IR_GLOBAL, base), &indices, 1, "");
}

Code pointer_vector(Emitter *e, const Address *address, IrSpace space) {
    Code base = constant_of(address->wraps ? e->i32 : e->i64, 0), offsets = NULL;
    const AddressTerm *last = NULL;
    unsigned spread_count = 0;
    for (unsigned i = 0; i < address->term_count; i++) {
        const AddressTerm *term = &address->terms[i];
        if (is_uniform(e->lanes, term->value)) {
            base = add_term(e, address, base, term, scalar_of(e, term->value, 0));
        } else {
            offsets = add_term(e, address, offsets, term, vector_of(e, term->value));
            last = term;
            spread_count++;
        }
    }
    if (address->is_private) {
        Code sum =
            resize(e, binary(e, LLVMAdd, offsets, splat(e, resize(e, base, 32, true), e->width)),
                   64, true);
        return byte_offset(e, byte_offset_by(e, private_base(e, space), address->displacement),
                           sum);
    }
    if (spread_count == 1 && last->value->type <= IR_I32 && last->scale > 0 && last->scale <= 8)
        return indexed_pointers(e, address, base, last);
    return byte_offset(e, to_pointer(e, address, space, base), offsets);
}

LanePointers lane_pointers(Emitter *e, const Address *address, IrSpace space) {
    LanePointers pointers = {.address = address, .space = space};
    for (unsigned i = 0; i < address->term_count; i++) {
        const AddressTerm *term = &address->terms[i];
        if (is_uniform(e->lanes, term->value))
            pointers.base = add_term(e, address, pointers.base, term, scalar_of(e, term->value, 0));
        else
            pointers.sources[i] = lane_source(e, term->value);
    }
    return pointers;
}

Code lane_pointer(Emitter *e, const LanePointers *pointers, Code lane) {
    const Address *address = pointers->address;
    Code sum = pointers->base;
    for (unsigned i = 0; i < address->term_count; i++)
        if (pointers->sources[i].type)
            sum = add_term(e, address, sum, &address->terms[i],
                           read_lane(e, &pointers->sources[i], lane));
    return to_pointer(e, address, pointers->space, sum);
}
