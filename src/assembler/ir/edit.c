#include "assembler/ir/edit.h"

#include "assembler/ir/facts.h"

#include <assert.h>
#include <string.h>

IrBuilder ir_before(IrFunction *function, IrValue *value) {
    return (IrBuilder){function, value->block, value, value->place};
}

IrBuilder ir_after(IrFunction *function, IrValue *value) {
    IrValue *next = value->next;
    while (next->op == IR_PHI || next->op == IR_PART) next = next->next;
    return (IrBuilder){function, value->block, next, value->place};
}

IrBuilder ir_after_phis(IrFunction *function, IrBlock *block) {
    IrValue *first = block->first;
    return first->op == IR_PHI ? ir_after(function, first) : ir_before(function, first);
}

IrValue *ir_new_value(IrFunction *function, IrOp op, IrType type, uint64_t immediate,
                      unsigned operand_count, IrValue *const *operands) {
    IrValue *value = NEW(function->arena, IrValue);
    *value = (IrValue){.op = op,
                       .type = type,
                       .id = function->value_count++,
                       .immediate = immediate,
                       .operand_count = operand_count};
    if (operand_count)
        value->operands = arena_copy(function->arena, operands, operand_count * sizeof *operands);
    ir_derive_facts(function, value);
    return value;
}

IrValue *ir_new_phi(IrFunction *function, IrBlock *block, IrType type) {
    IrValue *phi = ir_new_value(function, IR_PHI, type, 0, 0, NULL);
    phi->operand_count = block->predecessors.count;
    phi->operands = NEW_ARRAY(function->arena, IrValue *, phi->operand_count);
    ir_insert(block, block->first, phi);
    return phi;
}

void ir_insert(IrBlock *block, IrValue *before, IrValue *value) {
    value->block = block;
    value->next = before;
    value->previous = before ? before->previous : block->last;
    *(value->previous ? &value->previous->next : &block->first) = value;
    *(before ? &before->previous : &block->last) = value;
}

void ir_remove(IrValue *value) {
    *(value->previous ? &value->previous->next : &value->block->first) = value->next;
    *(value->next ? &value->next->previous : &value->block->last) = value->previous;
}

void ir_replace(IrValue *old, IrValue *replacement) {
    assert(old->type == replacement->type && ir_resolve(replacement) != old);
    ir_remove(old);
    old->replacement = replacement;
}

IrValue *ir_resolve(IrValue *value) {
    IrValue *end = value;
    while (end->replacement) end = end->replacement;
    while (value != end) {
        IrValue *next = value->replacement;
        value->replacement = end;
        value = next;
    }
    return end;
}

void ir_apply_replacements(IrFunction *function) {
    EACH_BLOCK (block, function)
        EACH_VALUE (value, block)
            for (unsigned i = 0; i < value->operand_count; i++)
                value->operands[i] = ir_resolve(value->operands[i]);
}

void ir_replace_parts(IrValue *tuple, IrValue *const *elements) {
    while (tuple->next->op == IR_PART) ir_replace(tuple->next, elements[tuple->next->immediate]);
    ir_remove(tuple);
}

IrValueList *ir_find_users(IrFunction *function) {
    IrValueList *users = NEW_ARRAY(function->arena, IrValueList, function->value_count);
    EACH_BLOCK (block, function)
        EACH_VALUE (value, block)
            for (unsigned i = 0; i < value->operand_count; i++)
                LIST_PUSH(function->arena, &users[value->operands[i]->id], value);
    return users;
}

unsigned ir_predecessor_index(const IrBlock *block, const IrBlock *predecessor) {
    unsigned index = 0;
    while (block->predecessors.items[index] != predecessor) index++;
    return index;
}

void ir_forget_predecessor(IrBlock *block, const IrBlock *predecessor) {
    unsigned index = ir_predecessor_index(block, predecessor);
    block->predecessors.items[index] = block->predecessors.items[block->predecessors.count - 1];
    block->predecessors.count--;
    for (IrValue *phi = block->first; phi && phi->op == IR_PHI; phi = phi->next)
        phi->operands[index] = phi->operands[--phi->operand_count];
}

void ir_redirect_edge(IrFunction *function, IrBlock *from, IrBlock *old, IrBlock *target) {
    ir_forget_predecessor(old, from);
    from->successors[from->successors[0] != old] = target;
    LIST_PUSH(function->arena, &target->predecessors, from);
}

IrBlock *ir_split_edge(IrFunction *function, IrBlock *from, IrBlock *to) {
    IrBlock *middle = ir_new_block(function);
    IrBuilder b = {function, middle, NULL, from->last->place};
    ir_build(&b, IR_JUMP, IR_VOID, 0, 0, NULL);
    middle->successors[middle->successor_count++] = to;
    to->predecessors.items[ir_predecessor_index(to, from)] = middle;
    from->successors[from->successors[0] != to] = middle;
    LIST_PUSH(function->arena, &middle->predecessors, from);
    return middle;
}

void ir_move_successors(IrBlock *from, IrBlock *to) {
    memcpy(to->successors, from->successors, sizeof to->successors);
    to->successor_count = from->successor_count;
    from->successor_count = 0;
    for (unsigned i = 0; i < to->successor_count; i++) {
        IrBlock *successor = to->successors[i];
        successor->predecessors.items[ir_predecessor_index(successor, from)] = to;
    }
}

IrBlock *ir_split_block(IrFunction *function, IrValue *first) {
    IrBlock *head = first->block, *tail = ir_new_block(function);
    IrBuilder b = {function, head, NULL, first->place};
    for (IrValue *value = first, *next; value; value = next) {
        next = value->next;
        ir_remove(value);
        ir_insert(tail, NULL, value);
    }
    ir_move_successors(head, tail);
    ir_jump(&b, tail);
    return tail;
}
