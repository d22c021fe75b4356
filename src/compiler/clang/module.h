// Small things that the passes over LLVM modules share.
#ifndef HEDDLE_COMPILER_MODULE_H
#define HEDDLE_COMPILER_MODULE_H

#include "base/error.h"
#include "compiler/shared/record.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

typedef LIST(LLVMValueRef) ValueList;

// These are copies, so the module may change meanwhile.
ValueList module_variables(Arena *arena, LLVMModuleRef module);
// Variables and functions.
ValueList module_symbols(Arena *arena, LLVMModuleRef module);
ValueList module_instructions(Arena *arena, LLVMModuleRef module);
ValueList value_users(Arena *arena, LLVMValueRef value);

const char *value_name(LLVMValueRef value);
void value_rename(LLVMValueRef value, const char *name);
bool symbol_is_local(LLVMValueRef symbol);
bool symbol_is_kernel(LLVMValueRef symbol);
bool variable_is_managed(LLVMValueRef variable);

// Clang gives a static kernel or variable a suffix that is unique to its file, and exports it.
const char *name_without_file_suffix(Arena *arena, const char *name);

// PTX allows only ASCII in a name, so other bytes become $ and two digits.
const char *name_for_ptx(Arena *arena, const char *name);

void module_remove_annotations(LLVMModuleRef module);
// Adds a hidden constant.
LLVMValueRef module_add_bytes(LLVMModuleRef module, const char *name, Bytes bytes,
                              const char *section, LLVMLinkage linkage);
// Adds UNIT_SECTION.
void module_add_unit(LLVMModuleRef module, Bytes record);

LLVMTargetMachineRef machine_create(const char *triple, const char *processor, const char *features,
                                    LLVMCodeGenOptLevel level);
bool module_emit(Arena *arena, LLVMModuleRef module, LLVMTargetMachineRef machine,
                 LLVMCodeGenFileType type, Bytes *output, Error *error);

// From now on, LLVM's first error in this context goes to `error`, whose message must be empty.
void context_catch_errors(LLVMContextRef context, Error *error);

#endif
