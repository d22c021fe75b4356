// Judges one thread's access against the records of its words, and adds it to them.
#include "cpu/check/device/state.h"

// How a thread's access stands to a record.
typedef enum Standing {
    STANDING_VOID,       // no record, or one that is ordered before it
    STANDING_CONCURRENT, // but no race
    STANDING_RACE
} Standing;

typedef struct Judge {
    const Access *access;
    const Target *target;
    unsigned lane;
    Record own; // without a spread
} Judge;

static bool is_dead(const Judge *judge, uint32_t serial) {
    const Monitor *monitor = judge->access->monitor;
    return is_shared(judge->target) ? serial != monitor->serial || !serial
                                    : serial < monitor->grid->first_live;
}

static bool are_atomic_together(const Judge *judge, Record other) {
    const Monitor *monitor = judge->access->monitor;
    CheckScope own = record_scope(judge->own), theirs = record_scope(other);
    // To a copy, a kernel's volatile word may be a flag.
    if (!theirs)
        return own && !is_in_grid(monitor->grid, other.serial) &&
               !history_find(other.serial)->kernel && judge->access->site->flags & SITE_IS_VOLATILE;
    if (!own || (other.serial != monitor->serial && MINIMUM(own, theirs) == SCOPE_BLOCK))
        return false;
    if (!is_in_grid(monitor->grid, other.serial)) return true;
    // Being volatile makes a word fit to be a flag. It does not make an update atomic, nor keep a
    // warp's threads in step as they pass data through shared memory.
    unsigned flags = judge->access->site->flags,
             other_flags = monitor->sites[record_site(other)].flags;
    return !(flags & other_flags & SITE_UPDATES) &&
           !(is_shared(judge->target) && flags & other_flags & SITE_IS_VOLATILE &&
             (flags | other_flags) & SITE_READS_ONCE);
}

// The block that draws the last ticket may reset the counter plainly: it has seen what the other
// atomics did. One that comes later still meets the record of this access.
static bool has_observed(const Judge *judge, Record other) {
    const char *bytes = judge->target->bytes;
    return record_scope(other) && !record_scope(judge->own) &&
           *observed_entry(judge->access->monitor, bytes) == bytes;
}

// For a race, `culprit` becomes the other access, without a spread.
static Standing stand(const Judge *judge, Record other, Record *culprit) {
    if (is_dead(judge, other.serial)) return STANDING_VOID;
    Monitor *monitor = judge->access->monitor;
    bool is_own_grid = is_in_grid(monitor->grid, other.serial);
    // A mark has no other fields, and the grid leaves marks only where it does not write.
    if (is_own_grid && other.serial >= monitor->grid->episode->first_mark)
        return STANDING_CONCURRENT;
    if (!is_own_grid) other = shadow_complete(judge->target->shadow, other);
    unsigned common = other.what & judge->own.what & ALL_BYTES;
    bool may_race = common && (other.what | judge->own.what) & RECORD_WRITES &&
                    !are_atomic_together(judge, other) && !has_observed(judge, other);
    unsigned bytes = may_race ? common : other.what & ALL_BYTES;
    if (!record_spread(other)) bytes &= -bytes;
    for (; bytes; bytes &= bytes - 1) {
        uint32_t thread = record_thread(other, __builtin_ctz(bytes));
        if (is_ordered(monitor, judge->own.when & THREAD_MASK, other.serial, thread,
                       record_time(other)))
            continue;
        if (!may_race) return STANDING_CONCURRENT;
        *culprit = (Record){other.serial, (other.when & ~THREAD_MASK) | thread,
                            other.what & ~(3U << SPREAD_SHIFT)};
        return STANDING_RACE;
    }
    return other.what & ~judge->own.what & ALL_BYTES ? STANDING_CONCURRENT : STANDING_VOID;
}

static bool is_in_same_warp(Record a, Record b) {
    return a.serial == b.serial &&
           (a.when & THREAD_MASK) / WARP_SIZE == (b.when & THREAD_MASK) / WARP_SIZE;
}

static void hold_race(const Judge *judge, Record other) {
    Monitor *monitor = judge->access->monitor;
    GridMonitor *grid = monitor->grid;
    if (is_shared(judge->target))
        grid->lasting->has_suspect_shared = true;
    else
        judge->target->shadow->is_suspect = true;
    Distance distance = is_in_same_warp(judge->own, other) ? IN_WARP
                        : other.serial == monitor->serial  ? IN_BLOCK
                        : is_in_grid(grid, other.serial)   ? IN_GRID
                                                           : BETWEEN_STREAMS;
    if (!give_verdict(grid, judge->access->site_index, VERDICT_RACE << distance)) return;
    HeldRace race = {touch_of(judge->access, judge->target, judge->lane), other,
                     monitor->last_barrier, distance, monitor->has_used_flags};
    LIST_PUSH(&monitor->arena, &monitor->races, race);
}

// Threads that take a byte or two each of one word share its record, and so do one thread's bytes.
static bool merge(const Slot *slot, size_t word, Record own, Record spread) {
    Record old = slot_get(slot, word);
    uint32_t fields = ~(uint32_t)ALL_BYTES;
    if (old.serial != own.serial) return false;
    if (old.when == spread.when && !((old.what ^ spread.what) & fields)) {
        slot->what[word] |= own.what;
        return true;
    }
    unsigned bytes = old.what & ALL_BYTES;
    uint32_t thread = own.when & THREAD_MASK;
    if (record_time(old) != record_time(own) ||
        (old.what ^ own.what) & (RECORD_WRITES | 3 << SCOPE_SHIFT) ||
        record_thread(old, __builtin_ctz(bytes)) != thread ||
        record_thread(old, 31 - __builtin_clz(bytes)) != thread)
        return false;
    own.what |= bytes;
    slot_set(slot, word, own);
    return true;
}

