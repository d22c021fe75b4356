// A module is an image in a context: it has variables, and its kernels have attributes.
#ifndef HEDDLE_CPU_MODULE_MODULE_H
#define HEDDLE_CPU_MODULE_MODULE_H

#include "cpu/context.h"
#include "cpu/module/image.h"

typedef struct CUfunc_st Function;

typedef struct CUmod_st {
    Object object;
    uint64_t id;
    Image *image;
    Pointers *siblings;   // the modules of the library that owns the image, or NULL if this does
    Function **functions; // by index, made when first asked for
    // By variable index: the addresses, and the allocations or texture references behind them.
    uint64_t *addresses;
    void **variables;
    size_t constant_size;
} Module;

// What cuFuncSetBlockShape, cuParamSetv and their kin have set.
typedef struct LegacyLaunch {
    uint32_t block[3], shared_size;
    size_t parameter_size;
    char parameters[4096];
} LegacyLaunch;

struct CUfunc_st {
    Object object;
    Module *module;
    const PtxFunction *ptx;
    uint32_t shared_size, local_size, max_threads, max_dynamic_shared_size;
    int shared_carveout;
    LegacyLaunch *legacy;
};

// Takes over the image, unless it has siblings, among which it then puts itself.
CUresult module_create(Context *context, Image *image, Pointers *siblings, Module **module);
// Waits until no work can be using the module.
void module_destroy(Module *module);
bool module_is(const Module *module, uint64_t id);
CUresult module_function(Module *module, const PtxFunction *kernel, Function **function);
CUresult module_find_global(const Module *module, const char *name, bool must_be_managed,
                            CUdeviceptr *pointer, size_t *size);

// Checks a handle, and replaces a library's kernel with its function in the current context.
CUresult function_resolve(CUfunction *function);
// Returns CUDA_ERROR_INVALID_HANDLE for what is not a library's kernel.
CUresult kernel_resolve(CUkernel kernel, Function **function);
// How many blocks fit in one multiprocessor of the GPU that the device reports itself as.
int function_occupancy(const Function *function, uint64_t threads, size_t dynamic_shared_size);

#define ENTER_FUNCTION(function)                                                                   \
    ENTER();                                                                                       \
    TRY(function_resolve(&(function)))

#endif
