// The GPU's arithmetic makes one NaN, and the CPU's makes others. Folding drops FCANONICAL between
// two operations; this pass drops it across phis, selects and shuffles ("merges"):
// - a merge whose result is only ever read as a float needs no canonical inputs;
// - a merge of only canonical inputs can take raw ones and be made canonical itself, and that
//   operation then survives only if some user reads the bits.
#include "assembler/ir/edit.h"
#include "assembler/passes/passes.h"

static bool is_merge(const IrValue *value) {
    return value->type == IR_I32 &&
           (value->op == IR_PHI || value->op == IR_SELECT || value->op == IR_SHUFFLE);
}

// Whether the operand's bits are passed on.
static bool is_input(const IrValue *user, unsigned index) {
    return is_merge(user) && (user->op == IR_PHI || (user->op == IR_SELECT) == (index > 0));
}

static bool is_nan(const IrValue *constant) {
    return (constant->immediate & INT32_MAX) > 0x7f800000;
}

// A NaN stays a NaN whatever happens to its sign.
static bool changes_only_sign(const IrValue *user, unsigned index) {
    return user->type == IR_I32 && (user->op == IR_XOR || user->op == IR_OR) &&
           !(user->operands[!index]->possible & INT32_MAX);
}

static bool passes_on(const IrValue *user, unsigned index) {
    return is_input(user, index) || changes_only_sign(user, index);
}

static void mark_bits_seen(bool *seen, const IrValue *value) {
    if (seen[value->id]) return;
    seen[value->id] = true;
    for (unsigned i = 0; i < value->operand_count; i++)
        if (passes_on(value, i)) mark_bits_seen(seen, value->operands[i]);
}

static void mark_users(bool *marks, const IrValueList *users, const IrValue *value) {
    LIST_EACH (user, &users[value->id]) {
        if (!is_merge(*user) || marks[(*user)->id]) continue;
        marks[(*user)->id] = true;
        mark_users(marks, users, *user);
    }
}

static void strip_inputs(IrValue *merge) {
    for (unsigned i = 0; i < merge->operand_count; i++)
        if (passes_on(merge, i) && merge->operands[i]->op == IR_FCANONICAL)
            merge->operands[i] = merge->operands[i]->operands[0];
}

void defer_canonical_nans(IrFunction *function) {
    Arena *arena = function->arena;
    const IrValueList *users = ir_find_users(function);
    bool *bits_seen = NEW_ARRAY(arena, bool, function->value_count);
    bool *takes_canonical = NEW_ARRAY(arena, bool, function->value_count);
    bool *takes_other = NEW_ARRAY(arena, bool, function->value_count);
    IrValueList merges = {0}, sign_changes = {0};
    EACH_BLOCK (block, function) {
        EACH_VALUE (value, block) {
            if (is_merge(value)) LIST_PUSH(arena, &merges, value);
            bool reads_float = ir_has(value->op, READS_FLOAT) && value->op != IR_FCONVERT;
            for (unsigned i = 0; i < value->operand_count; i++) {
                const IrValue *operand = value->operands[i];
                if (changes_only_sign(value, i)) LIST_PUSH(arena, &sign_changes, value);
                if (!passes_on(value, i) && !reads_float) mark_bits_seen(bits_seen, operand);
                if (!is_input(value, i) || is_merge(operand)) continue;
                if (operand->op == IR_CONSTANT && !is_nan(operand)) continue;
                bool *marks = operand->op == IR_FCANONICAL ? takes_canonical : takes_other;
                if (marks[value->id]) continue;
                marks[value->id] = true;
                mark_users(marks, users, value);
            }
        }
    }

    LIST_EACH (at, &merges) {
        IrValue *merge = *at;
        if (!bits_seen[merge->id] || !takes_canonical[merge->id] || takes_other[merge->id])
            continue;
        IrBuilder b = ir_after(function, merge);
        IrValue *canonical = ir_unary(&b, IR_FCANONICAL, merge);
        LIST_EACH (user, &users[merge->id])
            for (unsigned i = 0; i < (*user)->operand_count; i++)
                if ((*user)->operands[i] == merge) (*user)->operands[i] = canonical;
    }
    LIST_EACH (merge, &merges)
        if (!bits_seen[(*merge)->id] || !takes_other[(*merge)->id]) strip_inputs(*merge);
    LIST_EACH (change, &sign_changes)
        if (!bits_seen[(*change)->id]) strip_inputs(*change);
    simplify(function);
}
