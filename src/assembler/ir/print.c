#include "assembler/ir/inspect.h"

#include <inttypes.h>

static const char *const SPACE_NAMES[] = {
    [IR_GENERIC] = "generic", [IR_GLOBAL] = "global", [IR_READ_ONLY] = "read_only",
    [IR_SHARED] = "shared",   [IR_LOCAL] = "local",   [IR_PARAMETER] = "parameter",
    [IR_FRAME] = "frame",
};

static void print_operand(Text *text, const IrValue *operand) {
    if (operand->op == IR_CONSTANT)
        text_format(text, " %" PRId64, ir_signed(operand->type, operand->immediate));
    else if (!operand->block)
        text_format(text, " %s[%" PRIu64 "]", ir_op_name(operand->op), operand->immediate);
    else
        text_format(text, " %%%u", operand->id);
}

void ir_print_value(Text *text, const IrValue *value) {
    if (value->type) text_format(text, "%%%u = i%d ", value->id, value->type);
    text_add(text, ir_op_name(value->op));
    if (ir_is_access(value))
        text_format(text, ".%s%s", SPACE_NAMES[value->access.space],
                    value->access.order == IR_ORDERED ? ".ordered" : "");
    if (value->immediate) text_format(text, "[%" PRIu64 "]", value->immediate);
    for (unsigned i = 0; i < value->operand_count; i++) print_operand(text, value->operands[i]);
    if (value == value->block->last)
        for (unsigned i = 0; i < value->block->successor_count; i++)
            text_format(text, " @%u", value->block->successors[i]->index);
}

void ir_print_block_header(Text *text, const IrBlock *block) {
    text_format(text, "@%u:", block->index);
    if (block->predecessors.count) text_add(text, " from");
    LIST_EACH (predecessor, &block->predecessors) text_format(text, " @%u", (*predecessor)->index);
}

void ir_print(Text *text, const IrFunction *function) {
    EACH_BLOCK (block, function) {
        ir_print_block_header(text, block);
        EACH_VALUE (value, block) {
            text_add(text, "\n    ");
            ir_print_value(text, value);
        }
        text_add(text, "\n");
    }
}
