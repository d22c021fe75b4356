// Allocations are private memory, which is faster, until a handle is asked for. Their pages then
// move into one sparse file, each at the offset that equals its address, so that neighbours in a
// page agree on where it is.
#include "cpu/memory/shared.h"

#include "abi/kernel.h"
#include "base/pages.h"
#include "cpu/check/ledger.h"

#include <string.h>
#include <unistd.h>

static const uint64_t MARK = 0x31637069656c6468; // "hdleipc1"
static const uint64_t ADDRESS_SPACE_SIZE = (uint64_t)1 << 48;

_Static_assert(sizeof(SharedRange) <= CU_IPC_HANDLE_SIZE, "a handle is too small");

typedef struct Import {
    SharedRange range;
    Allocation *allocation;
    char *mapping;
    size_t mapping_size;
    unsigned open_count;
    Link link;
} Import;

static struct {
    int file;
    // Pages at the ends of small allocations. They hold other allocations too, so they never
    // return.
    Pointers common_pages;
    Chain imports;
} shared = {.file = -1};

void shared_describe(int file, uint64_t offset, uint64_t size, char handle[CU_IPC_HANDLE_SIZE]) {
    SharedRange range = {MARK, getpid(), file, page_file_id(file), offset, size};
    memset(handle, 0, CU_IPC_HANDLE_SIZE);
    memcpy(handle, &range, sizeof range);
}

static CUresult read_handle(const char handle[CU_IPC_HANDLE_SIZE], SharedRange *range) {
    memcpy(range, handle, sizeof *range);
    REQUIRE(range->mark == MARK && range->offset < ADDRESS_SPACE_SIZE &&
            range->size < ADDRESS_SPACE_SIZE - range->offset);
    return CUDA_SUCCESS;
}

CUresult shared_open(const char handle[CU_IPC_HANDLE_SIZE], SharedRange *range) {
    TRY(read_handle(handle, range));
    REQUIRE_OR(range->process != getpid(), CUDA_ERROR_INVALID_CONTEXT);
    range->file = page_file_open(range->process, range->file, range->file_id);
    if (range->file >= 0) return CUDA_SUCCESS;
    device_report("cannot open an IPC handle of process %d, which must still hold it and belong to "
                  "this user",
                  range->process);
    return CUDA_ERROR_INVALID_HANDLE;
}

CUresult shared_own_file(int *file) {
    if (shared.file < 0) shared.file = page_file_create(ADDRESS_SPACE_SIZE);
    *file = shared.file;
    return *file < 0 ? CUDA_ERROR_OPERATING_SYSTEM : CUDA_SUCCESS;
}

typedef struct Span {
    uintptr_t start, end;
} Span;

static Span pages_touched(uintptr_t start, size_t size) {
    return (Span){start - start % page_size(), round_up(start + size, page_size())};
}

// Those that no other allocation has a part of.
static Span own_pages(const Allocation *allocation) {
    if (allocation->piece && allocation->piece->mapping)
        return pages_touched(allocation->start, allocation->size);
    uintptr_t start = round_up(allocation->start, page_size()),
              end = allocation->start + allocation->size;
    return (Span){start, MAXIMUM(start, end - end % page_size())};
}

static bool move_to_file(uintptr_t start, size_t size) {
    return !size || page_file_take(shared.file, start, (void *)start, size);
}

static bool move_common_page(uintptr_t page) {
    if (pointers_have(&shared.common_pages, (void *)page)) return true;
    return pointers_reserve(&shared.common_pages, 1) && move_to_file(page, page_size()) &&
           pointers_add(&shared.common_pages, (void *)page);
}

static void end_export(Allocation *allocation) {
    Span own = own_pages(allocation);
    page_file_discard(shared.file, own.start, (void *)own.start, own.end - own.start);
}

static bool begin_export(Allocation *allocation) {
    Span all = pages_touched(allocation->start, allocation->size), own = own_pages(allocation);
    if (all.start < own.start && !move_common_page(all.start)) return false;
    if (own.end < all.end && !move_common_page(own.end)) return false;
    // A page that was common once may now lie within one allocation.
    for (size_t i = shared.common_pages.count; i--;) {
        void *page = shared.common_pages.items[i];
        if ((uintptr_t)page - own.start < own.end - own.start)
            pointers_remove(&shared.common_pages, page);
    }
    if (!move_to_file(own.start, own.end - own.start)) return false;
    allocation->before_free = end_export;
    return true;
}

