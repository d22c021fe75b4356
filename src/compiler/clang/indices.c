// The headers declare these as ordinary constants of type uint3 and dim3, so that C++ can copy
// them, bind references to them and deduce their types. Nothing defines them. A load of one member
// becomes a read of its register; any other use gets the address of a copy in its own function.
#include "compiler/clang/indices.h"

#include <llvm-c/DebugInfo.h>

enum { AXES = 3, AXIS_BYTES = 4 };

typedef struct Index {
    Arena *arena;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef word;
    const char *special_register;
} Index;

static LLVMValueRef read_axis(const Index *index, unsigned axis) {
    const char *name = string_format(index->arena, "llvm.nvvm.read.ptx.sreg.%s.%c",
                                     index->special_register, "xyz"[axis]);
    return intrinsic_call(index->module, index->builder, name, NULL, 0);
}

static LLVMValueRef axis_address(const Index *index, LLVMValueRef copy, unsigned axis) {
    LLVMValueRef offset = LLVMConstInt(index->word, axis, false);
    return LLVMBuildGEP2(index->builder, index->word, copy, &offset, 1, "");
}

static void replace_in(const Index *index, LLVMValueRef instruction, LLVMValueRef address,
                       unsigned axis) {
    if (LLVMIsALoadInst(instruction) && LLVMTypeOf(instruction) == index->word) {
        LLVMPositionBuilderBefore(index->builder, instruction);
        LLVMSetCurrentDebugLocation2(index->builder, LLVMInstructionGetDebugLoc(instruction));
        LLVMReplaceAllUsesWith(instruction, read_axis(index, axis));
        LLVMInstructionEraseFromParent(instruction);
        return;
    }
    LLVMValueRef function = instruction_function(instruction);
    LLVMPositionBuilderBefore(index->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMSetCurrentDebugLocation2(index->builder, NULL);
    LLVMValueRef copy = LLVMBuildAlloca(index->builder, LLVMArrayType2(index->word, AXES), "");
    for (unsigned i = 0; i < AXES; i++)
        LLVMBuildStore(index->builder, read_axis(index, i), axis_address(index, copy, i));
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (LLVMGetOperand(instruction, i) == address)
            LLVMSetOperand(instruction, i, axis_address(index, copy, axis));
}

// How many members a constant expression adds to its address. It counts members or bytes.
static unsigned axes_added(LLVMValueRef expression) {
    if (LLVMGetConstOpcode(expression) != LLVMGetElementPtr) return 0;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(expression);
    bool counts_bytes =
        LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 8;
    LLVMValueRef last = LLVMGetOperand(expression, LLVMGetNumOperands(expression) - 1);
    return (unsigned)LLVMConstIntGetZExtValue(last) / (counts_bytes ? AXIS_BYTES : 1);
}

static void replace_uses(const Index *index, LLVMValueRef address, unsigned axis) {
    if (axis >= AXES || LLVMGetTypeKind(LLVMTypeOf(address)) != LLVMPointerTypeKind) return;
    ValueList users = value_users(index->arena, address);
    LIST_EACH (user, &users) {
        if (LLVMIsAConstantExpr(*user))
            replace_uses(index, *user, axis + axes_added(*user));
        else if (LLVMIsAInstruction(*user))
            replace_in(index, *user, address, axis);
    }
}

void indices_lower(Arena *arena, LLVMModuleRef module) {
    static const struct {
        const char *name, *special_register;
    } variables[] = {
        {"threadIdx", "tid"}, {"blockIdx", "ctaid"}, {"blockDim", "ntid"}, {"gridDim", "nctaid"}};
    LLVMContextRef context = LLVMGetModuleContext(module);
    Index index = {arena, module, LLVMCreateBuilderInContext(context),
                   LLVMInt32TypeInContext(context), NULL};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        LLVMValueRef variable = LLVMGetNamedGlobal(module, variables[i].name);
        index.special_register = variables[i].special_register;
        if (variable && LLVMIsDeclaration(variable)) replace_uses(&index, variable, 0);
    }
    LLVMDisposeBuilder(index.builder);
}
