// The assignment of a struct is a memcpy, which LLVM's code generator takes eight bytes at a time,
// so that a warp which copies float4s touches every sector twice. It fills a large array in a loop
// over single bytes.
#include "compiler/clang/copies.h"

#include <llvm-c/DebugInfo.h>

enum { WORD_SIZE = 4, WIDEST = 16, MAX_PIECES = 64, PIECES_IN_FLIGHT = 8 };

static uint64_t alignment_of(LLVMValueRef call, unsigned operand) {
    LLVMAttributeRef attribute =
        LLVMGetCallSiteEnumAttribute(call, operand + 1, attribute_kind("align"));
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 1;
}

static LLVMValueRef piece_at(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef start,
                             uint64_t index) {
    LLVMTypeRef offset_type = LLVMInt64TypeInContext(LLVMGetTypeContext(type));
    LLVMValueRef offset = LLVMConstInt(offset_type, index, false);
    return LLVMBuildInBoundsGEP2(builder, type, start, &offset, 1, "");
}

static void widen(LLVMBuilderRef builder, LLVMValueRef call, bool fills) {
    LLVMValueRef to = LLVMGetOperand(call, 0), from = LLVMGetOperand(call, 1);
    LLVMValueRef length = LLVMGetOperand(call, 2), is_volatile = LLVMGetOperand(call, 3);
    if (!LLVMIsAConstantInt(length) || !LLVMIsNull(is_volatile) || (fills && !LLVMIsNull(from)))
        return;
    uint64_t size = LLVMConstIntGetZExtValue(length);
    uint64_t bits = size | WIDEST | alignment_of(call, 0) | (fills ? 0 : alignment_of(call, 1));
    unsigned width = (unsigned)(bits & -bits);
    uint64_t count = size / width;
    if (width < (fills ? WORD_SIZE : WIDEST) || count > MAX_PIECES) return;

    LLVMTypeRef type = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(call)));
    if (width > WORD_SIZE) type = LLVMVectorType(type, width / WORD_SIZE);
    LLVMPositionBuilderBefore(builder, call);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
    for (uint64_t first = 0; first < count; first += PIECES_IN_FLIGHT) {
        LLVMValueRef pieces[PIECES_IN_FLIGHT];
        uint64_t taken = count - first < PIECES_IN_FLIGHT ? count - first : PIECES_IN_FLIGHT;
        for (uint64_t i = 0; i < taken; i++) {
            pieces[i] =
                fills ? LLVMConstNull(type)
                      : LLVMBuildLoad2(builder, type, piece_at(builder, type, from, first + i), "");
            if (!fills) LLVMSetAlignment(pieces[i], width);
        }
        for (uint64_t i = 0; i < taken; i++)
            LLVMSetAlignment(
                LLVMBuildStore(builder, pieces[i], piece_at(builder, type, to, first + i)), width);
    }
    LLVMInstructionEraseFromParent(call);
}

void copies_widen(Arena *arena, LLVMModuleRef module) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    ValueList instructions = module_instructions(arena, module);
    LIST_EACH (each, &instructions) {
        if (!LLVMIsAMemCpyInst(*each) && !LLVMIsAMemSetInst(*each)) continue;
        widen(builder, *each, LLVMIsAMemSetInst(*each));
    }
    LLVMDisposeBuilder(builder);
}
