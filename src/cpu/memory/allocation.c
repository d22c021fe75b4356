#include "cpu/memory/allocation.h"

#include "base/pages.h"
#include "cpu/check/check.h"
#include "cpu/check/ledger.h"

#include <search.h>

static void *tree;

// Ranges that overlap compare as equal.
static int compare(const void *first, const void *second) {
    const Allocation *a = first, *b = second;
    if (a->start < b->start) return b->start - a->start < a->size ? 0 : -1;
    return a->start - b->start < b->size ? 0 : 1;
}

static void forget(Tracked *tracked, bool is_adopted) {
    if (!is_adopted) heap_refund(tracked->size);
    ledger_free(tracked, trace_here());
}

static void finish_allocation(void *object) {
    Allocation *allocation = object;
    if (allocation->before_free) allocation->before_free(allocation);
    if (allocation->id) tdelete(allocation, &tree, compare);
    heap_give_back(allocation->piece);
    if (allocation->tracked) forget(allocation->tracked, allocation->is_adopted);
    free(allocation->advice);
}

static Allocation *enter(Context *context, MemoryKind kind, MemoryOwner owner, CUdeviceptr start,
                         size_t size) {
    static const ObjectType type = {finish_allocation};
    bool is_context_owned = owner == OWNER_USER || owner == OWNER_KERNEL;
    Allocation *allocation =
        object_create(&type, sizeof *allocation, is_context_owned ? context : NULL);
    if (!allocation) return NULL;
    *allocation = (Allocation){.object = allocation->object,
                               .start = start,
                               .size = size,
                               .kind = kind,
                               .owner = owner,
                               .context = context,
                               .access = CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    Allocation **entry = tsearch(allocation, &tree, compare);
    if (!entry || *entry != allocation) {
        object_destroy(allocation);
        return NULL;
    }
    allocation->id = device_new_id();
    return allocation;
}

Allocation *allocation_adopt(Context *context, MemoryKind kind, MemoryOwner owner,
                             CUdeviceptr start, size_t size) {
    Allocation *allocation = enter(context, kind, owner, start, size);
    if (!allocation) return NULL;
    allocation->is_adopted = true;
    if (!check_is_on() || (allocation->tracked = ledger_adopt(kind, owner, start, size)))
        return allocation;
    object_destroy(allocation);
    return NULL;
}

static Allocation *create_tracked(Context *context, MemoryKind kind, MemoryOwner owner, size_t size,
                                  size_t alignment) {
    Tracked *tracked =
        size <= heap_available() ? ledger_allocate(kind, owner, size, alignment) : NULL;
    if (!tracked) return NULL;
    heap_charge(size);
    Allocation *allocation = enter(context, kind, owner, tracked->start, size);
    if (allocation)
        allocation->tracked = tracked;
    else
        forget(tracked, false);
    return allocation;
}

Allocation *allocation_create(Context *context, MemoryKind kind, MemoryOwner owner, size_t size,
                              size_t alignment) {
    if (size > the_device.memory_size) return NULL;
    size = MAXIMUM(size, 1);
    if (check_is_on()) return create_tracked(context, kind, owner, size, alignment);
    Piece *piece =
        heap_take(round_up(size, alignment) + (alignment > ALLOCATION_ALIGNMENT ? alignment : 0));
    if (!piece) return NULL;
    Allocation *allocation =
        enter(context, kind, owner, round_up((uintptr_t)piece->start, alignment), size);
    if (allocation)
        allocation->piece = piece;
    else
        heap_give_back(piece);
    return allocation;
}

Allocation *allocation_overlapping(CUdeviceptr start, size_t size) {
    Allocation **entry = tfind(&(Allocation){.start = start, .size = size}, &tree, compare);
    return entry ? *entry : NULL;
}

Allocation *allocation_at(CUdeviceptr address) { return allocation_overlapping(address, 1); }

Allocation *allocation_starting_at(CUdeviceptr start) {
    Allocation *allocation = allocation_at(start);
    return allocation && allocation->start == start ? allocation : NULL;
}

Allocation *allocation_holding(CUdeviceptr start, size_t size) {
    Allocation *first = allocation_at(start);
    for (const Allocation *part = first; part && part->access;) {
        CUdeviceptr end = part->start + part->size;
        if (size <= end - start) return first;
        if (part->owner != OWNER_MAPPING) break;
        part = allocation_at(end);
    }
    return NULL;
}
