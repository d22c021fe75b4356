// Clang lists a file's kernels and device variables as "offloading entries". Each becomes a call
// to the runtime in a constructor, and the entry goes.
#include "compiler/clang/host.h"

#include "abi/image.h"
#include "compiler/clang/extras.h"
#include "compiler/shared/unit.h"

#include <llvm-c/Comdat.h>
#include <string.h>

#define TEXT(name) #name
#define EXPANDED_TEXT(macro) TEXT(macro)

// The fields of EntryTy and the values of OffloadEntryKindFlag, in LLVM's Offloading/Utility.h.
enum { ENTRY_FLAGS = 3, ENTRY_ADDRESS, ENTRY_NAME, ENTRY_SIZE };
enum { ENTRY_SURFACE = 2, ENTRY_TEXTURE = 3, ENTRY_KIND_MASK = 7, ENTRY_IS_CONSTANT = 16 };

// Before the constructors of the program's own objects, which may launch kernels.
enum { CONSTRUCTOR_PRIORITY = 101 };

typedef struct Registrar {
    Arena *arena;
    const HostSettings *settings;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef pointer, integer, nothing;
    LLVMValueRef handle;
} Registrar;

static LLVMValueRef call(const Registrar *registrar, LLVMTypeRef result, const char *name,
                         LLVMValueRef *arguments, unsigned count) {
    LLVMTypeRef *types = NEW_ARRAY(registrar->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++) types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(registrar->module, name);
    if (!function) function = LLVMAddFunction(registrar->module, name, type);
    return LLVMBuildCall2(registrar->builder, type, function, arguments, count, "");
}

static LLVMValueRef begin_function(const Registrar *registrar, const char *name) {
    LLVMValueRef function = LLVMAddFunction(registrar->module, name,
                                            LLVMFunctionType(registrar->nothing, NULL, 0, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMPositionBuilderAtEnd(
        registrar->builder,
        LLVMAppendBasicBlockInContext(LLVMGetModuleContext(registrar->module), function, ""));
    return function;
}

// Adds a function that passes the object's handle to the runtime's `callee`.
static LLVMValueRef add_caller(const Registrar *registrar, const char *name, const char *callee,
                               LLVMValueRef kept_handle) {
    LLVMValueRef function = begin_function(registrar, name);
    LLVMValueRef handle = LLVMBuildLoad2(registrar->builder, registrar->pointer, kept_handle, "");
    call(registrar, registrar->nothing, callee, &handle, 1);
    LLVMBuildRetVoid(registrar->builder);
    return function;
}

static LLVMValueRef add_private(const Registrar *registrar, const char *name, LLVMValueRef value) {
    LLVMValueRef global = LLVMAddGlobal(registrar->module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    LLVMSetLinkage(global, LLVMInternalLinkage);
    return global;
}

// Without -rdc, each file has its own device variables, whatever their names. The weak alias serves
// a file that declares one `extern` all the same.
static void keep_to_file(const Registrar *registrar, LLVMValueRef variable) {
    if (registrar->settings->is_relocatable || symbol_is_local(variable)) return;
    const char *name = string_copy(registrar->arena, value_name(variable));
    LLVMVisibility visibility = LLVMGetVisibility(variable);
    value_rename(variable, string_format(registrar->arena, "%s.shadow", name));
    LLVMSetLinkage(variable, LLVMInternalLinkage);
    LLVMSetComdat(variable, NULL);
    LLVMValueRef alias =
        LLVMAddAlias2(registrar->module, LLVMGlobalGetValueType(variable), 0, variable, name);
    LLVMSetLinkage(alias, LLVMWeakAnyLinkage);
    LLVMSetVisibility(alias, visibility);
}

static void load_at_uses(const Registrar *registrar, LLVMValueRef user, LLVMValueRef variable,
                         LLVMValueRef pointer) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(registrar->module));
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        if (LLVMGetOperand(user, i) != variable) continue;
        LLVMPositionBuilderBefore(builder, LLVMIsAPHINode(user) ? LLVMGetBasicBlockTerminator(
                                                                      LLVMGetIncomingBlock(user, i))
                                                                : user);
        LLVMSetOperand(user, i, LLVMBuildLoad2(builder, registrar->pointer, pointer, ""));
    }
    LLVMDisposeBuilder(builder);
}

