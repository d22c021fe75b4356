// What the driver's test programs share. They print what calls return, and run on any driver.
#ifndef HEDDLE_TESTS_DRIVER_CALLS_H
#define HEDDLE_TESTS_DRIVER_CALLS_H

#include <cuda.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline const char *name_of(CUresult result) {
    const char *name = NULL;
    cuGetErrorName(result, &name);
    return name ? name : "no such result";
}

#define SHOW(...) printf("%s -> %s\n", #__VA_ARGS__, name_of(__VA_ARGS__))
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

static inline void insist(bool holds, const char *what, const char *detail, int line) {
    if (holds) return;
    printf("line %d: %s: %s\n", line, what, detail);
    exit(EXIT_FAILURE);
}

static inline void insist_on_success(CUresult result, const char *call, int line) {
    insist(!result, call, result ? name_of(result) : "", line);
}

#define MUST(...) insist_on_success((__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define CHECK(...) insist((__VA_ARGS__), #__VA_ARGS__, "false", __LINE__)

// The tests run in the folder that holds this file.
#define KERNELS_FILE "kernels.ptx"

static CUcontext context;
static CUmodule kernels;
// Pinned, so that the host and kernels both reach them.
static volatile unsigned *words;

static inline void start(void) {
    // Otherwise a GPU would load a kernel at its first launch, and wait for the others to do so.
    setenv("CUDA_MODULE_LOADING", "EAGER", 1);
    setvbuf(stdout, NULL, _IOLBF, 0);
    MUST(cuInit(0));
    MUST(cuDevicePrimaryCtxRetain(&context, 0));
    MUST(cuCtxSetCurrent(context));
    MUST(cuModuleLoad(&kernels, KERNELS_FILE));
    MUST(cuMemAllocHost((void **)&words, 4096));
    memset((void *)words, 0, 4096);
}

static inline CUfunction kernel(const char *name) {
    CUfunction function;
    MUST(cuModuleGetFunction(&function, kernels, name));
    return function;
}

#define ADDRESS(pointer) ((CUdeviceptr)(uintptr_t)(pointer))
// The address of a value, as a kernel's argument.
#define BY(Type, value) (&(Type){value})
#define AT(pointer) BY(CUdeviceptr, ADDRESS(pointer))
#define LAUNCH(name, grid, block, stream, ...)                                                     \
    cuLaunchKernel(kernel(name), grid, 1, 1, block, 1, 1, 0, stream, (void *[]){__VA_ARGS__}, NULL)

// Appends a decimal digit to words[0].
static inline CUresult append(unsigned digit, CUstream stream) {
    return LAUNCH("append", 1, 1, stream, AT(words), &digit);
}

static inline unsigned take_digits(void) {
    MUST(cuCtxSynchronize());
    unsigned digits = words[0];
    words[0] = 0;
    return digits;
}

#endif
