#include "runtime/image.h"

#include "abi/image.h"
#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOG_SIZE = 4096 };

// An image in one context.
typedef struct Loaded {
    struct Loaded *next;
    CUcontext context;
    ContextId id;
    CUmodule module;
    // A failure is kept, so that it is neither repeated nor explained twice.
    CUresult result;
} Loaded;

struct Image {
    Image *next;
    const void *bytes;
    unsigned references;
    Loaded *loaded;
};

Image *image_retain(Image **list, const void *bytes) {
    while (*list && (*list)->bytes != bytes) list = &(*list)->next;
    if (!*list && !(*list = calloc(1, sizeof(Image)))) return NULL;
    (*list)->bytes = bytes;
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
    for (Loaded *loaded = image->loaded, *next; loaded; loaded = next) {
        next = loaded->next;
        unload(loaded);
        free(loaded);
    }
    free(image);
}

static CUresult load(const Image *image, CUmodule *module, char log[LOG_SIZE]) {
    const char *ptx = image->bytes;
    if (strncmp(ptx, IMAGE_MAGIC, sizeof IMAGE_MAGIC) == 0) {
        const ImageHeader *header = image->bytes;
        if (header->version != IMAGE_VERSION) {
            snprintf(log, LOG_SIZE, "another version of Heddle compiled it; compile it again");
            return CUDA_ERROR_INVALID_IMAGE;
        }
        ptx += sizeof *header;
    }
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)(uintptr_t)LOG_SIZE};
    return cuModuleLoadDataEx(module, ptx, COUNT_OF(options), options, values);
}

cudaError_t image_module(Image *image, CUmodule *module) {
    Loaded *loaded = image->loaded;
    while (loaded && loaded->id != this_thread.context) loaded = loaded->next;
    if (!loaded) {
        Loaded made = {.next = image->loaded, .id = this_thread.context};
        char log[LOG_SIZE] = "";
        TRY(cuCtxGetCurrent(&made.context));
        made.result = load(image, &made.module, log);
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
        image->loaded = loaded;
    }
    *module = loaded->module;
    return outcome(loaded->result);
}
