#include "assembler/ir/ir.h"

static const struct {
    const char *name;
    int operand_count;
    unsigned flags;
} OPERATIONS[] = {
#define OPERATION(NAME, name, operands, flags) {#name, operands, flags},
#include "assembler/ir/operations.def"
};

bool ir_has(IrOp op, IrFlag flag) { return OPERATIONS[op].flags & flag; }

const char *ir_op_name(IrOp op) { return OPERATIONS[op].name; }

int ir_op_operand_count(IrOp op) { return OPERATIONS[op].operand_count; }
