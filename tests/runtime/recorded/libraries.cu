// Device code that the program loads itself, and launches through the runtime.
#include "show.cuh"

static const char ptx[] = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .global .u32 total = 40;
.visible .entry add(.param .u32 amount) {
    .reg .u32 value;
    ld.param.u32 value, [amount];
    red.global.add.u32 [total], value;
})";

int main() {
    cudaLibrary_t library;
    cudaKernel_t kernel;
    cudaFuncAttributes attributes;
    int amount = 1, *total;
    unsigned count;
    size_t size;
    void *arguments[] = {&amount};
    SHOW(cudaLibraryLoadFromFile(&library, "no-such-file", NULL, NULL, 0, NULL, NULL, 0));
    SHOW(cudaLibraryLoadData(&library, ptx, NULL, NULL, 0, NULL, NULL, 0));
    SHOW(cudaLibraryGetKernelCount(&count, library));
    VALUE(count);
    SHOW(cudaLibraryGetKernel(&kernel, library, "absent"));
    SHOW(cudaLibraryGetKernel(&kernel, library, "add"));
    SHOW(cudaLaunchKernel(kernel, 1, 2, arguments));
    SHOW(cudaFuncGetAttributes(&attributes, kernel));
    VALUE(attributes.ptxVersion);
    SHOW(cudaLibraryGetGlobal((void **)&total, &size, library, "total"));
    VALUE(size);
    print_array("total", total, 1);
    SHOW(cudaLibraryUnload(library));
}
