#include "../calls.h"

#include <pthread.h>

static void without_context(void) {
    int number;
    CUcontext current;
    CUdeviceptr pointer;
    CUstream stream;
    SHOW(cuDriverGetVersion(&number));
    SHOW(cuInit(1));
    SHOW(cuInit(0));
    SHOW(cuMemAlloc(&pointer, 4));
    SHOW(cuStreamCreate(&stream, 0));
    SHOW(cuStreamSynchronize(NULL));
    SHOW(cuCtxSynchronize());
    SHOW(cuCtxGetDevice(&number));
    SHOW(cuCtxPopCurrent(&current));
    SHOW(cuDevicePrimaryCtxRelease(0));
}

static void devices(void) {
    int number;
    SHOW(cuDeviceGet(&number, 99));
    SHOW(cuDeviceGet(NULL, 0));
    SHOW(cuDeviceGetAttribute(&number, 0, 0));
    SHOW(cuDeviceGetAttribute(&number, 9999, 0));
    SHOW(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 99));
    SHOW(cuDeviceCanAccessPeer(&number, 0, 0));
    VALUE(number);
    SHOW(cuDeviceGetP2PAttribute(&number, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, 0, 0));
    // These limits are the same for compute capabilities 8.0 and 9.0.
    static const int ranges[][2] = {{1, 12},  {14, 14}, {21, 30}, {39, 39},   {41, 49},
                                    {51, 74}, {77, 77}, {82, 82}, {106, 106}, {111, 111}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        for (int attribute = ranges[i][0]; attribute <= ranges[i][1]; attribute++) {
            MUST(cuDeviceGetAttribute(&number, attribute, 0));
            printf("attribute %d = %d\n", attribute, number);
        }
    }
}

static void *look_from_other_thread(void *unused) {
    CUcontext current;
    MUST(cuCtxGetCurrent(&current));
    VALUE(current == NULL);
    SHOW(cuCtxSynchronize());
    return unused;
}

static void stack(void) {
    CUcontext first, second, current;
    CUdeviceptr pointer;
    unsigned flags;
    SHOW(cuCtxCreate(&first, 3, 0));
    SHOW(cuCtxCreate(&first, 0, 99));
    SHOW(cuCtxCreate(&first, CU_CTX_SCHED_YIELD, 0));
    MUST(cuCtxGetFlags(&flags));
    VALUE(flags);
    MUST(cuCtxGetApiVersion(first, &flags));
    VALUE(flags);
    SHOW(cuCtxCreate(&second, NULL, 0, 0));
    pthread_t thread;
    pthread_create(&thread, NULL, look_from_other_thread, NULL);
    pthread_join(thread, NULL);
    SHOW(cuCtxEnablePeerAccess(first, 0));
    SHOW(cuCtxDisablePeerAccess(first));
    MUST(cuCtxPopCurrent(&current));
    VALUE(current == second);
    SHOW(cuCtxPushCurrent(NULL));
    MUST(cuCtxPushCurrent(second));
    SHOW(cuCtxDestroy(first));
    SHOW(cuCtxDestroy(second));
    MUST(cuCtxGetCurrent(&current));
    VALUE(current == first);
    SHOW(cuMemAlloc(&pointer, 4));
    SHOW(cuCtxSetCurrent(NULL));
    SHOW(cuCtxDestroy(NULL));
}

static void show_primary(void) {
    unsigned flags;
    int active;
    MUST(cuDevicePrimaryCtxGetState(0, &flags, &active));
    printf("primary: flags %u, active %d\n", flags, active);
}

static void primary(void) {
    CUcontext again;
    CUdeviceptr pointer;
    show_primary();
    SHOW(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_BLOCKING_SYNC));
    MUST(cuDevicePrimaryCtxRetain(&context, 0));
    MUST(cuCtxSetCurrent(context));
    show_primary();
    SHOW(cuCtxDestroy(context));
    MUST(cuMemAlloc(&pointer, 4));
    SHOW(cuDevicePrimaryCtxReset(0));
    show_primary();
    SHOW(cuMemFree(pointer));
    SHOW(cuDevicePrimaryCtxRetain(&again, 0));
    VALUE(again == context);
    SHOW(cuMemFree(pointer));
    SHOW(cuDevicePrimaryCtxRelease(0));
    show_primary();
}

static void limits(void) {
    size_t value;
    int least, greatest;
    static const CUlimit shown[] = {CU_LIMIT_STACK_SIZE, CU_LIMIT_MALLOC_HEAP_SIZE,
                                    CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT,
                                    CU_LIMIT_MAX_L2_FETCH_GRANULARITY};
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        MUST(cuCtxGetLimit(&value, shown[i]));
        printf("limit %d = %zu\n", shown[i], value);
    }
    SHOW(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 2001));
    MUST(cuCtxGetLimit(&value, CU_LIMIT_STACK_SIZE));
    VALUE(value);
    SHOW(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 1 << 30));
    SHOW(cuCtxGetLimit(&value, 99));
    MUST(cuCtxGetStreamPriorityRange(&least, &greatest));
    printf("priorities %d to %d\n", least, greatest);
}

static void look_up(const char *name, int version) {
    void *function;
    CUdriverProcAddressQueryResult status;
    CUresult result = cuGetProcAddress(name, &function, version, 0, &status);
    printf("%s in %d -> %s, status %d, found %d\n", name, version, name_of(result), status,
           function != NULL);
}

static void names(void) {
    look_up("cuMemAlloc", 12000);
    look_up("cuMemAlloc_v2", 12000);
    look_up("cuGetProcAddress", 11030);
    look_up("cuNoSuchFunction", 12000);
    __typeof__(cuCtxCreate_v3) *create;
    MUST(cuGetProcAddress("cuCtxCreate", (void **)&create, 12000, 0, NULL));
    SHOW(create(&context, NULL, 0, 0, 0));
    for (int result = 0; result < 1000; result++) {
        const char *text;
        if (!cuGetErrorString(result, &text)) printf("%d %s: %s\n", result, name_of(result), text);
    }
}

int main(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    without_context();
    devices();
    stack();
    primary();
    limits();
    names();
}
