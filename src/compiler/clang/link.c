#include "compiler/clang/link.h"

#include "base/table.h"
#include "compiler/clang/device.h"
#include "compiler/clang/extras.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

// `owners` has the unit that defines each strong symbol so far.
static bool claim_symbols(Arena *arena, LLVMModuleRef module, Unit *unit, Table *owners,
                          Error *error) {
    ValueList symbols = module_symbols(arena, module);
    LIST_EACH (symbol, &symbols) {
        if (LLVMIsDeclaration(*symbol) || LLVMGetLinkage(*symbol) != LLVMExternalLinkage) continue;
        const char *name = value_name(*symbol);
        const Unit *owner = table_find_string(owners, name);
        if (owner)
            return error_set(error, "'%s' is defined for the device in both %s and %s",
                             symbol_demangle(arena, name), owner->source, unit->source);
        table_set_string(arena, owners, name, unit);
    }
    return true;
}

static bool check_complete(Arena *arena, LLVMModuleRef module, const Table *users, Error *error) {
    Text text = {.arena = arena};
    StringList missing = device_imports(arena, module);
    LIST_EACH (name, &missing) {
        const Unit *user = table_find_string(users, *name);
        text_format(&text, "%s%s", text.length ? "\n" : "",
                    device_describe_missing(arena, user ? user->source : "the program", *name));
    }
    return !missing.count || error_set(error, "%s", text.bytes);
}

static bool make_ptx(Arena *arena, LLVMContextRef context, const UnitList *units, Bytes *ptx,
                     Error *error) {
    DeviceSettings settings = {.is_whole = true};
    LLVMModuleRef whole = NULL;
    Table owners = {0}, users = {0};
    LIST_EACH (unit, units) {
        LLVMModuleRef module;
        LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(
            unit->bitcode.start, unit->bitcode.size, unit->source, false);
        Architecture architecture;
        bool is_damaged = LLVMParseBitcodeInContext2(context, buffer, &module);
        LLVMDisposeMemoryBuffer(buffer);
        if (is_damaged || !architecture_parse(unit->architecture, &architecture))
            return error_set(error, "the device code of %s is damaged; compile it again",
                             unit->source);
        if (architecture.number > settings.architecture.number)
            settings.architecture = architecture;
        settings.is_unoptimized |= (unit->flags & UNIT_UNOPTIMIZED) != 0;
        LIST_EACH (name, &unit->imports) table_set_string(arena, &users, *name, unit);
        if (!claim_symbols(arena, module, unit, &owners, error)) return false;
        if (whole && LLVMLinkModules2(whole, module)) return false;
        if (!whole) whole = module;
    }
    return device_optimize(arena, whole, &settings, error) &&
           check_complete(arena, whole, &users, error) &&
           device_write_ptx(arena, whole, &settings, ptx, error);
}

static void add_image(Arena *arena, LLVMModuleRef module, const UnitList *units, Bytes ptx) {
    LLVMValueRef image = module_add_bytes(module, "image", device_image(arena, ptx, NULL),
                                          IMAGE_SECTION, LLVMPrivateLinkage);
    Unit record = {.id = "", .source = "", .architecture = "", .flags = UNIT_LINKED};
    LIST_EACH (unit, units) {
        LLVMValueRef alias = LLVMAddAlias2(module, LLVMGlobalGetValueType(image), 0, image,
                                           string_format(arena, IMAGE_SYMBOL "%s", unit->id));
        LLVMSetVisibility(alias, LLVMHiddenVisibility);
        LIST_PUSH(arena, &record.exports, unit->id);
    }
    module_add_unit(module, unit_encode(arena, &record));
}

bool link_units(Arena *arena, const UnitList *units, Bytes *object, Bytes *ptx, Error *error) {
    LLVMContextRef context = LLVMContextCreate();
    context_catch_errors(context, error);
    *ptx = (Bytes){"", 0};
    if (units->count && !make_ptx(arena, context, units, ptx, error)) return false;
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("device link", context);
    LLVMSetTarget(module, LLVMGetDefaultTargetTriple());
    if (units->count) add_image(arena, module, units, *ptx);
    LLVMTargetMachineRef machine =
        machine_create(LLVMGetTarget(module), "", "", LLVMCodeGenLevelNone);
    return module_emit(arena, module, machine, LLVMObjectFile, object, error);
}
