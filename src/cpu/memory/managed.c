// Advice and prefetching for managed memory. Nothing moves, but what was asked can be read back.
#include "cpu/graph/capture.h"
#include "cpu/memory/allocation.h"

enum { ADVICE_PAGE = 4096 };

// A page's advice is one byte of fields, each a set of places and named by its lowest bit.
enum { PLACE_DEVICE = 1, PLACE_HOST = 2, PLACES = 3 };
enum { READ_MOSTLY = 0, PREFERRED = 2, ACCESSED_BY = 4, PREFETCHED = 6 };

typedef struct Pages {
    uint8_t *first, *end;
} Pages;

static CUresult find_pages(CUdeviceptr pointer, size_t size, Pages *pages) {
    Allocation *found = allocation_holding(pointer, size);
    REQUIRE(size && found && found->kind == MEMORY_MANAGED);
    if (!found->advice) REQUIRE_MEMORY(found->advice = calloc(found->size / ADVICE_PAGE + 1, 1));
    size_t offset = pointer - found->start;
    *pages = (Pages){found->advice + offset / ADVICE_PAGE,
                     found->advice + (offset + size - 1) / ADVICE_PAGE + 1};
    return CUDA_SUCCESS;
}

static CUresult change(CUdeviceptr pointer, size_t size, int field, unsigned cleared,
                       unsigned set) {
    Pages pages;
    TRY(find_pages(pointer, size, &pages));
    for (uint8_t *page = pages.first; page < pages.end; page++)
        *page = (*page & ~(cleared << field)) | set << field;
    return CUDA_SUCCESS;
}

static CUmemLocation location_of(CUdevice device) {
    return device == CU_DEVICE_CPU ? (CUmemLocation){CU_MEM_LOCATION_TYPE_HOST, 0}
                                   : (CUmemLocation){CU_MEM_LOCATION_TYPE_DEVICE, device};
}

static CUresult find_place(CUmemLocation location, unsigned *place) {
    *place = location_is_host(location) ? PLACE_HOST : PLACE_DEVICE;
    if (location.type == CU_MEM_LOCATION_TYPE_DEVICE) return device_check(location.id);
    return *place == PLACE_HOST ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAdvise_v2(CUdeviceptr pointer, size_t size, CUmem_advise advice,
                        CUmemLocation location) {
    ENTER_ANY_CONTEXT();
    TRY(capture_forbid_unsafe());
    unsigned place = 0;
    if (advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY)
        TRY(find_place(location, &place));
    switch (advice) {
    case CU_MEM_ADVISE_SET_READ_MOSTLY: return change(pointer, size, READ_MOSTLY, 0, 1);
    case CU_MEM_ADVISE_UNSET_READ_MOSTLY: return change(pointer, size, READ_MOSTLY, 1, 0);
    case CU_MEM_ADVISE_SET_PREFERRED_LOCATION:
    case CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION:
        return change(pointer, size, PREFERRED, PLACES, place);
    case CU_MEM_ADVISE_SET_ACCESSED_BY: return change(pointer, size, ACCESSED_BY, 0, place);
    case CU_MEM_ADVISE_UNSET_ACCESSED_BY: return change(pointer, size, ACCESSED_BY, place, 0);
    }
    return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAdvise(CUdeviceptr pointer, size_t size, CUmem_advise advice, CUdevice device) {
    return cuMemAdvise_v2(pointer, size, advice, location_of(device));
}

CUresult cuMemPrefetchAsync_v2(CUdeviceptr pointer, size_t size, CUmemLocation location,
                               unsigned flags, CUstream stream) {
    ENTER_STREAM(stream);
    REQUIRE(flags == 0);
    TRY(capture_forbid_on_stream(stream));
    unsigned place;
    TRY(find_place(location, &place));
    return change(pointer, size, PREFETCHED, PLACES, place);
}

CUresult cuMemPrefetchAsync(CUdeviceptr pointer, size_t size, CUdevice device, CUstream stream) {
    return cuMemPrefetchAsync_v2(pointer, size, location_of(device), 0, stream);
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr pointer, size_t size, unsigned flags) {
    ENTER_STREAM(stream);
    TRY(capture_forbid_on_stream(stream));
    const Allocation *found = allocation_starting_at(pointer);
    REQUIRE(found && found->kind == MEMORY_MANAGED && (!size || size == found->size));
    REQUIRE(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST ||
            (flags == CU_MEM_ATTACH_SINGLE && !stream_is_legacy(stream)));
    return CUDA_SUCCESS;
}

static int device_of(unsigned place) {
    return place == PLACE_DEVICE ? 0 : place == PLACE_HOST ? CU_DEVICE_CPU : CU_DEVICE_INVALID;
}

static int location_type_of(unsigned place) {
    return place == PLACE_DEVICE ? CU_MEM_LOCATION_TYPE_DEVICE
           : place == PLACE_HOST ? CU_MEM_LOCATION_TYPE_HOST
                                 : CU_MEM_LOCATION_TYPE_INVALID;
}

CUresult cuMemRangeGetAttribute(void *value, size_t value_size, CUmem_range_attribute attribute,
                                CUdeviceptr pointer, size_t size) {
    ENTER_ANY_CONTEXT();
    size_t count = value_size / sizeof(int);
    REQUIRE(value && count && value_size % sizeof(int) == 0);
    REQUIRE(count == 1 || attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY);
    Pages pages;
    TRY(find_pages(pointer, size, &pages));
    unsigned common = UINT8_MAX;
    for (const uint8_t *page = pages.first; page < pages.end; page++) common &= *page;

    int *answer = value;
    unsigned preferred = common >> PREFERRED & PLACES, prefetched = common >> PREFETCHED & PLACES;
    switch (attribute) {
    case CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY: *answer = (int)(common >> READ_MOSTLY & 1); break;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION:
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID: *answer = device_of(preferred); break;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE:
        *answer = location_type_of(preferred);
        break;
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION:
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID: *answer = device_of(prefetched); break;
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE:
        *answer = location_type_of(prefetched);
        break;
    case CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY:
        for (unsigned places = common >> ACCESSED_BY & PLACES; count--; places &= places - 1)
            *answer++ = device_of(places & -places);
        break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

CUresult cuMemRangeGetAttributes(void **values, size_t *value_sizes,
                                 CUmem_range_attribute *attributes, size_t count,
                                 CUdeviceptr pointer, size_t size) {
    REQUIRE(values && value_sizes && attributes && count);
    for (size_t i = 0; i < count; i++)
        TRY(cuMemRangeGetAttribute(values[i], value_sizes[i], attributes[i], pointer, size));
    return CUDA_SUCCESS;
}
