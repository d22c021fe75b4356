// The optimiser may assume that a program has no bug. So it drops an overrun of a local array and
// the reads of shared memory that nobody writes, and a thread reads back its own write whatever
// others did. It also makes up what looks like a bug: it loads a shared variable ahead of the test
// that guards it, and merges an early return with the code behind a barrier.
#include "compiler/clang/faithful.h"

#include "compiler/clang/frontend.h"
#include "ptx/ptx.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <string.h>

#define REQUEST_ATTRIBUTE "heddle-faithful"
#define PINNED_METADATA "heddle.pinned"

void faithful_request(Arena *arena, LLVMModuleRef module) {
    ValueList symbols = module_symbols(arena, module);
    LIST_EACH (symbol, &symbols)
        if (LLVMIsAFunction(*symbol) && !LLVMIsDeclaration(*symbol))
            LLVMAddTargetDependentFunctionAttr(*symbol, REQUEST_ATTRIBUTE, "");
}

bool faithful_is_requested(Arena *arena, LLVMModuleRef module) {
    ValueList symbols = module_symbols(arena, module);
    LIST_EACH (symbol, &symbols)
        if (LLVMIsAFunction(*symbol) && function_has_attribute(*symbol, REQUEST_ATTRIBUTE))
            return true;
    return false;
}

// NULL for any other instruction than a load or store.
static LLVMValueRef pointer_of(LLVMValueRef access) {
    return LLVMIsALoadInst(access)    ? LLVMGetOperand(access, 0)
           : LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 1)
                                      : NULL;
}

static LLVMValueRef object_of(LLVMValueRef pointer) {
    for (;;) {
        LLVMOpcode opcode = LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer)
                                                         : LLVMGetInstructionOpcode(pointer);
        if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast) return pointer;
        pointer = LLVMGetOperand(pointer, 0);
    }
}

// Whether the object may be the thread's own, or a constant. A cycle of phis is followed only so
// far.
static bool may_be_private(LLVMValueRef object, unsigned depth) {
    enum { MAX_DEPTH = 3 };
    if (LLVMIsAAllocaInst(object) ||
        (LLVMIsAGlobalVariable(object) && LLVMIsGlobalConstant(object)))
        return true;
    if (LLVMIsAArgument(object)) {
        LLVMValueRef function = LLVMGetParamParent(object);
        unsigned index = 0;
        while (LLVMGetParam(function, index) != object) index++;
        return LLVMGetEnumAttributeAtIndex(function, index + 1, attribute_kind("byval"));
    }
    if (depth == MAX_DEPTH || !(LLVMIsAPHINode(object) || LLVMIsASelectInst(object))) return false;
    for (int i = 0; i < LLVMGetNumOperands(object); i++)
        if (may_be_private(object_of(LLVMGetOperand(object, i)), depth + 1)) return true;
    return false;
}

static void add_assembly(LLVMBuilderRef builder, LLVMContextRef context, const char *text,
                         LLVMValueRef operand) {
    LLVMTypeRef type = LLVMInt64TypeInContext(context);
    type = LLVMFunctionType(LLVMVoidTypeInContext(context), &type, operand != NULL, false);
    LLVMValueRef code = LLVMGetInlineAsm(type, text, strlen(text), "l", operand != NULL, true,
                                         false, LLVMInlineAsmDialectATT, false);
    LLVMBuildCall2(builder, type, code, &operand, operand != NULL, "");
}

static bool is_users(Arena *arena, LLVMValueRef instruction) {
    unsigned length;
    const char *name = LLVMGetDebugLocFilename(instruction, &length);
    return name && !ptx_path_is_library(string_slice(arena, name, length));
}

