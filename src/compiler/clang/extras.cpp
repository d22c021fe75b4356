#include "compiler/clang/extras.h"

extern "C" {
#include "base/text.h"
}

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

void module_add_constructor(LLVMModuleRef module, LLVMValueRef function, int priority) {
    llvm::appendToGlobalCtors(*llvm::unwrap(module), llvm::unwrap<llvm::Function>(function),
                              priority);
}

void global_expand_constant_users(LLVMValueRef global) {
    llvm::convertUsersOfConstantsToInstructions({llvm::unwrap<llvm::Constant>(global)});
}

const char *symbol_demangle(Arena *arena, const char *name) {
    return string_copy(arena, llvm::demangle(name).c_str());
}

const char *scope_function_name(Arena *arena, LLVMMetadataRef scope) {
    return string_copy(
        arena, llvm::unwrap<llvm::DILocalScope>(scope)->getSubprogram()->getName().str().c_str());
}
