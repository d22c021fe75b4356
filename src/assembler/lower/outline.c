// Functions that are lowered once, as part of the kernel's graph.
//
// A call copies its arguments to the function's own objects, notes which site it is, and jumps.
// The function's end compares that note with each site to jump back. A recursive function keeps its
// variables in a frame on the thread's stack, and round each call that may re-enter it, it pushes
// the registers that are live.
#include "assembler/lower/lowering.h"

#include <string.h>

// A call, as two blocks that are joined to the callee once all bodies are lowered.
struct Site {
    IrBlock *before, *after;
    Outline *callee;
    bool may_reenter;
    IrPlace place; // which a stack overflow is blamed on
};

struct Outline {
    const PtxFunction *function;
    Storage *storage; // of the parameters and results, by variable
    uint32_t site;    // the IR register that says who called
    IrBlock *entry, *end;
    LIST(IrBlock *) returns;
};

typedef struct Range {
    size_t first, end;
} Range;

Outline *new_outline(Lowering *l, const PtxFunction *function) {
    Outline *outline = NEW(l->arena, Outline);
    outline->function = function;
    outline->site = ir_new_register(l->builder.function, IR_I32);
    outline->storage = NEW_ARRAY(l->arena, Storage, function->body->variables.count);
    size_t formal_count = function->parameters.count + function->results.count;
    for (size_t i = 0; i < formal_count; i++) // they come first among the variables
        outline->storage[i] = new_storage(l, function->body->variables.items[i]);
    return outline;
}

// Copies between `mine`, which follows the list, and the outline's objects.
static void copy_formals(Lowering *l, const Outline *outline, const PtxVariableList *formals,
                         const Storage *mine, bool to_outline) {
    for (size_t i = 0; i < formals->count; i++) {
        const PtxVariable *formal = formals->items[i];
        Location here = storage_location(l, mine[i]);
        Location there = storage_location(l, outline->storage[formal->index]);
        copy_variable(l, to_outline ? there : here, to_outline ? here : there, formal);
    }
}

void call_outlined(Lowering *l, const PtxFunction *callee, const Storage *arguments,
                   const Storage *results) {
    IrBuilder *b = &l->builder;
    const Plan *plan = &l->plans[callee->index];
    copy_formals(l, plan->outline, &callee->parameters, arguments, true);
    Site *site = NEW(l->arena, Site);
    *site = (Site){b->block, ir_new_block(b->function), plan->outline,
                   plan->component == l->plans[l->activation->function->index].component, b->place};
    LIST_PUSH(l->arena, &l->sites, site);
    b->block = site->after;
    copy_formals(l, plan->outline, &callee->results, results, false);
}

// Gives the formals and the local variables places in a new frame. Other param variables live
// only from just before a call until just after it, so they need none.
static void open_frame(Lowering *l, Activation *activation) {
    IrBuilder *b = &l->builder;
    const PtxFunction *function = activation->function;
    uint64_t size = 0;
    uint32_t alignment = 1;
    LIST_EACH (at, &function->body->variables) {
        const PtxVariable *variable = *at;
        bool is_formal = variable->index < function->parameters.count + function->results.count;
        if (!is_formal && variable->space != PTX_LOCAL) continue;
        if (variable->alignment > alignment) alignment = variable->alignment;
        if (variable->alignment)
            size = (size + variable->alignment - 1) & -(uint64_t)variable->alignment;
        activation->storage[variable->index] = (Storage){STORAGE_STACK, size};
        size += variable->size ? variable->size : 1;
    }
    activation->frame = ir_new_register(b->function, IR_I32);
    ir_set(b, activation->frame, stack_push(l, ir_constant(b, IR_I64, size), alignment));
}

static void lower_outline(Lowering *l, Outline *outline) {
    IrBuilder *b = &l->builder;
    const PtxFunction *function = outline->function;
    Activation *activation = l->activation = new_activation(l, function);
    b->block = outline->entry = ir_new_block(b->function);
    if (!l->plans[function->index].is_recursive) {
        activation->storage = outline->storage;
        lower_bound_body(l, activation);
    } else {
        uint32_t site = ir_new_register(b->function, IR_I32);
        uint32_t mark = ir_new_register(b->function, IR_I32);
        ir_set(b, site, ir_get(b, outline->site));
        ir_set(b, mark, ir_get(b, l->stack_pointer));
        open_frame(l, activation);
        const Storage *results = activation->storage,
                      *parameters = results + function->results.count;
        copy_formals(l, outline, &function->parameters, parameters, false);
        lower_bound_body(l, activation);
        copy_formals(l, outline, &function->results, results, true);
        ir_set(b, outline->site, ir_get(b, site));
        ir_set(b, l->stack_pointer, ir_get(b, mark));
    }
    outline->end = b->block;
}

// Which of a function's registers are live at the start of each of its blocks.
typedef struct Liveness {
    Range blocks, registers;
    size_t words;
    uint64_t *sets;
} Liveness;

static uint64_t *live_at(const Liveness *liveness, const IrBlock *block) {
    return liveness->sets + (block->index - liveness->blocks.first) * liveness->words;
}