CUresult shared_export(CUdeviceptr pointer, char handle[CU_IPC_HANDLE_SIZE]) {
    Context *context;
    int file;
    TRY(context_current(&context));
    TRY(shared_own_file(&file));
    Allocation *allocation;
    for (;;) {
        REQUIRE(allocation = allocation_at(pointer));
        REQUIRE(allocation->tracked ? !tracked_is_adopted(allocation->tracked)
                                    : allocation->piece != NULL);
        if (allocation->before_free || !context->tasks.first) break;
        // A store to a page while it moves would be lost.
        TRY(context_synchronize(context));
    }
    if (allocation->tracked) ledger_export(allocation->tracked);
    REQUIRE_MEMORY(allocation->before_free || begin_export(allocation));
    shared_describe(file, allocation->start, allocation->size, handle);
    return CUDA_SUCCESS;
}

static void drop_import(Import *import) {
    pages_release(import->mapping, import->mapping_size);
    chain_remove(&shared.imports, &import->link);
    free(import);
}

static void end_import(Allocation *allocation) { drop_import(allocation->owner_data); }

static bool map_import(Import *import, int file, Context *context) {
    Span span = pages_touched(import->range.offset, import->range.size);
    size_t padding = round_up(NATIVE_PADDING, page_size()), size = span.end - span.start;
    import->mapping_size = size + 2 * padding;
    import->mapping = pages_allocate(import->mapping_size);
    if (!import->mapping || !page_file_share(file, span.start, import->mapping + padding, size))
        return false;
    uintptr_t start = (uintptr_t)import->mapping + padding + (import->range.offset - span.start);
    import->allocation =
        allocation_adopt(context, MEMORY_DEVICE, OWNER_USER, start, import->range.size);
    if (!import->allocation) return false;
    import->allocation->owner_data = import;
    import->allocation->before_free = end_import;
    return true;
}

CUresult shared_import(int file, const char handle[CU_IPC_HANDLE_SIZE], CUdeviceptr *pointer) {
    Context *context;
    SharedRange range;
    TRY(context_current(&context));
    TRY(read_handle(handle, &range));
    REQUIRE(pointer && range.size && range.file_id == page_file_id(file));
    CHAIN_EACH (Import, open, &shared.imports, link) {
        if (memcmp(&open->range, &range, sizeof range) != 0) continue;
        open->open_count++;
        *pointer = open->allocation->start;
        return CUDA_SUCCESS;
    }
    Import *import = malloc(sizeof *import);
    REQUIRE_MEMORY(import);
    *import = (Import){.range = range, .open_count = 1};
    chain_append(&shared.imports, &import->link);
    if (!map_import(import, file, context)) {
        drop_import(import);
        return CUDA_ERROR_MAP_FAILED;
    }
    *pointer = import->allocation->start;
    return CUDA_SUCCESS;
}

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr pointer) {
    ENTER_ANY_CONTEXT();
    const Allocation *allocation = allocation_at(pointer);
    REQUIRE(handle && allocation && allocation->kind == MEMORY_DEVICE &&
            allocation->owner == OWNER_USER);
    return shared_export(pointer, handle->reserved);
}

CUresult cuIpcOpenMemHandle_v2(CUdeviceptr *pointer, CUipcMemHandle handle, unsigned flags) {
    ENTER_ANY_CONTEXT();
    REQUIRE(flags == CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
    SharedRange range;
    TRY(shared_open(handle.reserved, &range));
    CUresult result = shared_import(range.file, handle.reserved, pointer);
    page_file_close(range.file);
    return result;
}

CUresult cuIpcCloseMemHandle(CUdeviceptr pointer) {
    ENTER_CONTEXT(context);
    TRY(context_synchronize(context));
    Allocation *allocation = allocation_starting_at(pointer);
    REQUIRE(allocation && allocation->before_free == end_import);
    if (--((Import *)allocation->owner_data)->open_count == 0) object_destroy(allocation);
    return CUDA_SUCCESS;
}
