#include "assembler/analysis/address.h"

enum {
    // Keeps a private address's parts far from wrapping at 32 bits.
    MAX_DISTANCE = 1 << 28,
    MAX_GUESS_STEPS = 64,
    MIN_RUN = 8,
};

static bool is_far(int64_t distance) { return distance < -MAX_DISTANCE || distance > MAX_DISTANCE; }

static void add_term(Address *address, const IrValue *value, int64_t scale, bool is_signed) {
    for (unsigned i = 0; i < address->term_count; i++) {
        AddressTerm *term = &address->terms[i];
        if (term->value != value || term->is_signed != is_signed) continue;
        term->scale = (int64_t)((uint64_t)term->scale + (uint64_t)scale);
        return;
    }
    address->terms[address->term_count++] = (AddressTerm){value, scale, is_signed};
}

// Adds `value * scale`, in at most `room` terms.
static void expand(const Lanes *lanes, Address *address, const IrValue *value, uint64_t scale,
                   unsigned room) {
    IrValue *const *operands = value->operands;
    bool by_constant = value->operand_count == 2 && operands[1]->op == IR_CONSTANT;
    bool resizes = (value->op == IR_ZEXT || value->op == IR_SEXT || value->op == IR_TRUNC) &&
                   operands[0]->type >= IR_I32;
    bool widens_small =
        (value->op == IR_ZEXT || value->op == IR_SEXT) && !resizes && operands[0]->type != IR_I1;
    if (value->op == IR_CONSTANT) {
        address->displacement = (int64_t)(address->displacement + value->immediate * scale);
    } else if ((ir_is_sum(value) || value->op == IR_SUB) && (by_constant || room > 1)) {
        unsigned before = address->term_count;
        expand(lanes, address, operands[0], scale, room - !by_constant);
        expand(lanes, address, operands[1], value->op == IR_SUB ? -scale : scale,
               room - (address->term_count - before));
    } else if (by_constant && (value->op == IR_SHL || value->op == IR_MUL)) {
        uint64_t constant = operands[1]->immediate;
        expand(lanes, address, operands[0],
               value->op == IR_SHL ? scale << constant % 64 : scale * constant, room);
    } else if (widens_small && is_varying(lanes, operands[0])) {
        add_term(address, operands[0], (int64_t)scale, value->op == IR_SEXT);
    } else if (resizes && address->is_private) {
        expand(lanes, address, operands[0], scale, room);
    } else if (resizes && is_varying(lanes, value)) {
        add_term(address, operands[0], (int64_t)scale,
                 value->op == IR_SEXT || ir_is_natural(operands[0]));
    } else {
        add_term(address, value, (int64_t)scale, false);
    }
}

static unsigned rank(const AddressTerm *term) {
    const IrBlock *block = term->value->block;
    return !block ? term->value->op == IR_THREAD : block->loop ? 2 + block->loop->depth : 2;
}

// Terms that change least come first, so that their sum can leave the loop.
static void sort_terms(Address *address) {
    AddressTerm *terms = address->terms;
    for (unsigned i = 1; i < address->term_count; i++) {
        AddressTerm term = terms[i];
        unsigned at = i;
        for (; at && rank(&terms[at - 1]) > rank(&term); at--) terms[at] = terms[at - 1];
        terms[at] = term;
    }
}

typedef struct Guess {
    const Lanes *lanes;
    unsigned segment, steps;
    bool failed;
} Guess;

static int64_t shaped_slope(Guess *guess, const IrValue *value) {
    int64_t slope = lane_distance(guess->lanes, value, 0, 1);
    unsigned run = 2;
    while (run < shape_of(guess->lanes, value)->segment &&
           lane_distance(guess->lanes, value, run - 1, run) == slope)
        run++;
    while (guess->segment > run) guess->segment /= 2;
    return slope;
}

// How the value changes from lane to lane, away from the edges where a clamp or a remainder bites.
static int64_t likely_slope(Guess *guess, const IrValue *value) {
    if (!is_varying(guess->lanes, value)) return shaped_slope(guess, value);
    if (value->op == IR_RESTORE) return 1;
    guess->failed |= ++guess->steps > MAX_GUESS_STEPS || !value->operand_count;
    if (guess->failed) return 0;
    if (value->op == IR_PHI) {
        unsigned earliest = 0;
        IrBlock *const *sources = value->block->predecessors.items;
        for (unsigned i = 1; i < value->operand_count; i++)
            if (sources[i]->index < sources[earliest]->index) earliest = i;
        return likely_slope(guess, value->operands[earliest]);
    }
    IrValue *const *operands = value->operands + (value->op == IR_SELECT);
    int64_t x = likely_slope(guess, operands[0]);
    int64_t y = value->operand_count > 1 ? likely_slope(guess, operands[1]) : 0;
    uint64_t constant =
        value->operand_count > 1 && operands[1]->op == IR_CONSTANT ? operands[1]->immediate : 0;
    guess->failed |= x != (int16_t)x || y != (int16_t)y || value->op == IR_ATOMIC;
    if (guess->failed || (!x && !y)) return 0;
    if (ir_is_sum(value)) return x + y;
    switch (value->op) {
    case IR_SUB: return x - y;
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC: return x;
    case IR_SELECT:
    case IR_UMIN:
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX: return x ? x : y;
    case IR_MUL: guess->failed |= !constant || constant > UINT16_MAX; return x * (uint16_t)constant;
    case IR_SHL: guess->failed |= !constant || constant > 16; return x * (1 << constant % 32);
    case IR_XOR:
    case IR_OR: guess->failed |= x && y; return x + y;
    case IR_AND: guess->failed |= x && y; return constant && !(constant & 1) ? 0 : x + y;
    case IR_UREM:
    case IR_SREM: guess->failed |= y || (constant && constant < WARP_SIZE); return x;
    case IR_UDIV:
    case IR_SDIV: guess->failed |= y || (constant && constant < WARP_SIZE); return 0;
    case IR_UMULHI:
    case IR_SMULHI: guess->failed |= !constant; return 0;
    case IR_LSHR:
    case IR_ASHR: guess->failed |= y || (constant && constant < 5); return 0;
    default: guess->failed = true; return 0;
    }
}

