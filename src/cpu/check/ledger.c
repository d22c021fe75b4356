#include "cpu/check/ledger.h"

#include "base/pages.h"
#include "cpu/check/watch.h"
#include "cpu/check/zone.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    SMALLEST_WIDE_GAP = 1 << 20,
    LARGEST_WIDE_GAP = 256 << 20,
    SMALLEST_NARROW_GAP = 64,
    LARGEST_NARROW_GAP = 4096,
    // A wide gap costs a page table, which is too much for a crowd of small allocations.
    CROWD = 4096,
};

// Workers may still be walking over a node that has been taken out.
typedef struct Adopted {
    Tracked tracked;
    struct Adopted *_Atomic next;
} Adopted;

static struct {
    Arena arena;
    Adopted *_Atomic adopted;
    Chain shared;
    size_t live_count;
    bool is_resetting;
} ledger;

const Tracked *ledger_find(uint64_t address) {
    const Zone *zone = zone_holding(address);
    if (zone) return zone_find(zone, address);
    for (const Adopted *node = ledger.adopted; node; node = node->next)
        if (tracked_holds(&node->tracked, address, 1)) return &node->tracked;
    return NULL;
}

const char *ledger_kind_name(TrackedKind kind) {
    static const char *const names[] = {
        [TRACKED_DEVICE] = "device memory",
        [TRACKED_POOL] = "stream-ordered memory",
        [TRACKED_GRAPH] = "a graph's memory",
        [TRACKED_HEAP] = "a kernel's heap memory",
        [TRACKED_VARIABLE] = "a device variable",
        [TRACKED_MAPPED] = "mapped device memory",
        [TRACKED_MANAGED] = "managed memory",
        [TRACKED_MANAGED_VARIABLE] = "a managed variable",
        [TRACKED_PINNED] = "pinned memory",
        [TRACKED_REGISTERED] = "registered host memory",
        [TRACKED_IMPORTED] = "imported device memory",
    };
    return names[kind];
}

void ledger_describe(const Tracked *tracked, uint64_t address, size_t size, char *text,
                     size_t text_size) {
    uint64_t end = tracked->start + tracked->size;
    bool is_before = address < tracked->start, is_inside = tracked_holds(tracked, address, size);
    uint64_t distance = is_before   ? tracked->start - address
                        : is_inside ? address - tracked->start
                                    : address + size - end;
    snprintf(text, text_size, "%" PRIu64 " byte%s %s %zu byte%s of %s", distance,
             distance == 1 ? "" : "s",
             is_before   ? "before the start of"
             : is_inside ? "into"
                         : "past the end of",
             tracked->size, tracked->size == 1 ? "" : "s", ledger_kind_name(tracked->kind));
}

static TrackedKind kind_of(MemoryKind kind, MemoryOwner owner) {
    static const TrackedKind on_device[] = {
        [OWNER_USER] = TRACKED_DEVICE, [OWNER_MODULE] = TRACKED_VARIABLE,
        [OWNER_KERNEL] = TRACKED_HEAP, [OWNER_POOL] = TRACKED_POOL,
        [OWNER_GRAPH] = TRACKED_GRAPH, [OWNER_MAPPING] = TRACKED_MAPPED};
    switch (kind) {
    case MEMORY_MANAGED: return owner == OWNER_MODULE ? TRACKED_MANAGED_VARIABLE : TRACKED_MANAGED;
    case MEMORY_PINNED: return TRACKED_PINNED;
    case MEMORY_REGISTERED: return TRACKED_REGISTERED;
    default: return on_device[owner];
    }
}

static bool create_shadow(Tracked *tracked) {
    TrackedKind kind = tracked->kind;
    Contents contents = kind == TRACKED_MANAGED || kind == TRACKED_PINNED ? CONTENTS_FROM_HOST
                        : kind >= TRACKED_VARIABLE                        ? CONTENTS_WRITTEN
                                                                          : CONTENTS_UNWRITTEN;
    return (tracked->shadow = shadow_create(tracked->size, contents));
}

static void enter(Tracked *tracked) {
    tracked->made = trace_here();
    ledger.live_count++;
    if (tracked_is_shared(tracked)) chain_append(&ledger.shared, &tracked->link);
}

