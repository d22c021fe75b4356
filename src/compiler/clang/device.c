// LLVM fuses the multiplications and additions that carry the `contract` flag, where it can, and we
// write `.rn` on all that remain. So the GPU's assembler and ours have no choice left, and give the
// same bits.
#include "compiler/clang/device.h"

#include "abi/image.h"
#include "base/table.h"
#include "compiler/clang/copies.h"
#include "compiler/clang/debugging.h"
#include "compiler/clang/device_runtime.h"
#include "compiler/clang/extras.h"
#include "compiler/clang/faithful.h"
#include "compiler/clang/indices.h"
#include "compiler/clang/lines.h"
#include "compiler/shared/messages.h"
#include "ptx/ptx.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

enum { SHARED_ADDRESS_SPACE = 3, OLDEST_ARCHITECTURE = 50 };

// The NVPTX printer reads this annotation, though its guide no longer lists any.
static void mark_managed(LLVMModuleRef module, LLVMValueRef variable) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMMetadataRef fields[] = {
        LLVMValueAsMetadata(variable),
        LLVMMDStringInContext2(context, "managed", strlen("managed")),
        LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), 1, false)),
    };
    LLVMMetadataRef node = LLVMMDNodeInContext2(context, fields, COUNT_OF(fields));
    LLVMAddNamedMetadataOperand(module, "nvvm.annotations", LLVMMetadataAsValue(context, node));
}

static void allow_approximation(LLVMValueRef instruction) {
    LLVMSetFastMathFlags(instruction, LLVMGetFastMathFlags(instruction) | LLVMFastMathApproxFunc);
}

// div.full is within two units in the last place over the whole range, and div.approx is not.
static void relax_division(LLVMModuleRef module, LLVMValueRef division) {
    LLVMValueRef operands[] = {LLVMGetOperand(division, 0), LLVMGetOperand(division, 1)};
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    LLVMPositionBuilderBefore(builder, division);
    LLVMReplaceAllUsesWith(division,
                           intrinsic_call(module, builder, "llvm.nvvm.div.full", operands, 2));
    LLVMInstructionEraseFromParent(division);
    LLVMDisposeBuilder(builder);
}

// Each instruction is marked, so that files with different options can be linked.
static void relax_math(Arena *arena, LLVMModuleRef module, const DeviceSettings *settings) {
    ValueList instructions = module_instructions(arena, module);
    LIST_EACH (each, &instructions) {
        if (LLVMGetTypeKind(LLVMTypeOf(*each)) != LLVMFloatTypeKind) continue;
        if (LLVMGetInstructionOpcode(*each) == LLVMFDiv) {
            if (settings->approximates_division)
                allow_approximation(*each);
            else if (settings->relaxes_division)
                relax_division(module, *each);
        } else if (settings->approximates_roots && LLVMIsACallInst(*each) &&
                   string_equals(value_name(LLVMGetCalledValue(*each)), "llvm.sqrt.f32")) {
            allow_approximation(*each);
        }
    }
}

static bool is_unrounded_arithmetic(const char *instruction) {
    static const char *const types[] = {".f16", ".f32", ".f64", ".bf16"};
    if (!string_starts_with(instruction, "add.") && !string_starts_with(instruction, "sub.") &&
        !string_starts_with(instruction, "mul."))
        return false;
    const char *modifiers = strchr(instruction, '.');
    if (string_starts_with(modifiers, ".ftz")) modifiers += strlen(".ftz");
    if (string_starts_with(modifiers, ".sat")) modifiers += strlen(".sat");
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (string_starts_with(modifiers, types[i])) return true;
    return false;
}

static Bytes forbid_fusion(Arena *arena, Bytes ptx) {
    Text text = {.arena = arena};
    const char *copied = ptx.start;
    for (const char *at = ptx.start; (at = strstr(at, "\n\t"));) {
        at += strlen("\n\t");
        if (!is_unrounded_arithmetic(at)) continue;
        at = strchr(at, '.');
        text_add_bytes(&text, copied, (size_t)(at - copied));
        text_add(&text, ".rn");
        copied = at;
    }
    text_add(&text, copied);
    return (Bytes){text.bytes, text.length};
}

