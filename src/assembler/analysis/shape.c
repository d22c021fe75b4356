// The Shape of each value, from those of its operands.
//
// A rule is tried with the longest segments that the operands allow, then with shorter ones. Every
// rule is exact in modular arithmetic; an extension that might see a wrap gives a varying value,
// and the address analysis looks through it with a test at run time.
#include "assembler/analysis/lanes.h"

#include "assembler/ir/fold.h"

#include <string.h>

enum { MIN_SEGMENT = 4 };

// A shape being tried.
typedef struct Trial {
    const Lanes *lanes;
    unsigned segment, known;
    uint64_t pattern[MAX_LANES];
} Trial;

static unsigned smaller(unsigned a, unsigned b) { return a < b ? a : b; }

static unsigned known_bits(const Trial *trial, const IrValue *value) {
    return shape_of(trial->lanes, value)->known;
}

static const uint64_t *pattern_of(const Trial *trial, const IrValue *value) {
    return shape_of(trial->lanes, value)->pattern;
}

// Whether the lanes of each segment agree in all bits from `bit` upwards, which must be known.
static bool agrees_above(const Lanes *lanes, const IrValue *value, unsigned length, unsigned bit) {
    const Shape *shape = shape_of(lanes, value);
    if (shape->segment < length) return false;
    uint64_t high = ir_type_mask(value->type) & ~ir_low_bits(bit);
    for (unsigned lane = 0; lane < lanes->width; lane++)
        if ((shape->pattern[lane] ^ shape->pattern[lane & ~(length - 1)]) & high) return false;
    return true;
}

bool is_flat(const Lanes *lanes, const IrValue *value, unsigned length) {
    return agrees_above(lanes, value, length, 0);
}

static bool splits_at(const Trial *trial, const IrValue *value, unsigned bit) {
    return bit <= known_bits(trial, value) &&
           agrees_above(trial->lanes, value, trial->segment, bit);
}

// How many low bits of `value + addend` are zero in every lane.
static unsigned alignment(const Trial *trial, const IrValue *value, uint64_t addend) {
    uint64_t bits = 0;
    for (unsigned lane = 0; lane < trial->lanes->width; lane++)
        bits |= pattern_of(trial, value)[lane] + addend;
    return smaller(known_bits(trial, value), ir_trailing_zeros(bits));
}

static bool be_flat(Trial *trial, unsigned known) {
    trial->known = known;
    memset(trial->pattern, 0, trial->lanes->width * sizeof *trial->pattern);
    return true;
}

// Applies `op` to the operands' patterns, of which it takes the low `bits`.
static bool apply(Trial *trial, IrOp op, const IrValue *value, unsigned bits, unsigned known) {
    trial->known = known;
    for (unsigned lane = 0; lane < trial->lanes->width; lane++) {
        uint64_t operands[3] = {0};
        for (unsigned i = 0; i < value->operand_count; i++) {
            const IrValue *operand = value->operands[i];
            operands[i] = pattern_of(trial, operand)[lane] & ir_type_mask(operand->type);
            if (!i) operands[i] &= ir_low_bits(bits);
        }
        if (!ir_evaluate(op, value->type, value->operands[0]->type, operands,
                         &trial->pattern[lane]))
            return false;
    }
    return true;
}

// Copies the value's pattern as true integers, if no segment can straddle a wrap.
static bool unwrap(Trial *trial, const IrValue *value) {
    unsigned known = known_bits(trial, value);
    if (!ir_is_natural(value) && !splits_at(trial, value, smaller(known, value->type - 1)))
        return false;
    trial->known = smaller(known, value->type - 1);
    for (unsigned lane = 0; lane < trial->lanes->width; lane++) {
        unsigned first = lane & ~(trial->segment - 1);
        trial->pattern[lane] = (pattern_of(trial, value)[first] & ir_low_bits(trial->known)) +
                               lane_distance(trial->lanes, value, first, lane);
    }
    return true;
}

// Narrows the trial to what also describes `other`.
static bool meet(Trial *trial, IrType type, unsigned known, const uint64_t *other) {
    uint64_t bases = 0;
    for (unsigned lane = 0; lane < trial->lanes->width; lane++) {
        unsigned first = lane & ~(trial->segment - 1);
        uint64_t base = other[first] - trial->pattern[first];
        if ((other[lane] - trial->pattern[lane] - base) & ir_type_mask(type)) return false;
        bases |= base & ir_type_mask(type);
    }
    trial->known = smaller(smaller(trial->known, known), ir_trailing_zeros(bases));
    return true;
}

