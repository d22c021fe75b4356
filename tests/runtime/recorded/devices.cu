// Choosing, describing, configuring and resetting a device.
#include "show.cuh"

__device__ int counter = 5;
__global__ void count() { counter++; }

static int attribute(cudaDeviceAttr which) {
    int value = -1;
    MUST(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

static void choice() {
    int value = -1, none = 99;
    SHOW(cudaGetDevice(&value));
    VALUE(value);
    SHOW(cudaGetDevice(NULL));
    SHOW(cudaGetDeviceCount(NULL));
    SHOW(cudaSetDevice(-1));
    SHOW(cudaSetDevice(99));
    SHOW(cudaSetValidDevices(&none, 1));
    SHOW(cudaSetValidDevices(&value, 1));
    SHOW(cudaSetValidDevices(NULL, 0));
    SHOW(cudaInitDevice(99, 0, 0));
    SHOW(cudaInitDevice(0, 0, 0));
    SHOW(cudaSetDevice(0));
    SHOW(cudaDriverGetVersion(NULL));
    SHOW(cudaRuntimeGetVersion(NULL));
    SHOW(cudaRuntimeGetVersion(&value));
    VALUE(value == CUDART_VERSION);
    cudaDeviceProp wanted = {};
    wanted.major = 3;
    SHOW(cudaChooseDevice(&value, &wanted));
    VALUE(value);
    SHOW(cudaChooseDevice(&value, NULL));
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
    VALUE(value);
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 99));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceEnablePeerAccess(99, 0));
    SHOW(cudaDeviceDisablePeerAccess(0));
    SHOW(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 0));
}

static void properties() {
    cudaDeviceProp p;
    int value;
    SHOW(cudaGetDeviceProperties(&p, 99));
    SHOW(cudaGetDeviceProperties(NULL, 0));
    SHOW(cudaGetDeviceProperties(&p, 0));
    VALUE(p.warpSize);
    VALUE(p.maxThreadsPerBlock);
    VALUE(p.maxThreadsDim[2]);
    VALUE(p.maxGridSize[0]);
    VALUE(p.maxGridSize[1]);
    VALUE(p.sharedMemPerBlock);
    VALUE(p.totalConstMem);
    VALUE(p.regsPerBlock);
    VALUE(p.memPitch);
    VALUE(p.textureAlignment);
    VALUE(p.maxTexture2D[1]);
    VALUE(p.unifiedAddressing + p.managedMemory + p.canMapHostMemory + p.cooperativeLaunch);
    VALUE(p.major == attribute(cudaDevAttrComputeCapabilityMajor));
    VALUE(p.multiProcessorCount == attribute(cudaDevAttrMultiProcessorCount));
    VALUE(p.sharedMemPerBlockOptin == (size_t)attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
    VALUE(p.name[0] != 0 && p.totalGlobalMem > 0);
    SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)0, 0));
    SHOW(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)9999, 0));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
    SHOW(cudaDeviceGetAttribute(NULL, cudaDevAttrWarpSize, 0));
    char bus[32];
    SHOW(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
    SHOW(cudaDeviceGetByPCIBusId(&value, bus));
    VALUE(value);
    void *function = NULL;
    cudaDriverEntryPointQueryResult status;
    SHOW(cudaGetDriverEntryPointByVersion("cuDeviceGetCount", &function, 12000, 0, &status));
    VALUE(status);
    VALUE(((int (*)(int *))function)(&value));
    SHOW(cudaGetDriverEntryPointByVersion("cuNothing", &function, 12000, 0, &status));
    VALUE(status);
    VALUE(function == NULL);
}

static void settings() {
    unsigned flags;
    size_t size;
    cudaFuncCache cache;
    SHOW(cudaGetDeviceFlags(&flags));
    VALUE(flags);
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
    SHOW(cudaGetDeviceFlags(&flags));
    VALUE(flags);
    SHOW(cudaFree(NULL));
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    SHOW(cudaGetDeviceFlags(&flags));
    VALUE(flags);
    SHOW(cudaSetDeviceFlags(3));
    SHOW(cudaSetDeviceFlags(0x1000));
    SHOW(cudaGetDeviceFlags(NULL));
    SHOW(cudaDeviceGetLimit(&size, cudaLimitStackSize));
    VALUE(size);
    SHOW(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
    VALUE(size);
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
    SHOW(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
    VALUE(size);
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    SHOW(cudaDeviceGetLimit(&size, cudaLimitStackSize));
    VALUE(size);
    SHOW(cudaDeviceSetLimit((cudaLimit)77, 1));
    SHOW(cudaDeviceGetLimit(&size, (cudaLimit)77));
    SHOW(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    SHOW(cudaDeviceGetCacheConfig(&cache));
    VALUE(cache);
    SHOW(cudaCtxResetPersistingL2Cache());
}

static void reset() {
    SHOW(cudaDeviceReset());
    for (int round = 0; round < 2; round++) {
        int value, *memory = device_array<int>(1);
        count<<<1, 1>>>();
        SHOW(cudaMemcpyFromSymbol(&value, counter, sizeof value));
        VALUE(value);
        SHOW(cudaDeviceReset());
        SHOW(cudaFree(memory));
    }
    SHOW(cudaDeviceReset());
    SHOW(cudaDeviceReset());
}

int main() {
    PART(choice);
    PART(properties);
    PART(settings);
    PART(reset);
}
