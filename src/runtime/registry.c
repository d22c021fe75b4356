// Each host object's constructor registers its image and names its kernels and variables. That only
// takes notes, so a program starts at once and a driver is loaded only if it is needed: the index
// is built at the first look-up, and a module at the first use of something in it.
//
// One lock guards everything. A launch avoids it through a small cache in each thread, whose
// entries lapse when the context changes or any object is unloaded.
#include "runtime/registry.h"

#include "abi/image.h"
#include "base/program.h"
#include "base/table.h"
#include "runtime/image.h"
#include "runtime/references.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RECENT_KERNELS = 16 };

typedef struct Object Object;

typedef struct Symbol {
    SymbolKind kind;
    bool managed;
    // The stand-in; for a managed variable, the pointer through which the host's code reaches it.
    void *host;
    const char *name;
    Object *object;
    // What it was last found to be, and in which context.
    bool resolved;
    ContextId context;
    CUfunction function;
    Variable variable;
} Symbol;

struct Object {
    Object *next;
    Image *image;
    Arena arena;
    LIST(Symbol) symbols;
    bool complete, indexed, has_managed, permanent;
};

static struct {
    pthread_mutex_t lock;
    Object *objects;
    Image *images;
    Arena index_arena;
    Table index;
    bool out_of_memory, has_warned_of_names;
    // Counts from 1, so that an empty cache entry matches nothing.
    atomic_uint generation;
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER, .generation = 1};

static _Thread_local struct RecentKernel {
    const void *stub;
    ContextId context;
    unsigned generation;
    CUfunction function;
} recent_kernels[RECENT_KERNELS];

#define EACH_OBJECT(object) for (Object *object = registry.objects; object; object = object->next)

static void drop_index(void) {
    arena_free(&registry.index_arena);
    registry.index = (Table){0};
    EACH_OBJECT (object) object->indexed = false;
}

static void index_object(Object *object) {
    LIST_EACH (symbol, &object->symbols) {
        const void *key = symbol->managed ? *(void **)symbol->host : symbol->host;
        void **place = table_place(&registry.index_arena, &registry.index, &key, sizeof key);
        // Objects that instantiate one template share its stub, and any of their kernels will do.
        if (!*place) *place = symbol;
    }
    object->indexed = true;
}

static cudaError_t complete_index(void) {
    jmp_buf exhausted;
    registry.index_arena.on_exhausted = &exhausted;
    if (setjmp(exhausted)) return outcome(cudaErrorMemoryAllocation);
    EACH_OBJECT (object)
        if (object->complete && !object->indexed) index_object(object);
    return registry.out_of_memory ? outcome(cudaErrorMemoryAllocation) : cudaSuccess;
}

static cudaError_t resolve(Symbol *symbol) {
    if (symbol->resolved && symbol->context == this_thread.context) return cudaSuccess;
    CUmodule module;
    symbol->resolved = false;
    TRY(image_module(registry.images, symbol->object->image, &module));
    Variable *variable = &symbol->variable;
    TRY(symbol->kind == SYMBOL_KERNEL
            ? cuModuleGetFunction(&symbol->function, module, symbol->name)
            : cuModuleGetGlobal(&variable->address, &variable->size, module, symbol->name));
    symbol->context = this_thread.context;
    symbol->resolved = true;
    return cudaSuccess;
}

// What is not a stand-in may be any address at all, so only a constant is read as a string.
static Symbol *find_by_name(const void *name, SymbolKind kind) {
    if (!address_is_constant_string(name)) return NULL;
    Symbol *found = NULL;
    EACH_OBJECT (object) {
        LIST_EACH (symbol, &object->symbols) {
            if (symbol->kind != kind || strcmp(symbol->name, name) != 0) continue;
            if (found && found->host != symbol->host) return NULL;
            found = symbol;
        }
    }
    if (found && !registry.has_warned_of_names)
        fprintf(stderr,
                "heddle: \"%s\" names a symbol by a string, which NVIDIA's runtime has refused "
                "since CUDA 5; remove the quotes\n",
                (const char *)name);
    registry.has_warned_of_names |= found != NULL;
    return found;
}

