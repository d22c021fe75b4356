#include "libraries/random/fill.h"

#include "base/embed.h"
#include "libraries/context.h"

#include <stdlib.h>
#include <string.h>

EMBED_FILE(random_kernels, KERNELS_PATH);

// Enough to fill a GPU.
enum { QUASIRANDOM_BLOCKS = 4096 };

curandStatus_t filler_use_device(Filler *filler, Engine engine) {
#define KERNEL_NAMES(name, lanes) {"curand_plain_" #name, "curand_shaped_" #name},
    static const char *const names[][2] = {ENGINES(KERNEL_NAMES)};
    if (!library_enter_context() || cuCtxGetCurrent(&filler->context) ||
        cuCtxGetId(NULL, &filler->context_id) ||
        cuModuleLoadData(&filler->module, random_kernels) ||
        cuModuleGetFunction(&filler->plain, filler->module, names[engine][0]) ||
        cuModuleGetFunction(&filler->shaped, filler->module, names[engine][1]))
        return CURAND_STATUS_INITIALIZATION_FAILED;
    return CURAND_STATUS_SUCCESS;
}

// A reset takes the module and the state with it, and their addresses may be another's by now.
static bool is_lost(const Filler *filler) {
    unsigned long long id;
    return filler->module && (cuCtxGetId(filler->context, &id) || id != filler->context_id);
}

static void *place_on_host(const void *contents, size_t size) {
    void *state = calloc(1, size);
    return state && contents ? memcpy(state, contents, size) : state;
}

static void *place_on_device(const void *contents, size_t size) {
    CUdeviceptr state;
    if (cuMemAlloc(&state, size)) return NULL;
    CUresult result = contents ? cuMemcpyHtoD(state, contents, size) : cuMemsetD8(state, 0, size);
    // The generator's stream may be one that does not wait for the default stream.
    if (!result && !cuStreamSynchronize(NULL)) return (void *)state;
    cuMemFree(state);
    return NULL;
}

static void free_state(const Filler *filler) {
    if (!filler->module) {
        free(filler->state);
    } else if (filler->state) {
        cuCtxSynchronize();
        cuMemFree((CUdeviceptr)filler->state);
    }
}

curandStatus_t filler_set_state(Filler *filler, const void *contents, size_t size) {
    if (is_lost(filler)) return CURAND_STATUS_PREEXISTING_FAILURE;
    void *state = (filler->module ? place_on_device : place_on_host)(contents, size);
    if (!state) return CURAND_STATUS_ALLOCATION_FAILED;
    free_state(filler);
    filler->state = state;
    return CURAND_STATUS_SUCCESS;
}

void filler_finish(Filler *filler) {
    if (!filler->module) {
        free_state(filler);
    } else if (!is_lost(filler) && !cuCtxPushCurrent(filler->context)) {
        free_state(filler);
        cuModuleUnload(filler->module);
        cuCtxPopCurrent(&(CUcontext){0});
    }
}

static void fill_on_host(Request request) {
    const Source *source = &request.source;
    if (source->engine == ENGINE_SOBOL) {
        uint64_t points = request_points(&request), place = 0;
        for (unsigned dimension = 0; dimension < source->dimension_count; dimension++)
            for (uint64_t i = 0; i < points; i++) store_coordinate(&request, dimension, i, place++);
        return;
    }
    unsigned index = request_lane(&request, 0);
    for (uint64_t turn = 0, turns = request_turns(&request); turn < turns; turn++) {
        lane_prepare(&source->lanes[index], index, source);
        take_turn(&request, &source->lanes[index], index, turn);
        if (++index == source->lane_count) index = 0;
    }
}

static unsigned block_count(uint64_t threads, unsigned most_blocks) {
    uint64_t blocks = (threads - 1) / RANDOM_BLOCK_SIZE + 1;
    return blocks < most_blocks ? (unsigned)blocks : most_blocks;
}

curandStatus_t filler_run(const Filler *filler, const Request *request) {
    if (!filler->module) {
        fill_on_host(*request);
        return CURAND_STATUS_SUCCESS;
    }
    const Source *source = &request->source;
    bool is_sobol = source->engine == ENGINE_SOBOL;
    unsigned height = is_sobol ? source->dimension_count : 1;
    unsigned width =
        is_sobol ? block_count(request_points(request), QUASIRANDOM_BLOCKS / height + 1)
                 : block_count(request_turns(request), source->lane_count / RANDOM_BLOCK_SIZE);
    CUfunction kernel = request->shape <= SHAPE_UNIFORM ? filler->plain : filler->shaped;
    if (is_lost(filler) || !library_enter_context()) return CURAND_STATUS_LAUNCH_FAILURE;
    CUresult result = cuLaunchKernel(kernel, width, height, 1, RANDOM_BLOCK_SIZE, 1, 1, 0,
                                     filler->stream, (void *[]){(void *)request}, NULL);
    return result ? CURAND_STATUS_LAUNCH_FAILURE : CURAND_STATUS_SUCCESS;
}
