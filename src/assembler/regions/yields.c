// Lanes in a loop normally finish it before any other lane or warp runs. That would hang a loop
// that waits for another thread, such as a spin lock. A loop may be waiting if its exit depends on
// an atomic or ordered read within it, and such a loop gets a wait on its back edge.
#include "assembler/ir/edit.h"
#include "assembler/ir/order.h"
#include "assembler/passes/passes.h"
#include "assembler/regions/regions.h"

// A loop that reads other addresses in each turn is probably making progress by itself.
enum { PATIENT_TURNS = 64, MAX_SEARCH_DEPTH = 8 };

typedef struct Polling {
    IrFunction *function;
    const IrLoop *loop;
    const IrLoop **depends; // by value id: this loop, if the value depends on a polling read
    IrBlockList branches;   // that depend on one
    bool has_fence, reads_one_address;
    bool watches_global;
    // What was read goes through memory: shared, or in unoptimised code local.
    bool relays_in_block, relays_in_thread;
} Polling;

static bool is_merged_from(const IrValue *value, const IrValue *source, unsigned depth) {
    if (value == source) return true;
    for (unsigned i = 0;
         depth < MAX_SEARCH_DEPTH && value->op == IR_PHI && i < value->operand_count; i++)
        if (is_merged_from(value->operands[i], source, depth + 1)) return true;
    return false;
}

typedef enum Outcome { FAILS, HOLDS, UNKNOWN } Outcome;

static bool compares(const IrValue *test, const IrValue *a, const IrValue *b) {
    return ir_has(test->op, COMPARES) && test->operand_count == 2 &&
           ((test->operands[0] == a && test->operands[1] == b) ||
            (test->operands[0] == b && test->operands[1] == a));
}

// What a condition comes to when the swap has found what it expected.
static Outcome after_success(const IrValue *condition, const IrValue *swap, unsigned depth) {
    IrOp op = condition->op;
    if (op == IR_CONSTANT) return condition->immediate ? HOLDS : FAILS;
    if (compares(condition, swap, swap->operands[1])) {
        bool holds = op == IR_FCOMPARE ? condition->immediate & IR_EQUAL
                                       : op == IR_EQ || op == IR_ULE || op == IR_SLE;
        return holds ? HOLDS : FAILS;
    }
    if (depth == MAX_SEARCH_DEPTH || (op != IR_AND && op != IR_OR && op != IR_XOR)) return UNKNOWN;
    Outcome x = after_success(condition->operands[0], swap, depth + 1);
    Outcome y = after_success(condition->operands[1], swap, depth + 1);
    Outcome decisive = op == IR_OR ? HOLDS : FAILS;
    if (op != IR_XOR && (x == decisive || y == decisive)) return decisive;
    if (x == UNKNOWN || y == UNKNOWN) return UNKNOWN;
    return op != IR_XOR ? x : x != y ? HOLDS : FAILS;
}

static bool success_ends_loop(const IrValue *swap) {
    const IrBlock *block = swap->block;
    while (ir_loop_contains(swap->block->loop, block)) {
        Outcome outcome =
            block->successor_count == 2 ? after_success(block->last->operands[0], swap, 0) : HOLDS;
        if (outcome == UNKNOWN || !block->successor_count) return false;
        const IrBlock *next = block->successors[outcome == FAILS];
        if (next->index <= block->index) return false;
        block = next;
    }
    return true;
}

// A swap that retries with what it found, until it succeeds, fails only when another thread has
// made progress. A semaphore's may succeed and still go round again.
static bool retries_until_success(const IrValue *swap) {
    return is_merged_from(swap->operands[1], swap, 0) && success_ends_loop(swap);
}

static bool polls(const Polling *polling, const IrValue *value) {
    if (value->op == IR_LOAD)
        return value->access.order == IR_ORDERED ||
               (polling->has_fence && value->access.space <= IR_SHARED);
    if (value->op == IR_SERVICE) return value->immediate == SERVICE_CLOCK;
    if (value->op != IR_ATOMIC) return false;
    return value->immediate != IR_ATOMIC_COMPARE_SWAP || !retries_until_success(value);
}

// Taking the next number from a queue is no wait, but reading without changing may be.
static bool watches_global(const IrValue *poll) {
    return ir_is_access(poll) && poll->access.space != IR_SHARED &&
           (poll->op == IR_LOAD || poll->immediate == IR_ATOMIC_COMPARE_SWAP ||
            ir_is_constant(poll->operands[1], 0));
}

