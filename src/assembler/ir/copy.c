#include "assembler/ir/edit.h"

IrFunction *ir_copy_function(const IrFunction *original, IrValue **copies) {
    Arena *arena = original->arena;
    IrFunction *function = ir_new_function(arena);
    function->thread_count = original->thread_count;
    while (function->blocks.count < original->blocks.count) ir_new_block(function);
    IrBlock **blocks = function->blocks.items;
    EACH_BLOCK (block, original) {
        IrBlock *copy = blocks[block->index];
        copy->successor_count = block->successor_count;
        for (unsigned i = 0; i < block->successor_count; i++)
            copy->successors[i] = blocks[block->successors[i]->index];
        LIST_EACH (from, &block->predecessors)
            LIST_PUSH(arena, &copy->predecessors, blocks[(*from)->index]);
        EACH_VALUE (value, block) {
            IrValue *twin = copies[value->id] =
                ir_new_value(function, value->op, value->type, value->immediate,
                             value->operand_count, value->operands);
            twin->access = value->access;
            twin->place = value->place;
            ir_insert(copy, NULL, twin);
        }
    }
    IrBuilder b = {.function = function};
    EACH_BLOCK (block, function) {
        EACH_VALUE (value, block) {
            for (unsigned i = 0; i < value->operand_count; i++) {
                const IrValue *operand = value->operands[i];
                value->operands[i] =
                    operand->block ? copies[operand->id]
                                   : ir_leaf(&b, operand->op, operand->type, operand->immediate);
            }
        }
    }
    return function;
}
