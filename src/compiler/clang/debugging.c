#include "compiler/clang/debugging.h"

#include "abi/signature.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { PIECE_SIZE = 8, MOST_PIECES = 2 };

static LLVMAttributeRef attribute_of(LLVMValueRef function, unsigned parameter, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, parameter + 1, attribute_kind(name));
}

// NULL unless the parameter points at a copy of the argument.
static LLVMTypeRef copied_type(LLVMValueRef function, unsigned parameter) {
    LLVMAttributeRef attribute = attribute_of(function, parameter, "byval");
    return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

// A copy may become a loop, and variables behind that would no longer be part of the frame.
static LLVMValueRef behind_variables(LLVMValueRef function) {
    LLVMValueRef place = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    for (LLVMValueRef each = place; each; each = LLVMGetNextInstruction(each))
        if (LLVMIsAAllocaInst(each) && LLVMIsConstant(LLVMGetOperand(each, 0)))
            place = LLVMGetNextInstruction(each);
    return place;
}

// LLVM can describe only what is in the local depot.
static void copy_parameter(Arena *arena, LLVMBuilderRef builder, LLVMValueRef function,
                           unsigned index) {
    static const char SHARED_BY_GRID[] = "nvvm.grid_constant";
    LLVMTypeRef type = copied_type(function, index);
    if (!type) return;
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    LLVMAttributeRef aligned = attribute_of(function, index, "align");
    unsigned alignment =
        aligned ? LLVMGetEnumAttributeValue(aligned) : LLVMABIAlignmentOfType(layout, type);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMValueRef parameter = LLVMGetParam(function, index);
    LLVMValueRef copy = LLVMBuildAlloca(builder, type, "");
    LLVMSetAlignment(copy, alignment);
    ValueList users = value_users(arena, parameter);
    LLVMReplaceAllUsesWith(parameter, copy);
    // Such a parameter has one address for all threads, so only the debugger gets the copy.
    if (LLVMGetStringAttributeAtIndex(function, index + 1, SHARED_BY_GRID,
                                      strlen(SHARED_BY_GRID))) {
        LIST_EACH (user, &users)
            for (int i = 0; i < LLVMGetNumOperands(*user); i++)
                if (LLVMGetOperand(*user, i) == copy) LLVMSetOperand(*user, i, parameter);
    }
    LLVMPositionBuilderBefore(builder, behind_variables(function));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMBuildMemCpy(builder, copy, alignment, parameter, alignment,
                    LLVMConstInt(LLVMInt64TypeInContext(LLVMGetModuleContext(module)),
                                 LLVMABISizeOfType(layout, type), false));
}

// PTX's DWARF cannot say that an inlined copy lies in pieces, and a debugger can neither call such
// a function nor show its result.
static void keep_calls(LLVMValueRef function) {
    if (LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage)
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       attribute_kind("alwaysinline"));
}

// A debugger cannot demangle a static symbol's name with the suffix that Clang gives it.
static void drop_file_suffix(Arena *arena, LLVMContextRef context, LLVMMetadataRef description) {
    LLVMValueRef node = LLVMMetadataAsValue(context, description);
    unsigned count = LLVMGetMDNodeNumOperands(node), length;
    LLVMValueRef *operands = NEW_ARRAY(arena, LLVMValueRef, count);
    LLVMGetMDNodeOperands(node, operands);
    for (unsigned i = 0; i < count; i++) {
        const char *text = operands[i] ? LLVMGetMDString(operands[i], &length) : NULL;
        if (!text) continue;
        const char *name = name_without_file_suffix(arena, string_slice(arena, text, length));
        if (strlen(name) < length)
            LLVMReplaceMDNodeOperandWith(node, i,
                                         LLVMMDStringInContext2(context, name, strlen(name)));
    }
}

static void mend_names(Arena *arena, LLVMContextRef context, LLVMValueRef symbol) {
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(symbol, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
        if (LLVMGetMetadataKind(node) == LLVMDIGlobalVariableExpressionMetadataKind)
            drop_file_suffix(arena, context, LLVMDIGlobalVariableExpressionGetVariable(node));
        else if (LLVMGetMetadataKind(node) == LLVMDISubprogramMetadataKind)
            drop_file_suffix(arena, context, node);
    }
    LLVMDisposeValueMetadataEntries(entries);
}

void debugging_prepare(Arena *arena, LLVMModuleRef module) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    ValueList symbols = module_symbols(arena, module);
    LIST_EACH (symbol, &symbols) {
        mend_names(arena, LLVMGetModuleContext(module), *symbol);
        if (!LLVMIsAFunction(*symbol) || LLVMIsDeclaration(*symbol) || !LLVMGetSubprogram(*symbol))
            continue;
        keep_calls(*symbol);
        for (unsigned i = 0; i < LLVMCountParams(*symbol); i++)
            copy_parameter(arena, builder, *symbol, i);
    }
    LLVMDisposeBuilder(builder);
}

// A piece travels in a floating-point register unless it holds some integer.
static void mark_integers(LLVMTargetDataRef layout, LLVMTypeRef type, uint64_t offset, char *word) {
    uint64_t size = LLVMABISizeOfType(layout, type);
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            mark_integers(layout, LLVMStructGetTypeAtIndex(type, i),
                          offset + LLVMOffsetOfElement(layout, type, i), word);
        break;
    case LLVMArrayTypeKind:
        for (uint64_t i = 0, count = LLVMGetArrayLength2(type); size && i < count; i++)
            mark_integers(layout, LLVMGetElementType(type), offset + i * size / count, word);
        break;
    case LLVMIntegerTypeKind:
    case LLVMPointerTypeKind:
        word[offset / PIECE_SIZE] = word[(offset + size - 1) / PIECE_SIZE] = SIGNATURE_INTEGER;
        break;
    default: break;
    }
}

static void add_word(Text *text, LLVMTargetDataRef layout, LLVMTypeRef type) {
    uint64_t size = LLVMTypeIsSized(type) ? LLVMABISizeOfType(layout, type) : 0;
    char word[MOST_PIECES + 1] = {size ? SIGNATURE_MEMORY : SIGNATURE_NOTHING};
    if (size && size <= (uint64_t)MOST_PIECES * PIECE_SIZE) {
        memset(word, SIGNATURE_FLOAT, (size + PIECE_SIZE - 1) / PIECE_SIZE);
        mark_integers(layout, type, 0, word);
    }
    text_format(text, " %s", word);
}

static void add_signature(Text *text, LLVMValueRef function) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    text_format(text, SIGNATURE_COMMENT "%s", value_name(function));
    if (LLVMCountParams(function) && attribute_of(function, 0, "sret"))
        text_format(text, " %c", SIGNATURE_INDIRECT);
    else
        add_word(text, layout, LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMTypeRef type = copied_type(function, i);
        add_word(text, layout, type ? type : LLVMTypeOf(LLVMGetParam(function, i)));
    }
    text_add(text, "\n");
}

Bytes debugging_add_signatures(Arena *arena, LLVMModuleRef module, Bytes ptx) {
    Text text = {.arena = arena};
    text_add_bytes(&text, ptx.start, ptx.size);
    ValueList symbols = module_symbols(arena, module);
    LIST_EACH (symbol, &symbols) {
        if (LLVMIsAFunction(*symbol) && !LLVMIsDeclaration(*symbol) && !symbol_is_kernel(*symbol))
            add_signature(&text, *symbol);
    }
    return (Bytes){text.bytes, text.length};
}
