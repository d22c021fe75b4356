#include "compiler/clang/module.h"

#include "compiler/clang/frontend.h"
#include "compiler/shared/unit.h"

#include <llvm-c/BitWriter.h>
#include <string.h>

static Bytes take_buffer(Arena *arena, LLVMMemoryBufferRef buffer) {
    size_t size = LLVMGetBufferSize(buffer);
    Bytes bytes = {string_slice(arena, LLVMGetBufferStart(buffer), size), size};
    LLVMDisposeMemoryBuffer(buffer);
    return bytes;
}

ValueList module_variables(Arena *arena, LLVMModuleRef module) {
    ValueList list = {0};
    for (LLVMValueRef each = LLVMGetFirstGlobal(module); each; each = LLVMGetNextGlobal(each))
        LIST_PUSH(arena, &list, each);
    return list;
}

ValueList module_symbols(Arena *arena, LLVMModuleRef module) {
    ValueList list = module_variables(arena, module);
    for (LLVMValueRef each = LLVMGetFirstFunction(module); each; each = LLVMGetNextFunction(each))
        LIST_PUSH(arena, &list, each);
    return list;
}

ValueList module_instructions(Arena *arena, LLVMModuleRef module) {
    ValueList list = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function))
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
             block = LLVMGetNextBasicBlock(block))
            for (LLVMValueRef each = LLVMGetFirstInstruction(block); each;
                 each = LLVMGetNextInstruction(each))
                LIST_PUSH(arena, &list, each);
    return list;
}

ValueList value_users(Arena *arena, LLVMValueRef value) {
    ValueList list = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        LIST_PUSH(arena, &list, LLVMGetUser(use));
    return list;
}

const char *value_name(LLVMValueRef value) {
    size_t length;
    return LLVMGetValueName2(value, &length);
}

void value_rename(LLVMValueRef value, const char *name) {
    LLVMSetValueName2(value, name, strlen(name));
}

bool symbol_is_local(LLVMValueRef symbol) {
    LLVMLinkage linkage = LLVMGetLinkage(symbol);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

bool symbol_is_kernel(LLVMValueRef symbol) {
    return LLVMIsAFunction(symbol) && LLVMGetFunctionCallConv(symbol) == LLVMPTXKernelCallConv;
}

LLVMValueRef instruction_function(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool function_has_attribute(LLVMValueRef function, const char *name) {
    return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
}

LLVMValueRef intrinsic_call(LLVMModuleRef module, LLVMBuilderRef builder, const char *name,
                            LLVMValueRef *arguments, unsigned count) {
    LLVMValueRef intrinsic =
        LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), NULL, 0);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(intrinsic), intrinsic, arguments, count,
                          "");
}

unsigned metadata_kind(LLVMModuleRef module, const char *name) {
    return LLVMGetMDKindIDInContext(LLVMGetModuleContext(module), name, strlen(name));
}

bool variable_is_managed(LLVMValueRef variable) {
    unsigned kind = metadata_kind(LLVMGetGlobalParent(variable), MANAGED_METADATA);
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(variable, &count);
    bool is_managed = false;
    for (unsigned i = 0; i < count; i++)
        is_managed |= LLVMValueMetadataEntriesGetKind(entries, i) == kind;
    LLVMDisposeValueMetadataEntries(entries);
    return is_managed;
}

const char *name_without_file_suffix(Arena *arena, const char *name) {
    static const char *const marks[] = {"__intern__", "__static__"};
    const char *digits = strrchr(name, '_');
    if (!digits || !string_starts_with(name, "_Z") ||
        digits[1 + strspn(digits + 1, "0123456789abcdef")])
        return name;
    const char *stem = string_slice(arena, name, (size_t)(digits + 1 - name));
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (string_ends_with(stem, marks[i]))
            return string_slice(arena, stem, strlen(stem) - strlen(marks[i]));
    return name;
}

const char *name_in_unit(Arena *arena, const char *name, const char *unit_id) {
    const char *stem = name_without_file_suffix(arena, name);
    Text text = {.arena = arena};
    for (const unsigned char *at = (const unsigned char *)stem; *at; at++)
        *at < 0x80 ? text_add_bytes(&text, at, 1) : text_format(&text, "$%02x", *at);
    if (unit_id && stem != name) {
        const char *mark = name + strlen(stem);
        text_format(&text, "%.*s%s", (int)(strrchr(mark, '_') + 1 - mark), mark, unit_id);
    }
    return text_string(&text);
}

Bytes module_bitcode(Arena *arena, LLVMModuleRef module) {
    return take_buffer(arena, LLVMWriteBitcodeToMemoryBuffer(module));
}

void module_remove_annotations(LLVMModuleRef module) {
    LLVMValueRef annotations = LLVMGetNamedGlobal(module, "llvm.global.annotations");
    if (annotations) LLVMDeleteGlobal(annotations);
}

LLVMValueRef module_add_bytes(LLVMModuleRef module, const char *name, Bytes bytes,
                              const char *section, LLVMLinkage linkage) {
    LLVMValueRef contents =
        LLVMConstStringInContext2(LLVMGetModuleContext(module), bytes.start, bytes.size, true);
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(contents), name);
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
    LLVMSetAlignment(global, 1);
    LLVMSetLinkage(global, linkage);
    if (!symbol_is_local(global)) LLVMSetVisibility(global, LLVMHiddenVisibility);
    if (section) LLVMSetSection(global, section);
    return global;
}

void module_add_unit(LLVMModuleRef module, Bytes record) {
    Arena scratch = {0};
    Text text = {.arena = &scratch};
    text_add(&text, ".pushsection " UNIT_SECTION ",\"e\"\n");
    for (size_t i = 0; i < record.size; i++)
        text_format(&text, ".byte %u\n", (unsigned char)record.start[i]);
    text_add(&text, ".popsection\n");
    LLVMAppendModuleInlineAsm(module, text.bytes, text.length);
    arena_free(&scratch);
}

LLVMTargetMachineRef machine_create(const char *triple, const char *processor, const char *features,
                                    LLVMCodeGenOptLevel level) {
    LLVMTargetRef target = NULL;
    LLVMGetTargetFromTriple(triple, &target, NULL);
    LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
        target, triple, processor, features, level, LLVMRelocPIC, LLVMCodeModelDefault);
    LLVMSetTargetMachineAsmVerbosity(machine, false);
    return machine;
}

bool module_emit(Arena *arena, LLVMModuleRef module, LLVMTargetMachineRef machine,
                 LLVMCodeGenFileType type, Bytes *output, Error *error) {
    char *message;
    LLVMMemoryBufferRef buffer;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, &message, &buffer))
        return error_set(error, "%s", message);
    *output = take_buffer(arena, buffer);
    return !*error->message;
}

static void catch_error(LLVMDiagnosticInfoRef diagnostic, void *context) {
    Error *error = context;
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError || *error->message) return;
    char *description = LLVMGetDiagInfoDescription(diagnostic);
    error_set(error, "%s", description);
    LLVMDisposeMessage(description);
}

void context_catch_errors(LLVMContextRef context, Error *error) {
    LLVMContextSetDiagnosticHandler(context, catch_error, error);
}
