// A kernel's attributes and occupancy. Both are those of a GPU of compute capability 8.0, since
// programs size their launches by them.
#include "base/pages.h"
#include "cpu/module/module.h"
#include "cpu/module/name.h"

// Threads have no registers here; with this many, they never limit a launch.
enum { NOMINAL_REGISTERS = MULTIPROCESSOR_REGISTERS / MULTIPROCESSOR_THREADS, SHARED_UNIT = 128 };

static void finish_function(void *object) { free(((Function *)object)->legacy); }

static const ObjectType function_type = {finish_function};

typedef struct Measuring {
    Arena arena;
    const PtxModule *module;
    const PtxFunction *kernel;
    PtxResources resources;
} Measuring;

static void measure(void *data) {
    Measuring *measuring = data;
    measuring->resources = ptx_resources(&measuring->arena, measuring->module, measuring->kernel);
}

static uint32_t thread_limit(const PtxFunction *kernel) {
    const uint32_t *extents =
        kernel->required_threads[0] ? kernel->required_threads : kernel->max_threads;
    uint64_t count = extents[0] ? 1 : MAX_BLOCK_THREADS;
    for (int i = 0; i < 3; i++) count = MINIMUM(count * MAXIMUM(extents[i], 1), MAX_BLOCK_THREADS);
    return (uint32_t)count;
}

CUresult module_function(Module *module, const PtxFunction *kernel, Function **function) {
    REQUIRE_OR(ptx_is_kernel(kernel), CUDA_ERROR_NOT_FOUND);
    if ((*function = module->functions[kernel->index])) return CUDA_SUCCESS;
    Measuring measuring = {.module = module->image->ptx, .kernel = kernel};
    bool has_memory = arena_attempt(&measuring.arena, measure, &measuring);
    arena_free(&measuring.arena);
    REQUIRE_MEMORY(has_memory);
    PtxResources resources = measuring.resources;
    if (resources.shared_size > DEFAULT_SHARED_LIMIT) {
        int length;
        const char *name = name_identifier(kernel->name, &length);
        device_report("the kernel '%.*s' has %u bytes of static shared memory; the limit is %d",
                      length, name, resources.shared_size, DEFAULT_SHARED_LIMIT);
        return CUDA_ERROR_INVALID_PTX;
    }
    Function *made = object_create(&function_type, sizeof *made, NULL);
    REQUIRE_MEMORY(made);
    *made = (Function){
        .object = made->object,
        .module = module,
        .ptx = kernel,
        .shared_size = resources.shared_size,
        .local_size = resources.local_size,
        .max_threads = thread_limit(kernel),
        .max_dynamic_shared_size = DEFAULT_SHARED_LIMIT - resources.shared_size,
        .shared_carveout = CU_SHAREDMEM_CARVEOUT_DEFAULT,
    };
    *function = module->functions[kernel->index] = made;
    return CUDA_SUCCESS;
}

