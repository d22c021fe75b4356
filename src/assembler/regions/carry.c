// How values get across waits. From cheapest to dearest:
// - index arithmetic is recomputed, which also keeps its shape;
// - a value that is the same for the whole block is saved once, if the block is in lockstep;
// - any other is saved for each thread.
// A phi shares its slot with its inputs where it can, so a value that a region merely passes on
// is never touched.
#include "assembler/ir/edit.h"
#include "assembler/ir/order.h"
#include "assembler/passes/passes.h"
#include "assembler/regions/regions.h"

enum { MAX_RECOMPUTED_COST = 48, SLOW_COST = 16 };

// Values that share a slot.
typedef struct Web {
    struct Web *parent;
    uint64_t *points; // a bit for each point where the slot is taken; NULL if none
    bool placed;
    uint64_t offset;
} Web;

typedef struct Planner {
    Kernel *kernel;
    IrFunction *function;
    Carrying plan;
    const Lanes *lanes;
    Point **point_at;        // by block index
    const IrValue **visited; // by block index: the value last found to be live there
    IrBlockList *uses;       // by value id
    Web *webs;               // by value id
    size_t point_words;
} Planner;

static bool is_common(const Planner *planner, const IrValue *value) {
    return !planner->kernel->scheduled && is_uniform(planner->lanes, value);
}

static void find_points(Planner *planner) {
    IrFunction *function = planner->function;
    EACH_BLOCK (block, function)
        EACH_VALUE (value, block)
            if (value->op == IR_WAIT)
                LIST_PUSH(function->arena, &planner->plan.points, (Point){.wait = value});
    // From the last, so that each value moves once.
    for (size_t i = planner->plan.points.count; i--;) {
        Point *point = &planner->plan.points.items[i];
        point->resume = ir_split_block(function, point->wait->next);
    }
    ir_order_blocks(function);
    planner->point_at = NEW_ARRAY(function->arena, Point *, function->blocks.count);
    LIST_EACH (point, &planner->plan.points) planner->point_at[point->resume->index] = point;
}

// Returns the cost, or 0 if the value must be saved.
static unsigned recomputing_cost(const Planner *planner, const unsigned *costs,
                                 const IrValue *value) {
    if (!ir_has(value->op, PURE) || ir_has(value->op, READS_FLOAT)) return 0;
    bool divides =
        value->op >= IR_UDIV && value->op <= IR_SREM && value->operands[1]->op != IR_CONSTANT;
    if (divides && is_common(planner, value)) return 0;
    unsigned cost = divides ? SLOW_COST : 1;
    for (unsigned i = 0; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        if (!operand->block) continue;
        bool common = is_common(planner, operand);
        if (!common && !costs[operand->id]) return 0;
        cost += common && !is_common(planner, value) ? 1 : costs[operand->id];
    }
    return cost <= MAX_RECOMPUTED_COST ? cost : 0;
}

static void mark_live(Planner *planner, IrValue *value, const IrBlock *block) {
    if (block == value->block || planner->visited[block->index] == value) return;
    planner->visited[block->index] = value;
    Point *point = planner->point_at[block->index];
    if (point)
        LIST_PUSH(planner->function->arena,
                  planner->plan.recomputable[value->id] ? &point->recomputed : &point->saved,
                  value);
    LIST_EACH (predecessor, &block->predecessors) mark_live(planner, value, *predecessor);
}

static void find_live(Planner *planner, bool recomputable) {
    EACH_BLOCK (block, planner->function)
        EACH_VALUE (value, block)
            if (planner->plan.recomputable[value->id] == recomputable)
                LIST_EACH (use, &planner->uses[value->id]) mark_live(planner, value, *use);
}

// What a recomputed value is made from must be there too.
static void need_ingredients(Planner *planner, const IrValue *value, IrBlock *resume) {
    for (unsigned i = 0; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        IrBlockList *uses = &planner->uses[operand->id];
        if (!operand->block || (uses->count && uses->items[uses->count - 1] == resume)) continue;
        LIST_PUSH(planner->function->arena, uses, resume);
        if (planner->plan.recomputable[operand->id]) need_ingredients(planner, operand, resume);
    }
}