// In a stub's place a program may pass a cudaKernel_t or a cudaFunction_t. The driver can tell
// them.
static cudaError_t find_by_handle(const void *handle, CUfunction *function) {
    CUresult result = cuKernelGetFunction(function, (CUkernel)handle);
    CUmodule module;
    if (result == CUDA_SUCCESS || cuFuncGetModule(&module, (CUfunction)handle) != CUDA_SUCCESS)
        return outcome(result);
    *function = (CUfunction)handle;
    return cudaSuccess;
}

static cudaError_t find_locked(const void *host, SymbolKind kind, Symbol *found) {
    static const cudaError_t unknown[] = {
        [SYMBOL_KERNEL] = cudaErrorInvalidResourceHandle,
        [SYMBOL_VARIABLE] = cudaErrorInvalidSymbol,
        [SYMBOL_TEXTURE] = cudaErrorInvalidTexture,
        [SYMBOL_SURFACE] = cudaErrorInvalidSurface,
    };
    Symbol *symbol = table_find(&registry.index, &host, sizeof host);
    if (!symbol) {
        TRY(complete_index());
        symbol = table_find(&registry.index, &host, sizeof host);
    }
    if (!symbol && kind == SYMBOL_KERNEL) {
        *found = (Symbol){0};
        return find_by_handle(host, &found->function);
    }
    if (!symbol) symbol = find_by_name(host, kind);
    REQUIRE(host && symbol && symbol->kind == kind, unknown[kind]);
    TRY(resolve(symbol));
    *found = *symbol;
    return cudaSuccess;
}

static cudaError_t find(const void *host, SymbolKind kind, Symbol *found) {
    pthread_mutex_lock(&registry.lock);
    cudaError_t error = find_locked(host, kind, found);
    pthread_mutex_unlock(&registry.lock);
    return error;
}

cudaError_t registry_kernel(const void *stub, CUfunction *function) {
    TRY(context_enter());
    REQUIRE(stub, cudaErrorInvalidDeviceFunction);
    unsigned generation = registry.generation;
    // Stubs lie at multiples of 16 bytes.
    struct RecentKernel *recent = &recent_kernels[(uintptr_t)stub / 16 % RECENT_KERNELS];
    if (recent->stub != stub || recent->context != this_thread.context ||
        recent->generation != generation) {
        Symbol symbol;
        TRY(find(stub, SYMBOL_KERNEL, &symbol));
        // A library's kernel is not kept, since the program may unload it at any time.
        *recent =
            (struct RecentKernel){symbol.host, this_thread.context, generation, symbol.function};
    }
    *function = recent->function;
    return cudaSuccess;
}

cudaError_t registry_variable(const void *host, SymbolKind kind, Variable *variable) {
    Symbol symbol;
    TRY(context_enter());
    TRY(find(host, kind, &symbol));
    *variable = symbol.variable;
    variable->host = symbol.host;
    return cudaSuccess;
}

// A symbol knows only its function in the context where it was last used.
static bool stands_for(const Symbol *symbol, CUmodule module, CUfunction function) {
    CUfunction own;
    return symbol->kind == SYMBOL_KERNEL && symbol->resolved &&
           cuModuleGetFunction(&own, module, symbol->name) == CUDA_SUCCESS && own == function;
}

const void *registry_stub(CUfunction function) {
    const void *stub = NULL;
    CUmodule module;
    if (cuFuncGetModule(&module, function) != CUDA_SUCCESS) return NULL;
    pthread_mutex_lock(&registry.lock);
    EACH_OBJECT (object) {
        if (!image_has_module(object->image, module)) continue;
        LIST_EACH (symbol, &object->symbols)
            if (!stub && stands_for(symbol, module, function)) stub = symbol->host;
    }
    pthread_mutex_unlock(&registry.lock);
    return stub;
}

static cudaError_t place_managed(Object *object) {
    if (!object->has_managed) return cudaSuccess;
    TRY(context_enter());
    drop_index();
    LIST_EACH (symbol, &object->symbols) {
        if (!symbol->managed) continue;
        TRY(resolve(symbol));
        *(void **)symbol->host = to_pointer(symbol->variable.address);
    }
    return cudaSuccess;
}

