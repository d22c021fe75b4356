// Ranges of addresses that the API knows about.
#ifndef HEDDLE_CPU_MEMORY_ALLOCATION_H
#define HEDDLE_CPU_MEMORY_ALLOCATION_H

#include "cpu/context.h"
#include "cpu/memory/heap.h"

// It is all the host's memory. The kind decides what the API reports and when it waits.
typedef enum MemoryKind {
    MEMORY_DEVICE,
    MEMORY_MANAGED,
    MEMORY_PINNED,
    MEMORY_REGISTERED
} MemoryKind;

// Who may free it.
typedef enum MemoryOwner {
    OWNER_USER,
    OWNER_MODULE,
    OWNER_KERNEL,
    OWNER_POOL,
    OWNER_GRAPH,
    OWNER_MAPPING
} MemoryOwner;

typedef struct Allocation {
    Object object;
    CUdeviceptr start;
    size_t size;
    uint64_t id;
    MemoryKind kind;
    MemoryOwner owner;
    void *owner_data;
    Context *context; // in which it was made, though that may not own it
    bool is_adopted;  // and so not counted against the device's memory
    Piece *piece;
    struct Tracked *tracked; // under `heddle check`, which has no pieces
    unsigned flags;          // as cuMemHostGetFlags gives them, or the owner's own
    CUmemAccess_flags access;
    uint8_t *advice; // for each page of managed memory, once any is given
    void (*before_free)(struct Allocation *allocation); // or NULL
} Allocation;

// Both return NULL if memory runs out. Only users' and kernels' allocations go with their context.
Allocation *allocation_create(Context *context, MemoryKind kind, MemoryOwner owner, size_t size,
                              size_t alignment);
// For memory from elsewhere, which must not overlap any allocation.
Allocation *allocation_adopt(Context *context, MemoryKind kind, MemoryOwner owner,
                             CUdeviceptr start, size_t size);

// These return NULL if there is none.
Allocation *allocation_overlapping(CUdeviceptr start, size_t size);
Allocation *allocation_at(CUdeviceptr address);
Allocation *allocation_starting_at(CUdeviceptr start);
// The whole range must be accessible, and in one allocation or in mappings that adjoin.
Allocation *allocation_holding(CUdeviceptr start, size_t size);

#endif