static bool merge_rule(Trial *trial, const IrValue *value, unsigned first_input) {
    // A phi also meets its own shape from the last round, so that it never improves.
    bool started = false;
    for (int i = value->op == IR_PHI ? -1 : (int)first_input; i < (int)value->operand_count; i++) {
        const Shape *input = shape_of(trial->lanes, i < 0 ? value : value->operands[i]);
        if (!input->segment) continue;
        if (input->segment < trial->segment) return false;
        if (started && !meet(trial, value->type, input->known, input->pattern)) return false;
        if (started) continue;
        started = true;
        trial->known = input->known;
        memcpy(trial->pattern, input->pattern, trial->lanes->width * sizeof *trial->pattern);
    }
    return true;
}

static bool product_rule(Trial *trial, const IrValue *value, const IrValue *x, const IrValue *y) {
    if (!is_flat(trial->lanes, y, trial->segment)) return false;
    if (is_fixed(trial->lanes, y))
        return apply(trial, IR_MUL, value, 64, known_bits(trial, x) + alignment(trial, y, 0));
    return is_flat(trial->lanes, x, trial->segment) &&
           be_flat(trial, alignment(trial, x, 0) + alignment(trial, y, 0));
}

static bool bitwise_rule(Trial *trial, const IrValue *value, const IrValue *x, const IrValue *y) {
    unsigned known = smaller(known_bits(trial, x), known_bits(trial, y));
    if (value->op == IR_AND && y->possible <= ir_low_bits(known)) {
        apply(trial, IR_AND, value, known, value->type);
        return true;
    }
    // Clearing known low bits, as in rounding down, subtracts a known amount.
    if (value->op == IR_AND && y->op == IR_CONSTANT &&
        (y->immediate | ir_low_bits(known)) == ir_type_mask(value->type))
        return apply(trial, IR_AND, value, 64, known);
    return splits_at(trial, x, known) && splits_at(trial, y, known) &&
           apply(trial, value->op, value, 64, known);
}

static bool right_shift_rule(Trial *trial, const IrValue *x, uint64_t count) {
    unsigned known = known_bits(trial, x);
    if (count >= known) return splits_at(trial, x, known) && be_flat(trial, 0);
    if (!unwrap(trial, x)) return false;
    trial->known -= count;
    for (unsigned lane = 0; lane < trial->lanes->width; lane++)
        trial->pattern[lane] = (int64_t)trial->pattern[lane] >> count;
    return true;
}

// The quotient changes only at multiples of the divisor, and so of its largest power of two.
static bool division_rule(Trial *trial, const IrValue *value, const IrValue *x, uint64_t divisor) {
    unsigned known = smaller(known_bits(trial, x), ir_trailing_zeros(divisor));
    if (!divisor || !splits_at(trial, x, known)) return false;
    if (value->op == IR_UDIV) return be_flat(trial, 0);
    trial->known = known;
    memcpy(trial->pattern, pattern_of(trial, x), trial->lanes->width * sizeof *trial->pattern);
    return true;
}

// `tid < 128` is the same across a warp, since the limit falls between aligned runs of lanes.
static bool order_rule(Trial *trial, const IrValue *value) {
    bool strict = value->op == IR_ULT || value->op == IR_SLT;
    for (unsigned side = 0; side < 2; side++) {
        const IrValue *moving = value->operands[side], *limit = value->operands[!side];
        if (!is_flat(trial->lanes, limit, trial->segment)) continue;
        unsigned bit = smaller(alignment(trial, limit, strict == side), known_bits(trial, moving));
        if (splits_at(trial, moving, smaller(bit, moving->type - 1))) return be_flat(trial, 0);
    }
    return false;
}

static bool binary_rule(Trial *trial, const IrValue *value, const IrValue *x, const IrValue *y) {
    unsigned known = smaller(known_bits(trial, x), known_bits(trial, y));
    bool by_constant = y->op == IR_CONSTANT;
    if (ir_is_sum(value) && value->type != IR_I1) return apply(trial, IR_ADD, value, 64, known);
    switch (value->op) {
    case IR_SUB: return apply(trial, IR_SUB, value, 64, known);
    case IR_MUL: return product_rule(trial, value, x, y) || product_rule(trial, value, y, x);
    case IR_SHL:
        return by_constant && apply(trial, IR_SHL, value, 64, known_bits(trial, x) + y->immediate);
    case IR_LSHR:
    case IR_ASHR: return by_constant && right_shift_rule(trial, x, y->immediate);
    case IR_AND:
    case IR_OR:
    case IR_XOR: return value->type != IR_I1 && bitwise_rule(trial, value, x, y);
    case IR_UDIV:
    case IR_UREM: return by_constant && division_rule(trial, value, x, y->immediate);
    case IR_ULT:
    case IR_ULE:
    case IR_SLT:
    case IR_SLE: return order_rule(trial, value);
    default: return false;
    }
}