CUresult function_resolve(CUfunction *function) {
    if (!object_is(*function, &function_type)) TRY(kernel_resolve((CUkernel)*function, function));
    return (*function)->module->object.context->fault;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    ENTER_FUNCTION(function);
    REQUIRE(value && (unsigned)attribute < CU_FUNC_ATTRIBUTE_MAX);
    const Module *module = function->module;
    const int values[CU_FUNC_ATTRIBUTE_MAX] = {
        [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = (int)function->max_threads,
        [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = (int)function->shared_size,
        [CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES] = (int)module->constant_size,
        [CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = (int)function->local_size,
        [CU_FUNC_ATTRIBUTE_NUM_REGS] = NOMINAL_REGISTERS,
        [CU_FUNC_ATTRIBUTE_PTX_VERSION] = (int)module->image->ptx->target,
        [CU_FUNC_ATTRIBUTE_BINARY_VERSION] = ARCHITECTURE,
        [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = (int)function->max_dynamic_shared_size,
        [CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = function->shared_carveout,
    };
    *value = values[attribute];
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    ENTER_FUNCTION(function);
    if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
        REQUIRE((unsigned)value <= MAX_BLOCK_SHARED - function->shared_size);
        function->max_dynamic_shared_size = (uint32_t)value;
        return CUDA_SUCCESS;
    }
    if (attribute > CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET && attribute < CU_FUNC_ATTRIBUTE_MAX)
        return device_lacks("clusters of blocks");
    REQUIRE(attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
    REQUIRE(value >= CU_SHAREDMEM_CARVEOUT_DEFAULT && value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED);
    function->shared_carveout = value;
    return CUDA_SUCCESS;
}

static CUresult accept_hint(CUfunction function, unsigned hint, unsigned largest) {
    ENTER_FUNCTION(function);
    return hint <= largest ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
    return accept_hint(function, config, CU_FUNC_CACHE_PREFER_EQUAL);
}

CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config) {
    return accept_hint(function, config, CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE);
}

// Translation waits for a launch, which gives the block's shape.
CUresult cuFuncLoad(CUfunction function) { return accept_hint(function, 0, 0); }

CUresult cuFuncGetModule(CUmodule *module, CUfunction function) {
    ENTER_FUNCTION(function);
    REQUIRE(module);
    *module = function->module;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetName(const char **name, CUfunction function) {
    ENTER_FUNCTION(function);
    REQUIRE(name);
    *name = function->ptx->name;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size) {
    ENTER_FUNCTION(function);
    REQUIRE(offset && index < function->ptx->parameters.count);
    const PtxVariable *parameter = function->ptx->parameters.items[index];
    *offset = parameter->offset;
    GIVE(size, parameter->size);
    return CUDA_SUCCESS;
}

int function_occupancy(const Function *function, uint64_t threads, size_t dynamic_shared_size) {
    // As on a GPU, __launch_bounds__ limits a launch and not this answer.
    if (threads > MAX_BLOCK_THREADS || dynamic_shared_size > function->max_dynamic_shared_size)
        return 0;
    size_t shared =
        round_up(function->shared_size + dynamic_shared_size + RESERVED_BLOCK_SHARED, SHARED_UNIT);
    size_t by_threads = MULTIPROCESSOR_THREADS / round_up(threads, WARP_SIZE);
    return (int)MINIMUM(MINIMUM(by_threads, MULTIPROCESSOR_SHARED / shared), MULTIPROCESSOR_BLOCKS);
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, CUfunction function,
                                                              int block_size, size_t shared_size,
                                                              unsigned flags) {
    ENTER_FUNCTION(function);
    REQUIRE(blocks && block_size > 0 && flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
    *blocks = function_occupancy(function, (uint64_t)block_size, shared_size);
    return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                     int block_size, size_t shared_size) {
    return cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, block_size,
                                                                shared_size, 0);
}

// Holds no lock, because it calls the user's function.
CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int *grid_size, int *block_size,
                                                   CUfunction function,
                                                   CUoccupancyB2DSize shared_for_block,
                                                   size_t shared_size, int block_limit,
                                                   unsigned flags) {
    int limit;
    TRY(cuFuncGetAttribute(&limit, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
    REQUIRE(grid_size && block_size && block_limit >= 0);
    if (block_limit) limit = MINIMUM(limit, block_limit);
    int best_size = 0, best_blocks = 0;
    for (int size = limit, blocks; size > 0; size = (size - 1) / WARP_SIZE * WARP_SIZE) {
        TRY(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            &blocks, function, size, shared_for_block ? shared_for_block(size) : shared_size,
            flags));
        if (size * blocks <= best_size * best_blocks) continue;
        best_size = size;
        best_blocks = blocks;
    }
    *grid_size = best_blocks * (int)the_device.worker_count;
    *block_size = best_size;
    return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, CUfunction function,
                                          CUoccupancyB2DSize shared_for_block, size_t shared_size,
                                          int block_limit) {
    return cuOccupancyMaxPotentialBlockSizeWithFlags(grid_size, block_size, function,
                                                     shared_for_block, shared_size, block_limit, 0);
}

CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t *shared_size, CUfunction function,
                                                 int blocks, int block_size) {
    ENTER_FUNCTION(function);
    REQUIRE(shared_size && blocks > 0 && block_size > 0 &&
            function_occupancy(function, (uint64_t)block_size, 0) >= blocks);
    size_t share = MULTIPROCESSOR_SHARED / blocks / SHARED_UNIT * SHARED_UNIT;
    *shared_size = MINIMUM(share - RESERVED_BLOCK_SHARED - function->shared_size,
                           function->max_dynamic_shared_size);
    return CUDA_SUCCESS;
}
