// Lanes in different arms of a branch never run side by side, so a warp operation that the arms
// share goes through the frame: each lane leaves its part, all wait, each takes the result, and all
// wait again, since the next exchange uses the same place.
#include "assembler/ir/edit.h"
#include "assembler/regions/regions.h"

typedef struct Exchange {
    IrBuilder b;
    IrValue *members;
    uint64_t row, totals; // in the frame: two cells for each thread
} Exchange;

enum { CELL_SIZE = sizeof(uint64_t) };

static const IrAccess CELL = {IR_FRAME, IR_PLAIN, 1};

static IrValue *thread_bits(Exchange *x, uint64_t mask) {
    return ir_with(&x->b, IR_AND, ir_leaf(&x->b, IR_THREAD, IR_I32, 0), mask);
}

static IrValue *cell(Exchange *x, uint64_t start, IrValue *index) {
    IrValue *offset = ir_with(&x->b, IR_MUL, ir_resize(&x->b, IR_I64, false, index), CELL_SIZE);
    return ir_with(&x->b, IR_ADD, offset, start);
}

static void meet(Exchange *x) { ir_wait(&x->b, WAIT_WARP, x->members, NULL); }

static void publish(Exchange *x, IrValue *value) {
    ir_store(&x->b, CELL, cell(x, x->row, thread_bits(x, UINT32_MAX)), &value);
    meet(x);
}

static IrValue *published_by(Exchange *x, IrType type, IrValue *lane) {
    IrValue *thread = ir_binary(&x->b, IR_ADD, thread_bits(x, -WARP_SIZE), lane), *value;
    ir_load(&x->b, CELL, type, cell(x, x->row, thread), &value);
    return value;
}

static IrValue *combine(Exchange *x, IrOp op, IrValue *value) {
    static const IrAtomic ATOMICS[IR_OP_COUNT] = {
        [IR_ADD] = IR_ATOMIC_ADD,   [IR_AND] = IR_ATOMIC_AND,   [IR_OR] = IR_ATOMIC_OR,
        [IR_XOR] = IR_ATOMIC_XOR,   [IR_UMIN] = IR_ATOMIC_UMIN, [IR_UMAX] = IR_ATOMIC_UMAX,
        [IR_SMIN] = IR_ATOMIC_SMIN, [IR_SMAX] = IR_ATOMIC_SMAX};
    // The members' total is kept by the highest of them.
    IrValue *keeper = ir_with(&x->b, IR_XOR, ir_unary(&x->b, IR_CLZ, x->members), WARP_SIZE - 1);
    IrValue *address =
        cell(x, x->totals, ir_binary(&x->b, IR_ADD, thread_bits(x, -WARP_SIZE), keeper));
    // Any lane's value will do to start from, unless it would count twice.
    IrValue *total = op == IR_ADD || op == IR_XOR ? ir_constant(&x->b, IR_I32, 0) : value;
    ir_store(&x->b, CELL, address, &total);
    meet(x);
    ir_atomic(&x->b, ATOMICS[op], IR_FRAME, address, value, NULL);
    meet(x);
    ir_load(&x->b, CELL, IR_I32, address, &total);
    return total;
}

static IrValue *ballot(Exchange *x, IrValue *predicate) {
    IrValue *vote = ir_resize(&x->b, IR_I32, false, predicate);
    return combine(x, IR_OR, ir_binary(&x->b, IR_SHL, vote, thread_bits(x, WARP_SIZE - 1)));
}

static IrValue *match(Exchange *x, IrValue *own) {
    IrBuilder *b = &x->b;
    publish(x, own);
    IrValue *same = ir_constant(b, IR_I32, 0);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        IrValue *equal =
            ir_binary(b, IR_EQ, own, published_by(x, own->type, ir_constant(b, IR_I32, lane)));
        same =
            ir_binary(b, IR_OR, same, ir_with(b, IR_SHL, ir_resize(b, IR_I32, false, equal), lane));
    }
    return ir_binary(b, IR_AND, same, ballot(x, ir_constant(b, IR_I1, true)));
}

// Returns NULL for an operation that is not between lanes.
static IrValue *exchange(Exchange *x, const IrValue *value) {
    IrValue *own = value->operand_count ? ir_resolve(value->operands[0]) : NULL;
    switch (value->op) {
    case IR_BALLOT: return ballot(x, own);
    case IR_REDUCE: return combine(x, value->immediate, own);
    case IR_MATCH: return match(x, own);
    case IR_SHUFFLE:
        publish(x, own);
        return published_by(x, IR_I32, ir_resolve(value->operands[1]));
    default: return NULL;
    }
}

void exchange_through_frame(IrFunction *function, IrValue *wait, uint64_t offset) {
    for (IrValue *value = wait->next, *next; value && value->op != IR_WAIT; value = next) {
        next = value->next;
        Exchange x = {ir_before(function, value), wait->operands[0], offset,
                      offset + MAX_BLOCK_THREADS * CELL_SIZE};
        IrValue *result = exchange(&x, value);
        if (!result) continue;
        meet(&x);
        ir_replace(value, result);
    }
}