// Returns whether the block's set grew. `next` is the block after its call, or NULL.
static bool update_liveness(const Liveness *liveness, const IrBlock *block, const IrBlock *next,
                            uint64_t *live) {
    size_t size = liveness->words * sizeof *live;
    memset(live, 0, size);
    for (unsigned i = 0; i < (next ? 1 : block->successor_count); i++) {
        const uint64_t *later = live_at(liveness, next ? next : block->successors[i]);
        for (size_t w = 0; w < liveness->words; w++) live[w] |= later[w];
    }
    for (const IrValue *value = block->last; value; value = value->previous) {
        if ((value->op != IR_GET && value->op != IR_SET) ||
            value->immediate < liveness->registers.first)
            continue;
        size_t index = value->immediate - liveness->registers.first;
        uint64_t bit = (uint64_t)1 << index % 64;
        live[index / 64] = value->op == IR_GET ? live[index / 64] | bit : live[index / 64] & ~bit;
    }
    if (memcmp(live_at(liveness, block), live, size) == 0) return false;
    memcpy(live_at(liveness, block), live, size);
    return true;
}

static Liveness find_liveness(Lowering *l, Range blocks, Range registers, size_t first_site) {
    IrBlock **all = l->builder.function->blocks.items;
    size_t count = blocks.end - blocks.first, words = (registers.end - registers.first + 63) / 64;
    Liveness liveness = {blocks, registers, words, NEW_ARRAY(l->arena, uint64_t, count *words)};
    for (size_t i = blocks.first; i < blocks.end; i++) all[i]->index = i;
    IrBlock **next = NEW_ARRAY(l->arena, IrBlock *, count);
    for (size_t i = first_site; i < l->sites.count; i++)
        next[l->sites.items[i]->before->index - blocks.first] = l->sites.items[i]->after;
    uint64_t *scratch = NEW_ARRAY(l->arena, uint64_t, words);
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = count; i--;)
            changed |= update_liveness(&liveness, all[blocks.first + i], next[i], scratch);
    }
    return liveness;
}

// Pushes the live registers before the call, and pops them in a new block after it.
static void preserve_registers(Lowering *l, Site *site, const Liveness *liveness) {
    enum { SLOT_SIZE = 8 };
    IrBuilder *b = &l->builder;
    const uint64_t *live = live_at(liveness, site->after);
    LIST(uint32_t) saved = {0};
    for (size_t i = 0; i < liveness->registers.end - liveness->registers.first; i++)
        if (live[i / 64] >> i % 64 & 1) LIST_PUSH(l->arena, &saved, liveness->registers.first + i);

    b->block = site->before;
    b->place = site->place;
    Location slots = stack_location(l, stack_push(l, word(b, saved.count * SLOT_SIZE), SLOT_SIZE));
    for (size_t i = 0; i < saved.count; i++) {
        IrValue *value = ir_get(b, saved.items[i]);
        if (value->type == IR_I1) value = ir_resize(b, IR_I32, false, value);
        store_one(b, displace(b, slots, i * SLOT_SIZE), value);
    }
    site->before = b->block;

    IrBlock *rest = site->after;
    b->block = site->after = ir_new_block(b->function);
    IrValue *top = ir_with(b, IR_SUB, ir_get(b, l->stack_pointer), saved.count * SLOT_SIZE);
    ir_set(b, l->stack_pointer, top);
    slots = stack_location(l, top);
    for (size_t i = 0; i < saved.count; i++) {
        IrType type = b->function->registers.items[saved.items[i]];
        IrValue *value =
            load_one(b, displace(b, slots, i * SLOT_SIZE), type == IR_I1 ? IR_I32 : type);
        ir_set(b, saved.items[i], type == IR_I1 ? ir_with(b, IR_NE, value, 0) : value);
    }
    ir_jump(b, rest);
}

static void lower_with_saves(Lowering *l, Outline *outline) {
    const IrFunction *graph = l->builder.function;
    Range blocks = {graph->blocks.count, 0}, registers = {graph->registers.count, 0};
    size_t first_site = l->sites.count;
    lower_outline(l, outline);
    if (!l->plans[outline->function->index].is_recursive) return;
    blocks.end = graph->blocks.count;
    registers.end = graph->registers.count;
    Liveness liveness = find_liveness(l, blocks, registers, first_site);
    for (size_t i = first_site; i < l->sites.count; i++)
        if (l->sites.items[i]->may_reenter) preserve_registers(l, l->sites.items[i], &liveness);
}

static void return_to_sites(IrBuilder *b, const Outline *outline) {
    b->block = outline->end;
    IrValue *site = ir_get(b, outline->site);
    for (size_t i = 0; i + 1 < outline->returns.count; i++) {
        IrBlock *next = ir_new_block(b->function);
        ir_branch(b, ir_with(b, IR_EQ, site, i), outline->returns.items[i], next);
        b->block = next;
    }
    ir_jump(b, outline->returns.items[outline->returns.count - 1]);
}

void lower_outlined_functions(Lowering *l) {
    IrBuilder *b = &l->builder;
    LIST(Outline *) lowered = {0};
    for (size_t i = 0; i < l->sites.count; i++) { // lowering a function adds its sites
        Outline *callee = l->sites.items[i]->callee;
        if (callee->entry) continue;
        b->place = l->sites.items[i]->place;
        lower_with_saves(l, callee);
        LIST_PUSH(l->arena, &lowered, callee);
    }
    LIST_EACH (site, &l->sites) {
        Outline *callee = (*site)->callee;
        b->block = (*site)->before;
        ir_set(b, callee->site, word(b, callee->returns.count));
        ir_jump(b, callee->entry);
        LIST_PUSH(l->arena, &callee->returns, (*site)->after);
    }
    LIST_EACH (outline, &lowered) return_to_sites(b, *outline);
}
