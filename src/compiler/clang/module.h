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

// LLVM ends each name with a NUL, though its C interface does not promise it.
const char *value_name(LLVMValueRef value);
void value_rename(LLVMValueRef value, const char *name);
bool symbol_is_local(LLVMValueRef symbol);
bool symbol_is_kernel(LLVMValueRef symbol);
bool variable_is_managed(LLVMValueRef variable);
LLVMValueRef instruction_function(LLVMValueRef instruction);

// LLVM's numbers for an attribute such as "byval", and for a name of metadata.
unsigned attribute_kind(const char *name);
unsigned metadata_kind(LLVMModuleRef module, const char *name);
// For an attribute that is a string, such as "nvvm.maxntid".
bool function_has_attribute(LLVMValueRef function, const char *name);
// Adds a call of an intrinsic that is not overloaded.
LLVMValueRef intrinsic_call(LLVMModuleRef module, LLVMBuilderRef builder, const char *name,
                            LLVMValueRef *arguments, unsigned count);

// Clang exports a static kernel or variable, with a suffix for its file. The suffix's form is not
// documented: see CodeGenModule::printPostfixForExternalizedDecl.
const char *name_without_file_suffix(Arena *arena, const char *name);
// The name in PTX, on which the host and device passes must agree. That suffix ends in `unit_id`,
// or goes if that is NULL. PTX allows only ASCII, so other bytes become $ and two digits.
const char *name_in_unit(Arena *arena, const char *name, const char *unit_id);

Bytes module_bitcode(Arena *arena, LLVMModuleRef module);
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
