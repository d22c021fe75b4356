// A library is an image that becomes a module in each context where it is used.
#include "cpu/module/module.h"

typedef struct CUkern_st Kernel;

typedef struct CUlib_st {
    Object object;
    Image *image;
    Pointers modules;
    Kernel *kernels[]; // by function index, made when first asked for
} Library;

struct CUkern_st {
    Object object;
    Library *library;
    const PtxFunction *ptx;
};

static const ObjectType kernel_type = {0};

static void finish_library(void *object) {
    Library *library = object;
    while (library->modules.count) module_destroy(library->modules.items[0]);
    pointers_free(&library->modules);
    for (size_t i = 0; i < library->image->ptx->functions.count; i++)
        if (library->kernels[i]) object_destroy(library->kernels[i]);
    image_free(library->image);
}

static const ObjectType library_type = {finish_library};

static CUresult load(CUlibrary *library, const void *data, const char *path, unsigned count,
                     const CUjit_option *options, void **values) {
    ENTER();
    REQUIRE(library);
    JitOptions jit;
    TRY(jit_read_options(&jit, count, options, values));
    Image *image;
    TRY(image_load(data, path, &jit, &image));
    *library = object_create(
        &library_type, sizeof(Library) + image->ptx->functions.count * sizeof(Kernel *), NULL);
    if (!*library) {
        image_free(image);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    (*library)->image = image;
    return CUDA_SUCCESS;
}

CUresult cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *options,
                           void **values, unsigned count, CUlibraryOption *library_options,
                           void **library_values, unsigned library_count) {
    REQUIRE(!library_count || (library_options && library_values));
    return load(library, image, NULL, count, options, values);
}

CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path, CUjit_option *options,
                               void **values, unsigned count, CUlibraryOption *library_options,
                               void **library_values, unsigned library_count) {
    REQUIRE(!library_count || (library_options && library_values));
    return load(library, NULL, path, count, options, values);
}

#define ENTER_LIBRARY(library)                                                                     \
    ENTER();                                                                                       \
    REQUIRE_HANDLE(library, &library_type)

CUresult cuLibraryUnload(CUlibrary library) {
    ENTER_LIBRARY(library);
    object_destroy(library);
    return CUDA_SUCCESS;
}

static CUresult current_module(Library *library, Module **module) {
    Context *context;
    TRY(context_current(&context));
    for (size_t i = 0; i < library->modules.count; i++)
        if ((*module = library->modules.items[i])->object.context == context) return CUDA_SUCCESS;
    return module_create(context, library->image, &library->modules, module);
}

static CUresult library_kernel(Library *library, const PtxFunction *ptx, CUkernel *kernel) {
    REQUIRE_OR(ptx_is_kernel(ptx), CUDA_ERROR_NOT_FOUND);
    Kernel **place = &library->kernels[ptx->index];
    if (!*place) {
        REQUIRE_MEMORY(*place = object_create(&kernel_type, sizeof(Kernel), NULL));
        (*place)->library = library;
        (*place)->ptx = ptx;
    }
    *kernel = *place;
    return CUDA_SUCCESS;
}

CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name) {
    ENTER_LIBRARY(library);
    REQUIRE(kernel && name);
    return library_kernel(library, ptx_find_function(library->image->ptx, name), kernel);
}

CUresult cuLibraryGetKernelCount(unsigned *count, CUlibrary library) {
    ENTER_LIBRARY(library);
    REQUIRE(count);
    *count = image_kernel_count(library->image);
    return CUDA_SUCCESS;
}

CUresult cuLibraryEnumerateKernels(CUkernel *kernels, unsigned count, CUlibrary library) {
    ENTER_LIBRARY(library);
    REQUIRE(kernels);
    const CUkernel *end = kernels + count;
    LIST_EACH (function, &library->image->ptx->functions)
        if (ptx_is_kernel(*function) && kernels < end)
            TRY(library_kernel(library, *function, kernels++));
    return CUDA_SUCCESS;
}

CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library) {
    ENTER_LIBRARY(library);
    REQUIRE(module);
    return current_module(library, module);
}

static CUresult find_global(CUdeviceptr *pointer, size_t *size, CUlibrary library, const char *name,
                            bool must_be_managed) {
    ENTER_LIBRARY(library);
    Module *module;
    TRY(current_module(library, &module));
    return module_find_global(module, name, must_be_managed, pointer, size);
}

CUresult cuLibraryGetGlobal(CUdeviceptr *pointer, size_t *size, CUlibrary library,
                            const char *name) {
    return find_global(pointer, size, library, name, false);
}

CUresult cuLibraryGetManaged(CUdeviceptr *pointer, size_t *size, CUlibrary library,
                             const char *name) {
    return find_global(pointer, size, library, name, true);
}

CUresult kernel_resolve(CUkernel kernel, Function **function) {
    REQUIRE_HANDLE(kernel, &kernel_type);
    Module *module;
    TRY(current_module(kernel->library, &module));
    return module_function(module, kernel->ptx, function);
}

CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel) {
    ENTER();
    REQUIRE(function);
    return kernel_resolve(kernel, function);
}

CUresult cuKernelGetName(const char **name, CUkernel kernel) {
    ENTER();
    REQUIRE_HANDLE(kernel, &kernel_type);
    REQUIRE(name);
    *name = kernel->ptx->name;
    return CUDA_SUCCESS;
}

// Wherever a function is expected, a kernel stands for its function in the current context.

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size) {
    return cuFuncGetParamInfo((CUfunction)kernel, index, offset, size);
}

CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
                              CUdevice device) {
    TRY(device_check(device));
    return cuFuncGetAttribute(value, attribute, (CUfunction)kernel);
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice device) {
    TRY(device_check(device));
    return cuFuncSetAttribute((CUfunction)kernel, attribute, value);
}

CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice device) {
    TRY(device_check(device));
    return cuFuncSetCacheConfig((CUfunction)kernel, config);
}
