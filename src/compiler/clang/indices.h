// Turns uses of threadIdx, blockIdx, blockDim and gridDim into reads of special registers.
#ifndef HEDDLE_COMPILER_INDICES_H
#define HEDDLE_COMPILER_INDICES_H

#include "compiler/clang/module.h"

void indices_lower(Arena *arena, LLVMModuleRef module);

#endif
