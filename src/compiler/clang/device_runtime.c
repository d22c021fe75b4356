#include "compiler/clang/device_runtime.h"

#include "base/table.h"
#include "compiler/clang/extras.h"

#include <heddle/runtime/launch_queue.h>
#include <string.h>

enum { GLOBAL_ADDRESS_SPACE = 1 };

static void load_handles(Arena *arena, LLVMValueRef variable) {
    LLVMTypeRef handle = LLVMGlobalGetValueType(variable);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(handle));
    ValueList users = value_users(arena, variable);
    LIST_EACH (user, &users) {
        if (!LLVMIsAIntrinsicInst(*user) ||
            !string_starts_with(value_name(LLVMGetCalledValue(*user)), "llvm.nvvm.texsurf.handle"))
            continue;
        LLVMPositionBuilderBefore(builder, *user);
        LLVMReplaceAllUsesWith(*user, LLVMBuildLoad2(builder, handle, variable, ""));
        LLVMInstructionEraseFromParent(*user);
    }
    LLVMDisposeBuilder(builder);
}

void device_lower_references(Arena *arena, LLVMModuleRef module) {
    enum { VARIABLE, KIND, VALUE, FIELD_COUNT };
    unsigned count = LLVMGetNamedMetadataNumOperands(module, "nvvm.annotations");
    LLVMValueRef *notes = NEW_ARRAY(arena, LLVMValueRef, count), fields[FIELD_COUNT];
    LLVMGetNamedMetadataOperands(module, "nvvm.annotations", notes);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMGetMDNodeNumOperands(notes[i]) != FIELD_COUNT) continue;
        LLVMGetMDNodeOperands(notes[i], fields);
        unsigned length;
        const char *kind = LLVMGetMDString(fields[KIND], &length);
        kind = kind ? string_slice(arena, kind, length) : "";
        if (!string_equals(kind, "texture") && !string_equals(kind, "surface")) continue;
        // An annotation cannot be removed, but the code generator ignores one that it does not
        // know.
        LLVMReplaceMDNodeOperandWith(
            notes[i], KIND,
            LLVMMDStringInContext2(LLVMGetModuleContext(module), "object", strlen("object")));
        LLVMValueRef variable = fields[VARIABLE];
        LLVMSetAlignment(variable, sizeof(uint64_t));
        // The host binds even a static one by its name.
        LLVMSetLinkage(variable, LLVMExternalLinkage);
        if (!LLVMIsDeclaration(variable))
            LLVMSetInitializer(variable, LLVMConstNull(LLVMGlobalGetValueType(variable)));
        load_handles(arena, variable);
    }
}

static LLVMValueRef add_variable(LLVMModuleRef module, const char *name, LLVMValueRef value,
                                 LLVMLinkage linkage) {
    LLVMValueRef variable =
        LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(value), name, GLOBAL_ADDRESS_SPACE);
    LLVMSetInitializer(variable, value);
    LLVMSetLinkage(variable, linkage);
    return variable;
}

// Returns the generic address of a __heddle_kernel_name.
static LLVMValueRef add_name(LLVMModuleRef module, LLVMValueRef kernel) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    const char *name = value_name(kernel);
    LLVMValueRef fields[] = {LLVMConstInt(LLVMInt32TypeInContext(context), strlen(name) + 1, false),
                             LLVMConstStringInContext2(context, name, strlen(name), false)};
    LLVMValueRef variable = add_variable(
        module, "__heddle_kernel_name",
        LLVMConstStructInContext(context, fields, COUNT_OF(fields), false), LLVMPrivateLinkage);
    LLVMSetGlobalConstant(variable, true);
    return LLVMConstAddrSpaceCast(variable, LLVMTypeOf(kernel));
}

static void replace_address(Arena *arena, LLVMModuleRef module, LLVMValueRef kernel) {
    LLVMValueRef name = NULL;
    global_expand_constant_users(kernel);
    ValueList users = value_users(arena, kernel);
    LIST_EACH (user, &users) {
        if (!LLVMIsAInstruction(*user)) continue;
        if (!name) name = add_name(module, kernel);
        for (int i = 0; i < LLVMGetNumOperands(*user); i++)
            if (LLVMGetOperand(*user, i) == kernel) LLVMSetOperand(*user, i, name);
    }
    // Now that only its name is used, nothing else would keep it.
    if (name && LLVMGetLinkage(kernel) != LLVMExternalLinkage)
        LLVMSetLinkage(kernel, LLVMWeakODRLinkage);
}

static void mark_parents(Arena *arena, LLVMModuleRef module, LLVMValueRef queue) {
    LLVMValueRef nothing = LLVMConstNull(LLVMInt8TypeInContext(LLVMGetModuleContext(module)));
    Table seen = {0};
    ValueList waiting = value_users(arena, queue);
    while (waiting.count) {
        LLVMValueRef value = LIST_POP(&waiting);
        if (LLVMIsAInstruction(value)) value = instruction_function(value);
        void **place = table_place(arena, &seen, &value, sizeof value);
        if (*place) continue;
        *place = value;
        if (LLVMIsAFunction(value) && symbol_is_kernel(value)) {
            add_variable(module,
                         string_format(arena, __HEDDLE_PARENT_PREFIX "%s", value_name(value)),
                         nothing, LLVMWeakODRLinkage);
            continue;
        }
        ValueList users = value_users(arena, value);
        LIST_EACH (user, &users) LIST_PUSH(arena, &waiting, *user);
    }
}

void device_lower_launches(Arena *arena, LLVMModuleRef module) {
    LLVMValueRef queue = LLVMGetNamedGlobal(module, __HEDDLE_LAUNCH_QUEUE_NAME);
    if (!queue) return;
    ValueList symbols = module_symbols(arena, module);
    LIST_EACH (symbol, &symbols) {
        // A kernel of another file stays an import, for the device link to resolve.
        if (LLVMIsAFunction(*symbol) && symbol_is_kernel(*symbol) && !LLVMIsDeclaration(*symbol))
            replace_address(arena, module, *symbol);
    }
    mark_parents(arena, module, queue);
}
