// What the checker remembers of each byte of an allocation: whether it was ever written, and by
// whom it was last touched. Kernels keep it up by themselves; these are for everything else.
// None needs the device's lock, and all accept a NULL shadow, for which they do nothing.
#ifndef HEDDLE_CPU_CHECK_DEVICE_SHADOW_H
#define HEDDLE_CPU_CHECK_DEVICE_SHADOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Operation Operation;
typedef struct Shadow Shadow;
typedef struct Tracked Tracked;

typedef enum Contents {
    CONTENTS_UNWRITTEN,
    // It has a value from the start, or others can write it unseen.
    CONTENTS_WRITTEN,
    // Fresh pages that the host may write; see fresh.c.
    CONTENTS_FROM_HOST,
} Contents;

// Returns NULL if memory runs out. It costs only address space until it is used.
Shadow *shadow_create(size_t size, Contents contents);
// Makes its contents CONTENTS_WRITTEN.
void shadow_take_as_written(Shadow *shadow);
// For when the allocation is freed. Gives the memory back, but a racing kernel may still use it.
void shadow_retire(Shadow *shadow);

// A copy, memset or library call is about to touch a range, which lies within the allocation.
// Reports races with other streams. With `is_awaited`, the host waits for the operation before it
// goes on, so the access need not be remembered.
void shadow_access(const Operation *operation, const Tracked *allocation, uint64_t address,
                   size_t size, bool is_write, bool is_awaited);
// Behind the two accesses of a copy between allocations: what was never written stays so.
void shadow_inherit(const Tracked *to, uint64_t to_address, const Tracked *from,
                    uint64_t from_address, size_t size);
// The allocation has had a finding that may be why a part of it is unwritten.
void shadow_excuse(Shadow *shadow);
// Whether no byte of the range was ever written.
bool shadow_is_blank(const Tracked *allocation, uint64_t address, size_t size);

// The number of an operation that wrote a byte of the range, or also read one if `is_write`, and
// that does not precede `host`; else 0. Takes no lock and no memory, so a signal handler may ask.
// Leaves out kernels that ran a system-wide fence, whose flags the host may have polled.
uint32_t shadow_find_pending(const Operation *host, const Tracked *allocation, uint64_t address,
                             size_t size, bool is_write);
// Whether such an operation may have touched the allocation at all.
bool shadow_may_be_pending(const Operation *host, const Tracked *allocation, bool is_write);

#endif
