// A driver before CUDA 12.3 cannot tell a kernel's name, so parents are noted as they are found.
#include "driver/parents.h"

#include "driver/forward.h"

#include <driver_types.h>
#include <heddle/runtime/launch_queue.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Parent {
    struct Parent *next;
    CUfunction function;
    char marker[];
} Parent;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Parent *parents;
// Spares all other programs the lock.
static _Atomic bool has_parents;

static Parent **place_of(CUfunction function) {
    Parent **place = &parents;
    while (*place && (*place)->function != function) place = &(*place)->next;
    return place;
}

static bool has_marker(CUmodule module, const Parent *parent) {
    CUdeviceptr address;
    return DIRECT(cuModuleGetGlobal_v2, &address, NULL, module, parent->marker) == CUDA_SUCCESS;
}

// Takes over `parent`, which is NULL for a kernel that is none. A handle may have been another
// kernel's, in a module that is gone.
static void note(CUfunction function, Parent *parent) {
    pthread_mutex_lock(&lock);
    Parent **place = place_of(function), *old = *place;
    if (old) *place = old->next;
    if (parent) {
        parent->next = parents;
        parents = parent;
        has_parents = true;
    }
    pthread_mutex_unlock(&lock);
    free(old);
}

CUresult parents_find_kernel(CUfunction *function, CUmodule module, const char *name) {
    TRY(DIRECT(cuModuleGetFunction, function, module, name));
    size_t marker_size = sizeof __HEDDLE_PARENT_PREFIX + strlen(name);
    Parent *parent = malloc(sizeof *parent + marker_size);
    if (!parent) return CUDA_ERROR_OUT_OF_MEMORY;
    parent->function = *function;
    snprintf(parent->marker, marker_size, __HEDDLE_PARENT_PREFIX "%s", name);
    if (!has_marker(module, parent)) {
        free(parent);
        parent = NULL;
    }
    note(*function, parent);
    return CUDA_SUCCESS;
}

bool program_has_parents(void) { return has_parents; }

CUmodule parent_module(CUfunction function) {
    if (!has_parents) return NULL;
    pthread_mutex_lock(&lock);
    const Parent *parent = *place_of(function);
    CUmodule module;
    // The handle may have come to a new kernel by some other call, so the module has the last word.
    if (!parent || DIRECT(cuFuncGetModule, &module, function) || !has_marker(module, parent))
        module = NULL;
    pthread_mutex_unlock(&lock);
    return module;
}
