// Images that no device link has joined may still need each other. So an image is loaded as part of
// a program: itself and all the images that it is connected with by needs, which is usually none.
// A program is formed when one of its images is first used.
#include "runtime/image.h"

#include "abi/image.h"
#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOG_SIZE = 4096 };

// A program in one context.
typedef struct Loaded {
    struct Loaded *next;
    CUcontext context;
    ContextId id;
    CUmodule module;
    // A failure is kept, so that it is neither repeated nor explained twice.
    CUresult result;
} Loaded;

typedef struct Program {
    unsigned image_count;
    Loaded *loaded;
} Program;

struct Image {
    Image *next;
    const void *bytes;
    // NULL if the format is another version's.
    const char *ptx;
    // Names, each with a space after it.
    const char *needs, *offers;
    bool is_relocatable;
    unsigned references;
    Program *program;
};

static Image read_image(const void *bytes) {
    Image image = {.bytes = bytes, .ptx = bytes, .needs = "", .offers = ""};
    if (strncmp(bytes, IMAGE_MAGIC, sizeof IMAGE_MAGIC) != 0) return image;
    const ImageHeader *header = bytes;
    image.ptx = header->version == IMAGE_VERSION ? (const char *)(header + 1) : NULL;
    image.is_relocatable = image.ptx && header->flags & IMAGE_RELOCATABLE;
    if (image.is_relocatable) {
        image.needs = image.ptx + header->ptx_size + 1;
        image.offers = image.needs + strlen(image.needs) + 1;
    }
    return image;
}

Image *image_retain(Image **list, const void *bytes) {
    Image read = read_image(bytes);
    // The linker merges the images of two identical objects, but each has its own static variables.
    while (*list && (read.is_relocatable || (*list)->bytes != bytes)) list = &(*list)->next;
    if (!*list) {
        if (!(*list = malloc(sizeof(Image)))) return NULL;
        **list = read;
    }
    (*list)->references++;
    return *list;
}

// A context that is neither current nor primary may be gone, and its handle with it; there the
// module is left to end with the context.
static void unload(const Loaded *loaded) {
    CUcontext current;
    ContextId id;
    if (loaded->result != CUDA_SUCCESS || cuCtxGetCurrent(&current) != CUDA_SUCCESS) return;
    if (loaded->context != current && !context_is_primary(loaded->context)) return;
    if (cuCtxPushCurrent(loaded->context) != CUDA_SUCCESS) return;
    if (cuCtxGetId(NULL, &id) == CUDA_SUCCESS && id == loaded->id) cuModuleUnload(loaded->module);
    cuCtxPopCurrent(&current);
}

void image_release(Image **list, Image *image) {
    if (--image->references) return;
    while (*list != image) list = &(*list)->next;
    *list = image->next;
    Program *program = image->program;
    free(image);
    if (!program || --program->image_count) return;
    for (Loaded *loaded = program->loaded, *next; loaded; loaded = next) {
        next = loaded->next;
        unload(loaded);
        free(loaded);
    }
    free(program);
}

#define EACH_IMAGE(image, list) for (Image *image = (list); image; image = image->next)
#define EACH_NAME(name, names)                                                                     \
    for (const char *name = (names); *name; name += name_length(name) + 1)

static int name_length(const char *name) { return (int)strcspn(name, " "); }

// An image that belongs to another program has its own variables already, and cannot be joined.
static Image *find_offerer(Image *list, const Program *program, const char *needed) {
    EACH_IMAGE (image, list) {
        if (image->program && image->program != program) continue;
        EACH_NAME (name, image->offers)
            if (strncmp(name, needed, name_length(needed) + 1) == 0) return image;
    }
    return NULL;
}

static void join(Image *image, Program *program) {
    if (image->program) return;
    image->program = program;
    program->image_count++;
}

