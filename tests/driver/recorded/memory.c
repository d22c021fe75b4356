#include "../calls.h"

enum { MEGABYTE = 1 << 20 };

static unsigned checksum(CUdeviceptr pointer, size_t size) {
    unsigned char *bytes = malloc(size);
    MUST(cuMemcpyDtoH(bytes, pointer, size));
    unsigned sum = 0;
    for (size_t i = 0; i < size; i++) sum = sum * 31 + bytes[i];
    free(bytes);
    return sum;
}

static void describe(const char *what, CUdeviceptr pointer) {
    unsigned type = 9, is_managed = 0;
    int ordinal = 9;
    CUdeviceptr device = 9, host = 9;
    CUcontext owner = NULL;
    CUpointer_attribute attributes[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,    CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        CU_POINTER_ATTRIBUTE_HOST_POINTER,   CU_POINTER_ATTRIBUTE_CONTEXT};
    MUST(cuPointerGetAttributes(COUNT_OF(attributes), attributes,
                                (void *[]){&type, &is_managed, &ordinal, &device, &host, &owner},
                                pointer));
    printf("%s: type %u, managed %u, ordinal %d, device %d, host %d, context %d; alone %s\n", what,
           type, is_managed, ordinal, device == pointer, host == pointer, owner == context,
           name_of(cuPointerGetAttribute(&host, CU_POINTER_ATTRIBUTE_HOST_POINTER, pointer)));
}

static void allocation(void) {
    CUdeviceptr device, managed, base;
    size_t size;
    void *pinned;
    unsigned flags;
    SHOW(cuMemAlloc(&device, 0));
    SHOW(cuMemAlloc(&device, (size_t)1 << 50));
    SHOW(cuMemAlloc(&device, SIZE_MAX));
    SHOW(cuMemAllocManaged(&managed, 0, CU_MEM_ATTACH_GLOBAL));
    SHOW(cuMemAllocManaged(&managed, 4, 0));
    SHOW(cuMemAllocHost(&pinned, 0));
    SHOW(cuMemHostAlloc(&pinned, 4, 64));
    SHOW(cuMemAllocPitch(&device, &size, 513, 3, 3));
    SHOW(cuMemAllocPitch(&device, &size, 513, 3, 4));
    VALUE(size);
    MUST(cuMemAlloc(&device, 1000));
    VALUE(device % 512);
    SHOW(cuMemGetAddressRange(&base, &size, device + 999));
    VALUE(base == device && size == 1000);
    SHOW(cuMemGetAddressRange(&base, &size, ADDRESS(&size)));
    MUST(cuMemAllocManaged(&managed, 4, CU_MEM_ATTACH_GLOBAL));
    MUST(cuMemHostAlloc(&pinned, 64, CU_MEMHOSTALLOC_PORTABLE));
    SHOW(cuMemHostGetFlags(&flags, pinned));
    describe("device", device + 8);
    describe("managed", managed);
    describe("pinned", ADDRESS(pinned));
    describe("pageable", ADDRESS(&size));
    SHOW(cuMemFree(device + 8));
    SHOW(cuMemFree(ADDRESS(pinned)));
    SHOW(cuMemFreeHost((void *)device));
    SHOW(cuMemFreeHost(&size));
    SHOW(cuMemFree(device));
    SHOW(cuMemFree(device));
    SHOW(cuMemFree(0));

    char *own = aligned_alloc(4096, 8192);
    SHOW(cuMemHostUnregister(own));
    SHOW(cuMemHostGetDevicePointer(&device, own, 0));
    SHOW(cuMemHostRegister(own, 8192, 0));
    SHOW(cuMemHostRegister(own + 4096, 4096, 0));
    SHOW(cuMemHostRegister(pinned, 64, 0));
    SHOW(cuMemHostGetDevicePointer(&device, own, 0));
    SHOW(cuMemHostUnregister(own + 4096));
    SHOW(cuMemHostUnregister(own));
    free(own);
}

