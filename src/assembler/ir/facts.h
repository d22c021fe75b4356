// IrValue.possible and IrValue.maximum. They hold on every path, for every thread of the block.
#ifndef HEDDLE_ASSEMBLER_IR_FACTS_H
#define HEDDLE_ASSEMBLER_IR_FACTS_H

#include "assembler/ir/ir.h"

// From the operands' facts. Of a phi it knows nothing.
void ir_derive_facts(const IrFunction *function, IrValue *value);

// Of all values, phis too. The blocks must be in order.
void ir_solve_facts(IrFunction *function);

#endif
