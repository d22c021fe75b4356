// Memory pools. A pool holds no memory, only figures: its allocations come from the one heap, at
// once. A free is work in a stream, and until that has run, an allocation of the same size in the
// same stream may take the memory over.
#include "base/pages.h"
#include "cpu/check/check.h"
#include "cpu/check/frees.h"
#include "cpu/graph/capture.h"
#include "cpu/memory/ordered.h"
#include "cpu/memory/shared.h"

// How many of the latest pending frees an allocation looks through.
enum { REUSE_CANDIDATES = 32 };

typedef struct CUmemPoolHandle_st {
    Object object;
    size_t max_size;
    bool is_destroyed; // it lives on until its last allocation is freed
    bool is_exportable;
    int imported_file; // or -1
    CUmemAccess_flags access;
    uint64_t attributes[CU_MEMPOOL_ATTR_USED_MEM_HIGH + 1];
    size_t allocation_count;
    Chain pending_frees;
} Pool;

typedef struct FreeWork {
    Work work;
    Allocation *allocation; // NULL if a later allocation in the stream has taken it over
    uint64_t stream_id;
    Link link;
} FreeWork;

static void finish_pool(void *object) {
    const Pool *pool = object;
    if (pool->imported_file >= 0) page_file_close(pool->imported_file);
}

static const ObjectType pool_type = {finish_pool};
static Pool *default_pool, *current_pool;

static Pool *create_pool(size_t max_size) {
    Pool *pool = object_create(&pool_type, sizeof *pool, NULL);
    if (!pool) return NULL;
    pool->max_size = max_size ? max_size : SIZE_MAX;
    pool->imported_file = -1;
    pool->access = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    for (int i = CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES;
         i < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD; i++)
        pool->attributes[i] = 1;
    return pool;
}

static CUresult prepare_default(void) {
    if (!default_pool) current_pool = default_pool = create_pool(0);
    return default_pool ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

static bool is_pool(CUmemoryPool pool) {
    return object_is(pool, &pool_type) && !pool->is_destroyed;
}

CUmemoryPool pool_of(const Allocation *allocation) {
    return allocation->owner == OWNER_POOL ? allocation->owner_data : NULL;
}

// The heap keeps freed memory for all pools alike; the figures follow what a pool would keep.
static void trim(Pool *pool, uint64_t kept) {
    uint64_t *reserved = &pool->attributes[CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT];
    uint64_t needed = round_up(pool->attributes[CU_MEMPOOL_ATTR_USED_MEM_CURRENT], HUGE_PAGE_SIZE);
    *reserved = MAXIMUM(needed, MINIMUM(*reserved, kept));
}

static void count_use(Pool *pool, int64_t change) {
    uint64_t *attributes = pool->attributes;
    attributes[CU_MEMPOOL_ATTR_USED_MEM_CURRENT] += change;
    trim(pool, attributes[CU_MEMPOOL_ATTR_RELEASE_THRESHOLD]);
    for (int i = CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH; i <= CU_MEMPOOL_ATTR_USED_MEM_HIGH; i += 2)
        attributes[i] = MAXIMUM(attributes[i], attributes[i - 1]);
}

// Its flags mark an allocation whose free has been asked for.
enum { FREE_IS_PENDING = 1 };

static CUresult begin_free(Allocation *allocation) {
    REQUIRE(allocation->owner == OWNER_POOL && allocation->flags != FREE_IS_PENDING);
    allocation->flags = FREE_IS_PENDING;
    count_use(pool_of(allocation), -(int64_t)allocation->size);
    return CUDA_SUCCESS;
}

static void cancel_free(FreeWork *work) {
    Allocation *allocation = work->allocation;
    chain_remove(&pool_of(allocation)->pending_frees, &work->link);
    allocation->flags = 0;
    count_use(pool_of(allocation), (int64_t)allocation->size);
    work->allocation = NULL;
}

static void end_free(Allocation *allocation) {
    Pool *pool = pool_of(allocation);
    object_destroy(allocation);
    if (--pool->allocation_count == 0 && pool->is_destroyed) object_destroy(pool);
}

CUresult ordered_free_now(Allocation *allocation) {
    if (allocation->owner == OWNER_GRAPH) return graph_memory_free_now(allocation);
    TRY(begin_free(allocation));
    end_free(allocation);
    return CUDA_SUCCESS;
}

Allocation *ordered_allocation(const Work *work) {
    return work->type->advance ? ((const FreeWork *)work)->allocation
                               : ((const GraphMemoryWork *)work)->allocation;
}

static Next advance_free(Task *task) {
    FreeWork *work = (FreeWork *)task->work;
    if (!work->allocation) return NEXT_DONE;
    chain_remove(&pool_of(work->allocation)->pending_frees, &work->link);
    end_free(work->allocation);
    work->allocation = NULL;
    return NEXT_DONE;
}

// It still has its allocation only if it could not be submitted.
static void finish_free(Work *work) {
    if (((FreeWork *)work)->allocation) cancel_free((FreeWork *)work);
}

// Without this, a host that runs ahead of the device would hold every buffer of a loop at once.
static Allocation *take_over_pending(Pool *pool, const Stream *stream, size_t size) {
    Link *link = pool->pending_frees.last;
    for (int i = 0; link && i < REUSE_CANDIDATES; i++, link = link->previous) {
        FreeWork *work = ITEM(link, FreeWork, link);
        Allocation *allocation = work->allocation;
        if (work->stream_id != stream->id || allocation->size != size) continue;
        cancel_free(work);
        return allocation;
    }
    return NULL;
}

static CUresult capture_allocation(CUdeviceptr *pointer, size_t size, Stream *stream) {
    CUDA_MEM_ALLOC_NODE_PARAMS parameters = {
        .poolProps = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                      .location.type = CU_MEM_LOCATION_TYPE_DEVICE},
        .bytesize = size};
    Work *work;
    TRY(graph_memory_allocate(&parameters, (const CUgraphNode *)stream->frontier.items,
                              stream->frontier.count, &work));
    TRY(capture_add(stream, work));
    *pointer = parameters.dptr;
    return CUDA_SUCCESS;
}