cudaError_t registry_place_managed(void) {
    cudaError_t error = cudaSuccess;
    pthread_mutex_lock(&registry.lock);
    EACH_OBJECT (object)
        if (!error) error = place_managed(object);
    pthread_mutex_unlock(&registry.lock);
    return error;
}

// The rest is what Clang's code calls. Registration cannot fail aloud, so a lack of memory is
// reported by the look-ups that it spoils.

EXPORTED const char IMAGE_RUNTIME_MARK = 0;

EXPORTED Object *__cudaRegisterFatBinary(const ImageWrapper *wrapper);
EXPORTED void __cudaRegisterFatBinaryEnd(Object *object);
EXPORTED void __cudaInitModule(Object *object);
EXPORTED void __cudaUnregisterFatBinary(Object *object);

Object *__cudaRegisterFatBinary(const ImageWrapper *wrapper) {
    Object *object = calloc(1, sizeof *object);
    bool permanent = address_is_in_program(wrapper);
    pthread_mutex_lock(&registry.lock);
    if (object && (object->image = image_retain(&registry.images, wrapper->image))) {
        object->permanent = permanent;
        object->next = registry.objects;
        registry.objects = object;
    } else {
        free(object);
        object = NULL;
        registry.out_of_memory = true;
    }
    pthread_mutex_unlock(&registry.lock);
    return object;
}

static bool push_symbol(Object *object, Symbol symbol) {
    jmp_buf exhausted;
    object->arena.on_exhausted = &exhausted;
    if (setjmp(exhausted)) return false;
    LIST_PUSH(&object->arena, &object->symbols, symbol);
    object->has_managed |= symbol.managed;
    return true;
}

static void add_symbol(Symbol symbol) {
    pthread_mutex_lock(&registry.lock);
    if (!symbol.object || !push_symbol(symbol.object, symbol)) registry.out_of_memory = true;
    pthread_mutex_unlock(&registry.lock);
}

// Clang passes further arguments, which repeat what the image says.
#define REGISTRAR(function, ...)                                                                   \
    EXPORTED void function(Object *object, void *host, const char *, const char *name);            \
    void function(Object *object, void *host, const char *same_name, const char *name) {           \
        (void)same_name;                                                                           \
        add_symbol((Symbol){.object = object, .host = host, .name = name, __VA_ARGS__});           \
    }

REGISTRAR(__cudaRegisterFunction, .kind = SYMBOL_KERNEL)
REGISTRAR(__cudaRegisterVar, .kind = SYMBOL_VARIABLE)
REGISTRAR(__cudaRegisterManagedVar, .kind = SYMBOL_VARIABLE, .managed = true)
REGISTRAR(__cudaRegisterTexture, .kind = SYMBOL_TEXTURE)
REGISTRAR(__cudaRegisterSurface, .kind = SYMBOL_SURFACE)

void __cudaRegisterFatBinaryEnd(Object *object) {
    if (!object) return;
    pthread_mutex_lock(&registry.lock);
    object->complete = true;
    pthread_mutex_unlock(&registry.lock);
}

// An object with managed variables calls this once all the objects of its program or library have
// registered, since the host's code may touch such a variable before it makes any call.
void __cudaInitModule(Object *object) {
    pthread_mutex_lock(&registry.lock);
    cudaError_t error = object ? place_managed(object) : cudaErrorMemoryAllocation;
    pthread_mutex_unlock(&registry.lock);
    if (error)
        fprintf(stderr, "heddle: cannot make the program's __managed__ variables: %s\n",
                cudaGetErrorString(error));
}

void __cudaUnregisterFatBinary(Object *object) {
    // The program itself is never unloaded, and destructors that run later may still launch.
    if (!object || object->permanent) return;
    LIST_EACH (symbol, &object->symbols)
        if (symbol->kind == SYMBOL_TEXTURE || symbol->kind == SYMBOL_SURFACE)
            references_forget(symbol->host);
    pthread_mutex_lock(&registry.lock);
    registry.generation++;
    drop_index();
    Object **link = &registry.objects;
    while (*link != object) link = &(*link)->next;
    *link = object->next;
    image_release(&registry.images, object->image);
    pthread_mutex_unlock(&registry.lock);
    arena_free(&object->arena);
    free(object);
}
