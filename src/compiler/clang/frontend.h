// Clang and the few parts of LLVM that have no C interface, for the C around them.
#ifndef HEDDLE_COMPILER_FRONTEND_H
#define HEDDLE_COMPILER_FRONTEND_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "compiler/clang/sources.h"

// Marks the variables of a module that were declared __managed__.
#define MANAGED_METADATA "heddle.managed"

typedef struct Frontend Frontend;

// What has been compiled already.
typedef struct Precompiled {
    const char *path; // NULL for nothing
    size_t main_file_bytes;
} Precompiled;

// Takes the arguments of a `clang` command with one input. Here and below, diagnostics are added to
// `messages`, with DIAGNOSTIC_SEPARATOR before each; and failure is false or NULL.
Frontend *frontend_create(const StringList *arguments, Sources *sources, Text *messages);

// Sums up the settings that a precompiled header depends on.
Digest frontend_digest(const Frontend *frontend);
bool frontend_uses_relative_paths(const Frontend *frontend);

bool frontend_precompile(Frontend *frontend, const char *header, Precompiled base, bool instantiate,
                         const char *output, Text *messages);
bool frontend_preprocess(Frontend *frontend, const char *output, Text *messages);
// The module is not optimised.
LLVMModuleRef frontend_compile(Frontend *frontend, Precompiled base, Text *messages);
// Optimises and writes the module that frontend_compile returned.
bool frontend_write_object(Frontend *frontend, LLVMModuleRef module, const char *output,
                           Text *messages);

void module_add_constructor(LLVMModuleRef module, LLVMValueRef function, int priority);
// Turns the constant expressions that use `global` inside functions into instructions.
void global_expand_constant_users(LLVMValueRef global);
const char *symbol_demangle(Arena *arena, const char *name);

#ifdef __cplusplus
}
#endif

#endif