static void find_carried(Planner *planner) {
    IrFunction *function = planner->function;
    unsigned *costs = NEW_ARRAY(function->arena, unsigned, function->value_count);
    EACH_BLOCK (block, function) {
        EACH_VALUE (value, block) {
            costs[value->id] = recomputing_cost(planner, costs, value);
            planner->plan.recomputable[value->id] = costs[value->id];
            for (unsigned i = 0; i < value->operand_count; i++) {
                const IrValue *operand = value->operands[i];
                if (operand->block && operand->block != ir_use_block(value, i))
                    LIST_PUSH(function->arena, &planner->uses[operand->id], ir_use_block(value, i));
            }
        }
    }
    find_live(planner, true);
    // need_ingredients takes a list that ends with the point's block as already visited.
    EACH_BLOCK (block, function)
        EACH_VALUE (value, block)
            if (planner->plan.recomputable[value->id]) planner->uses[value->id].count = 0;
    LIST_EACH (point, &planner->plan.points)
        LIST_EACH (value, &point->recomputed) need_ingredients(planner, *value, point->resume);
    find_live(planner, false);
}

static Web *web_of(const Planner *planner, const IrValue *value) {
    Web *web = &planner->webs[value->id];
    while (web->parent) {
        if (web->parent->parent) web->parent = web->parent->parent;
        web = web->parent;
    }
    return web;
}

static void join_webs(const Planner *planner, Web *a, Web *b) {
    if (a == b) return;
    if (a->points && b->points) {
        for (size_t i = 0; i < planner->point_words; i++)
            if (a->points[i] & b->points[i]) return;
        for (size_t i = 0; i < planner->point_words; i++) a->points[i] |= b->points[i];
    }
    if (!a->points) a->points = b->points;
    b->parent = a;
}

static void find_webs(Planner *planner) {
    Arena *arena = planner->function->arena;
    planner->point_words = planner->plan.points.count / 64 + 1;
    for (size_t i = 0; i < planner->plan.points.count; i++) {
        LIST_EACH (value, &planner->plan.points.items[i].saved) {
            Web *web = web_of(planner, *value);
            if (!web->points) web->points = NEW_ARRAY(arena, uint64_t, planner->point_words);
            web->points[i / 64] |= (uint64_t)1 << i % 64;
        }
    }
    EACH_BLOCK (block, planner->function) {
        for (const IrValue *phi = block->first; phi->op == IR_PHI; phi = phi->next) {
            for (unsigned i = 0; i < phi->operand_count; i++) {
                const IrValue *input = phi->operands[i];
                if (input->block && is_common(planner, input) == is_common(planner, phi))
                    join_webs(planner, web_of(planner, phi), web_of(planner, input));
            }
        }
    }
}

static void place_slot(Planner *planner, const IrValue *value) {
    Web *web = web_of(planner, value);
    bool common = is_common(planner, value);
    if (!web->placed) {
        // The extra line keeps the slots of one gang out of each other's cache sets.
        uint64_t row = (uint64_t)padded_thread_count(planner->kernel) * ((value->type + 7) / 8);
        web->offset = reserve_frame(planner->kernel, (common ? 0 : row) + CACHE_LINE_SIZE);
        web->placed = true;
    }
    planner->plan.slots[value->id] = (Slot){web->offset, common};
}

Carrying plan_carrying(Kernel *kernel) {
    IrFunction *function = kernel->function;
    Arena *arena = function->arena;
    close_loops(function);
    Planner planner = {.kernel = kernel, .function = function};
    find_points(&planner);
    if (!planner.plan.points.count) return planner.plan;
    planner.lanes = analyse_lanes(function, WHOLE_BLOCK);
    planner.plan.recomputable = NEW_ARRAY(arena, bool, function->value_count);
    planner.plan.slots = NEW_ARRAY(arena, Slot, function->value_count);
    planner.visited = NEW_ARRAY(arena, const IrValue *, function->blocks.count);
    planner.uses = NEW_ARRAY(arena, IrBlockList, function->value_count);
    planner.webs = NEW_ARRAY(arena, Web, function->value_count);
    find_carried(&planner);
    find_webs(&planner);
    LIST_EACH (point, &planner.plan.points)
        LIST_EACH (value, &point->saved) place_slot(&planner, *value);
    return planner.plan;
}