static Record spread_of(Record own, unsigned size) {
    if (size >= WORD_SIZE) return own;
    uint32_t thread = (own.when - __builtin_ctz(own.what) / size) & THREAD_MASK;
    return (Record){own.serial, (own.when & ~THREAD_MASK) | thread,
                    own.what | size << SPREAD_SHIFT};
}

static void keep_concurrent(const Judge *judge, size_t word, Record record,
                            const Standing *standings) {
    Shadow *shadow = judge->target->shadow;
    Record first = slot_get(&shadow->slots[FIRST_SLOT], word),
           second = slot_get(&shadow->slots[SECOND_SLOT], word);
    bool writes = record.what & RECORD_WRITES;
    // A read may not push out a write, which others could still race with.
    bool is_first_free = standings[FIRST_SLOT] == STANDING_VOID &&
                         (writes || !(first.what & RECORD_WRITES) || is_dead(judge, first.serial));
    bool is_second_free = standings[SECOND_SLOT] == STANDING_VOID ||
                          (writes && !((first.what | second.what) & RECORD_WRITES));
    const GridMonitor *grid = judge->access->monitor->grid;
    bool is_farther = first.serial == second.serial
                          ? record.serial != first.serial ||
                                (is_in_same_warp(first, second) && !is_in_same_warp(first, record))
                          : !is_in_grid(grid, first.serial) && !is_in_grid(grid, second.serial);
    if (!is_first_free && !is_second_free && !is_farther) return;
    raise_to(&shadow->last_other, last_serial(grid));
    if (writes) raise_to(&shadow->last_other_write, last_serial(grid));
    slot_set(&shadow->slots[is_first_free ? FIRST_SLOT : SECOND_SLOT], word, record);
}

// Each of the threads that agreed on a value may read it back.
static bool may_have_agreed(const Judge *judge, Record other) {
    return other.what & RECORD_AGREED && !(judge->own.what & RECORD_WRITES) &&
           (!is_shared(judge->target) || is_in_same_warp(judge->own, other));
}

// Fills in the standings and holds the races. Returns whether the access is a write of the value
// that another thread of the grid has written already, which is let pass.
static bool judge_word(const Judge *judge, size_t word, bool is_silent, Standing *standings) {
    const Shadow *shadow = judge->target->shadow;
    Record others[SLOT_COUNT];
    for (size_t i = 0; i < SLOT_COUNT; i++) {
        bool is_used = i == WRITE_SLOT ? shadow->last_write : shadow->last_other;
        standings[i] =
            is_used ? stand(judge, slot_get(&shadow->slots[i], word), &others[i]) : STANDING_VOID;
    }
    for (size_t i = 0; is_silent && i < SLOT_COUNT; i++)
        if (standings[i] == STANDING_RACE && others[i].what & RECORD_WRITES &&
            is_in_grid(judge->access->monitor->grid, others[i].serial))
            return true;
    for (size_t i = 0; i < SLOT_COUNT; i++)
        if (standings[i] == STANDING_RACE && !may_have_agreed(judge, others[i]))
            hold_race(judge, others[i]);
    return false;
}

static void note_word(const Judge *judge, size_t word, bool is_silent) {
    Shadow *shadow = judge->target->shadow;
    const Slot *slots = shadow->slots;
    Record own = judge->own, spread = spread_of(own, judge->access->site->size);
    Standing standings[SLOT_COUNT];
    bool is_agreed = judge_word(judge, word, is_silent, standings);
    bool is_partial = judge->access->site->size < WORD_SIZE;
    if (!(own.what & RECORD_WRITES) || record_scope(own)) {
        if (!is_partial || !(merge(&slots[FIRST_SLOT], word, own, spread) ||
                             merge(&slots[SECOND_SLOT], word, own, spread)))
            keep_concurrent(judge, word, spread, standings);
        return;
    }
    if (is_partial && !is_agreed && merge(&slots[WRITE_SLOT], word, own, spread)) return;
    if (standings[WRITE_SLOT] == STANDING_CONCURRENT)
        keep_concurrent(judge, word, slot_get(&slots[WRITE_SLOT], word), standings);
    if (is_agreed) spread.what |= RECORD_AGREED;
    raise_to(&shadow->last_write, last_serial(judge->access->monitor->grid));
    slot_set(&slots[WRITE_SLOT], word, spread);
}

void note_access(const Access *access, const Target *target, unsigned lane, bool is_silent) {
    const Monitor *monitor = access->monitor;
    if (!target->shadow || !monitor->serial) return;
    Judge judge = {.access = access, .target = target, .lane = lane};
    size_t end = target->offset + access->site->size;
    EACH_WORD(word, target->offset, end) {
        judge.own =
            (Record){monitor->serial, monitor->now << THREAD_BITS | (access->first_thread + lane),
                     what_of(access) | bytes_within(word, target->offset, end)};
        note_word(&judge, word, is_silent);
    }
}