// The array may still end up in registers. If the offset is out of bounds, the code goes to that
// place in a twin, which the optimiser cannot see, and takes the array's first element instead.
// That access is generic, because NVIDIA's assembler refuses a volatile one to the local space.
static void test_bounds(Arena *arena, LLVMBuilderRef builder, LLVMModuleRef module,
                        LLVMValueRef access, LLVMValueRef array) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef wide = LLVMInt64TypeInContext(context);
    bool is_load = LLVMIsALoadInst(access);
    size_t room = LLVMABISizeOfType(layout, LLVMGetAllocatedType(array));
    size_t size =
        LLVMStoreSizeOfType(layout, LLVMTypeOf(is_load ? access : LLVMGetOperand(access, 0)));
    if (!LLVMIsAConstantInt(LLVMGetOperand(array, 0)) ||
        LLVMConstIntGetZExtValue(LLVMGetOperand(array, 0)) != 1 || size > room ||
        size > sizeof(uint64_t) || size & (size - 1))
        return;
    LLVMPositionBuilderBefore(builder, access);
    LLVMValueRef offset =
        LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, pointer_of(access), wide, ""),
                     LLVMBuildPtrToInt(builder, array, wide, ""), "");
    const char *text = string_format(
        arena,
        "{ .local .align 8 .b8 twin[%zu]; .reg .pred outside; .reg .b64 at; "
        "setp.gt.u64 outside, $0, %zu; mov.u64 at, twin; add.s64 at, at, $0; "
        "cvta.local.u64 at, at; "
        "@outside %s.volatile.b%zu %s; }",
        room, room - size, is_load ? "ld" : "st", 8 * size, is_load ? "at, [at]" : "[at], at");
    add_assembly(builder, context, text, offset);
    LLVMValueRef is_within =
        LLVMBuildICmp(builder, LLVMIntULE, offset, LLVMConstInt(wide, room - size, false), "");
    offset = LLVMBuildSelect(builder, is_within, offset, LLVMConstNull(wide), "");
    LLVMValueRef place =
        LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context), array, &offset, 1, "");
    LLVMSetOperand(access, !is_load,
                   LLVMBuildPointerCast(builder, place, LLVMTypeOf(pointer_of(access)), ""));
}

void faithful_pin(Arena *arena, LLVMModuleRef module) {
    // These would join the like ends of two arms, volatile or not.
    static const char *const options[] = {"heddle-clang", "-simplifycfg-sink-common=false",
                                          "-simplifycfg-hoist-common=false"};
    LLVMParseCommandLineOptions(COUNT_OF(options), options, NULL);
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMValueRef mark = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0));
    ValueList instructions = module_instructions(arena, module);
    LIST_EACH (each, &instructions) {
        if (!pointer_of(*each)) continue;
        LLVMValueRef object = object_of(pointer_of(*each));
        if (LLVMIsAAllocaInst(object) && is_users(arena, *each))
            test_bounds(arena, builder, module, *each, object);
        if (LLVMGetVolatile(*each) || LLVMGetOrdering(*each) != LLVMAtomicOrderingNotAtomic ||
            may_be_private(object, 0))
            continue;
        LLVMSetVolatile(*each, true);
        LLVMSetMetadata(*each, metadata_kind(module, PINNED_METADATA), mark);
    }
    // A thread that returns early is excused from barriers. In a kernel where none does, all come
    // to the closing brace, which this makes visible.
    LIST_EACH (each, &instructions) {
        LLVMValueRef function = instruction_function(*each);
        if (!LLVMIsAReturnInst(*each) || !symbol_is_kernel(function) ||
            function_has_attribute(function, RETURNS_ATTRIBUTE))
            continue;
        LLVMPositionBuilderBefore(builder, *each);
        add_assembly(builder, context, "pmevent 0;", NULL);
    }
    LLVMDisposeBuilder(builder);
}

void faithful_unpin(Arena *arena, LLVMModuleRef module) {
    unsigned kind = metadata_kind(module, PINNED_METADATA);
    ValueList instructions = module_instructions(arena, module);
    LIST_EACH (each, &instructions)
        if (pointer_of(*each) && LLVMGetMetadata(*each, kind)) LLVMSetVolatile(*each, false);
}
