// Finds the object that an access is meant for, and reports those that miss it.
#include "base/guard.h"
#include "base/pages.h"
#include "cpu/check/device/state.h"

enum {
    // A loop that looks for something in memory that is not there would never end.
    MAX_BAD_ACCESSES = 1 << 24,
    NULL_PAGE_SIZE = 64 << 10,
};

// The object that an access should stay in.
typedef struct Extent {
    CheckSpace space;
    int64_t offset; // of the access in it
    uint64_t size;
    const CheckVariable *variable;
    const Tracked *allocation; // NULL for global memory that is not the device's
    bool is_trusted;           // memory of the driver's, whose bounds are not known
} Extent;

static bool lies_in(uint64_t address, const void *start, size_t size) {
    return address - (uintptr_t)start < size;
}

static bool has_tag(uint64_t source, uint64_t tag) {
    return source >> SOURCE_TAG_SHIFT == tag >> SOURCE_TAG_SHIFT;
}

static Extent shared_extent(const Monitor *monitor, uint64_t offset, uint64_t source) {
    Extent extent = {
        .space = CHECK_SHARED, .offset = (int64_t)offset, .size = monitor->shared_size};
    const CheckKernel *kernel = monitor->grid->kernel;
    if ((source ^ SOURCE_SHARED) >= kernel->variable_count) return extent;
    extent.variable = &check_variables(kernel)[(uint32_t)source];
    extent.offset -= extent.variable->offset;
    extent.size =
        extent.variable->size ? extent.variable->size : monitor->block->dynamic_shared_size;
    return extent;
}

// The source counts only if it points into an allocation, or just past it. Code that counts from
// one, or from a part's place in a larger whole, keeps pointers that lie outside.
static const Tracked *find_allocation(uint64_t address, uint64_t source) {
    const Tracked *found = ledger_find(address);
    if (found && tracked_holds(found, source, 0)) return found;
    const Tracked *meant = source ? ledger_find(source) : NULL;
    bool is_bounded =
        meant && tracked_holds(meant, source, 0) && !(found && tracked_is_adopted(meant));
    return is_bounded ? meant : found;
}

static Extent find_extent(const Access *access, uint64_t address, uint64_t source) {
    Monitor *monitor = access->monitor;
    const NativeBlock *block = monitor->block;
    if (access->site->space == CHECK_SHARED) return shared_extent(monitor, address, source);
    if (access->site->space == CHECK_GENERIC) {
        if (has_tag(source, SOURCE_LOCAL))
            return (Extent){.space = CHECK_LOCAL,
                            .offset = (int32_t)source,
                            .size = source >> SOURCE_SIZE_SHIFT & SOURCE_SIZE_MASK};
        if (has_tag(source, SOURCE_SHARED) || lies_in(address, block->shared - NATIVE_PADDING,
                                                      monitor->shared_size + 2 * NATIVE_PADDING))
            return shared_extent(monitor, address - (uintptr_t)block->shared, source);
    }
    const Tracked **recent = &monitor->recent[access->site_index % RECENT_COUNT];
    // Memory that is registered or mapped again has the old address and a new record.
    if (!*recent || (*recent)->is_freed || !tracked_holds(*recent, address, 1) ||
        (source && !tracked_holds(*recent, source, 0)))
        *recent = find_allocation(address, source);
    if (*recent)
        return (Extent){.space = CHECK_GLOBAL,
                        .offset = (int64_t)(address - (*recent)->start),
                        .size = (*recent)->size,
                        .allocation = *recent};
    return (Extent){.space = CHECK_GLOBAL,
                    .is_trusted = lies_in(address, block->parameters,
                                          monitor->grid->launch->given.func->ptx->parameter_size) ||
                                  (block->grid_workspace &&
                                   lies_in(address, block->grid_workspace, sizeof(uint64_t)))};
}