static CUresult allocate(CUdeviceptr *pointer, size_t size, Pool *pool, Stream *stream) {
    REQUIRE(pointer && pool->imported_file < 0);
    *pointer = 0;
    if (!size) return CUDA_SUCCESS;
    if (stream->capture) return capture_allocation(pointer, size, stream);
    TRY(capture_forbid_unsafe());
    REQUIRE_MEMORY(size <= pool->max_size - pool->attributes[CU_MEMPOOL_ATTR_USED_MEM_CURRENT]);
    Allocation *allocation = check_is_on() ? NULL : take_over_pending(pool, stream, size);
    if (!allocation) {
        Context *context = stream->object.context;
        if (size > heap_available() && pool->pending_frees.first) {
            TRY(context_synchronize(context));
            REQUIRE(is_pool(pool));
        }
        allocation =
            allocation_create(context, MEMORY_DEVICE, OWNER_POOL, size, ALLOCATION_ALIGNMENT);
        REQUIRE_MEMORY(allocation);
        allocation->owner_data = pool;
        pool->allocation_count++;
        count_use(pool, (int64_t)size);
    }
    *pointer = allocation->start;
    return CUDA_SUCCESS;
}

CUresult cuMemAllocAsync(CUdeviceptr *pointer, size_t size, CUstream stream) {
    ENTER_STREAM(stream);
    TRY(prepare_default());
    return allocate(pointer, size, current_pool, stream);
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *pointer, size_t size, CUmemoryPool pool,
                                 CUstream stream) {
    ENTER_STREAM(stream);
    REQUIRE(is_pool(pool));
    return allocate(pointer, size, pool, stream);
}

static CUresult free_graph_memory(CUdeviceptr pointer, Stream *stream) {
    Work *work;
    TRY(graph_memory_free(pointer, &work));
    if (stream->capture || graph_memory_note_launch(work, false))
        return stream_submit(stream, work);
    work_release(work);
    return CUDA_ERROR_INVALID_VALUE;
}

static CUresult free_in_order(CUdeviceptr pointer, Stream *stream) {
    static const WorkType type = {.node_type = CU_GRAPH_NODE_TYPE_MEM_FREE,
                                  .advances_after_fault = true,
                                  .advance = advance_free,
                                  .finish = finish_free};
    Allocation *allocation = allocation_starting_at(pointer);
    if (!stream->capture) TRY(capture_forbid_unsafe());
    REQUIRE_OR(!allocation || allocation->kind != MEMORY_MANAGED, CUDA_ERROR_NOT_SUPPORTED);
    REQUIRE(allocation && allocation->kind == MEMORY_DEVICE);
    if (allocation->owner == OWNER_GRAPH || stream->capture)
        return free_graph_memory(pointer, stream);
    if (allocation->owner == OWNER_USER) {
        TRY(stream_submit_and_wait(stream, work_create_empty()));
        REQUIRE(allocation == allocation_starting_at(pointer));
        object_destroy(allocation);
        return CUDA_SUCCESS;
    }
    FreeWork *work = work_create(&type, sizeof *work);
    REQUIRE_MEMORY(work);
    if (begin_free(allocation)) {
        work_release(&work->work);
        return CUDA_ERROR_INVALID_VALUE;
    }
    work->allocation = allocation;
    work->stream_id = stream->id;
    chain_append(&pool_of(allocation)->pending_frees, &work->link);
    return stream_submit(stream, &work->work);
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream) {
    ENTER_STREAM(stream);
    bool is_checked = check_is_on() && !stream->capture;
    CUresult result = pointer ? free_in_order(pointer, stream) : CUDA_SUCCESS;
    if (is_checked && (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_NOT_SUPPORTED))
        frees_report_refusal(pointer, FREER_ASYNC, NULL);
    return result;
}