static const char *pointer_name(const Registrar *registrar, LLVMValueRef managed) {
    return string_format(registrar->arena, "%s.managed", value_name(managed));
}

// The host reaches a managed variable through a pointer that the runtime sets.
static void redirect_managed(const Registrar *registrar, LLVMValueRef variable) {
    LLVMValueRef pointer =
        LLVMAddGlobal(registrar->module, registrar->pointer, pointer_name(registrar, variable));
    if (!LLVMIsDeclaration(variable))
        LLVMSetInitializer(pointer, LLVMConstNull(registrar->pointer));
    LLVMSetLinkage(pointer, LLVMGetLinkage(variable));
    LLVMSetVisibility(pointer, LLVMGetVisibility(variable));
    global_expand_constant_users(variable);
    ValueList users = value_users(registrar->arena, variable);
    LIST_EACH (user, &users) {
        if (LLVMIsAInstruction(*user)) load_at_uses(registrar, *user, variable, pointer);
    }
}

static bool is_entry(LLVMValueRef global) {
    const char *section = LLVMGetSection(global);
    return section && string_equals(section, "llvm_offload_entries");
}

static bool initializes_variable(Arena *arena, LLVMValueRef constant) {
    ValueList users = value_users(arena, constant);
    LIST_EACH (user, &users) {
        if (LLVMIsAGlobalVariable(*user)
                ? !is_entry(*user) && !string_starts_with(value_name(*user), "llvm.") &&
                      !string_starts_with(value_name(*user), "__clang_gpu_")
                : initializes_variable(arena, *user))
            return true;
    }
    return false;
}

static void register_entry(const Registrar *registrar, LLVMValueRef entry) {
    LLVMValueRef address = LLVMGetAggregateElement(entry, ENTRY_ADDRESS);
    size_t length;
    const char *name =
        LLVMGetAsString(LLVMGetInitializer(LLVMGetAggregateElement(entry, ENTRY_NAME)), &length);
    name = name_in_unit(registrar->arena, name,
                        registrar->settings->is_whole ? NULL : UNIT_ID_PLACEHOLDER);
    LLVMValueRef text = module_add_bytes(registrar->module, "", (Bytes){name, strlen(name) + 1},
                                         NULL, LLVMPrivateLinkage);
    LLVMValueRef null = LLVMConstNull(registrar->pointer), zero = LLVMConstNull(registrar->integer);
    if (LLVMIsAFunction(address)) {
        LLVMValueRef no_limit = LLVMConstAllOnes(registrar->integer);
        LLVMValueRef arguments[] = {
            registrar->handle, address, text, text, no_limit, null, null, null, null, null};
        call(registrar, registrar->nothing, "__cudaRegisterFunction", arguments,
             COUNT_OF(arguments));
        return;
    }
    if (LLVMIsDeclaration(address)) return;
    bool is_managed = variable_is_managed(address);
    if (is_managed)
        address = LLVMGetNamedGlobal(registrar->module, pointer_name(registrar, address));
    keep_to_file(registrar, address);
    uint64_t flags = LLVMConstIntGetZExtValue(LLVMGetAggregateElement(entry, ENTRY_FLAGS));
    LLVMValueRef size = LLVMGetAggregateElement(entry, ENTRY_SIZE);
    LLVMValueRef is_constant =
        LLVMConstInt(registrar->integer, !!(flags & ENTRY_IS_CONSTANT), false);
    LLVMValueRef arguments[] = {registrar->handle, address, text, text, zero, size,
                                is_constant,       zero};
    const char *function = is_managed                                   ? "__cudaRegisterManagedVar"
                           : (flags & ENTRY_KIND_MASK) == ENTRY_TEXTURE ? "__cudaRegisterTexture"
                           : (flags & ENTRY_KIND_MASK) == ENTRY_SURFACE ? "__cudaRegisterSurface"
                                                                        : "__cudaRegisterVar";
    call(registrar, registrar->nothing, function, arguments, COUNT_OF(arguments));
}