static bool fits(const Extent *extent, size_t size) {
    return (uint64_t)extent->offset < extent->size && size <= extent->size - extent->offset;
}

__attribute__((flatten)) bool find_target(const Access *access, uint64_t address, uint64_t source,
                                          size_t size, Target *target) {
    Extent extent = find_extent(access, address, source);
    if (address & (access->site->size - 1) || !(extent.is_trusted || fits(&extent, size)))
        return false;
    *target = (Target){.bytes = (char *)(uintptr_t)address};
    if (extent.space == CHECK_SHARED) {
        target->shadow = access->monitor->shared;
        target->offset = extent.offset + (extent.variable ? extent.variable->offset : 0);
        target->bytes = access->monitor->block->shared + target->offset;
    } else if (extent.allocation) {
        if (extent.allocation->is_freed) return false;
        target->shadow = extent.allocation->shadow;
        target->offset = extent.offset;
        target->allocation = extent.allocation;
        if (target->shadow && is_fresh(target->shadow))
            notice_host_writes(access->monitor->grid, extent.allocation);
    }
    return true;
}

static void describe_miss(const Extent *extent, size_t size, char text[PHRASE_SIZE]) {
    size_t length = extent->size, end = extent->offset + size;
    if (extent->offset < 0)
        snprintf(text, PHRASE_SIZE, "that starts %zu bytes before", (size_t)-extent->offset);
    else if ((size_t)extent->offset > length)
        snprintf(text, PHRASE_SIZE, "that starts %zu bytes past the end of",
                 (size_t)extent->offset - length);
    else if ((size_t)extent->offset == length)
        snprintf(text, PHRASE_SIZE, "just past the end of");
    else
        snprintf(text, PHRASE_SIZE, "that runs %zu bytes over the end of", end - length);
}

static void describe_object(const Access *access, const Extent *extent, char text[PHRASE_SIZE]) {
    char name[PHRASE_SIZE] = "a local array";
    if (extent->space == CHECK_SHARED)
        describe_variable(access->monitor->grid->kernel, extent->variable, name);
    if (extent->allocation)
        snprintf(text, PHRASE_SIZE, "%zu bytes of %s", (size_t)extent->size,
                 ledger_kind_name(extent->allocation->kind));
    else
        snprintf(text, PHRASE_SIZE, "%.200s, which has %zu bytes", name, (size_t)extent->size);
}

static void explain_overrun(const Access *access, unsigned lane, const Extent *extent,
                            Finding *finding, char *text) {
    char miss[PHRASE_SIZE], object[PHRASE_SIZE];
    describe_miss(extent, access->site->size, miss);
    describe_object(access, extent, object);
    uint64_t address = access->rows[CHECK_ADDRESS_ROW][lane];
    const Tracked *hit = extent->allocation ? ledger_find(address) : NULL;
    bool lands =
        hit && hit != extent->allocation && !hit->is_freed && tracked_holds(hit, address, 1);
    sprintf(text, "%s %s%s", miss, object, lands ? "; it lands in another allocation" : "");
    if (extent->variable && !extent->variable->size)
        finding->cure = extent->size ? "check the index, and the launch's third parameter, which "
                                       "is the size of dynamic shared memory in bytes"
                                     : "give the size of dynamic shared memory, in bytes, as the "
                                       "launch's third parameter";
}