static void copies(void) {
    enum { SIZE = 3 * MEGABYTE + 20 };
    CUdeviceptr first, second;
    unsigned char *host = malloc(SIZE);
    for (size_t i = 0; i < SIZE; i++) host[i] = (unsigned char)(i * 7 + (i >> 9));
    MUST(cuMemAlloc(&first, SIZE));
    MUST(cuMemAlloc(&second, SIZE));
    SHOW(cuMemcpyHtoD(first, host, SIZE));
    SHOW(cuMemcpyHtoD(first + 1, host, SIZE));
    SHOW(cuMemcpyHtoD(0, host, 4));
    SHOW(cuMemcpyHtoD(0, NULL, 0));
    SHOW(cuMemcpyDtoD(second, first, SIZE));
    VALUE(checksum(second, SIZE));
    SHOW(cuMemsetD32(second + 4, 0x01020304, MEGABYTE / 2 + 1));
    SHOW(cuMemsetD16(second + 2, 0x0506, 1001));
    SHOW(cuMemsetD16(second + 1, 0, 1));
    SHOW(cuMemsetD8(second, 0, SIZE + 1));
    SHOW(cuMemsetD8(ADDRESS(host), 0, 1));
    SHOW(cuMemsetD2D16(second + 6, 1000, 0x0708, 333, 700));
    SHOW(cuMemsetD2D8(second, 10, 9, 11, 2));
    VALUE(checksum(second, SIZE));

    CUDA_MEMCPY3D box = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                         .srcHost = host,
                         .srcPitch = 300,
                         .srcHeight = 100,
                         .srcXInBytes = 3,
                         .srcY = 2,
                         .srcZ = 1,
                         .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                         .dstDevice = second,
                         .dstPitch = 512,
                         .dstHeight = 90,
                         .dstXInBytes = 5,
                         .dstY = 1,
                         .dstZ = 2,
                         .WidthInBytes = 251,
                         .Height = 77,
                         .Depth = 33};
    SHOW(cuMemcpy3D(&box));
    VALUE(checksum(second, SIZE));
    box.WidthInBytes = 301;
    SHOW(cuMemcpy3D(&box));
    box.WidthInBytes = 299;
    SHOW(cuMemcpy3D(&box));
    box.WidthInBytes = 1;
    box.Height = 90;
    SHOW(cuMemcpy3D(&box));

    CUarray array;
    SHOW(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){0, 4, CU_AD_FORMAT_FLOAT, 1}));
    SHOW(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){4, 4, CU_AD_FORMAT_FLOAT, 3}));
    SHOW(cuArray3DCreate(
        &array, &(CUDA_ARRAY3D_DESCRIPTOR){4, 5, 6, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_CUBEMAP}));
    SHOW(cuArrayCreate(&array, &(CUDA_ARRAY_DESCRIPTOR){50, 40, CU_AD_FORMAT_UNSIGNED_INT16, 2}));
    CUDA_MEMCPY2D in = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                        .srcDevice = ADDRESS(host),
                        .srcPitch = 256,
                        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                        .dstArray = array,
                        .WidthInBytes = 200,
                        .Height = 40};
    SHOW(cuMemcpy2D(&in));
    CUDA_MEMCPY2D out = {.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                         .srcArray = array,
                         .srcXInBytes = 8,
                         .srcY = 3,
                         .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                         .dstDevice = first,
                         .dstPitch = 512,
                         .WidthInBytes = 192,
                         .Height = 37};
    SHOW(cuMemcpy2D(&out));
    VALUE(checksum(first, SIZE));
    out.Height++;
    SHOW(cuMemcpy2D(&out));
    SHOW(cuArrayDestroy(array));
    SHOW(cuArrayDestroy(NULL));
    free(host);
}

static uint64_t pool_figure(CUmemoryPool pool, CUmemPool_attribute attribute) {
    uint64_t value;
    MUST(cuMemPoolGetAttribute(pool, attribute, &value));
    return value;
}

