#include "../calls.h"

#define HEADER ".version 7.0\n.target sm_70\n.address_size 64\n"

static char caller[] =
    HEADER ".extern .func (.param .b32 result) answer();\n"
           ".visible .entry ask(.param .u64 out) {\n.reg .b32 %r; .reg .b64 %p; .param .b32 got;\n"
           "call (got), answer; ld.param.b32 %r, [got]; ld.param.u64 %p, [out]; st.u32 [%p], %r; "
           "ret;\n}\n";
static char callee[] =
    HEADER ".visible .func (.param .b32 result) answer() {\nst.param.b32 [result], 42; ret;\n}\n";

static void loading(void) {
    CUmodule module;
    CUfunction function;
    CUdeviceptr pointer;
    size_t size;
    char log[512] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    SHOW(cuModuleLoad(&module, "no such file"));
    SHOW(cuModuleLoadData(&module, NULL));
    SHOW(cuModuleLoadData(&module, "this is not PTX"));
    SHOW(cuModuleLoadData(&module, caller));
    SHOW(cuModuleLoadDataEx(&module, HEADER ".entry k() {\nfrobnicate;\n}\n", 2, options, values));
    VALUE(strstr(log, "frobnicate") && strchr(log, '5') && values[1]);
    SHOW(cuModuleGetFunction(&function, kernels, "absent"));
    SHOW(cuModuleGetFunction(&function, NULL, "nothing"));
    SHOW(cuModuleGetGlobal(&pointer, &size, kernels, "absent"));
    SHOW(cuModuleGetGlobal(&pointer, &size, kernels, "table"));
    VALUE(size);
    MUST(LAUNCH("read_variables", 1, 1, NULL, AT(words)));
    VALUE(take_digits());
    MUST(cuMemsetD32(pointer, 9, 4));
    SHOW(cuMemsetD32(pointer, 9, 5));
    SHOW(cuMemFree(pointer));
    MUST(cuModuleGetGlobal(&pointer, NULL, kernels, "managed"));
    *(int *)pointer = 1;
    MUST(LAUNCH("read_variables", 1, 1, NULL, AT(words)));
    VALUE(take_digits());
}

static void linking(void) {
    CUlinkState link;
    CUmodule module;
    CUfunction function;
    void *image;
    size_t size;
    MUST(cuLinkCreate(0, NULL, NULL, &link));
    SHOW(cuLinkAddData(link, CU_JIT_INPUT_PTX, caller, sizeof caller, "caller", 0, NULL, NULL));
    SHOW(cuLinkComplete(link, &image, &size));
    MUST(cuLinkDestroy(link));
    MUST(cuLinkCreate(0, NULL, NULL, &link));
    SHOW(cuLinkAddFile(link, CU_JIT_INPUT_PTX, "no such file", 0, NULL, NULL));
    MUST(cuLinkAddData(link, CU_JIT_INPUT_PTX, caller, sizeof caller, "caller", 0, NULL, NULL));
    MUST(cuLinkAddData(link, CU_JIT_INPUT_PTX, callee, sizeof callee, "callee", 0, NULL, NULL));
    SHOW(cuLinkComplete(link, &image, &size));
    MUST(cuModuleLoadData(&module, image));
    MUST(cuLinkDestroy(link));
    MUST(cuModuleGetFunction(&function, module, "ask"));
    MUST(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){AT(words)}, NULL));
    SHOW(cuModuleUnload(module));
    VALUE(take_digits());
}

static void libraries(void) {
    CUlibrary library;
    CUkernel found;
    CUmodule module;
    const char *name;
    MUST(cuLibraryLoadFromFile(&library, KERNELS_FILE, NULL, NULL, 0, NULL, NULL, 0));
    SHOW(cuLibraryGetKernel(&found, library, "absent"));
    SHOW(cuLibraryGetKernel(&found, library, "read_variables"));
    MUST(cuKernelGetName(&name, found));
    puts(name);
    SHOW(cuLaunchKernel((CUfunction)found, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){AT(words)}, NULL));
    VALUE(take_digits());
    MUST(cuLibraryGetModule(&module, library));
    SHOW(cuModuleUnload(module));
    SHOW(cuLibraryUnload(library));
}

static CUresult shaped(unsigned x, unsigned y, unsigned z, unsigned grid_x, unsigned grid_y) {
    return cuLaunchKernel(kernel("nothing"), grid_x, grid_y, 1, x, y, z, 0, NULL, NULL, NULL);
}

