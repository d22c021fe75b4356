#include "assembler/ir/facts.h"

#include <stddef.h>

typedef struct Facts {
    uint64_t possible, maximum;
} Facts;

static const Facts UNKNOWN = {UINT64_MAX, UINT64_MAX};

static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }
static Facts at_most(uint64_t maximum) { return (Facts){UINT64_MAX, maximum}; }

// The bits from the lowest possible one upwards.
static uint64_t from_lowest(uint64_t possible) { return ~ir_low_bits(ir_trailing_zeros(possible)); }

static Facts either(const IrValue *x, const IrValue *y) {
    return (Facts){x->possible | y->possible, larger(x->maximum, y->maximum)};
}

static Facts launch_facts(uint64_t offset) {
    const size_t extents = 3 * sizeof(uint32_t);
    if (offset - offsetof(NativeBlock, block_size) < extents) return at_most(MAX_BLOCK_THREADS);
    size_t axis = offset - offsetof(NativeBlock, block_index);
    if (axis >= extents) axis = offset - offsetof(NativeBlock, grid_size);
    if (axis >= extents) return UNKNOWN;
    return at_most(axis ? UINT16_MAX : INT32_MAX);
}

static Facts binary_facts(const IrValue *value, const IrValue *x, const IrValue *y) {
    bool by_constant = y->op == IR_CONSTANT;
    uint64_t constant = y->immediate, bound;
    switch (value->op) {
    case IR_ADD:
        if (__builtin_add_overflow(x->maximum, y->maximum, &bound)) bound = UINT64_MAX;
        if (!(x->possible & y->possible)) return (Facts){x->possible | y->possible, bound};
        return (Facts){from_lowest(x->possible | y->possible), bound};
    case IR_SUB: return (Facts){from_lowest(x->possible | y->possible), UINT64_MAX};
    case IR_MUL:
        if (__builtin_mul_overflow(x->maximum, y->maximum, &bound)) bound = UINT64_MAX;
        return (Facts){
            ~ir_low_bits(ir_trailing_zeros(x->possible) + ir_trailing_zeros(y->possible)), bound};
    case IR_SHL:
        if (!by_constant || constant >= 64) return (Facts){from_lowest(x->possible), UINT64_MAX};
        bound = x->maximum <= UINT64_MAX >> constant ? x->maximum << constant : UINT64_MAX;
        return (Facts){x->possible << constant, bound};
    case IR_LSHR:
        if (!by_constant || constant >= 64) return at_most(x->maximum);
        return (Facts){x->possible >> constant, x->maximum >> constant};
    case IR_AND: return (Facts){x->possible & y->possible, smaller(x->maximum, y->maximum)};
    case IR_OR:
    case IR_XOR: return (Facts){x->possible | y->possible, UINT64_MAX};
    case IR_UDIV: return by_constant && constant ? at_most(x->maximum / constant) : UNKNOWN;
    case IR_UREM: return by_constant && constant ? at_most(constant - 1) : UNKNOWN;
    case IR_UMIN: return (Facts){x->possible | y->possible, smaller(x->maximum, y->maximum)};
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX: return either(x, y);
    default: return UNKNOWN;
    }
}

static Facts find_facts(const IrFunction *function, const IrValue *value) {
    IrValue *const *operands = value->operands;
    switch (value->op) {
    case IR_CONSTANT: return (Facts){value->immediate, value->immediate};
    case IR_THREAD:
        return at_most((function->thread_count ? function->thread_count : MAX_BLOCK_THREADS) - 1);
    case IR_LAUNCH: return value->type == IR_I32 ? launch_facts(value->immediate) : UNKNOWN;
    case IR_SELECT: return either(operands[1], operands[2]);
    case IR_ZEXT:
    case IR_TRUNC: return (Facts){operands[0]->possible, operands[0]->maximum};
    case IR_SEXT: return (Facts){from_lowest(operands[0]->possible), UINT64_MAX};
    case IR_POPCOUNT:
    case IR_CLZ: return at_most(value->type);
    default: break;
    }
    if (ir_has(value->op, PURE) && value->operand_count == 2)
        return binary_facts(value, operands[0], operands[1]);
    return UNKNOWN;
}

// Returns whether anything changed.
static bool record(IrValue *value, Facts facts) {
    uint64_t possible = facts.possible & ir_type_mask(value->type);
    possible &= facts.maximum ? UINT64_MAX >> __builtin_clzll(facts.maximum) : 0;
    uint64_t maximum = smaller(facts.maximum, possible);
    bool changed = possible != value->possible || maximum != value->maximum;
    value->possible = possible;
    value->maximum = maximum;
    return changed;
}

void ir_derive_facts(const IrFunction *function, IrValue *value) {
    record(value, find_facts(function, value));
}

// A loop's phi keeps only its alignment: bounds would creep up one step in each round.
static Facts phi_facts(const IrValue *phi, bool first_round) {
    Facts facts = {0, 0};
    bool heads_loop = false;
    for (unsigned i = 0; i < phi->operand_count; i++) {
        bool loops_back = phi->block->predecessors.items[i]->index >= phi->block->index;
        heads_loop |= loops_back;
        if (loops_back && first_round) continue;
        facts.possible |= phi->operands[i]->possible;
        facts.maximum = larger(facts.maximum, phi->operands[i]->maximum);
    }
    if (!heads_loop) return facts;
    return (Facts){from_lowest(facts.possible | (first_round ? 0 : phi->possible)), UINT64_MAX};
}

void ir_solve_facts(IrFunction *function) {
    for (bool first_round = true, changed = true; changed; first_round = false) {
        changed = first_round;
        EACH_BLOCK (block, function) {
            EACH_VALUE (value, block) {
                for (unsigned i = 0; i < value->operand_count; i++)
                    if (value->operands[i]->op == IR_THREAD)
                        ir_derive_facts(function, value->operands[i]);
                if (value->op == IR_PHI)
                    changed |= record(value, phi_facts(value, first_round));
                else
                    ir_derive_facts(function, value);
            }
        }
    }
}