int64_t term_distance(const Lanes *lanes, const Address *address, const AddressTerm *term,
                      unsigned lane) {
    unsigned first = lane & ~(address->segment - 1);
    return term->value == address->guess ? address->slope * (lane - first)
                                         : lane_distance(lanes, term->value, first, lane);
}

static bool find_pattern(const Lanes *lanes, Address *address) {
    Guess guess = {.lanes = lanes, .segment = lanes->width};
    address->segment = lanes->width;
    for (unsigned i = 0; i < address->term_count; i++) {
        const AddressTerm *term = &address->terms[i];
        unsigned segment = shape_of(lanes, term->value)->segment;
        if (segment == 1) {
            address->slope = likely_slope(&guess, term->value);
            if (address->guess || term->value->type < IR_I32 || guess.failed ||
                guess.segment < MIN_RUN)
                return false;
            address->guess = term->value;
            segment = guess.segment;
        }
        if (segment < address->segment) address->segment = segment;
    }
    for (unsigned lane = 0; lane < lanes->width; lane++) {
        uint64_t offset = 0;
        for (unsigned i = 0; i < address->term_count; i++)
            offset += (uint64_t)address->terms[i].scale *
                      (uint64_t)term_distance(lanes, address, &address->terms[i], lane);
        address->offsets[lane] = address->is_private ? (int32_t)offset : (int64_t)offset;
        if (is_far(address->offsets[lane])) return false;
    }
    return true;
}

static bool runs_step_by(const Lanes *lanes, const Address *address, unsigned run, int64_t step) {
    for (unsigned lane = 0; lane < lanes->width; lane++)
        if (address->offsets[lane] - address->offsets[lane & -run] != step * (lane % run))
            return false;
    return true;
}

static void cut_into_runs(const Lanes *lanes, Address *address, int64_t size) {
    unsigned run = address->segment;
    while (run >= MIN_RUN && !runs_step_by(lanes, address, run, 0) &&
           !runs_step_by(lanes, address, run, size))
        run /= 2;
    address->run = run >= MIN_RUN ? run : address->segment;
    for (unsigned lane = lanes->width; lane--;) {
        address->run_starts[lane] = address->offsets[lane & -address->run];
        address->offsets[lane] -= address->run_starts[lane];
    }
}

static bool may_wrap(const Address *address) {
    for (unsigned i = 0; i < address->term_count; i++) {
        const AddressTerm *term = &address->terms[i];
        if (term->is_signed || is_far(term->scale) || term->value->maximum > MAX_DISTANCE ||
            is_far(term->scale * (int64_t)term->value->maximum))
            return true;
    }
    return false;
}

void analyse_address(const Lanes *lanes, const IrValue *access, Address *address) {
    *address = (Address){.is_private = ir_is_private(access->access.space)};
    expand(lanes, address, access->operands[0], 1, MAX_ADDRESS_TERMS);
    if (address->is_private) {
        address->displacement = (int32_t)address->displacement;
        if (is_far(address->displacement)) {
            *address = (Address){.is_private = true};
            add_term(address, access->operands[0], 1, false);
        }
    }
    address->wraps = address->is_private && may_wrap(address);
    sort_terms(address);
    if (find_pattern(lanes, address)) {
        cut_into_runs(lanes, address, ir_access_type(access) / 8 * access->access.count);
        return;
    }
    address->segment = address->run = 1;
    address->guess = NULL;
}

bool address_steps_by(const Lanes *lanes, const Address *address, int64_t step) {
    return address->segment > 1 && runs_step_by(lanes, address, address->run, step);
}

bool same_terms(const Address *a, const Address *b) {
    if (a->term_count != b->term_count) return false;
    for (unsigned i = 0; i < a->term_count; i++) {
        const AddressTerm *x = &a->terms[i], *y = &b->terms[i];
        if (x->value != y->value || x->scale != y->scale || x->is_signed != y->is_signed)
            return false;
    }
    return true;
}
