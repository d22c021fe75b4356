// Allocation, and what the runtime knows about a pointer.
#include "show.cuh"

#include <stdint.h>

__global__ void increment(int *values) { values[threadIdx.x]++; }

static void describe(const char *name, const void *pointer) {
    cudaPointerAttributes found;
    memset(&found, 0x55, sizeof found);
    show(name, cudaPointerGetAttributes(&found, pointer));
    auto relation = [=](void *other) {
        return !other ? "null" : other == pointer ? "same" : "other";
    };
    printf("  type %d, device %d, device pointer %s, host pointer %s\n", found.type, found.device,
           relation(found.devicePointer), relation(found.hostPointer));
}

static void device_memory() {
    char *p = (char *)1, local;
    size_t pitch = 1, available, total;
    SHOW(cudaMalloc(&p, 0));
    VALUE(p == NULL);
    p = (char *)1;
    SHOW(cudaMalloc(&p, (size_t)1 << 50));
    VALUE((uintptr_t)p);
    SHOW(cudaMalloc(&p, (size_t)-1));
    SHOW(cudaMalloc(&p, 1000));
    VALUE((uintptr_t)p % 256);
    describe("device", p + 7);
    describe("stack", &local);
    describe("null", NULL);
    SHOW(cudaPointerGetAttributes(NULL, p));
    SHOW(cudaFree(p + 1));
    SHOW(cudaFree(&local));
    SHOW(cudaFreeHost(p));
    SHOW(cudaFree(p));
    SHOW(cudaFree(p));
    SHOW(cudaFree(NULL));
    SHOW(cudaMallocPitch(&p, &pitch, 0, 4));
    VALUE(p == NULL && pitch == 0);
    SHOW(cudaMallocPitch(&p, NULL, 100, 4));
    SHOW(cudaMallocPitch(&p, &pitch, 600, 4));
    VALUE(pitch);
    cudaPitchedPtr volume;
    SHOW(cudaMalloc3D(&volume, make_cudaExtent(40, 3, 2)));
    printf("%zu %zu %zu\n", volume.pitch, volume.xsize, volume.ysize);
    SHOW(cudaMalloc3D(&volume, make_cudaExtent(40, 3, 0)));
    printf("%d %zu %zu %zu\n", !volume.ptr, volume.pitch, volume.xsize, volume.ysize);
    SHOW(cudaMemGetInfo(&available, &total));
    VALUE(available > 0 && available <= total);
    SHOW(cudaMemGetInfo(NULL, &total));
}

static void host_memory() {
    int *p = (int *)1, *mapped, local;
    unsigned flags;
    SHOW(cudaMallocHost(&p, 0));
    VALUE(p == NULL);
    SHOW(cudaMallocHost((void **)NULL, 4));
    SHOW(cudaHostAlloc(&p, 64, 0x100));
    SHOW(cudaHostAlloc(&p, 64, cudaHostAllocPortable));
    describe("pinned", p + 1);
    SHOW(cudaHostGetFlags(&flags, p));
    VALUE(flags);
    SHOW(cudaHostGetFlags(&flags, &local));
    SHOW(cudaHostGetDevicePointer(&mapped, p, 1));
    SHOW(cudaHostGetDevicePointer(&mapped, &local, 0));
    SHOW(cudaHostGetDevicePointer(&mapped, p, 0));
    p[0] = 4;
    increment<<<1, 1>>>(mapped);
    MUST(cudaDeviceSynchronize());
    VALUE(p[0]);
    SHOW(cudaFree(p));
    SHOW(cudaHostUnregister(p));
    SHOW(cudaFreeHost(p));
    SHOW(cudaFreeHost(&local));
    SHOW(cudaFreeHost(NULL));
    p = (int *)aligned_alloc(4096, 8192);
    SHOW(cudaHostUnregister(p));
    SHOW(cudaHostRegister(p, 0, 0));
    SHOW(cudaHostRegister(NULL, 4096, 0));
    SHOW(cudaHostRegister(p, 8192, cudaHostRegisterMapped));
    SHOW(cudaHostRegister(p, 4096, 0));
    describe("registered", p);
    SHOW(cudaHostUnregister(p));
    free(p);
}