static CUresult bounded(unsigned threads, unsigned shared) {
    return cuLaunchKernel(kernel("bounded"), 1, 1, 1, threads, 1, 1, shared, NULL,
                          (void *[]){AT(words), BY(unsigned, shared / 4 - 1)}, NULL);
}

static int attribute_of(const char *name, CUfunction_attribute attribute) {
    int value;
    MUST(cuFuncGetAttribute(&value, attribute, kernel(name)));
    return value;
}

static void shapes(void) {
    SHOW(shaped(0, 1, 1, 1, 1));
    SHOW(shaped(1025, 1, 1, 1, 1));
    SHOW(shaped(33, 32, 1, 1, 1));
    SHOW(shaped(1, 1, 65, 1, 1));
    SHOW(shaped(1, 1, 1, 0, 1));
    SHOW(shaped(1, 1, 1, 1U << 31, 1));
    SHOW(shaped(1, 1, 1, 1, 65536));
    SHOW(shaped(1, 1, 1, 1, 65535));
    VALUE(attribute_of("bounded", CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
    VALUE(attribute_of("bounded", CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
    VALUE(attribute_of("bounded", CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES));
    SHOW(bounded(129, 4));
    SHOW(bounded(128, 48 << 10));
    SHOW(cuFuncSetAttribute(kernel("bounded"), CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                            1 << 20));
    SHOW(cuFuncSetAttribute(kernel("bounded"), CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                            162 << 10));
    SHOW(bounded(128, 162 << 10));
    VALUE(take_digits());

    int blocks, size;
    for (int threads = 1; threads <= 2048; threads = threads * 3 + 29) {
        MUST(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel("nothing"), threads, 0));
        printf("%d blocks of %d\n", blocks, threads);
    }
    MUST(cuOccupancyMaxPotentialBlockSize(&blocks, &size, kernel("nothing"), NULL, 0, 700));
    VALUE(size);
    SHOW(cuLaunchCooperativeKernel(kernel("meet"), 1 << 20, 1, 1, 64, 1, 1, 0, NULL,
                                   (void *[]){AT(words), BY(unsigned, 1)}));
    SHOW(cuLaunchCooperativeKernel(kernel("meet"), 32, 1, 1, 64, 1, 1, 0, NULL,
                                   (void *[]){AT(words), BY(unsigned, 5)}));
    VALUE(take_digits());
}

static void arguments(void) {
    struct {
        CUdeviceptr out;
        char a;
        double b;
        short c;
    } packed = {ADDRESS(words), 1, 20, 300};
    size_t offset, size = 26;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    CUfunction mixed = kernel("mixed");
    SHOW(cuLaunchKernel(mixed, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    SHOW(cuLaunchKernel(NULL, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    SHOW(cuLaunchKernel(mixed, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra));
    MUST(cuCtxSynchronize());
    VALUE(*(volatile double *)words);
    MUST(cuFuncGetParamInfo(mixed, 3, &offset, &size));
    VALUE(offset * 100 + size);
    SHOW(cuFuncGetParamInfo(mixed, 4, &offset, &size));

    memset((void *)words, 0, 4096);
    CUfunction legacy = kernel("add_index");
    SHOW(cuFuncSetBlockShape(legacy, 8, 4, 1));
    SHOW(cuParamSetv(legacy, 0, AT(words), 8));
    SHOW(cuParamSeti(legacy, 8, 190));
    SHOW(cuParamSetSize(legacy, 12));
    SHOW(cuLaunchGrid(legacy, 3, 2));
    MUST(cuCtxSynchronize());
    VALUE(words[189] * 1000 + words[190]);
}

static void services(void) {
    MUST(LAUNCH("print", 1, 1, NULL, AT(NULL)));
    puts("launched");
    MUST(cuCtxSynchronize());
    void *volatile *pointer = (void *volatile *)words;
    *pointer = NULL;
    static const size_t sizes[] = {1, 6 << 20, 6 << 20, 9 << 20, 0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        MUST(LAUNCH("allocate", 1, 1, NULL, AT(pointer), BY(size_t, sizes[i])));
        MUST(cuCtxSynchronize());
        printf("malloc(%zu): found %d, misaligned by %d\n", sizes[i], *pointer != NULL,
               (int)(ADDRESS(*pointer) % 16));
    }
}

int main(void) {
    start();
    loading();
    linking();
    libraries();
    shapes();
    arguments();
    services();
}