static void lay_out(Tracked *tracked, const Zone *zone, size_t alignment) {
    size_t size = tracked->size;
    bool is_narrow = tracked->kind == TRACKED_HEAP || zone_is_half_used(zone) ||
                     (ledger.live_count > CROWD && size < SMALLEST_WIDE_GAP);
    size_t gap = is_narrow ? MINIMUM(MAXIMUM(size, SMALLEST_NARROW_GAP), LARGEST_NARROW_GAP)
                           : MINIMUM(MAXIMUM(size, SMALLEST_WIDE_GAP), LARGEST_WIDE_GAP);
    size_t stagger = is_narrow ? 0 : zone->count % STAGGER_COUNT * STAGGER_STEP;
    // What the host may touch has pages of its own, which can be protected.
    size_t unit = !is_narrow ? HUGE_PAGE_SIZE : tracked_is_shared(tracked) ? page_size() : 1;
    if (tracked_is_shared(tracked)) alignment = MAXIMUM(alignment, page_size());
    tracked->low = zone->next;
    tracked->start = round_up(tracked->low + gap + stagger, alignment);
    tracked->high = round_up(tracked->start + size + gap / 2, unit);
}

Tracked *ledger_allocate(MemoryKind kind, MemoryOwner owner, size_t size, size_t alignment) {
    Tracked *tracked = NEW(&ledger.arena, Tracked);
    *tracked = (Tracked){.size = size, .kind = kind_of(kind, owner)};
    Zone *zone = &zones[tracked_is_shared(tracked) ? ZONE_SHARED : ZONE_DEVICE];
    if (!zone_prepare(zone)) return NULL;
    lay_out(tracked, zone, alignment);
    if (!create_shadow(tracked) || !zone_add(zone, tracked)) {
        shadow_retire(tracked->shadow);
        return NULL;
    }
    enter(tracked);
    watch_open();
    return tracked;
}

Tracked *ledger_adopt(MemoryKind kind, MemoryOwner owner, uint64_t start, size_t size) {
    Adopted *node = NEW(&ledger.arena, Adopted);
    node->tracked =
        (Tracked){start, size, .low = start, .high = start + size, .kind = kind_of(kind, owner)};
    if (node->tracked.kind == TRACKED_DEVICE) node->tracked.kind = TRACKED_IMPORTED;
    if (!create_shadow(&node->tracked)) return NULL;
    enter(&node->tracked);
    node->next = ledger.adopted;
    ledger.adopted = node;
    return &node->tracked;
}

void ledger_name(Tracked *tracked, const char *name) {
    tracked->name = string_copy(&ledger.arena, name);
}

static void disown(const Tracked *tracked) {
    Adopted *_Atomic *link = &ledger.adopted;
    while (&(*link)->tracked != tracked) link = &(*link)->next;
    *link = (*link)->next;
}

void ledger_free(Tracked *tracked, const Trace *where) {
    if (tracked->is_freed) return;
    tracked->freed = where;
    tracked->is_reset = ledger.is_resetting;
    tracked->is_freed = true;
    ledger.live_count--;
    shadow_retire(tracked->shadow);
    watch_open();
    if (tracked_is_shared(tracked)) chain_remove(&ledger.shared, &tracked->link);
    Zone *zone = zone_holding(tracked->start);
    if (!zone) {
        disown(tracked);
        return;
    }
    zone_give_back(zone, tracked);
    if (tracked_is_shared(tracked)) watch_freed(tracked);
}

void ledger_export(Tracked *tracked) {
    tracked->is_exported = true;
    shadow_take_as_written(tracked->shadow);
    watch_open();
}

void ledger_revive(Tracked *tracked) {
    if (!tracked->is_freed) return;
    create_shadow(tracked);
    ledger.live_count++;
    tracked->is_freed = false;
}

void ledger_set_resetting(bool is_resetting) { ledger.is_resetting = is_resetting; }

const Chain *ledger_shared(void) { return &ledger.shared; }

void ledger_visit(void (*visit)(Tracked *, void *), void *data) {
    for (const Zone *zone = zones; zone < zones + ZONE_COUNT; zone++)
        for (size_t i = 0; i < zone->count; i++) visit(zone->entries[i].tracked, data);
}
