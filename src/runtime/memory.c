// Allocation of linear memory, and hints about managed memory.
#include "runtime/runtime.h"

#include "base/arena.h"

// The driver asks for the size of an access: 4, 8 or 16. Rows are aligned for any of them.
enum { PITCH_ELEMENT_SIZE = 4 };

// The driver refuses an empty allocation, for which the runtime gives a null pointer.
#define BEGIN_ALLOCATION(pointer, size)                                                            \
    do {                                                                                           \
        TRY(context_enter());                                                                      \
        REQUIRE(pointer, cudaErrorInvalidValue);                                                   \
        *(pointer) = NULL;                                                                         \
        if ((size) == 0) return cudaSuccess;                                                       \
    } while (0)

static cudaError_t allocated(CUresult result, const CUdeviceptr *address, void **pointer) {
    if (result == CUDA_SUCCESS) *pointer = to_pointer(*address);
    return outcome(result);
}

cudaError_t cudaMalloc(void **pointer, size_t size) {
    CUdeviceptr address;
    BEGIN_ALLOCATION(pointer, size);
    return allocated(cuMemAlloc(&address, size), &address, pointer);
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
    CUdeviceptr address;
    BEGIN_ALLOCATION(pointer, size);
    return allocated(cuMemAllocManaged(&address, size, flags), &address, pointer);
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream) {
    CUdeviceptr address;
    BEGIN_ALLOCATION(pointer, size);
    return allocated(cuMemAllocAsync(&address, size, stream), &address, pointer);
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
    CUdeviceptr address;
    BEGIN_ALLOCATION(pointer, size);
    return allocated(cuMemAllocFromPoolAsync(&address, size, pool, stream), &address, pointer);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    CUdeviceptr address;
    REQUIRE(pitch, cudaErrorInvalidValue);
    *pitch = 0;
    BEGIN_ALLOCATION(pointer, width && height);
    return allocated(cuMemAllocPitch(&address, pitch, width, height, PITCH_ELEMENT_SIZE), &address,
                     pointer);
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pitched, struct cudaExtent extent) {
    size_t rows;
    REQUIRE(pitched, cudaErrorInvalidValue);
    REQUIRE(!__builtin_mul_overflow(extent.height, extent.depth, &rows), cudaErrorMemoryAllocation);
    TRY(cudaMallocPitch(&pitched->ptr, &pitched->pitch, extent.width, rows));
    pitched->xsize = extent.width;
    pitched->ysize = extent.height;
    return cudaSuccess;
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
    BEGIN_ALLOCATION(pointer, size);
    return outcome(cuMemHostAlloc(pointer, size, flags));
}

cudaError_t cudaMallocHost(void **pointer, size_t size) {
    return cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

cudaError_t cudaFree(void *pointer) {
    TRY(context_enter());
    return outcome(cuMemFree(to_address(pointer)));
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
    TRY(context_enter());
    return pointer ? outcome(cuMemFreeAsync(to_address(pointer), stream)) : cudaSuccess;
}

cudaError_t cudaFreeHost(void *pointer) {
    TRY(context_enter());
    return pointer ? outcome(cuMemFreeHost(pointer)) : cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **devicePointer, void *pointer, unsigned flags) {
    CUdeviceptr address;
    TRY(context_enter());
    REQUIRE(devicePointer, cudaErrorInvalidValue);
    return allocated(cuMemHostGetDevicePointer(&address, pointer, flags), &address, devicePointer);
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                     const void *pointer) {
    TRY(context_enter());
    REQUIRE(attributes, cudaErrorInvalidValue);
    unsigned type = 0, managed = 0;
    int device = 0;
    void *on_device = NULL, *on_host = NULL;
    CUpointer_attribute asked[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        CU_POINTER_ATTRIBUTE_HOST_POINTER};
    void *answers[] = {&type, &managed, &device, &on_device, &on_host};
    TRY(cuPointerGetAttributes(COUNT_OF(asked), asked, answers, to_address(pointer)));
    *attributes = (struct cudaPointerAttributes){
        .type = managed ? cudaMemoryTypeManaged : type,
        .device = type ? device : cudaInvalidDeviceId,
        .devicePointer = on_device,
        .hostPointer = type ? on_host : (void *)pointer,
        .memoryType = type,
        .isManaged = managed != 0,
    };
    return cudaSuccess;
}

static CUmemLocation to_location(struct cudaMemLocation location) {
    return (CUmemLocation){(CUmemLocationType)location.type, location.id};
}

cudaError_t cudaMemPrefetchAsync_v2(const void *pointer, size_t size,
                                    struct cudaMemLocation location, unsigned flags,
                                    cudaStream_t stream) {
    TRY(context_enter());
    return outcome(
        cuMemPrefetchAsync_v2(to_address(pointer), size, to_location(location), flags, stream));
}

cudaError_t cudaMemAdvise_v2(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                             struct cudaMemLocation location) {
    TRY(context_enter());
    return outcome(
        cuMemAdvise_v2(to_address(pointer), size, (CUmem_advise)advice, to_location(location)));
}

static struct cudaMemLocation location_of(int device) {
    if (device == cudaCpuDeviceId) return (struct cudaMemLocation){cudaMemLocationTypeHost, 0};
    return (struct cudaMemLocation){cudaMemLocationTypeDevice, device};
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, int device,
                                 cudaStream_t stream) {
    return cudaMemPrefetchAsync_v2(pointer, size, location_of(device), 0, stream);
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                          int device) {
    return cudaMemAdvise_v2(pointer, size, advice, location_of(device));
}