static LLVMValueRef add_wrapper(const Registrar *registrar) {
    static const char name[] = IMAGE_SYMBOL UNIT_ID_PLACEHOLDER;
    // In assembly, where no sanitizer or link-time optimiser takes the placeholder's size for true.
    const char *definition = string_format(registrar->arena,
                                           ".pushsection " IMAGE_SECTION ",\"a\"\n"
                                           ".weak %s\n.hidden %s\n%s:\n.byte 0\n.popsection\n",
                                           name, name, name);
    LLVMAppendModuleInlineAsm(registrar->module, definition, strlen(definition));
    module_add_unit(registrar->module, (Bytes){"", 1});
    LLVMContextRef context = LLVMGetModuleContext(registrar->module);
    LLVMValueRef image = LLVMAddGlobal(registrar->module, LLVMInt8TypeInContext(context), name);
    LLVMSetVisibility(image, LLVMHiddenVisibility);
    LLVMValueRef mark = LLVMAddGlobal(registrar->module, LLVMInt8TypeInContext(context),
                                      EXPANDED_TEXT(IMAGE_RUNTIME_MARK));
    LLVMValueRef fields[] = {LLVMConstInt(registrar->integer, IMAGE_WRAPPER_MAGIC, false),
                             LLVMConstInt(registrar->integer, 1, false), image, mark};
    return add_private(registrar, "__heddle_wrapper",
                       LLVMConstStructInContext(context, fields, COUNT_OF(fields), false));
}

bool host_register(Arena *arena, LLVMModuleRef module, const HostSettings *settings, Error *error) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    Registrar registrar = {arena,
                           settings,
                           module,
                           LLVMCreateBuilderInContext(context),
                           .pointer = LLVMPointerTypeInContext(context, 0),
                           .integer = LLVMInt32TypeInContext(context),
                           .nothing = LLVMVoidTypeInContext(context)};
    module_remove_annotations(module);
    ValueList variables = module_variables(arena, module);
    bool has_managed = false;
    LIST_EACH (variable, &variables) {
        if (!variable_is_managed(*variable)) continue;
        has_managed = true;
        redirect_managed(&registrar, *variable);
        if (initializes_variable(arena, *variable))
            return error_set(error,
                             "the address of the __managed__ variable '%s' is not a constant, so "
                             "it cannot initialise a static variable",
                             symbol_demangle(arena, value_name(*variable)));
    }

    LLVMValueRef kept_handle =
        add_private(&registrar, "__heddle_handle", LLVMConstNull(registrar.pointer));
    LLVMValueRef destructor =
        add_caller(&registrar, "__heddle_unregister", "__cudaUnregisterFatBinary", kept_handle);
    // Making managed variables loads the module, which may need the images of later objects.
    if (has_managed)
        module_add_constructor(
            module, add_caller(&registrar, "__heddle_initialize", "__cudaInitModule", kept_handle),
            CONSTRUCTOR_PRIORITY + 1);

    module_add_constructor(module, begin_function(&registrar, "__heddle_register"),
                           CONSTRUCTOR_PRIORITY);
    LLVMValueRef wrapper = add_wrapper(&registrar);
    registrar.handle = call(&registrar, registrar.pointer, "__cudaRegisterFatBinary", &wrapper, 1);
    LLVMBuildStore(registrar.builder, registrar.handle, kept_handle);
    // Adding to one of LLVM's own arrays has replaced that variable.
    variables = module_variables(arena, module);
    LIST_EACH (variable, &variables) {
        if (!is_entry(*variable)) continue;
        register_entry(&registrar, LLVMGetInitializer(*variable));
        LLVMDeleteGlobal(*variable);
    }
    call(&registrar, registrar.nothing, "__cudaRegisterFatBinaryEnd", &registrar.handle, 1);
    call(&registrar, registrar.integer, "atexit", &destructor, 1);
    LLVMBuildRetVoid(registrar.builder);
    LLVMDisposeBuilder(registrar.builder);
    return true;
}
