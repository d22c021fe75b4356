// The shadow of a piece of memory: for each word of four bytes, its last plain write, and two more
// accesses that nothing has been ordered behind yet. Those are reads, or atomic writes, of which
// many can be under way together. The two that are kept lie as far apart in the hierarchy of warp,
// block and grid as any, so a barrier that orders both has ordered the rest.
//
// Each field has a plane of its own. Loops over them become vector code, and the planes that a
// program does not need are never touched.
#ifndef HEDDLE_CPU_CHECK_DEVICE_RECORD_H
#define HEDDLE_CPU_CHECK_DEVICE_RECORD_H

#include "abi/checked_kernel.h"
#include "cpu/check/device/shadow.h"

#include <stdatomic.h>

enum { WORD_SIZE = 4, ALL_BYTES = 15 };

typedef struct Record {
    uint32_t serial; // of the block; see history.h. 0 for none
    uint32_t when;   // the block's time, above the thread's index
    uint32_t what;   // the site, above these:
} Record;

enum {
    THREAD_BITS = 10,
    THREAD_MASK = (1 << THREAD_BITS) - 1,
    // A block's time stops here, and what happens from then on counts as ordered.
    LAST_TIME = UINT32_MAX >> THREAD_BITS,

    RECORD_WRITES = 1 << 4, // below it, the bytes of the word
    SCOPE_SHIFT = 5,        // CheckScope
    // 1 or 2 if each thread, from that in `when` on, has so many of the word's bytes.
    SPREAD_SHIFT = 7,
    // Several threads wrote, but all the same value.
    RECORD_AGREED = 1 << 9,
    SITE_SHIFT = 10,
    UNKNOWN_SITE = UINT32_MAX >> SITE_SHIFT,
};

static inline uint32_t record_time(Record record) { return record.when >> THREAD_BITS; }
static inline uint32_t record_site(Record record) { return record.what >> SITE_SHIFT; }
static inline CheckScope record_scope(Record record) { return record.what >> SCOPE_SHIFT & 3; }
static inline unsigned record_spread(Record record) { return record.what >> SPREAD_SHIFT & 3; }

static inline uint32_t record_thread(Record record, unsigned byte) {
    unsigned spread = record_spread(record);
    return (record.when + (spread ? byte / spread : 0)) & THREAD_MASK;
}

typedef struct Slot {
    uint32_t *serial, *when, *what;
} Slot;

enum { WRITE_SLOT, FIRST_SLOT, SECOND_SLOT, SLOT_COUNT };

static inline Record slot_get(const Slot *slot, size_t word) {
    return (Record){slot->serial[word], slot->when[word], slot->what[word]};
}

static inline void slot_set(const Slot *slot, size_t word, Record record) {
    slot->serial[word] = record.serial;
    slot->when[word] = record.when;
    slot->what[word] = record.what;
}

// Beside the bytes that have a value, for shared memory.
enum {
    STATE_HAS_ORIGIN = 1 << 4, // the others were written, but with something undefined
    STATE_IN_FLIGHT = 1 << 5,  // an asynchronous copy has not been waited for
};

enum { MARKER_COUNT = 4 };

struct Shadow {
    size_t size, word_count;
    Slot slots[SLOT_COUNT];
    uint8_t *states;
    // The latest serial in the write slot, in the others, and of a write in the others.
    _Atomic uint32_t last_write, last_other, last_other_write;
    _Atomic bool is_written; // all of it, whatever the states say
    // Others can write it unseen. Until it counts as written it is *fresh*: see fresh.c.
    _Atomic bool stays_written;
    _Atomic uint32_t first_user; // an operation, if it is fresh
    // It has had an overrun or a race, which may be why a part of it is unwritten.
    _Atomic bool is_suspect;
    // For the latest grids that left marks here: the first mark, above the site of one such read.
    _Atomic uint64_t markers[MARKER_COUNT];
    struct Shadow *next_retired;
};

static inline void raise_to(_Atomic uint32_t *latest, uint32_t serial) {
    uint32_t seen = atomic_load_explicit(latest, memory_order_relaxed);
    while (seen < serial && !atomic_compare_exchange_weak(latest, &seen, serial)) continue;
}

static inline bool is_byte_written(const Shadow *shadow, size_t offset) {
    return shadow->states[offset / WORD_SIZE] >> offset % WORD_SIZE & 1;
}

static inline bool is_fresh(const Shadow *shadow) {
    return shadow->stays_written && !shadow->is_written;
}

// The bytes of `word` that lie in a range of offsets.
static inline unsigned bytes_within(size_t word, size_t start, size_t end) {
    size_t first = word * WORD_SIZE;
    unsigned bytes = ALL_BYTES;
    if (start > first) bytes &= ALL_BYTES << (start - first);
    if (end < first + WORD_SIZE) bytes &= ALL_BYTES >> (first + WORD_SIZE - end);
    return bytes;
}

#define EACH_WORD(word, start, end)                                                                \
    for (size_t word = (start) / WORD_SIZE; word * WORD_SIZE < (end); word++)

// Takes offsets.
void shadow_mark_written(Shadow *shadow, size_t start, size_t end);
// Notes who is about to leave marks.
void shadow_note_marker(Shadow *shadow, uint32_t first_mark, uint32_t site);
// The record in full, also if it is only a mark; its thread is then unknown.
Record shadow_complete(const Shadow *shadow, Record record);
void shadow_destroy(Shadow *shadow);
// Each grid runs between these, where retired shadows are kept. The first returns how many do.
size_t shadows_hold(void);
void shadows_release(void);

#endif
