// Native code for a kernel: from the cache, or from the assembler by way of the cache.
#include "base/cache.h"
#include "base/file.h"
#include "base/process.h"
#include "base/program.h"
#include "cpu/debug/debug.h"
#include "cpu/engine/task.h"
#include "cpu/module/image.h"
#include "cpu/profile/profile.h"
#include "cpu/tool.h"

#include <dlfcn.h>
#include <string.h>

// After this many shapes of one kernel, one translation serves all the rest.
enum { MAX_EXACT_SHAPES = 6 };

// What does not change while the process runs.
static struct {
    Arena arena;
    const char *assembler;
    Digest identity;
} tools;

static void find_tools(void *unused) {
    (void)unused;
    Arena *arena = &tools.arena;
    const char *library = library_holding(&tools);
    if (library) library = path_resolve(arena, library);
    const char *root = path_folder(arena, path_folder(arena, library ? library : "/"));
    // A copy of the toolkit that followed links has this library in lib64/driver too.
    if (string_equals(path_name(root), "lib64")) root = path_folder(arena, root);
    const char *assembler = string_format(arena, "%s/libexec/heddle-assembler", root);
    digest_add_file_identity(&tools.identity, assembler);
    digest_add_processor(&tools.identity);
    // The assembler reads these.
    static const char *const variables[] = {"HEDDLE_LANES", "HEDDLE_GANG", "HEDDLE_SECTION"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        digest_add_string(&tools.identity, value ? value : "");
    }
    digest_add_string(&tools.identity, mode_name(tool_mode()));
    tools.assembler = assembler;
}

typedef struct Translation {
    Arena arena;
    Cache cache;
    const Image *image;
    const char *kernel; // NULL for the whole module, for a debugger
    Variant *variant;
    CUresult result;
    Error error;
} Translation;

static bool load(Translation *translation, const char *path) {
    Variant *variant = translation->variant;
    // The checker's records name sites long after a module is unloaded.
    variant->library = dlopen(path, RTLD_NOW | (tool_mode() == MODE_CHECK ? RTLD_NODELETE : 0));
    if (variant->library && (variant->native = dlsym(variant->library, NATIVE_KERNEL_SYMBOL)))
        return true;
    error_set(&translation->error, "%s", dlerror());
    if (variant->library) dlclose(variant->library);
    return false;
}

static bool assemble(Translation *translation, const char *output) {
    Arena *arena = &translation->arena;
    Error *error = &translation->error;
    const uint32_t *block = translation->variant->block;
    const char *input = cache_draft(arena, &translation->cache, ".ptx");
    const char *shape = string_format(arena, "%u,%u,%u", block[0], block[1], block[2]);
    const char *stack = string_format(arena, "%u", translation->variant->stack_size);
    const char *arguments[] = {
        tools.assembler,
        translation->kernel ? string_format(arena, "--kernel=%s", translation->kernel) : "--debug",
        "--block",
        shape,
        "--stack",
        stack,
        "--mode",
        mode_name(tool_mode()),
        "-o",
        output,
        input,
        NULL};
    ProcessResult result;
    bool has_run =
        file_write(input, translation->image->text, translation->image->size, 0600, error) &&
        process_run(arena, &(Command){.arguments = arguments, .capture_errors = true}, &result,
                    error);
    cache_discard(input);
    if (!has_run) return false;
    if (result.status <= 0 && file_exists(output)) return true;
    translation->result = CUDA_ERROR_INVALID_PTX;
    int length = (int)strlen(result.errors);
    while (length && result.errors[length - 1] == '\n') length--;
    return error_set(error, "the assembler ended with status %d\n%.*s", result.status, length,
                     result.errors);
}

static bool load_through_cache(Translation *translation, Digest key) {
    const Cache *cache = &translation->cache;
    const char *path = cache_path(&translation->arena, cache, key, ".so");
    if (cache_has_intact(path) && load(translation, path)) return true;
    const char *draft = cache_draft(&translation->arena, cache, ".so");
    if (assemble(translation, draft) && cache_seal(draft, &translation->error))
        return cache_publish(cache, draft, path, &translation->error) && load(translation, path);
    cache_discard(draft);
    return false;
}