static void explain(const Access *access, unsigned lane, const Extent *extent, Finding *finding,
                    char *text) {
    uint64_t address = access->rows[CHECK_ADDRESS_ROW][lane];
    char place[PHRASE_SIZE];
    if (extent->allocation && extent->allocation->is_freed) {
        finding->kind = FINDING_USE_AFTER_FREE;
        sprintf(text, "in %s that has been freed", ledger_kind_name(extent->allocation->kind));
    } else if (extent->is_trusted || fits(extent, access->site->size)) {
        finding->kind = FINDING_MISALIGNED;
        describe_object(access, extent, place);
        sprintf(text, "at an address that is no multiple of %u", access->site->size);
        if (!extent->is_trusted && access->rows[CHECK_SOURCE_ROW][lane] != SOURCE_SOME_LOCAL)
            sprintf(text + strlen(text), ": byte %zu of %s", (size_t)extent->offset, place);
    } else if (extent->space != CHECK_GLOBAL || extent->allocation) {
        explain_overrun(access, lane, extent, finding, text);
    } else if (was_local_memory(address)) {
        finding->kind = FINDING_LOCAL_POINTER;
        sprintf(text, "through a pointer to another thread's local variable");
    } else if (pages_are_mapped(address)) {
        finding->kind = FINDING_HOST_POINTER;
        sprintf(text, "at %#zx, which is the host's memory", (size_t)address);
    } else if (address < NULL_PAGE_SIZE ||
               (!access->rows[CHECK_SOURCE_ROW][lane] && address < UINT32_MAX)) {
        sprintf(text, "through a null pointer, at offset %zu", (size_t)address);
        finding->cure = "see that the pointer is allocated, and that its allocation succeeds, "
                        "before the launch";
    } else {
        sprintf(text, "at %#zx, which is in no allocation", (size_t)address);
        finding->cure =
            "see that the pointer has been given a value, and that the index is in range";
    }
}

static void report(const Access *access, unsigned lane, const Extent *extent) {
    Monitor *monitor = access->monitor;
    GridMonitor *grid = monitor->grid;
    if (++monitor->bad_access_count > MAX_BAD_ACCESSES) guard_abandon(CUDA_ERROR_ILLEGAL_ADDRESS);
    if (extent->space == CHECK_SHARED) grid->lasting->has_suspect_shared = true;
    if (extent->allocation && !extent->allocation->is_freed && extent->allocation->shadow)
        extent->allocation->shadow->is_suspect = true;
    if (!give_verdict(grid, access->site_index, VERDICT_ADDRESS)) return;

    uint32_t thread = access->first_thread + lane;
    char message[MESSAGE_SIZE];
    Finding finding = {
        .kind = FINDING_OVERRUN,
        .message = message,
        .allocation = extent->allocation,
        .actors = {actor_of(grid->episode, monitor->index, thread, access->site_index)}};
    int length = sprintf(message, "%s of %u byte%s ", access_noun(access->site), access->site->size,
                         access->site->size == 1 ? "" : "s");
    explain(access, lane, extent, &finding, message + length);
    // A missing guard takes one warp out of several arrays, and one wrong size many out of one.
    const void *object = extent->allocation ? (const void *)extent->allocation : extent->variable;
    uint64_t warp = (uint64_t)monitor->serial << 32 | thread / WARP_SIZE << 8 | extent->space;
    const uint64_t keys[] = {
        key_of_line(finding.actors),
        key_of_pair(object, object ? 0 : (uintptr_t)grid->kernel + extent->space),
        key_of_pair(grid->kernel, warp)};
    finding.group = group_by(keys, COUNT_OF(keys));
    check_report(&finding);
}

const void *report_bad_address(const Access *access, unsigned lane) {
    uint64_t address = access->rows[CHECK_ADDRESS_ROW][lane];
    Extent extent = find_extent(access, address, access->rows[CHECK_SOURCE_ROW][lane]);
    report(access, lane, &extent);
    bool is_there = extent.allocation && extent.allocation->kind == TRACKED_HEAP &&
                    fits(&extent, access->site->size);
    return is_there ? (const void *)(uintptr_t)address : NULL;
}

DEFINE_SERVICE(check_local) {
    Access access = access_of(block, first_thread, mask, rows);
    unsigned lane = __builtin_ctz(mask);
    report(
        &access, lane,
        &(Extent){.space = CHECK_LOCAL, .offset = (int64_t)rows[1][lane], .size = rows[2][lane]});
}