static void managed_memory() {
    int *p = (int *)1, value;
    const size_t size = 1 << 16;
    SHOW(cudaMallocManaged(&p, 0));
    VALUE(p == NULL);
    SHOW(cudaMallocManaged(&p, size, 0));
    SHOW(cudaMallocManaged(&p, size, cudaMemAttachSingle));
    SHOW(cudaMallocManaged(&p, size));
    describe("managed", p + 1);
    cudaMemLocation device = {cudaMemLocationTypeDevice, 0}, host = {cudaMemLocationTypeHost, 0};
    cudaMemLocation absent = {cudaMemLocationTypeDevice, 99};
    p[1] = 8;
    SHOW(cudaMemPrefetchAsync(p, size, device, 0));
    increment<<<1, 2>>>(p);
    SHOW(cudaMemPrefetchAsync(p, size, host, 0));
    MUST(cudaDeviceSynchronize());
    VALUE(p[1]);
    SHOW(cudaMemRangeGetAttribute(&value, 4, cudaMemRangeAttributeLastPrefetchLocation, p, size));
    VALUE(value);
    SHOW(cudaMemPrefetchAsync(p, size, absent, 0));
    SHOW(cudaMemPrefetchAsync(device_array<int>(4), 4, device, 0));
    SHOW(cudaMemAdvise(p, size, cudaMemAdviseSetReadMostly, device));
    SHOW(cudaMemRangeGetAttribute(&value, 4, cudaMemRangeAttributeReadMostly, p, size));
    VALUE(value);
    SHOW(cudaMemRangeGetAttribute(&value, 4, cudaMemRangeAttributePreferredLocation, p, size));
    VALUE(value);
    SHOW(cudaMemAdvise(p, size, cudaMemAdviseSetPreferredLocation, device));
    SHOW(cudaMemRangeGetAttribute(&value, 4, cudaMemRangeAttributePreferredLocation, p, size));
    VALUE(value);
    SHOW(cudaMemAdvise(p, size, (cudaMemoryAdvise)77, device));
    cudaStream_t stream;
    MUST(cudaStreamCreate(&stream));
    SHOW(cudaStreamAttachMemAsync(stream, p));
    SHOW(cudaStreamAttachMemAsync(0, p));
    SHOW(cudaStreamAttachMemAsync(0, p, 0, cudaMemAttachGlobal));
    SHOW(cudaFree(p));
}

static void pools() {
    cudaStream_t stream;
    cudaMemPool_t standard, own, current;
    int *p = (int *)1;
    uint64_t amount = 1 << 20;
    MUST(cudaStreamCreate(&stream));
    SHOW(cudaMallocAsync(&p, 0, stream));
    VALUE(p == NULL);
    SHOW(cudaFreeAsync(NULL, stream));
    SHOW(cudaMallocAsync(&p, 1024, stream));
    MUST(cudaMemsetAsync(p, 0, 1024, stream));
    increment<<<1, 3, 0, stream>>>(p);
    print_array("from the pool", p, 4);
    SHOW(cudaDeviceGetDefaultMemPool(&standard, 99));
    SHOW(cudaDeviceGetDefaultMemPool(&standard, 0));
    SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrReleaseThreshold, &amount));
    SHOW(cudaMemPoolGetAttribute(standard, cudaMemPoolAttrUsedMemCurrent, &amount));
    VALUE(amount);
    SHOW(cudaFreeAsync(p, stream));
    MUST(cudaStreamSynchronize(stream));
    SHOW(cudaMemPoolGetAttribute(standard, cudaMemPoolAttrUsedMemCurrent, &amount));
    VALUE(amount);
    SHOW(cudaMemPoolTrimTo(standard, 0));
    SHOW(cudaMemPoolDestroy(standard));
    cudaMemPoolProps properties = {};
    SHOW(cudaMemPoolCreate(&own, &properties));
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    SHOW(cudaMemPoolCreate(&own, &properties));
    cudaMemAccessFlags access;
    SHOW(cudaMemPoolGetAccess(&access, own, &properties.location));
    VALUE(access);
    cudaMemAccessDesc grant = {properties.location, cudaMemAccessFlagsProtReadWrite};
    SHOW(cudaMemPoolSetAccess(own, &grant, 1));
    SHOW(cudaDeviceSetMemPool(0, own));
    SHOW(cudaDeviceGetMemPool(&current, 0));
    VALUE(current == own);
    SHOW(cudaMallocFromPoolAsync(&p, 64, own, stream));
    SHOW(cudaFree(p));
    SHOW(cudaMemPoolDestroy(own));
    SHOW(cudaDeviceGetMemPool(&current, 0));
    VALUE(current == standard);
}

int main() {
    PART(device_memory);
    PART(host_memory);
    PART(managed_memory);
    PART(pools);
}
