// The algebra of pure operations.
#ifndef HEDDLE_ASSEMBLER_IR_FOLD_H
#define HEDDLE_ASSEMBLER_IR_FOLD_H

#include "assembler/ir/build.h"

// Computes an integer operation on zero-extended operands; `operand_type` is the first one's.
// Returns false for the operations that it leaves to LLVM.
bool ir_evaluate(IrOp op, IrType type, IrType operand_type, const uint64_t *operands,
                 uint64_t *result);

// Returns a simpler value that equals the operation, building it if need be, or NULL.
IrValue *ir_fold(IrBuilder *b, IrOp op, IrType type, uint64_t immediate, IrValue *const *operands);

#endif