// A template with no operands reaches PTX as it is written, and mend_assembly may have doubled a
// percent sign in it. PTX has no use for two in a row.
static Bytes undouble_percents(Arena *arena, Bytes ptx) {
    Text text = {.arena = arena};
    const char *at = ptx.start;
    for (const char *pair; (pair = strstr(at, "%%")); at = pair + 2)
        text_add_bytes(&text, at, (size_t)(pair + 1 - at));
    text_add(&text, at);
    return (Bytes){text.bytes, text.length};
}

static void limit_kernel(LLVMValueRef kernel, const DeviceSettings *settings) {
    LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(kernel));
    if (settings->most_registers && !string_equals(settings->most_registers, "0") &&
        !function_has_attribute(kernel, "nvvm.maxntid"))
        LLVMAddTargetDependentFunctionAttr(kernel, "nvvm.maxnreg", settings->most_registers);
    LLVMAttributeRef restriction = LLVMCreateEnumAttribute(context, attribute_kind("noalias"), 0);
    for (unsigned i = 0; settings->restricts_pointers && i < LLVMCountParams(kernel); i++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(kernel, i))) == LLVMPointerTypeKind)
            LLVMAddAttributeAtIndex(kernel, i + 1, restriction);
}

static void give_name_in_unit(Arena *arena, LLVMValueRef symbol, const char *unit_id) {
    const char *name = name_in_unit(arena, value_name(symbol), unit_id);
    if (string_equals(name, value_name(symbol))) return;
    value_rename(symbol, name);
    // A device link would keep one of all the symbols whose group has the old name.
    LLVMSetComdat(symbol, NULL);
}

void device_prepare(Arena *arena, LLVMModuleRef module, const DeviceSettings *settings) {
    static const char *const target_attributes[] = {"target-cpu", "target-features"};
    module_remove_annotations(module);
    device_lower_references(arena, module);
    indices_lower(arena, module);
    if (settings->is_unoptimized) debugging_prepare(arena, module);
    if (settings->is_faithful) faithful_request(arena, module);
    ValueList symbols = module_symbols(arena, module);
    LIST_EACH (symbol, &symbols) {
        if (LLVMIsAFunction(*symbol)) {
            for (size_t i = 0; i < COUNT_OF(target_attributes); i++)
                LLVMRemoveStringAttributeAtIndex(*symbol, LLVMAttributeFunctionIndex,
                                                 target_attributes[i],
                                                 strlen(target_attributes[i]));
        } else if (variable_is_managed(*symbol)) {
            mark_managed(module, *symbol);
        }
        if (symbol_is_kernel(*symbol)) limit_kernel(*symbol, settings);
        give_name_in_unit(arena, *symbol, settings->unit_id);
    }
    if (settings->approximates_division || settings->relaxes_division ||
        settings->approximates_roots)
        relax_math(arena, module, settings);
}

static LLVMTargetMachineRef create_machine(Arena *arena, LLVMModuleRef module,
                                           const DeviceSettings *settings, unsigned at_least) {
    Architecture architecture = settings->architecture;
    if (architecture.number < at_least) architecture = (Architecture){.number = at_least};
    return machine_create(LLVMGetTarget(module), architecture_name(arena, architecture),
                          architecture_ptx_feature(arena, architecture),
                          settings->is_unoptimized ? LLVMCodeGenLevelNone
                                                   : LLVMCodeGenLevelAggressive);
}

