// Copies the code behind each resume point, up to the next waits, into a function of its own.
//
// A point may lie in the middle of loops. The rest of each such turn is copied apart from the loop
// proper, so the region stays reducible and lanes still meet at the end of every turn. A copy is
// thus a block with its depth: how many of the point's loops are still in that first turn.
// Values go between blocks through registers, and SSA is then built anew.
#include "assembler/ir/edit.h"
#include "assembler/ir/order.h"
#include "assembler/passes/passes.h"
#include "assembler/regions/regions.h"

typedef struct Copy {
    const IrBlock *original;
    const IrLoop *partial; // the innermost loop that is in its first turn
    IrBlock *block;
} Copy;

// What a value of the whole function is in the region being built.
typedef struct Image {
    const IrFunction *region; // that the rest is about
    uint32_t registers[2];    // plus one: for the value, and for a phi's input
    const IrBlock *block;     // in which `value` stands for it
    IrValue *value;
} Image;

typedef struct Splitter {
    Kernel *kernel;
    Carrying plan;
    bool *crosses_blocks; // by value id
    Image *images;        // by value id
    IrBuilder b;
    Table copies;
    LIST(Copy) pending;
} Splitter;

static Image *image_of(Splitter *s, const IrValue *value) {
    Image *image = &s->images[value->id];
    if (image->region != s->b.function) *image = (Image){.region = s->b.function};
    return image;
}

static uint32_t register_of(Splitter *s, const IrValue *value, bool input) {
    uint32_t *reg = &image_of(s, value)->registers[input];
    if (!*reg) *reg = ir_new_register(s->b.function, value->type) + 1;
    return *reg - 1;
}

static void define(Splitter *s, const IrValue *original, IrValue *value) {
    Image *image = image_of(s, original);
    image->block = s->b.block;
    image->value = value;
    if (s->crosses_blocks[original->id]) ir_set(&s->b, register_of(s, original, false), value);
}

static IrValue *use(Splitter *s, const IrValue *original) {
    if (!original->block) return ir_leaf(&s->b, original->op, original->type, original->immediate);
    const Image *image = image_of(s, original);
    return image->block == s->b.block ? image->value
                                      : ir_get(&s->b, register_of(s, original, false));
}

static void copy_value(Splitter *s, const IrValue *original) {
    IrValue **operands = NEW_ARRAY(s->kernel->arena, IrValue *, original->operand_count);
    for (unsigned i = 0; i < original->operand_count; i++)
        operands[i] = use(s, original->operands[i]);
    IrValue *value = ir_build(&s->b, original->op, original->type, original->immediate,
                              original->operand_count, operands);
    if (!ir_has(original->op, PURE)) value->access = original->access;
    define(s, original, value);
}

static void recompute(Splitter *s, const IrValue *original) {
    if (!original->block || image_of(s, original)->block == s->b.block) return;
    for (unsigned i = 0; i < original->operand_count; i++) recompute(s, original->operands[i]);
    s->b.place = original->place;
    copy_value(s, original);
}

static IrBlock *copy_of(Splitter *s, const IrBlock *original, const IrLoop *partial) {
    const void *key[] = {original, partial};
    void **place = table_place(s->kernel->arena, &s->copies, key, sizeof key);
    if (!*place) {
        IrBlock *block = *place = ir_new_block(s->b.function);
        LIST_PUSH(s->kernel->arena, &s->pending, (Copy){original, partial, block});
    }
    return *place;
}

static IrBlock *follow_edge(Splitter *s, Copy from, const IrBlock *target) {
    unsigned index = ir_predecessor_index(target, from.original);
    for (const IrValue *phi = target->first; phi->op == IR_PHI; phi = phi->next)
        ir_set(&s->b, register_of(s, phi, true), use(s, phi->operands[index]));
    const IrLoop *partial = from.partial;
    while (partial && (partial->header == target || !ir_loop_contains(partial, target)))
        partial = partial->parent;
    return copy_of(s, target, partial);
}

