// The beginning and end of the checker's state for kernels, grids and blocks.
#include "cpu/check/device/locks.h"

// These have the device's lock.
static struct {
    Arena arena;
    Table kernels;
} grids;

typedef struct Region {
    uintptr_t start;
    size_t size;
} Region;

// Wherever blocks have had their frames.
static struct {
    pthread_mutex_t lock;
    Arena arena;
    LIST(Region) regions;
} frames;

static void note_frame(Monitor *monitor, const Block *block) {
    if (monitor->noted_frame_size == block->frame_region_size) return;
    monitor->noted_frame_size = block->frame_region_size;
    pthread_mutex_lock(&frames.lock);
    LIST_PUSH(&frames.arena, &frames.regions,
              (Region){(uintptr_t)block->frame_region, block->frame_region_size});
    pthread_mutex_unlock(&frames.lock);
}

bool was_local_memory(uint64_t address) {
    bool is_found = false;
    pthread_mutex_lock(&frames.lock);
    LIST_EACH (region, &frames.regions) is_found |= address - region->start < region->size;
    pthread_mutex_unlock(&frames.lock);
    return is_found;
}

static KernelMonitor *find_kernel(const CheckKernel *kernel) {
    void **place = table_place(&grids.arena, &grids.kernels, (const void *)&kernel, sizeof(void *));
    if (!*place) {
        KernelMonitor *lasting = *place = NEW(&grids.arena, KernelMonitor);
        lasting->verdicts = NEW_ARRAY(&grids.arena, _Atomic uint8_t, kernel->site_count);
    }
    return *place;
}

static void find_outputs(GridMonitor *grid) {
    const Launch *launch = grid->launch;
    grid->writes_anywhere = grid->kernel->writes_anywhere;
    for (uint32_t i = 0; i < grid->kernel->root_count; i++) {
        CheckRoot root = check_roots(grid->kernel)[i];
        uint64_t source;
        memcpy(&source,
               root.is_variable ? (const void *)&launch->module->addresses[root.index]
                                : launch->parameters + root.index,
               sizeof source);
        const Tracked *output = ledger_find(source);
        // What is that small is an offset, unless the program has registered memory there.
        if (!output && (int64_t)source < (int64_t)LEAST_SOURCE) continue;
        if (output && tracked_holds(output, source, 0) && !tracked_is_adopted(output))
            LIST_PUSH(&grid->arena, &grid->outputs, output);
        else
            grid->writes_anywhere = true;
    }
}

GridMonitor *monitor_begin_grid(const Task *task) {
    const Launch *launch = (const Launch *)task->work;
    const CUDA_KERNEL_NODE_PARAMS *given = &launch->given;
    const CheckKernel *kernel = launch->native->description;
    const Operation *operation = task->operation;
    GridMonitor *grid = calloc(1, sizeof *grid);
    if (!grid) check_out_of_memory();
    Episode episode = {.operation = operation->number,
                       .kernel = kernel,
                       .grid_size = {given->gridDimX, given->gridDimY, given->gridDimZ},
                       .block_size = {given->blockDimX, given->blockDimY, given->blockDimZ}};
    *grid = (GridMonitor){.kernel = kernel,
                          .lasting = find_kernel(kernel),
                          .launch = launch,
                          .operation = operation,
                          .first_live = history_first_live(operation),
                          .lock = PTHREAD_MUTEX_INITIALIZER};
    grid->episode = history_add(episode, task->unit_count);
    bool is_alone = shadows_hold() == 1;
    if (is_alone && grid->first_live == grid->episode->first_serial) forget_releases();
    find_outputs(grid);
    note_progress_of_blocks(0);
    return grid;
}

void monitor_end_grid(GridMonitor *grid) {
    report_unwritten_reads(grid);
    grid->episode->has_ended = true;
    shadows_release();
    arena_free(&grid->arena);
    free(grid);
}

static void prepare_shared(Monitor *monitor, uint32_t size) {
    if (!monitor->shared || monitor->shared->size < size) {
        shadow_destroy(monitor->shared);
        free(monitor->origins);
        monitor->shared = shadow_create(size, CONTENTS_UNWRITTEN);
        monitor->origins = calloc(size / WORD_SIZE + 1, sizeof *monitor->origins);
        if (!monitor->shared || !monitor->origins) check_out_of_memory();
    }
    Shadow *shared = monitor->shared;
    monitor->shared_size = size;
    doubt_variables(monitor);
    memset(shared->states, 0, size / WORD_SIZE + 1);
    shared->last_write = shared->last_other = shared->last_other_write = 0;
}

void monitor_begin_block(GridMonitor *grid, Block *block) {
    if (!block->monitor && !(block->monitor = calloc(1, sizeof(Monitor)))) check_out_of_memory();
    Monitor *monitor = block->monitor;
    const NativeBlock *native = &block->native;
    uint32_t thread_count = grid->launch->thread_count;
    memset(monitor, 0, offsetof(Monitor, warps));
    monitor->grid = grid;
    monitor->block = &block->native;
    monitor->sites = check_sites(grid->kernel);
    for (int axis = 3; axis--;)
        monitor->index = monitor->index * native->grid_size[axis] + native->block_index[axis];
    monitor->serial =
        grid->episode->first_serial ? grid->episode->first_serial + monitor->index : 0;
    for (uint32_t first = 0; first < thread_count; first += WARP_SIZE)
        monitor->warps[monitor->warp_count++] =
            (Warp){.lanes = UINT32_MAX >> (WARP_SIZE - MINIMUM(thread_count - first, WARP_SIZE))};
    prepare_shared(monitor, grid->launch->native->static_shared_size + native->dynamic_shared_size);
    note_frame(monitor, block);
    note_progress_of_blocks(1);
}

void monitor_end_block(Block *block) {
    Monitor *monitor = block ? block->monitor : NULL;
    if (!monitor || !monitor->grid) return;
    unlock_page(monitor);
    settle_block(monitor);
    report_races(monitor);
    forget_knowledge(monitor);
    arena_free(&monitor->arena);
    monitor->grid = NULL;
    note_progress_of_blocks(-1);
}

void monitor_destroy(Monitor *monitor) {
    if (!monitor) return;
    shadow_destroy(monitor->shared);
    free(monitor->origins);
    free(monitor);
}