static bool may_be_local(IrSpace space) { return space == IR_LOCAL || space == IR_GENERIC; }

static bool depends_on_poll(Polling *polling, const IrValue *value) {
    IrSpace space = value->access.space;
    if (value->op == IR_LOAD && ((space == IR_SHARED && polling->relays_in_block) ||
                                 (may_be_local(space) && polling->relays_in_thread)))
        return true;
    if (polls(polling, value)) {
        const IrBlock *home = ir_is_access(value) ? value->operands[0]->block : value->block;
        polling->watches_global |= watches_global(value);
        polling->reads_one_address |= !home || !ir_loop_contains(polling->loop, home);
        return true;
    }
    for (unsigned i = 0; i < value->operand_count; i++)
        if (polling->depends[value->operands[i]->id] == polling->loop) return true;
    if (value->op != IR_PHI || ir_is_header(value->block)) return false;
    LIST_EACH (branch, &polling->branches)
        if ((*branch)->index < value->block->index &&
            ir_dominates(value->block->dominator, *branch))
            return true;
    return false;
}

static void spread(Polling *polling) {
    const IrLoop *loop = polling->loop;
    IrBlock **blocks = polling->function->blocks.items;
    for (uint32_t i = loop->header->index; i <= loop->last; i++)
        EACH_VALUE (value, blocks[i]) polling->has_fence |= value->op == IR_FENCE;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = loop->header->index; i <= loop->last; i++) {
            EACH_VALUE (value, blocks[i]) {
                if (polling->depends[value->id] == loop || !depends_on_poll(polling, value))
                    continue;
                polling->depends[value->id] = loop;
                polling->relays_in_block |= value->op == IR_STORE && polling->watches_global;
                polling->relays_in_thread |=
                    value->op == IR_STORE && may_be_local(value->access.space);
                if (value->op == IR_BRANCH)
                    LIST_PUSH(polling->function->arena, &polling->branches, blocks[i]);
                changed = true;
            }
        }
    }
}

static bool exit_depends(const Polling *polling) {
    const IrLoop *loop = polling->loop;
    IrBlock **blocks = polling->function->blocks.items;
    LIST_EACH (branch, &polling->branches) {
        for (uint32_t i = (*branch)->index; i <= loop->last; i++) {
            const IrBlock *block = blocks[i];
            bool exits = false;
            for (unsigned j = 0; j < block->successor_count; j++)
                exits |= !ir_loop_contains(loop, block->successors[j]);
            if (exits && (block == *branch || !ir_dominates(block, blocks[loop->last])))
                return true;
        }
    }
    return false;
}

typedef struct Yield {
    IrBlock *preheader, *latch;
    bool at_once;
} Yield;

static void insert_yield(IrFunction *function, Yield yield) {
    IrBuilder b = ir_before(function, yield.latch->last);
    if (yield.at_once) {
        ir_wait(&b, WAIT_NONE, NULL, NULL);
        return;
    }
    uint32_t turns = ir_new_register(function, IR_I32);
    IrValue *zero = ir_constant(&b, IR_I32, 0);
    IrBlock *pause = ir_new_block(function), *back = ir_split_block(function, yield.latch->last);
    ir_remove(yield.latch->last);
    yield.latch->successor_count = back->predecessors.count = 0;
    b.before = NULL;
    IrValue *count = ir_with(&b, IR_ADD, ir_get(&b, turns), 1);
    ir_set(&b, turns, count);
    ir_branch(&b, ir_with(&b, IR_EQ, count, PATIENT_TURNS), pause, back);
    b.block = pause;
    ir_wait(&b, WAIT_NONE, NULL, NULL);
    ir_set(&b, turns, zero);
    ir_jump(&b, back);
    b = ir_before(function, yield.preheader->last);
    ir_set(&b, turns, zero);
}

void add_yields(IrFunction *function) {
    close_loops(function);
    const IrLoop **depends = NEW_ARRAY(function->arena, const IrLoop *, function->value_count);
    LIST(Yield) yields = {0};
    EACH_BLOCK (block, function) {
        if (!ir_is_header(block)) continue;
        Polling polling = {.function = function, .loop = block->loop, .depends = depends};
        spread(&polling);
        if (exit_depends(&polling))
            LIST_PUSH(function->arena, &yields,
                      (Yield){block->dominator, function->blocks.items[block->loop->last],
                              polling.reads_one_address});
    }
    LIST_EACH (yield, &yields) insert_yield(function, *yield);
    if (yields.count) construct_ssa(function);
}
