// Finds BlockFlow by running the emitter's rule on sets: where may lanes be waiting?
#include "assembler/analysis/lanes.h"

#include <string.h>

bool block_set_has(const BlockSet *set, uint32_t index) {
    LIST_EACH (member, set)
        if (*member >= index) return *member == index;
    return false;
}

static bool block_set_add(Arena *arena, BlockSet *set, uint32_t index) {
    size_t at = set->count;
    while (at && set->items[at - 1] > index) at--;
    if (at && set->items[at - 1] == index) return false;
    LIST_PUSH(arena, set, index);
    memmove(&set->items[at + 1], &set->items[at], (set->count - 1 - at) * sizeof index);
    set->items[at] = index;
    return true;
}

uint32_t flow_next(const Lanes *lanes, const IrBlock *block, uint32_t target) {
    const BlockSet *waiting = &flow_of(lanes, block)->waiting;
    return waiting->count && waiting->items[0] < target ? waiting->items[0] : target;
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
        if (target) target->joins |= block_set_has(&from->waiting, targets[i]);
    }
    BlockFlow *to = flow_within(lanes, next);
    if (!to) return false;
    to->may_be_empty |= count != 1 || next != targets[0];
    bool grew = false;
    LIST_EACH (index, &from->waiting)
        if (*index != next) grew |= block_set_add(arena, &to->waiting, *index);
    for (unsigned i = 0; i < count; i++)
        if (targets[i] != next) block_set_add(arena, &to->waiting, targets[i]);
    return grew && next <= block->index;
}

static bool visit(Lanes *lanes, const IrBlock *block) {
    const BlockFlow *flow = flow_of(lanes, block);
    if (flow->may_be_empty && flow->waiting.count) transfer(lanes, block, NULL, 0);
    uint32_t targets[2] = {lanes->function->blocks.count};
    for (unsigned i = 0; i < block->successor_count; i++) targets[i] = block->successors[i]->index;
    if (flow->diverges) return transfer(lanes, block, targets, 2);
    if (block->successor_count == 2) transfer(lanes, block, &targets[1], 1);
    return transfer(lanes, block, targets, 1);
}

void solve_flow(Lanes *lanes) {
    for (uint32_t i = 0; i <= lanes->last_block - lanes->first_block; i++) {
        lanes->flows[i].waiting.count = 0;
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