CUresult pool_check_properties(const CUmemPoolProps *properties) {
    REQUIRE(properties && properties->allocType == CU_MEM_ALLOCATION_TYPE_PINNED &&
            location_is_device(properties->location));
    return properties->handleTypes <= CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR
               ? CUDA_SUCCESS
               : device_lacks("handles of memory pools other than file descriptors");
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
    ENTER();
    REQUIRE(pool);
    TRY(pool_check_properties(properties));
    REQUIRE_MEMORY(*pool = create_pool(properties->maxSize));
    (*pool)->is_exportable = properties->handleTypes;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
    ENTER();
    REQUIRE(is_pool(pool) && pool != default_pool);
    if (pool == current_pool) current_pool = default_pool;
    pool->is_destroyed = true;
    if (!pool->allocation_count) object_destroy(pool);
    return CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t size) {
    ENTER();
    REQUIRE(is_pool(pool));
    trim(pool, size);
    if (!size) heap_trim();
    return CUDA_SUCCESS;
}

static CUresult check_attribute(CUmemoryPool pool, CUmemPool_attribute attribute,
                                const void *value) {
    REQUIRE(is_pool(pool) && value && attribute &&
            (unsigned)attribute < COUNT_OF(pool->attributes));
    return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
    ENTER();
    TRY(check_attribute(pool, attribute, value));
    if (attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) {
        pool->attributes[attribute] = *(int *)value != 0;
    } else if (attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) {
        pool->attributes[attribute] = *(uint64_t *)value;
    } else {
        REQUIRE(attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH ||
                attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH);
        REQUIRE(*(uint64_t *)value == 0);
        pool->attributes[attribute] = pool->attributes[attribute - 1];
    }
    return CUDA_SUCCESS;
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
    ENTER();
    TRY(check_attribute(pool, attribute, value));
    if (attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD)
        *(int *)value = (int)pool->attributes[attribute];
    else
        *(uint64_t *)value = pool->attributes[attribute];
    return CUDA_SUCCESS;
}

// A pool's own device always has full access, and there is no other.
CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *access, size_t count) {
    ENTER();
    REQUIRE(is_pool(pool) && (access || !count));
    for (size_t i = 0; i < count; i++)
        REQUIRE_OR(location_is_device(access[i].location) && access[i].flags == pool->access,
                   CUDA_ERROR_INVALID_DEVICE);
    return CUDA_SUCCESS;
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *location) {
    ENTER();
    REQUIRE(is_pool(pool) && flags && location && location_is_device(*location));
    *flags = pool->access;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolExportToShareableHandle(void *handle, CUmemoryPool pool,
                                          CUmemAllocationHandleType type,
                                          unsigned long long flags) {
    ENTER();
    REQUIRE(handle && is_pool(pool) && pool->is_exportable &&
            type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR && !flags);
    int file;
    TRY(shared_own_file(&file));
    *(int *)handle = page_file_duplicate(file);
    return *(int *)handle >= 0 ? CUDA_SUCCESS : CUDA_ERROR_OPERATING_SYSTEM;
}

CUresult cuMemPoolImportFromShareableHandle(CUmemoryPool *pool, void *handle,
                                            CUmemAllocationHandleType type,
                                            unsigned long long flags) {
    ENTER();
    int file = (int)(intptr_t)handle;
    REQUIRE(pool && type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR && !flags &&
            page_file_size(file));
    REQUIRE_MEMORY(*pool = create_pool(0));
    if (((*pool)->imported_file = page_file_duplicate(file)) >= 0) return CUDA_SUCCESS;
    object_destroy(*pool);
    return CUDA_ERROR_OPERATING_SYSTEM;
}

CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData *data, CUdeviceptr pointer) {
    ENTER();
    const Allocation *allocation = allocation_at(pointer);
    REQUIRE(data && allocation && pool_of(allocation) && pool_of(allocation)->is_exportable);
    return shared_export(pointer, (char *)data->reserved);
}

CUresult cuMemPoolImportPointer(CUdeviceptr *pointer, CUmemoryPool pool,
                                CUmemPoolPtrExportData *data) {
    ENTER();
    REQUIRE(data && is_pool(pool) && pool->imported_file >= 0);
    return shared_import(pool->imported_file, (const char *)data->reserved, pointer);
}

static CUresult give_pool(CUmemoryPool *place, Pool *const *pool, CUdevice device) {
    ENTER();
    REQUIRE(place);
    TRY(device_check(device));
    TRY(prepare_default());
    *place = *pool;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device) {
    return give_pool(pool, &default_pool, device);
}

CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device) {
    return give_pool(pool, &current_pool, device);
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) {
    ENTER();
    TRY(device_check(device));
    REQUIRE(is_pool(pool));
    TRY(prepare_default());
    current_pool = pool;
    return CUDA_SUCCESS;
}