static void arrive(Splitter *s, const IrValue *wait) {
    const Point *point = s->plan.points.items;
    while (point->wait != wait) point++;
    LIST_EACH (saved, &point->saved) {
        Slot slot = s->plan.slots[(*saved)->id];
        IrValue *value = use(s, *saved);
        ir_build(&s->b, slot.common ? IR_SAVE_COMMON : IR_SAVE, IR_VOID, slot.offset, 1, &value);
    }
    ir_build(&s->b, IR_ARRIVE, IR_VOID, point - s->plan.points.items + 1, 2,
             (IrValue *[]){use(s, wait->operands[0]), use(s, wait->operands[1])});
    ir_exit(&s->b);
}

static void copy_block(Splitter *s, Copy copy) {
    s->b.block = copy.block;
    IrBlock *const *successors = copy.original->successors;
    EACH_VALUE (value, copy.original) {
        s->b.place = value->place;
        if (value->op == IR_WAIT) {
            arrive(s, value);
            return;
        }
        if (value->op == IR_PHI) {
            define(s, value, ir_get(&s->b, register_of(s, value, true)));
        } else if (value->op == IR_JUMP) {
            ir_jump(&s->b, follow_edge(s, copy, successors[0]));
        } else if (value->op == IR_BRANCH) {
            IrBlock *if_true = follow_edge(s, copy, successors[0]);
            IrBlock *if_false = follow_edge(s, copy, successors[1]);
            ir_branch(&s->b, use(s, value->operands[0]), if_true, if_false);
        } else {
            copy_value(s, value);
        }
    }
}

static void drop_idle_saves(IrFunction *function) {
    EACH_BLOCK (block, function) {
        EACH_VALUE_SAFE (value, block) {
            if (value->op != IR_SAVE && value->op != IR_SAVE_COMMON) continue;
            const IrValue *saved = value->operands[0];
            if ((saved->op == IR_RESTORE || saved->op == IR_RESTORE_COMMON) &&
                saved->immediate == value->immediate)
                ir_remove(value);
        }
    }
}

static void add_region(Splitter *s, const Point *point, NativeWait wait) {
    IrFunction *function = ir_new_function(s->kernel->arena);
    function->thread_count = s->kernel->function->thread_count;
    s->b = (IrBuilder){.function = function, .block = ir_new_block(function)};
    s->copies = (Table){0};
    LIST_EACH (saved, &point->saved) {
        Slot slot = s->plan.slots[(*saved)->id];
        IrOp op = slot.common ? IR_RESTORE_COMMON : IR_RESTORE;
        define(s, *saved, ir_leaf(&s->b, op, (*saved)->type, slot.offset));
    }
    LIST_EACH (value, &point->recomputed) recompute(s, *value);
    ir_jump(&s->b, copy_of(s, point->resume, point->resume->loop));
    while (s->pending.count) copy_block(s, LIST_POP(&s->pending));

    construct_ssa(function);
    remove_trivial_phis(function, false);
    drop_idle_saves(function);
    simplify(function);
    LIST_PUSH(s->kernel->arena, &s->kernel->regions, (Region){.function = function, .wait = wait});
}

void split_regions(Kernel *kernel) {
    IrFunction *whole = kernel->function;
    Splitter s = {.kernel = kernel, .plan = plan_carrying(kernel)};
    if (!s.plan.points.count) {
        LIST_PUSH(kernel->arena, &kernel->regions, (Region){.function = whole});
        return;
    }
    s.images = NEW_ARRAY(kernel->arena, Image, whole->value_count);
    s.crosses_blocks = NEW_ARRAY(kernel->arena, bool, whole->value_count);
    EACH_BLOCK (block, whole)
        EACH_VALUE (value, block)
            for (unsigned i = 0; i < value->operand_count; i++)
                s.crosses_blocks[value->operands[i]->id] |=
                    value->operands[i]->block != ir_use_block(value, i);
    LIST_EACH (point, &s.plan.points)
        LIST_EACH (value, &point->saved) s.crosses_blocks[(*value)->id] = true;

    add_region(&s, &(Point){.resume = whole->blocks.items[0]}, WAIT_NONE);
    LIST_EACH (point, &s.plan.points) add_region(&s, point, point->wait->immediate);
}
