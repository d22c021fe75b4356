// The few things that the passes need of LLVM, and that its C interface lacks.
#ifndef HEDDLE_COMPILER_EXTRAS_H
#define HEDDLE_COMPILER_EXTRAS_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "base/arena.h"

void module_add_constructor(LLVMModuleRef module, LLVMValueRef function, int priority);
// Turns the constant expressions that use `global` inside functions into instructions.
void global_expand_constant_users(LLVMValueRef global);
const char *symbol_demangle(Arena *arena, const char *name);
// The name of the function that a scope of debug information belongs to.
const char *scope_function_name(Arena *arena, LLVMMetadataRef scope);

#ifdef __cplusplus
}
#endif

#endif
