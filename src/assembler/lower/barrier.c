// Barriers of the block, and mbarrier objects in shared memory.
#include "assembler/lower/lowering.h"

// The first wait keeps the word from being counted into before it is cleared, and the last from
// being cleared again before it is read.
static void reduce_at_barrier(Lowering *l) {
    IrBuilder *b = &l->builder;
    bool has_count = has_operand(l, 3);
    IrValue *barrier = source(l, 1);
    IrValue *count = has_count ? read_operand(l, operand(l, 2), PTX_U32) : NULL;
    IrValue *vote = read_operand(l, operand(l, 2 + has_count), PTX_PRED);
    IrValue *index = ir_resize(b, IR_I64, false, ir_with(b, IR_AND, barrier, BARRIER_COUNT - 1));
    Location total =
        displace(b, (Location){IR_SHARED, ir_with(b, IR_SHL, index, 2)}, l->barrier_words);
    store_one(b, total, word(b, 0));
    ir_wait(b, WAIT_BARRIER, barrier, count);
    ir_atomic(b, IR_ATOMIC_ADD, IR_SHARED, total.address,
              ir_resize(b, IR_I32, false, has(l, "and") ? ir_not(b, vote) : vote), NULL);
    ir_wait(b, WAIT_BARRIER, barrier, count);
    IrValue *votes = load_one(b, total, IR_I32);
    ir_wait(b, WAIT_BARRIER, barrier, count);
    result(l, has(l, "popc") ? votes : ir_with(b, has(l, "and") ? IR_EQ : IR_NE, votes, 0));
}

void lower_barrier(Lowering *l) {
    if (has(l, "red"))
        reduce_at_barrier(l);
    else
        ir_wait(&l->builder, has(l, "arrive") ? WAIT_ARRIVE : WAIT_BARRIER, source(l, 0),
                has_operand(l, 1) ? source(l, 1) : NULL);
}

// An mbarrier is opaque. Ours is, from the lowest bit: the arrivals still pending, the bytes still
// to come (signed), the arrivals that each phase expects, and the phase's parity.
enum {
    FIELD_BITS = 21,
    BYTES_SHIFT = FIELD_BITS,
    EXPECTED_SHIFT = 2 * FIELD_BITS,
    PHASE_SHIFT = 63
};
static const uint64_t FIELD_MASK = (1 << FIELD_BITS) - 1;

// What to add to the three counts.
typedef struct Change {
    IrValue *pending, *bytes, *expected;
} Change;

static IrValue *changed_field(IrBuilder *b, IrValue *state, unsigned shift, IrValue *change) {
    IrValue *field = ir_with(b, IR_LSHR, state, shift);
    if (change) field = ir_binary(b, IR_ADD, field, ir_resize(b, IR_I64, true, change));
    return ir_with(b, IR_AND, field, FIELD_MASK);
}

static IrValue *apply_change(Lowering *l, IrValue *state, const void *context) {
    IrBuilder *b = &l->builder;
    const Change *change = context;
    IrValue *expected = changed_field(b, state, EXPECTED_SHIFT, change->expected);
    IrValue *bytes = changed_field(b, state, BYTES_SHIFT, change->bytes);
    IrValue *awaited = ir_binary(b, IR_OR, changed_field(b, state, 0, change->pending),
                                 ir_with(b, IR_SHL, bytes, BYTES_SHIFT));
    IrValue *next_phase = ir_with(b, IR_OR, expected, (uint64_t)1 << PHASE_SHIFT);
    IrValue *kept =
        ir_binary(b, IR_OR, sign_bit(b, state), ir_with(b, IR_SHL, expected, EXPECTED_SHIFT));
    return ir_binary(b, IR_XOR, kept,
                     ir_select(b, ir_with(b, IR_EQ, awaited, 0), next_phase, awaited));
}

static IrValue *change_barrier(Lowering *l, unsigned position, Change change) {
    return update_atomically(l, locate(l, position), IR_I64, apply_change, &change);
}

static IrValue *negated(IrBuilder *b, IrValue *x) { return ir_binary(b, IR_SUB, word(b, 0), x); }

void lower_mbarrier_init(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *count = ir_resize(b, IR_I64, false, source(l, 1));
    store_one(b, locate(l, 0),
              ir_binary(b, IR_OR, count, ir_with(b, IR_SHL, count, EXPECTED_SHIFT)));
}

void lower_mbarrier_arrive(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *amount = has_operand(l, 2) ? source(l, 2) : word(b, 1);
    Change change = has(l, "expect_tx") ? (Change){word(b, ~0u), amount, NULL}
                                        : (Change){negated(b, amount), NULL, NULL};
    if (is(l, PTX_MBARRIER_ARRIVE_DROP)) change.expected = change.pending;
    result(l, change_barrier(l, 1, change));
}

void lower_mbarrier_transfer(Lowering *l) {
    IrValue *bytes = source(l, 1);
    change_barrier(
        l, 0, (Change){.bytes = is(l, PTX_MBARRIER_EXPECT) ? bytes : negated(&l->builder, bytes)});
}

// Copies are done as they start. Without .noinc, the arrival only undoes its own increment.
void lower_mbarrier_copies(Lowering *l) {
    if (has(l, "noinc")) change_barrier(l, 0, (Change){.pending = word(&l->builder, ~0u)});
}

void lower_mbarrier_test(Lowering *l) {
    IrBuilder *b = &l->builder;
    Location location = locate(l, 1);
    IrValue *state, *awaited = source(l, 2);
    if (has(l, "parity"))
        awaited = ir_with(b, IR_SHL, ir_resize(b, IR_I64, false, awaited), PHASE_SHIFT);
    ir_load(b, (IrAccess){location.space, IR_ORDERED, 1}, IR_I64, location.address, &state);
    result(l, ir_with(b, IR_SLT, ir_binary(b, IR_XOR, state, awaited), 0));
}

void lower_mbarrier_pending(Lowering *l) {
    result(l, changed_field(&l->builder, source(l, 1), 0, NULL));
}