static void translate(void *data) {
    Translation *translation = data;
    Digest key = tools.identity;
    digest_add(&key, &translation->image->digest, sizeof(Digest));
    digest_add_string(&key, translation->kernel ? translation->kernel : "");
    digest_add(&key, translation->variant->block, sizeof translation->variant->block);
    digest_add(&key, &translation->variant->stack_size, sizeof translation->variant->stack_size);

    translation->result = CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
    Arena *arena = &translation->arena;
    Cache *cache = &translation->cache;
    bool is_loaded =
        cache_open(arena, cache, &translation->error) && load_through_cache(translation, key);
    // The cache's disk may be full, or mounted so that nothing on it can run.
    if (!is_loaded && !cache->is_temporary)
        is_loaded = cache_open_temporary(arena, cache, &translation->error) &&
                    load_through_cache(translation, key);
    if (is_loaded) translation->result = CUDA_SUCCESS;
}

static CUresult fill_variant(const Image *image, const char *kernel, Variant *variant) {
    REQUIRE_MEMORY(tools.assembler || arena_attempt(&tools.arena, find_tools, NULL));
    Translation translation = {.image = image, .kernel = kernel, .variant = variant};
    clock_begin_overhead();
    device_unlock();
    bool has_memory = arena_attempt(&translation.arena, translate, &translation);
    cache_close(&translation.cache);
    arena_free(&translation.arena);
    device_lock();
    clock_end_overhead();
    REQUIRE_MEMORY(has_memory);
    if (translation.result && !kernel)
        device_report("these kernels cannot be debugged: %s", translation.error.message);
    else if (translation.result)
        device_report("cannot translate the kernel '%s': %s", kernel, translation.error.message);
    return translation.result;
}

struct DebugModule *image_translate_for_debugger(const Image *image, uint32_t stack_size) {
    Variant variant = {.stack_size = stack_size};
    return fill_variant(image, NULL, &variant) ? NULL : (void *)variant.native;
}

static bool serves(const Variant *variant, const uint32_t block[3]) {
    for (int i = 0; i < 3; i++)
        if (variant->block[i] && variant->block[i] != block[i]) return false;
    return true;
}

// Our frames may be larger than a GPU's, so a thread gets at least twice what was asked for.
static uint32_t stack_size_for(size_t limit) {
    uint32_t size = NATIVE_MIN_STACK;
    while (size < 2 * limit && size < NATIVE_MAX_STACK) size *= 2;
    return size;
}

CUresult image_find_code(Image *image, const PtxFunction *kernel, const uint32_t block[3],
                         size_t stack_limit, const NativeKernel **native) {
    uint32_t stack_size = stack_size_for(stack_limit);
    TRY(debug_find_code(image, kernel, block, stack_size, native));
    if (*native) return CUDA_SUCCESS;
    // The exact shapes come first in the list, so they are preferred.
    Variant **end = &image->variants[kernel->index];
    unsigned count = 0;
    for (; *end; end = &(*end)->next) {
        if ((*end)->stack_size < stack_size) continue;
        count++;
        if (!serves(*end, block)) continue;
        *native = (*end)->native;
        return CUDA_SUCCESS;
    }
    Variant *variant = calloc(1, sizeof *variant);
    REQUIRE_MEMORY(variant);
    variant->stack_size = stack_size;
    if (count < MAX_EXACT_SHAPES)
        memcpy(variant->block, block, sizeof variant->block);
    else if (block[1] == 1 && block[2] == 1)
        variant->block[1] = variant->block[2] = 1;
    CUresult result = fill_variant(image, kernel->name, variant);
    if (!result && (result = profile_attach(image, kernel, variant))) dlclose(variant->library);
    if (result) {
        free(variant);
        return result;
    }
    while (*end) end = &(*end)->next; // other threads may have added some
    *end = variant;
    *native = variant->native;
    return CUDA_SUCCESS;
}
