// Turns one kernel of a PTX module, with all that it calls, into one IR function.
#ifndef HEDDLE_ASSEMBLER_LOWER_LOWER_H
#define HEDDLE_ASSEMBLER_LOWER_LOWER_H

#include "assembler/ir/ir.h"
#include "base/error.h"

typedef struct PtxModule PtxModule;

typedef struct LoweredKernel {
    IrFunction *function;
    uint32_t static_shared_size; // where dynamic shared memory starts
    bool flushes_subnormals;     // see NativeKernel
} LoweredKernel;

// An extent of 0 in `block_size` is read at run time.
bool lower_kernel(Arena *arena, const PtxModule *module, const char *name,
                  const uint32_t block_size[3], uint32_t stack_size, LoweredKernel *lowered,
                  Error *error);

#endif
