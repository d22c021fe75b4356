// Every allocation that a checked program has made, live or freed.
//
// Allocations have unused gaps between them, and no address is used twice. While a task runs, the
// gaps and freed memory can be accessed without a fault. Records last as long as the process.
#ifndef HEDDLE_CPU_CHECK_LEDGER_H
#define HEDDLE_CPU_CHECK_LEDGER_H

#include "cpu/check/device/shadow.h"
#include "cpu/check/trace.h"
#include "cpu/memory/allocation.h"

typedef enum TrackedKind {
    TRACKED_DEVICE,
    TRACKED_POOL,
    TRACKED_GRAPH,
    TRACKED_HEAP, // from malloc in a kernel
    TRACKED_VARIABLE,
    // By cuMemMap. It has no gap, and an array may go on into the next one.
    TRACKED_MAPPED,
    TRACKED_IMPORTED, // from another process; has no gap
    // The host may touch those from here on.
    TRACKED_MANAGED,
    TRACKED_MANAGED_VARIABLE,
    TRACKED_PINNED,
    TRACKED_REGISTERED, // has no gap
} TrackedKind;

struct Tracked {
    uint64_t start;
    size_t size; // as asked for
    Shadow *shadow;
    // It and its gaps.
    uint64_t low, high;
    TrackedKind kind;
    _Atomic bool is_freed;
    bool is_reset;    // freed along with its context
    bool is_claimed;  // the program has tried in vain to free it
    bool is_exported; // to other processes
    const char *name; // of a variable, as in PTX; else NULL
    const Trace *made, *freed;
    Link link; // in ledger_shared(), while it is
};

// The live or freed allocation that holds the address or whose gap does; else NULL. What was
// adopted is found only while it is live. Takes no lock.
const Tracked *ledger_find(uint64_t address);

static inline bool tracked_holds(const Tracked *tracked, uint64_t address, size_t size) {
    uint64_t offset = address - tracked->start;
    return offset <= tracked->size && size <= tracked->size - offset;
}

// How much of a range that starts in the allocation lies in it.
static inline size_t tracked_share(const Tracked *tracked, uint64_t address, size_t size) {
    return MINIMUM(size, tracked->start + tracked->size - address);
}

static inline bool tracked_is_shared(const Tracked *tracked) {
    return tracked->kind >= TRACKED_MANAGED;
}

// Whether it came by ledger_adopt: the ledger did not choose its place, so it has no gaps.
static inline bool tracked_is_adopted(const Tracked *tracked) {
    return tracked->kind == TRACKED_MAPPED || tracked->kind == TRACKED_IMPORTED ||
           tracked->kind == TRACKED_REGISTERED;
}

// Whether the host or another process may write it without the driver's knowledge.
static inline bool tracked_is_open_to_others(const Tracked *tracked) {
    return tracked->kind >= TRACKED_MAPPED || tracked->is_exported;
}

// "device memory", "pinned memory" and so on.
const char *ledger_kind_name(TrackedKind kind);
enum { PLACE_SIZE = 160 };
// Where the range lies, as in "16 bytes past the end of 400 bytes of device memory".
void ledger_describe(const Tracked *tracked, uint64_t address, size_t size, char *text,
                     size_t text_size);

// The rest needs the device's lock.

// These return NULL if memory runs out. The first finds a place too; the memory is zero.
Tracked *ledger_allocate(MemoryKind kind, MemoryOwner owner, size_t size, size_t alignment);
Tracked *ledger_adopt(MemoryKind kind, MemoryOwner owner, uint64_t start, size_t size);
void ledger_name(Tracked *tracked, const char *name);
// Does nothing if it is freed already.
void ledger_free(Tracked *tracked, const Trace *where);
// Before its pages are shared with other processes. Leaves them accessible.
void ledger_export(Tracked *tracked);
// For a graph's memory, which each launch allocates anew.
void ledger_revive(Tracked *tracked);
// Whether what is freed from now on goes because its context does.
void ledger_set_resetting(bool is_resetting);

// The live allocations that the host may touch.
const Chain *ledger_shared(void);
// Calls `visit` for each that was made by ledger_allocate.
void ledger_visit(void (*visit)(Tracked *tracked, void *data), void *data);

#endif
