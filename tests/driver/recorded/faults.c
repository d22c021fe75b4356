// A fault disables its context, so each has a process of its own.
#include "../calls.h"

#include <sys/wait.h>
#include <unistd.h>

static CUsurfObject make_surface(void) {
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_ARRAY};
    CUsurfObject surface;
    MUST(cuArray3DCreate(&resource.res.array.hArray,
                         &(CUDA_ARRAY3D_DESCRIPTOR){8, 4, 0, CU_AD_FORMAT_SIGNED_INT32, 1,
                                                    CUDA_ARRAY3D_SURFACE_LDST}));
    MUST(cuMemcpy2D(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                                     .srcHost = (void *)words,
                                     .srcPitch = 32,
                                     .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                                     .dstArray = resource.res.array.hArray,
                                     .WidthInBytes = 32,
                                     .Height = 4}));
    MUST(cuSurfObjectCreate(&surface, &resource));
    return surface;
}

static CUresult touch_surface(int x, int y, int mode) {
    return LAUNCH("touch_surface", 1, 1, NULL, AT(words), BY(CUsurfObject, make_surface()), &x, &y,
                  &mode);
}

static void on_callback(CUstream stream, CUresult status, void *data) {
    (void)stream;
    *(CUresult *)data = status;
}

static CUresult show_stickiness(void) {
    CUdeviceptr pointer;
    CUevent event;
    CUstream stream;
    CUresult seen = CUDA_ERROR_UNKNOWN;
    int number;
    CUfunction nothing = kernel("nothing"), store = kernel("store");
    MUST(cuEventCreate(&event, 0));
    MUST(cuStreamCreate(&stream, 0));
    MUST(LAUNCH("await", 1, 1, stream, AT(words + 1)));
    MUST(cuLaunchKernel(store, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){AT(NULL)}, NULL));
    MUST(cuStreamAddCallback(stream, on_callback, &seen, 0));
    words[1] = 1;
    SHOW(cuStreamSynchronize(stream));
    SHOW(cuMemAlloc(&pointer, 4));
    SHOW(cuLaunchKernel(nothing, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    SHOW(cuEventRecord(event, NULL));
    SHOW(cuStreamQuery(NULL));
    SHOW(cuCtxGetDevice(&number));
    SHOW(cuDeviceGetCount(&number));
    SHOW(cuEventDestroy(event));
    SHOW(cuStreamDestroy(stream));
    SHOW(cuModuleUnload(kernels));
    SHOW(cuDevicePrimaryCtxReset(0));
    SHOW(seen);
    SHOW(cuDevicePrimaryCtxRetain(&context, 0));
    exit(0);
}

static CUresult show_fork(void) {
    if (fork() == 0) {
        CUdeviceptr pointer;
        SHOW(cuMemAlloc(&pointer, 4));
        SHOW(cuInit(0));
        _exit(0);
    }
    wait(NULL);
    return append(1, NULL);
}

#define IN_OWN_PROCESS(...)                                                                        \
    do {                                                                                           \
        if (fork() == 0) {                                                                         \
            start();                                                                               \
            SHOW(__VA_ARGS__);                                                                     \
            CUresult result = cuCtxSynchronize();                                                  \
            printf("    then %s, with %u\n", name_of(result), result ? 0 : words[0]);              \
            exit(0);                                                                               \
        }                                                                                          \
        wait(NULL);                                                                                \
    } while (0)

int main(void) {
    enum { ZERO, CLAMP, TRAP };
    IN_OWN_PROCESS(LAUNCH("store", 1000, 64, NULL, AT(NULL)));
    IN_OWN_PROCESS(LAUNCH("trap", 1, 1, NULL, NULL));
    IN_OWN_PROCESS(LAUNCH("check", 1, 1, NULL, BY(int, 0)));
    IN_OWN_PROCESS(LAUNCH("bounded", 1, 1, NULL, AT(words), BY(unsigned, 1 << 20)));
    IN_OWN_PROCESS(LAUNCH("recurse", 1, 1, NULL, AT(words), BY(int, 1 << 24)));
    IN_OWN_PROCESS(touch_surface(-4, -1, CLAMP));
    IN_OWN_PROCESS(touch_surface(400, 9, CLAMP));
    IN_OWN_PROCESS(touch_surface(32, 3, ZERO));
    IN_OWN_PROCESS(touch_surface(32, 3, TRAP));
    IN_OWN_PROCESS(touch_surface(2, 0, ZERO));
    IN_OWN_PROCESS(show_stickiness());
    IN_OWN_PROCESS(show_fork());
}
