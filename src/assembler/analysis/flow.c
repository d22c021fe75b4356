// Finds BlockFlow by running the emitter's rule on sets: where may lanes be waiting?
#include "assembler/analysis/lanes.h"

bool block_set_has(const BlockSet *set, uint32_t index) {
    while (set && set->first < index) set = set->rest;
    return set && set->first == index;
}

static const BlockSet *prepend(Arena *arena, uint32_t first, const BlockSet *rest) {
    return arena_copy(arena, &(BlockSet){first, rest}, sizeof(BlockSet));
}

// Returns `a` itself if it has all of `b`.
static const BlockSet *unite(Arena *arena, const BlockSet *a, const BlockSet *b) {
    if (!a || !b || a == b) return a ? a : b;
    uint32_t first = a->first < b->first ? a->first : b->first;
    const BlockSet *rest =
        unite(arena, a->first == first ? a->rest : a, b->first == first ? b->rest : b);
    if (a->first == first && rest == a->rest) return a;
    return b->first == first && rest == b->rest ? b : prepend(arena, first, rest);
}

uint32_t flow_next(const Lanes *lanes, const IrBlock *block, uint32_t target) {
    const BlockSet *waiting = flow_of(lanes, block)->waiting;
    return waiting && waiting->first < target ? waiting->first : target;
}

static BlockFlow *flow_within(Lanes *lanes, uint32_t index) {
    bool within = index > lanes->first_block && index <= lanes->last_block;
    return within ? &lanes->flows[index - lanes->first_block] : NULL;
}

// Control leaves `block`, having sent lanes to `targets`. Returns whether a loop must be revisited.
static bool transfer(Lanes *lanes, const IrBlock *block, const uint32_t *targets, unsigned count) {
    Arena *arena = lanes->function->arena;
    const BlockFlow *from = flow_of(lanes, block);
    uint32_t next = UINT32_MAX;
    for (unsigned i = 0; i < count; i++)
        if (targets[i] < next) next = targets[i];
    next = flow_next(lanes, block, next);

    for (unsigned i = 0; i < count; i++) {
        BlockFlow *target = flow_within(lanes, targets[i]);
        if (target) target->joins |= block_set_has(from->waiting, targets[i]);
    }
    BlockFlow *to = flow_within(lanes, next);
    if (!to) return false;
    to->may_be_empty |= count != 1 || next != targets[0];
    const BlockSet *others = from->waiting, *before = to->waiting;
    if (others && others->first == next) others = others->rest;
    for (unsigned i = 0; i < count; i++)
        if (targets[i] != next && !block_set_has(others, targets[i]))
            others = unite(arena, others, prepend(arena, targets[i], NULL));
    to->waiting = unite(arena, before, others);
    return to->waiting != before && next <= block->index;
}

static bool visit(Lanes *lanes, const IrBlock *block) {
    const BlockFlow *flow = flow_of(lanes, block);
    if (flow->may_be_empty && flow->waiting) transfer(lanes, block, NULL, 0);
    uint32_t targets[2] = {lanes->function->blocks.count};
    for (unsigned i = 0; i < block->successor_count; i++) targets[i] = block->successors[i]->index;
    if (flow->diverges) return transfer(lanes, block, targets, 2);
    if (block->successor_count == 2) transfer(lanes, block, &targets[1], 1);
    return transfer(lanes, block, targets, 1);
}

void solve_flow(Lanes *lanes) {
    for (uint32_t i = 0; i <= lanes->last_block - lanes->first_block; i++) {
        lanes->flows[i].waiting = NULL;
        lanes->flows[i].may_be_empty = false;
    }
    for (bool again = true; again;) {
        again = false;
        for (uint32_t i = lanes->first_block; i <= lanes->last_block; i++)
            again |= visit(lanes, lanes->function->blocks.items[i]);
    }
}

const Lanes *assume_all_lanes(const Lanes *lanes, uint32_t first, uint32_t last) {
    Arena *arena = lanes->function->arena;
    Lanes *part = arena_copy(arena, lanes, sizeof *lanes);
    part->first_block = first;
    part->last_block = last;
    part->flows = NEW_ARRAY(arena, BlockFlow, last - first + 1);
    for (uint32_t i = first; i <= last; i++)
        part->flows[i - first].diverges = lanes->flows[i - lanes->first_block].diverges;
    solve_flow(part);
    return part;
}
