// Looking at a function, for those who work on the assembler.
#ifndef HEDDLE_ASSEMBLER_IR_INSPECT_H
#define HEDDLE_ASSEMBLER_IR_INSPECT_H

#include "assembler/ir/ir.h"
#include "base/error.h"

void ir_print_value(Text *text, const IrValue *value);
void ir_print_block_header(Text *text, const IrBlock *block);
void ir_print(Text *text, const IrFunction *function);

// Checks the form of blocks, the types of operands, and that definitions dominate their uses.
// The blocks must be in order.
bool ir_verify(IrFunction *function, Error *error);

#endif