static bool pure_rule(Trial *trial, const IrValue *value) {
    const Lanes *lanes = trial->lanes;
    bool all_fixed = true, all_flat = true;
    for (unsigned i = 0; i < value->operand_count; i++) {
        if (shape_of(lanes, value->operands[i])->segment < trial->segment) return false;
        all_fixed &= is_fixed(lanes, value->operands[i]);
        all_flat &= is_flat(lanes, value->operands[i], trial->segment);
    }
    if (all_fixed && apply(trial, value->op, value, 64, value->type)) return true;

    const IrValue *x = value->operands[0];
    bool found;
    if (value->op == IR_SELECT)
        found = value->type != IR_I1 && is_flat(lanes, x, trial->segment) &&
                merge_rule(trial, value, 1);
    else if (value->op == IR_TRUNC)
        found = apply(trial, IR_TRUNC, value, 64, known_bits(trial, x));
    else if (value->op == IR_ZEXT || value->op == IR_SEXT)
        // Shorter segments would serve an address worse than its test for a wrap does.
        found =
            x->type != IR_I1 && trial->segment == shape_of(lanes, x)->segment && unwrap(trial, x);
    else
        found = value->operand_count == 2 && binary_rule(trial, value, x, value->operands[1]);
    return found || (all_flat && be_flat(trial, ir_trailing_zeros(value->possible)));
}

static bool leaf_rule(Trial *trial, const IrValue *value) {
    const Lanes *lanes = trial->lanes;
    if (value->op != IR_CONSTANT && value->op != IR_THREAD) return be_flat(trial, 0);
    if (value->op == IR_THREAD && lanes->one_thread) return be_flat(trial, 0);
    if (value->op == IR_THREAD && lanes->whole_block) return false;
    bool one_gang = value->op == IR_THREAD && value->maximum < lanes->width;
    trial->known =
        value->op == IR_CONSTANT || one_gang ? value->type : ir_trailing_zeros(lanes->width);
    for (unsigned lane = 0; lane < lanes->width; lane++)
        trial->pattern[lane] = value->op == IR_CONSTANT ? value->immediate : lane;
    return true;
}

// Of an operation that is not pure: whether all lanes get the same result.
static bool gives_one_result(const Lanes *lanes, const IrValue *value) {
    IrValue *const *operands = value->operands;
    switch (value->op) {
    case IR_PART: return is_uniform(lanes, operands[0]);
    // Gangs of a block load at different times, but a plain load that races is undefined.
    case IR_LOAD:
        return is_uniform(lanes, operands[0]) && value->access.space != IR_LOCAL &&
               !(lanes->whole_block && value->access.order == IR_ORDERED);
    case IR_ATOMIC: return lanes->one_thread;
    case IR_BALLOT: return !lanes->whole_block;
    case IR_REDUCE: return !lanes->whole_block && is_uniform(lanes, operands[1]);
    case IR_SHUFFLE: return !lanes->whole_block && is_uniform(lanes, operands[1]);
    default: return false;
    }
}

static bool try_shape(Trial *trial, const IrValue *value) {
    const Lanes *lanes = trial->lanes;
    if (value->op == IR_PHI)
        return !flow_of(lanes, value->block)->joins && merge_rule(trial, value, 0);
    if (!value->block) return leaf_rule(trial, value);
    // Each thread has its own local memory.
    if (value->op == IR_TO_GENERIC && value->immediate == IR_LOCAL) return false;
    if (ir_has(value->op, PURE)) return pure_rule(trial, value);
    return gives_one_result(lanes, value) && be_flat(trial, 0);
}

// Returns whether the shape changed.
bool update_shape(Lanes *lanes, const IrValue *value) {
    Shape *shape = &lanes->shapes[value->id];
    if (shape->segment == 1) return false;
    Trial trial;
    trial.lanes = lanes;
    trial.segment = lanes->width;
    while (!try_shape(&trial, value)) {
        trial.segment /= 2;
        if (trial.segment >= MIN_SEGMENT && trial.segment * MAX_SEGMENTS >= lanes->width) continue;
        shape->segment = 1;
        return true;
    }
    unsigned known = smaller(trial.known, value->type);
    if (known == value->type && value->op != IR_PHI) trial.segment = lanes->width;
    bool changed = shape->segment != trial.segment || shape->known != known;
    if (!shape->pattern) shape->pattern = NEW_ARRAY(lanes->function->arena, uint64_t, lanes->width);
    shape->segment = trial.segment;
    shape->known = known;
    memcpy(shape->pattern, trial.pattern, lanes->width * sizeof *trial.pattern);
    return changed;
}
