// Allocating and freeing device, managed and pinned memory.
#include "base/pages.h"
#include "cpu/check/check.h"
#include "cpu/check/frees.h"
#include "cpu/graph/capture.h"
#include "cpu/memory/ordered.h"

enum { MANAGED_ALIGNMENT = 4096 };

static CUresult allocate(CUdeviceptr *pointer, MemoryKind kind, size_t size, unsigned host_flags) {
    ENTER_CONTEXT(context);
    REQUIRE(pointer && (size || kind == MEMORY_PINNED));
    TRY(capture_forbid_unsafe());
    *pointer = 0;
    if (!size) return CUDA_SUCCESS;
    size_t alignment = kind != MEMORY_DEVICE && size >= MANAGED_ALIGNMENT ? MANAGED_ALIGNMENT
                                                                          : ALLOCATION_ALIGNMENT;
    Allocation *allocation = allocation_create(context, kind, OWNER_USER, size, alignment);
    REQUIRE_MEMORY(allocation);
    allocation->flags = host_flags;
    *pointer = allocation->start;
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc_v2(CUdeviceptr *pointer, size_t size) {
    return allocate(pointer, MEMORY_DEVICE, size, 0);
}

CUresult cuMemAllocPitch_v2(CUdeviceptr *pointer, size_t *pitch, size_t width, size_t height,
                            unsigned element_size) {
    REQUIRE(pitch && (element_size == 4 || element_size == 8 || element_size == 16));
    size_t row = round_up(width, ALLOCATION_ALIGNMENT), size;
    REQUIRE_MEMORY(row >= width && !__builtin_mul_overflow(row, height, &size));
    TRY(cuMemAlloc_v2(pointer, size));
    *pitch = row;
    return CUDA_SUCCESS;
}

CUresult cuMemAllocManaged(CUdeviceptr *pointer, size_t size, unsigned flags) {
    REQUIRE(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST);
    return allocate(pointer, MEMORY_MANAGED, size, 0);
}

CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned flags) {
    REQUIRE(pointer && flags <= (CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP |
                                 CU_MEMHOSTALLOC_WRITECOMBINED));
    CUdeviceptr start;
    TRY(allocate(&start, MEMORY_PINNED, size, flags | CU_MEMHOSTALLOC_DEVICEMAP));
    *pointer = (void *)start;
    return CUDA_SUCCESS;
}

CUresult cuMemAllocHost_v2(void **pointer, size_t size) { return cuMemHostAlloc(pointer, size, 0); }

// Frees an allocation whose kind is among the bits of `kinds`.
static CUresult release_now(CUdeviceptr pointer, unsigned kinds, CUresult if_unknown) {
    REQUIRE_OR(allocation_at(pointer), if_unknown);
    Allocation *allocation = allocation_starting_at(pointer);
    REQUIRE(allocation && (kinds >> allocation->kind & 1));
    if (allocation->owner != OWNER_USER) return ordered_free_now(allocation);
    object_destroy(allocation);
    return CUDA_SUCCESS;
}

// Waits until no work can be using the memory.
static CUresult release(CUdeviceptr pointer, Freer freer, unsigned kinds, CUresult if_unknown) {
    ENTER_CONTEXT(context);
    TRY(capture_forbid_unsafe());
    if (!pointer) return CUDA_SUCCESS;
    TRY(context_synchronize(context));
    CUresult result = release_now(pointer, kinds, if_unknown);
    if (result && check_is_on()) frees_report_refusal(pointer, freer, NULL);
    return result;
}

CUresult cuMemFree_v2(CUdeviceptr pointer) {
    return release(pointer, FREER_DEVICE, 1 << MEMORY_DEVICE | 1 << MEMORY_MANAGED,
                   CUDA_ERROR_INVALID_VALUE);
}

CUresult cuMemFreeHost(void *pointer) {
    return release((uintptr_t)pointer, FREER_HOST, 1 << MEMORY_PINNED, CUDA_ERROR_INVALID_VALUE);
}

CUresult cuMemHostUnregister(void *host) {
    REQUIRE(host);
    return release((uintptr_t)host, FREER_UNREGISTER, 1 << MEMORY_REGISTERED,
                   CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

CUresult cuMemHostRegister_v2(void *host, size_t size, unsigned flags) {
    ENTER_CONTEXT(context);
    REQUIRE(host && size && size <= UINTPTR_MAX - (uintptr_t)host &&
            flags < 2 * CU_MEMHOSTREGISTER_READ_ONLY);
    TRY(capture_forbid_unsafe());
    const Allocation *other = allocation_overlapping((uintptr_t)host, size);
    if (other)
        return other->kind == MEMORY_REGISTERED ? CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED
                                                : CUDA_ERROR_INVALID_VALUE;
    Allocation *allocation =
        allocation_adopt(context, MEMORY_REGISTERED, OWNER_USER, (uintptr_t)host, size);
    REQUIRE_MEMORY(allocation);
    allocation->flags = (flags & CU_MEMHOSTREGISTER_PORTABLE) | CU_MEMHOSTALLOC_DEVICEMAP;
    return CUDA_SUCCESS;
}

CUresult cuMemGetInfo_v2(size_t *available, size_t *total) {
    ENTER_ANY_CONTEXT();
    GIVE(available, heap_available());
    GIVE(total, the_device.memory_size);
    return CUDA_SUCCESS;
}