static bool can_be_satisfied(Image *list, const Program *program, const Image *needer) {
    EACH_NAME (name, needer->needs)
        if (!find_offerer(list, program, name)) return false;
    return true;
}

static void gather(Image *list, Program *program) {
    for (unsigned before = 0; before < program->image_count;) {
        before = program->image_count;
        EACH_IMAGE (needer, list) {
            EACH_NAME (name, needer->needs) {
                Image *offerer = find_offerer(list, program, name);
                if (offerer && needer->program == program) join(offerer, program);
                if (offerer && offerer->program == program &&
                    can_be_satisfied(list, program, needer))
                    join(needer, program);
            }
        }
    }
}

static CUresult check(Image *list, const Image *image, char log[LOG_SIZE]) {
    if (!image->ptx) {
        snprintf(log, LOG_SIZE, "another version of Heddle compiled it; compile it again");
        return CUDA_ERROR_INVALID_IMAGE;
    }
    EACH_NAME (name, image->needs) {
        if (find_offerer(list, image->program, name)) continue;
        snprintf(log, LOG_SIZE, "it uses %.*s, which no file defines; link with nvcc to see where",
                 name_length(name), name);
        return CUDA_ERROR_NOT_FOUND;
    }
    return CUDA_SUCCESS;
}

static CUresult link_and_load(Image *list, const Program *program, CUlinkState link,
                              CUmodule *module) {
    CUresult result = CUDA_SUCCESS;
    EACH_IMAGE (image, list)
        if (!result && image->program == program)
            result = cuLinkAddData(link, CU_JIT_INPUT_PTX, (void *)image->ptx,
                                   strlen(image->ptx) + 1, "device code", 0, NULL, NULL);
    void *linked;
    size_t size;
    if (!result) result = cuLinkComplete(link, &linked, &size);
    return result ? result : cuModuleLoadData(module, linked);
}

static CUresult load(Image *list, const Image *wanted, CUmodule *module, char log[LOG_SIZE]) {
    CUresult result;
    EACH_IMAGE (image, list)
        if (image->program == wanted->program && (result = check(list, image, log))) return result;
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)(uintptr_t)LOG_SIZE};
    if (wanted->program->image_count == 1)
        return cuModuleLoadDataEx(module, wanted->ptx, COUNT_OF(options), options, values);
    CUlinkState link;
    if ((result = cuLinkCreate(COUNT_OF(options), options, values, &link))) return result;
    result = link_and_load(list, wanted->program, link, module);
    cuLinkDestroy(link);
    return result;
}

cudaError_t image_module(Image *list, Image *image, CUmodule *module) {
    if (!image->program) {
        Program *formed = calloc(1, sizeof *formed);
        REQUIRE(formed, cudaErrorMemoryAllocation);
        join(image, formed);
        gather(list, formed);
    }
    Loaded *loaded = image->program->loaded;
    while (loaded && loaded->id != this_thread.context) loaded = loaded->next;
    if (!loaded) {
        Loaded made = {.next = image->program->loaded, .id = this_thread.context};
        char log[LOG_SIZE] = "";
        TRY(cuCtxGetCurrent(&made.context));
        made.result = load(list, image, &made.module, log);
        // Without a log, the fault is not the image's, and another try may succeed.
        REQUIRE(made.result == CUDA_SUCCESS || log[0], made.result);
        // No call of the runtime API could hand these words to the program.
        if (made.result)
            fprintf(stderr, "heddle: cannot load the program's device code: %s\n", log);
        if (!(loaded = malloc(sizeof *loaded))) {
            unload(&made);
            return outcome(cudaErrorMemoryAllocation);
        }
        *loaded = made;
        image->program->loaded = loaded;
    }
    *module = loaded->module;
    return outcome(loaded->result);
}

bool image_has_module(const Image *image, CUmodule module) {
    const Loaded *loaded = image->program ? image->program->loaded : NULL;
    while (loaded && loaded->module != module) loaded = loaded->next;
    return loaded;
}