static void pools(void) {
    CUmemoryPool pool;
    CUdeviceptr first, second;
    MUST(cuDeviceGetDefaultMemPool(&pool, 0));
    SHOW(cuMemPoolDestroy(pool));
    SHOW(cuMemPoolCreate(&pool, &(CUmemPoolProps){.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                                  .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}}));
    SHOW(cuMemAllocFromPoolAsync(&first, 0, pool, NULL));
    SHOW(cuMemAllocFromPoolAsync(&first, MEGABYTE, pool, NULL));
    describe("pool", first);
    VALUE(pool_figure(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT));
    MUST(LAUNCH("await", 1, 1, NULL, AT(words + 1)));
    SHOW(cuMemFreeAsync(first, NULL));
    MUST(cuMemAllocFromPoolAsync(&second, MEGABYTE, pool, NULL));
    VALUE(first == second);
    words[1] = 1;
    SHOW(cuMemFreeAsync(second, NULL));
    MUST(cuCtxSynchronize());
    VALUE(pool_figure(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT));
    VALUE(pool_figure(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH));
    SHOW(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, BY(uint64_t, 1)));
    SHOW(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, BY(uint64_t, 0)));
    SHOW(cuMemPoolDestroy(pool));
    MUST(cuMemAlloc(&first, 4));
    SHOW(cuMemFreeAsync(first, NULL));
}

static void virtual_memory(void) {
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                      .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle handle;
    CUdeviceptr range;
    size_t unit;
    MUST(cuMemGetAllocationGranularity(&unit, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    VALUE(unit);
    SHOW(cuMemCreate(&handle, unit / 2, &properties, 0));
    SHOW(cuMemCreate(&handle, unit, &properties, 0));
    SHOW(cuMemAddressReserve(&range, 3 * unit, 0, 0, 0));
    SHOW(cuMemMap(range, 2 * unit, 0, handle, 0));
    SHOW(cuMemMap(range, unit, 0, handle, 0));
    SHOW(cuMemMap(range, unit, 0, handle, 0));
    SHOW(cuMemMap(range + unit, unit, 0, handle, 0));
    SHOW(cuMemRelease(handle));
    SHOW(cuMemSetAccess(range, 3 * unit, &access, 1));
    SHOW(cuMemSetAccess(range, 2 * unit, &access, 1));
    describe("mapped", range);
    SHOW(cuMemsetD8(range, 3, 2 * unit));
    MUST(LAUNCH("add_index", 4, 64, NULL, &range, BY(unsigned, 256)));
    VALUE(checksum(range + unit, 2048));
    SHOW(cuMemFree(range));
    SHOW(cuMemAddressFree(range, 3 * unit));
    SHOW(cuMemUnmap(range, 2 * unit));
    SHOW(cuMemAddressFree(range, 3 * unit));
}

static int range_answer(CUmem_range_attribute attribute, CUdeviceptr pointer, size_t size) {
    int answer;
    MUST(cuMemRangeGetAttribute(&answer, sizeof answer, attribute, pointer, size));
    return answer;
}

static void advice(void) {
    CUdeviceptr managed, device;
    CUmemLocation here = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
    MUST(cuMemAllocManaged(&managed, 4 * MEGABYTE, CU_MEM_ATTACH_GLOBAL));
    MUST(cuMemAlloc(&device, 4));
    SHOW(cuMemPrefetchAsync(device, 4, 0, NULL));
    SHOW(cuMemPrefetchAsync(managed, 4, 99, NULL));
    SHOW(cuMemPrefetchAsync(managed, MEGABYTE, CU_DEVICE_CPU, NULL));
    VALUE(range_answer(CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, managed, MEGABYTE));
    SHOW(cuMemPrefetchAsync(managed, MEGABYTE, here, 0, NULL));
    VALUE(range_answer(CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, managed, MEGABYTE));
    SHOW(cuMemAdvise(managed, MEGABYTE, CU_MEM_ADVISE_SET_READ_MOSTLY, 0));
    SHOW(cuMemAdvise(managed, MEGABYTE, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, here));
    VALUE(range_answer(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, managed, MEGABYTE));
    VALUE(range_answer(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, managed, 2 * MEGABYTE));
    VALUE(range_answer(CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, managed, MEGABYTE));
    VALUE(range_answer(CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, managed, MEGABYTE));
}

int main(void) {
    start();
    allocation();
    copies();
    pools();
    virtual_memory();
    advice();
}