// Where a bounds test shows an index to be non-negative, LLVM widens it as unsigned, and can then
// no longer split its constant part off into the address. Widened as signed, as the source had it,
// neighbouring elements share one base.
static bool restore_signed_indexes(Arena *arena, LLVMModuleRef module) {
    bool has_changed = false;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    ValueList instructions = module_instructions(arena, module);
    LIST_EACH (each, &instructions) {
        if (!LLVMIsAZExtInst(*each) || !LLVMGetNNeg(*each)) continue;
        LLVMValueRef index = LLVMGetOperand(*each, 0);
        if (!LLVMIsAInstruction(index) || LLVMGetInstructionOpcode(index) != LLVMAdd ||
            !LLVMGetNSW(index))
            continue;
        LLVMPositionBuilderBefore(builder, *each);
        LLVMReplaceAllUsesWith(*each, LLVMBuildSExt(builder, index, LLVMTypeOf(*each), ""));
        LLVMInstructionEraseFromParent(*each);
        has_changed = true;
    }
    LLVMDisposeBuilder(builder);
    return has_changed;
}

static bool run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine,
                       Error *error) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = LLVMRunPasses(module, passes, machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (!failure) return !*error->message;
    char *message = LLVMGetErrorMessage(failure);
    error_set(error, "%s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

bool device_optimize(Arena *arena, LLVMModuleRef module, const DeviceSettings *settings,
                     Error *error) {
    device_lower_launches(arena, module);
    ValueList symbols = module_symbols(arena, module);
    LIST_EACH (symbol, &symbols) {
        if (settings->is_whole && LLVMIsAFunction(*symbol) && !LLVMIsDeclaration(*symbol) &&
            !symbol_is_kernel(*symbol))
            LLVMSetLinkage(*symbol, LLVMInternalLinkage);
    }
    LLVMTargetMachineRef machine = create_machine(arena, module, settings, OLDEST_ARCHITECTURE);
    bool is_faithful = !settings->is_unoptimized && faithful_is_requested(arena, module);
    bool is_done = !is_faithful || run_passes(module, FAITHFUL_PREPARATION, machine, error);
    if (is_faithful) faithful_pin(arena, module);
    is_done = is_done && run_passes(module,
                                    settings->is_unoptimized ? "default<O0>,globaldce"
                                                             : "globaldce,default<O3>",
                                    machine, error);
    // LLVM shares a base among guarded accesses only if each guard is a single branch.
    if (is_done && restore_signed_indexes(arena, module))
        is_done =
            run_passes(module, "function(simplifycfg<bonus-inst-threshold=4>)", machine, error);
    if (is_faithful) faithful_unpin(arena, module);
    if (is_done && !settings->is_unoptimized) copies_widen(arena, module);
    LLVMDisposeTargetMachine(machine);
    return is_done;
}

// `text` is an intrinsic's name or inline PTX.
static unsigned architecture_for(const char *text) {
    static const struct {
        unsigned number;
        const char *mark;
    } features[] = {
        {80, "cp.async"},       {80, "redux.sync"},   {80, "mbarrier"},
        {80, "bf16"},           {80, "tf32"},         {80, "m16n8k16"},
        {80, "m16n8k32"},       {80, "m16n8k64"},     {80, "m8n8k4.row.col.f64"},
        {80, "min.f16"},        {80, "max.f16"},      {80, ".NaN"},
        {80, ".relu"},          {80, "f16x2.f32"},    {80, "ff2f16x2"},
        {80, "L2::"},           {80, "createpolicy"}, {80, "mma.sp"},
        {75, "ldmatrix"},       {75, "movmatrix"},    {75, "tanh.approx"},
        {75, "ex2.approx.f16"}, {75, "m16n8k8"},      {75, "m8n8k16"},
        {75, "m8n8k32"},        {75, "m8n8k128"},     {72, ".s8.s8"},
        {72, ".u8.u8"},         {70, "mma."},         {70, "match.a"},
        {70, "nanosleep"},      {70, ".acquire"},     {70, ".release"},
        {70, ".relaxed"},       {70, ".acq_rel"},     {70, "fence.sc"},
        {70, "noftz.f16"},      {70, "cas.b16"},      {61, "dp4a"},
        {61, "dp2a"},
    };
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (strstr(text, features[i].mark)) return features[i].number;
    return OLDEST_ARCHITECTURE;
}

static unsigned architecture_needed(Arena *arena, LLVMModuleRef module) {
    enum { FIRST_WITH_ORDERED_ACCESS = 70 };
    unsigned needed = OLDEST_ARCHITECTURE;
    ValueList instructions = module_instructions(arena, module);
    LIST_EACH (each, &instructions) {
        unsigned number = 0;
        if (LLVMIsACallInst(*each)) {
            size_t length;
            LLVMValueRef callee = LLVMGetCalledValue(*each);
            if (LLVMIsAInlineAsm(callee))
                number = architecture_for(LLVMGetInlineAsmAsmString(callee, &length));
            else if (LLVMIsAFunction(callee) && LLVMGetIntrinsicID(callee))
                number = architecture_for(value_name(callee));
        } else if ((LLVMIsALoadInst(*each) || LLVMIsAStoreInst(*each)) &&
                   LLVMGetOrdering(*each) > LLVMAtomicOrderingMonotonic) {
            number = FIRST_WITH_ORDERED_ACCESS;
        }
        if (number > needed) needed = number;
    }
    return needed;
}

bool device_write_ptx(Arena *arena, LLVMModuleRef module, const DeviceSettings *settings,
                      Bytes *ptx, Error *error) {
    LLVMTargetMachineRef machine =
        create_machine(arena, module, settings, architecture_needed(arena, module));
    // Unoptimised code has DWARF, which needs its locations as they are.
    Lines *lines = settings->is_unoptimized ? NULL : lines_collect(arena, module);
    bool is_written = module_emit(arena, module, machine, LLVMAssemblyFile, ptx, error);
    LLVMDisposeTargetMachine(machine);
    if (!is_written) return false;
    *ptx = forbid_fusion(arena, undouble_percents(arena, *ptx));
    *ptx = lines ? lines_write(lines, *ptx) : debugging_add_signatures(arena, module, *ptx);
    return true;
}

static bool driver_provides(const char *name) {
    static const char *const names[] = {
#define SYSTEM_CALL(NAME, name) #name,
#include "ptx/system_calls.def"
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_equals(name, names[i])) return true;
    return string_starts_with(name, "llvm.");
}

static bool is_import(LLVMValueRef symbol) {
    return LLVMIsDeclaration(symbol) && LLVMGetFirstUse(symbol) &&
           !driver_provides(value_name(symbol)) &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(symbol)) != SHARED_ADDRESS_SPACE;
}

StringList device_imports(Arena *arena, LLVMModuleRef module) {
    StringList names = {0};
    ValueList symbols = module_symbols(arena, module);
    LIST_EACH (symbol, &symbols) {
        if (is_import(*symbol)) LIST_PUSH(arena, &names, string_copy(arena, value_name(*symbol)));
    }
    return names;
}

StringList device_exports(Arena *arena, LLVMModuleRef module) {
    StringList names = {0};
    ValueList symbols = module_symbols(arena, module);
    LIST_EACH (symbol, &symbols) {
        LLVMLinkage linkage = LLVMGetLinkage(*symbol);
        bool is_kept = linkage == LLVMExternalLinkage || linkage == LLVMWeakODRLinkage ||
                       linkage == LLVMWeakAnyLinkage;
        if (is_kept && !LLVMIsDeclaration(*symbol))
            LIST_PUSH(arena, &names, string_copy(arena, value_name(*symbol)));
    }
    return names;
}

// Adds all that leads to `value`, and returns whether that includes a kernel or a variable that the
// host may read.
static bool collect_dependents(Arena *arena, LLVMValueRef value, Table *seen, ValueList *symbols) {
    if (LLVMIsAInstruction(value)) value = instruction_function(value);
    void **place = table_place(arena, seen, (const void *)&value, sizeof value);
    if (*place) return false;
    *place = value;
    if (LLVMIsAGlobalValue(value)) {
        if (symbol_is_kernel(value) || string_starts_with(value_name(value), "llvm.")) return true;
        LIST_PUSH(arena, symbols, value);
    }
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (collect_dependents(arena, LLVMGetUser(use), seen, symbols)) return true;
    return false;
}

void device_shed_dependents(Arena *arena, LLVMModuleRef module) {
    ValueList symbols = module_symbols(arena, module), dependents = {0};
    Table seen = {0};
    bool has_kernels = false;
    LIST_EACH (symbol, &symbols) {
        has_kernels |= symbol_is_kernel(*symbol);
        if (is_import(*symbol) && collect_dependents(arena, *symbol, &seen, &dependents)) return;
    }
    if (!has_kernels || !dependents.count) return;
    LIST_EACH (symbol, &dependents) {
        if (!LLVMIsDeclaration(*symbol)) LLVMSetLinkage(*symbol, LLVMInternalLinkage);
    }
    Error unused = {0}; // This pass cannot fail.
    run_passes(module, "globaldce", NULL, &unused);
}

static void add_names(Text *image, const StringList *names) {
    LIST_EACH (name, names) text_format(image, "%s ", *name);
    text_add_bytes(image, "", 1);
}

Bytes device_image(Arena *arena, Bytes ptx, const Interface *interface) {
    ImageHeader header = {IMAGE_MAGIC, IMAGE_VERSION, interface ? IMAGE_RELOCATABLE : 0, ptx.size};
    Text image = {.arena = arena};
    text_add_bytes(&image, &header, sizeof header);
    text_add_bytes(&image, ptx.start, ptx.size + 1);
    if (interface) {
        add_names(&image, &interface->imports);
        add_names(&image, &interface->exports);
    }
    return (Bytes){image.bytes, image.length};
}

void device_check_shared_memory(Arena *arena, LLVMModuleRef module, Bytes ptx, const char *source,
                                Text *messages) {
    enum { MOST_STATIC_BYTES = 48 << 10 };
    // The sum over all kernels spares nearly every file the parse.
    uint64_t total = 0;
    ValueList variables = module_variables(arena, module);
    LIST_EACH (variable, &variables) {
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(*variable)) == SHARED_ADDRESS_SPACE &&
            !LLVMIsDeclaration(*variable))
            total += LLVMABISizeOfType(LLVMGetModuleDataLayout(module),
                                       LLVMGlobalGetValueType(*variable));
    }
    if (total <= MOST_STATIC_BYTES) return;
    Error unused; // PTX that only a GPU can take is left for its driver to judge.
    const PtxModule *parsed = ptx_parse(arena, source, ptx.start, ptx.size, &unused);
    if (!parsed) return;
    LIST_EACH (kernel, &parsed->functions) {
        if (!(*kernel)->is_entry || !(*kernel)->body) continue;
        uint32_t size = ptx_resources(arena, parsed, *kernel).shared_size;
        if (size > MOST_STATIC_BYTES)
            text_format(messages,
                        DIAGNOSTIC_SEPARATOR
                        "heddle: warning: %s: '%s' has %u bytes of static "
                        "shared memory, and a GPU allows %d; make it `extern __shared__`\n",
                        source,
                        symbol_demangle(arena, name_without_file_suffix(arena, (*kernel)->name)),
                        size, MOST_STATIC_BYTES);
    }
}

const char *device_describe_missing(Arena *arena, const char *source, const char *symbol) {
    if (strstr(symbol, "cudaLaunchDevice") || strstr(symbol, "cudaGetParameterBuffer"))
        return string_format(arena, "%s: a launch from device code needs -rdc=true", source);
    return string_format(arena,
                         "%s: device code uses '%s', which is defined for the device in none of "
                         "the files given; add the file that defines it",
                         source, symbol_demangle(arena, symbol));
}
