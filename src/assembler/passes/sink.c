// A value that is computed late holds its vector registers for less time, and costs nothing on
// the paths that skip it. Values never sink into a loop, and only FCANONICAL sinks out of one.
#include "assembler/analysis/rarity.h"
#include "assembler/ir/edit.h"
#include "assembler/ir/order.h"
#include "assembler/passes/passes.h"

enum { MAX_COPIES = 8 };

typedef struct Sinking {
    IrFunction *function;
    IrValueList *users;
    // Rises within each block. A moved value shares the position of the one it was put before.
    uint32_t *positions;
} Sinking;

static IrBlock *latest_block(const Sinking *pass, const IrValue *value) {
    IrBlock *block = NULL;
    LIST_EACH (at, &pass->users[value->id]) {
        const IrValue *user = *at;
        // A user that is no phi may also be a save that the value must precede.
        for (unsigned i = 0; i < user->operand_count; i++) {
            if (user->op == IR_PHI && user->operands[i] != value) continue;
            IrBlock *use = ir_use_block(user, i);
            block = block ? ir_common_dominator(block, use) : use;
        }
    }
    if (!block) return value->block;
    const IrLoop *home = value->block->loop;
    while (block->loop != home &&
           !(value->op == IR_FCANONICAL && ir_loop_contains(block->loop, value->block)))
        block = block->dominator;
    return block;
}

static void sink(Sinking *pass, IrValue *value) {
    IrBlock *block = latest_block(pass, value);
    // Within its block, arithmetic keeps the order that the compiler chose.
    if (block == value->block && value->op != IR_RESTORE && value->op != IR_FCANONICAL) return;
    IrValue *before = block->last;
    LIST_EACH (user, &pass->users[value->id])
        if ((*user)->block == block && (*user)->op != IR_PHI &&
            pass->positions[(*user)->id] < pass->positions[before->id])
            before = *user;
    uint32_t position = pass->positions[before->id];
    while (before->previous && before->previous != value &&
           pass->positions[before->previous->id] == position)
        before = before->previous;
    ir_remove(value);
    ir_insert(block, before, value);
    pass->positions[value->id] = position;
}

// A restore must read its slot before a save overwrites it.
static void order_slots(Sinking *pass) {
    Arena *arena = pass->function->arena;
    Table restores = {0};
    EACH_BLOCK (block, pass->function) {
        EACH_VALUE (value, block) {
            if (value->op != IR_RESTORE && value->op != IR_SAVE) continue;
            void **place =
                table_place(arena, &restores, &value->immediate, sizeof value->immediate);
            const IrValue *restore = *place;
            if (value->op == IR_RESTORE)
                *place = value;
            else if (restore)
                LIST_PUSH(arena, &pass->users[restore->id], value);
        }
    }
}

// Saves each value as soon as it is made, and its slot is free.
static void raise_saves(Sinking *pass, IrBlock *block) {
    Table restores = {0};
    uint32_t position = 0;
    EACH_VALUE_SAFE (value, block) {
        pass->positions[value->id] = position++;
        const uint64_t *slot = &value->immediate;
        if (value->op == IR_RESTORE)
            *table_place(pass->function->arena, &restores, slot, sizeof *slot) = value;
        if (value->op != IR_SAVE || value->operands[0]->block != block) continue;
        IrValue *after = value->operands[0], *restore = table_find(&restores, slot, sizeof *slot);
        if (restore && pass->positions[restore->id] > pass->positions[after->id]) after = restore;
        ir_remove(value);
        ir_insert(block, ir_after(pass->function, after).before, value);
    }
}

// Gives each user its own copy, if only rare code needs the value.
static void copy_into_rare_code(IrFunction *function, const bool *rare, IrValueList users,
                                IrValue *value) {
    if (rare[value->block->index] || !ir_has(value->op, PURE) || users.count > MAX_COPIES) return;
    LIST_EACH (user, &users)
        if ((*user)->op == IR_PHI || !rare[(*user)->block->index] ||
            (*user)->block->loop != value->block->loop)
            return;
    LIST_EACH (user, &users) {
        IrValue *copy = ir_new_value(function, value->op, value->type, value->immediate,
                                     value->operand_count, value->operands);
        copy->place = value->place;
        ir_insert((*user)->block, ir_after_phis(function, (*user)->block).before, copy);
        for (unsigned i = 0; i < (*user)->operand_count; i++)
            if ((*user)->operands[i] == value) (*user)->operands[i] = copy;
    }
    ir_remove(value);
}

void sink_values(IrFunction *function) {
    normalise_loops(function);
    const bool *rare = find_rare_blocks(function);
    const IrValueList *users = ir_find_users(function);
    uint32_t known_count = function->value_count;
    EACH_BLOCK (block, function)
        EACH_VALUE_SAFE (value, block)
            if (value->id < known_count && users[value->id].count > 1)
                copy_into_rare_code(function, rare, users[value->id], value);
    Sinking pass = {function, ir_find_users(function),
                    NEW_ARRAY(function->arena, uint32_t, function->value_count)};
    order_slots(&pass);
    IrValueList movable = {0};
    uint32_t position = 0;
    EACH_BLOCK (block, function) {
        EACH_VALUE (value, block) {
            pass.positions[value->id] = position++;
            if (ir_has(value->op, PURE) || value->op == IR_RESTORE)
                LIST_PUSH(function->arena, &movable, value);
        }
    }
    while (movable.count) sink(&pass, LIST_POP(&movable));
    EACH_BLOCK (block, function) raise_saves(&pass, block);
}
