// A GPU hides the latency of memory behind thousands of threads. A CPU relies on a prefetcher that
// follows a few sequential streams within a page, and kernels often go otherwise: in the long steps
// of a grid-stride loop, or along the short rows of a tile, which go on in the next block. So each
// regular access also prefetches what it will touch a few turns or blocks later.
#include "assembler/analysis/address.h"
#include "assembler/ir/edit.h"
#include "assembler/ir/order.h"
#include "assembler/machine.h"
#include "assembler/passes/passes.h"

#include <stdlib.h>

enum { MAX_STEPS = 128, MAX_STREAMS = 48, TURNS_AHEAD = 3 };
// In bytes.
enum { SHORT_ROW = 256, TILE_REACH = 192, STREAM_REACH = 2048 };

// The change of an address from one turn of `loop` to the next, or from one block to the next if
// that is NULL.
typedef struct Derivation {
    IrBuilder b;
    const IrLoop *loop;
    unsigned steps;
    bool failed;
} Derivation;

static bool is_launch_field(const IrValue *value, size_t offset) {
    return value->op == IR_LAUNCH && value->immediate == offset;
}

static bool is_outside(const IrLoop *loop, const IrValue *value) {
    return !value->block || !ir_loop_contains(loop, value->block);
}

// The sum of the invariant addends on the way from a phi round to its next value.
static IrValue *step_of(Derivation *d, const IrValue *phi, IrValue *next) {
    IrValue *step = ir_constant(&d->b, phi->type, 0);
    while (next != phi && ir_is_sum(next)) {
        unsigned side = is_outside(d->loop, next->operands[1]);
        if (!is_outside(d->loop, next->operands[side])) break;

        step = ir_binary(&d->b, IR_ADD, step, next->operands[side]);
        next = next->operands[!side];
    }
    d->failed |= next != phi;
    return step;
}

static IrValue *derive(Derivation *d, IrValue *value) {
    IrBuilder *b = &d->b;
    IrValue *zero = ir_constant(b, value->type, 0);
    d->failed |= ++d->steps > MAX_STEPS;
    if (d->failed || (d->loop && is_outside(d->loop, value))) return zero;
    if (!value->block)
        return ir_constant(b, value->type,
                           is_launch_field(value, offsetof(NativeBlock, block_index)));
    if (value->op == IR_PHI && ir_is_header(value->block)) {
        unsigned back = value->block->predecessors.items[1]->index >= value->block->index;
        if (value->block->loop == d->loop) return step_of(d, value, value->operands[back]);
        return derive(d, value->operands[!back]);
    }
    d->failed |= !ir_has(value->op, PURE);
    if (d->failed) return zero;

    IrValue *x = derive(d, value->operands[0]);
    IrValue *y = value->operand_count > 1 ? derive(d, value->operands[1]) : zero;
    if (ir_is_sum(value)) return ir_binary(b, IR_ADD, x, y);
    switch (value->op) {
    case IR_SUB: return ir_binary(b, IR_SUB, x, y);
    case IR_MUL:
        if (ir_is_constant(x, 0)) return ir_binary(b, IR_MUL, value->operands[0], y);
        // fall through
    case IR_SHL:
        d->failed |= !ir_is_constant(y, 0);
        return ir_is_constant(x, 0) ? zero : ir_binary(b, value->op, x, value->operands[1]);
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC: return ir_resize(b, value->type, true, x);
    default:
        d->failed |= !ir_is_constant(x, 0) || !ir_is_constant(y, 0) || value->operand_count > 2;
        return zero;
    }
}

static bool has_wait(const IrFunction *function, const IrLoop *loop) {
    for (uint32_t i = loop->header->index; i <= loop->last; i++)
        EACH_VALUE (value, function->blocks.items[i])
            if (value->op == IR_WAIT) return true;
    return false;
}

// How many bytes ahead of the access to prefetch, or NULL.
static IrValue *distance_ahead(IrFunction *function, IrValue *access) {
    Derivation d = {.b = ir_before(function, access), .loop = access->block->loop};
    IrValue *step = derive(&d, access->operands[0]);
    if (d.failed || ir_is_constant(step, 0)) return NULL;
    if (step->op != IR_CONSTANT) {
        bool is_slow_turn = !d.loop || has_wait(function, d.loop);
        return ir_with(&d.b, IR_MUL, step, is_slow_turn ? 1 : TURNS_AHEAD);
    }
    // Before a tile goes on to the next line, all its rows are touched.
    uint64_t size = llabs((int64_t)step->immediate),
             reach = size < SHORT_ROW && (!d.loop || has_wait(function, d.loop)) ? TILE_REACH
                                                                                 : STREAM_REACH;
    return ir_with(&d.b, IR_MUL, step, (reach + size - 1) / size);
}

// An access next to an earlier one shares its prefetch.
static bool is_covered(const Address *address, const Address *earlier) {
    int64_t distance = address->displacement - earlier->displacement;
    return same_terms(address, earlier) && distance > -CACHE_LINE_SIZE &&
           distance < CACHE_LINE_SIZE;
}

void add_prefetches(IrFunction *function) {
    close_loops(function);
    const Lanes *lanes = analyse_lanes(function, WARP_SIZE);
    Arena scratch = {0};
    LIST(Address) covered = {0};
    IrValueList accesses = {0};
    EACH_BLOCK (block, function) {
        EACH_VALUE (value, block) {
            if (!ir_is_access(value) || value->access.space > IR_READ_ONLY ||
                value->access.order != IR_PLAIN)
                continue;
            Address address;
            analyse_address(lanes, value, &address);
            bool wanted = address.segment > 1 && !address_steps_by(lanes, &address, 0);
            LIST_EACH (earlier, &covered) wanted &= !is_covered(&address, earlier);
            if (!wanted || accesses.count == MAX_STREAMS) continue;
            LIST_PUSH(&scratch, &covered, address);
            LIST_PUSH(&scratch, &accesses, value);
        }
    }
    LIST_EACH (access, &accesses) {
        IrValue *distance = distance_ahead(function, *access);
        if (!distance || ir_is_constant(distance, 0)) continue;
        IrBuilder b = ir_before(function, *access);
        IrValue *address = ir_binary(&b, IR_ADD, (*access)->operands[0], distance);
        ir_build(&b, IR_PREFETCH, IR_VOID, 0, 1, &address);
    }
    arena_free(&scratch);
    simplify(function);
}
