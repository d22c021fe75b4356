// Makes and ends shadows, and applies to them what copies, fills and library calls do.
#include "base/pages.h"
#include "cpu/check/device/state.h"

// A smaller shadow comes from the heap, and a larger one in huge pages.
enum { LEAST_MAPPED_SIZE = 128 << 10, LEAST_HUGE_SIZE = 64 << 20 };

enum { BYTES_PER_WORD = SLOT_COUNT * sizeof(Record) + 1 };

static struct {
    pthread_mutex_t lock;
    size_t holder_count;
    Shadow *first;
} retired;

// Planes that lay a power of two apart would compete for the same sets of the caches.
static size_t plane_length(size_t word_count) {
    enum { WORDS_PER_PAGE = 1024, STAGGER = 80, WORDS_IN_VECTOR = 8 };
    return word_count < WORDS_PER_PAGE ? round_up(word_count, WORDS_IN_VECTOR)
                                       : round_up(word_count, WORDS_PER_PAGE) + STAGGER;
}

static size_t planes_size(size_t word_count) {
    size_t size = plane_length(word_count) * BYTES_PER_WORD;
    return size < LEAST_MAPPED_SIZE
               ? size
               : round_up(size, size < LEAST_HUGE_SIZE ? LARGEST_PAGE_SIZE : HUGE_PAGE_SIZE);
}

Shadow *shadow_create(size_t size, Contents contents) {
    size_t word_count = size / WORD_SIZE + 1, length = plane_length(word_count);
    size_t bytes = planes_size(word_count);
    Shadow *shadow = calloc(1, sizeof *shadow + (bytes < LEAST_MAPPED_SIZE ? bytes : 0));
    if (!shadow) return NULL;
    uint32_t *plane = bytes < LEAST_MAPPED_SIZE
                          ? (void *)(shadow + 1)
                          : (void *)pages_allocate_sparse(bytes, bytes >= LEAST_HUGE_SIZE);
    if (!plane) {
        free(shadow);
        return NULL;
    }
    *shadow = (Shadow){.size = size,
                       .word_count = word_count,
                       .is_written = contents == CONTENTS_WRITTEN,
                       .stays_written = contents != CONTENTS_UNWRITTEN};
    for (size_t i = 0; i < SLOT_COUNT; i++, plane += 3 * length)
        shadow->slots[i] = (Slot){plane, plane + length, plane + 2 * length};
    shadow->states = (uint8_t *)plane;
    return shadow;
}

void shadow_take_as_written(Shadow *shadow) {
    if (shadow) shadow->stays_written = shadow->is_written = true;
}

void shadow_destroy(Shadow *shadow) {
    if (shadow && planes_size(shadow->word_count) >= LEAST_MAPPED_SIZE)
        pages_release(shadow->slots[0].serial, planes_size(shadow->word_count));
    free(shadow);
}

static void sweep_and_unlock(void) {
    while (!retired.holder_count && retired.first) {
        Shadow *shadow = retired.first;
        retired.first = shadow->next_retired;
        shadow_destroy(shadow);
    }
    pthread_mutex_unlock(&retired.lock);
}

void shadow_retire(Shadow *shadow) {
    if (!shadow) return;
    pthread_mutex_lock(&retired.lock);
    shadow->next_retired = retired.first;
    retired.first = shadow;
    sweep_and_unlock();
}

size_t shadows_hold(void) {
    pthread_mutex_lock(&retired.lock);
    size_t count = ++retired.holder_count;
    pthread_mutex_unlock(&retired.lock);
    return count;
}

void shadows_release(void) {
    pthread_mutex_lock(&retired.lock);
    retired.holder_count--;
    sweep_and_unlock();
}

void shadow_note_marker(Shadow *shadow, uint32_t first_mark, uint32_t site) {
    size_t oldest = 0;
    for (size_t i = 0; i < MARKER_COUNT; i++) {
        if (shadow->markers[i] >> 32 == first_mark) return;
        if (shadow->markers[i] < shadow->markers[oldest]) oldest = i;
    }
    shadow->markers[oldest] = (uint64_t)first_mark << 32 | site;
    raise_to(&shadow->last_other, first_mark | ALL_BYTES);
}

Record shadow_complete(const Shadow *shadow, Record record) {
    uint32_t first_mark = history_find(record.serial)->first_mark, site = UNKNOWN_SITE;
    if (record.serial < first_mark) return record;
    for (size_t i = 0; i < MARKER_COUNT; i++)
        if (shadow->markers[i] >> 32 == first_mark) site = (uint32_t)shadow->markers[i];
    return (Record){record.serial, 0, site << SITE_SHIFT | (record.serial & ALL_BYTES)};
}

// A range of a shadow, as an operation that is no kernel touches it.
typedef struct Search {
    const Operation *operation;
    const Shadow *shadow;
    size_t start, end;
    bool is_write;
    uint32_t first_live;
    // What is found.
    size_t word;
    Record record;
} Search;

static bool may_hold_conflict(const Search *search, size_t slot) {
    const Shadow *shadow = search->shadow;
    return (slot == WRITE_SLOT ? shadow->last_write
            : search->is_write ? shadow->last_other
                               : shadow->last_other_write) >= search->first_live;
}

// What a kernel treats as volatile or atomic may be a flag, which others use while it runs.
static const Episode *search_slot(Search *search, const Slot *slot) {
    const Episode *ordered = NULL;
    EACH_WORD(word, search->start, search->end) {
        uint32_t serial = slot->serial[word];
        if (serial < search->first_live ||
            (ordered && serial - ordered->first_serial < ordered->serial_count))
            continue;
        Record record = shadow_complete(search->shadow, slot_get(slot, word));
        if (!(record.what & bytes_within(word, search->start, search->end)) ||
            !(search->is_write || record.what & RECORD_WRITES))
            continue;
        // What has the system's scope is meant to be shared with the host as it runs.
        if (search->operation == order_host() && record_scope(record) == SCOPE_SYSTEM) continue;
        const Episode *episode = history_find(serial);
        if (episode->operation == search->operation->number || episode->has_system_fence ||
            order_precedes(episode->operation, search->operation)) {
            ordered = episode;
        } else if (record_scope(record) == SCOPE_NONE || episode->has_ended) {
            search->word = word;
            search->record = record;
            return episode;
        }
    }
    return NULL;
}

static Search search_of(const Operation *operation, const Tracked *allocation, uint64_t address,
                        size_t size, bool is_write) {
    size_t start = address - allocation->start;
    return (Search){.operation = operation,
                    .shadow = allocation->shadow,
                    .start = start,
                    .end = start + size,
                    .is_write = is_write,
                    .first_live = history_first_live(operation)};
}

static const Episode *find_conflict(Search *search) {
    const Episode *found = NULL;
    for (size_t i = 0; !found && i < SLOT_COUNT; i++)
        if (may_hold_conflict(search, i)) found = search_slot(search, &search->shadow->slots[i]);
    return found;
}

static void remember(const Search *search, Shadow *shadow) {
    uint32_t serial = history_of_operation(search->operation)->first_serial;
    raise_to(search->is_write ? &shadow->last_write : &shadow->last_other, serial);
    EACH_WORD(word, search->start, search->end) {
        size_t slot = search->is_write                                              ? WRITE_SLOT
                      : shadow->slots[FIRST_SLOT].serial[word] < search->first_live ? FIRST_SLOT
                                                                                    : SECOND_SLOT;
        unsigned what = bytes_within(word, search->start, search->end);
        slot_set(&shadow->slots[slot], word,
                 (Record){serial, 0, search->is_write ? what | RECORD_WRITES : what});
    }
}

void shadow_mark_written(Shadow *shadow, size_t start, size_t end) {
    if (!start && end == shadow->size) shadow->is_written = true;
    if (shadow->is_written) return;
    size_t first = start / WORD_SIZE, last = (end - 1) / WORD_SIZE;
    shadow->states[first] |= bytes_within(first, start, end);
    shadow->states[last] |= bytes_within(last, start, end);
    if (last > first) memset(shadow->states + first + 1, ALL_BYTES, last - first - 1);
}

void shadow_access(const Operation *operation, const Tracked *allocation, uint64_t address,
                   size_t size, bool is_write, bool is_awaited) {
    if (!allocation->shadow || !size) return;
    Search search = search_of(operation, allocation, address, size, is_write);
    if (find_conflict(&search)) {
        allocation->shadow->is_suspect = true;
        report_race_of_operation(operation, allocation,
                                 allocation->start + MAXIMUM(search.word * WORD_SIZE, search.start),
                                 is_write, search.record);
    }
    if (!is_awaited) remember(&search, allocation->shadow);
    if (is_fresh(allocation->shadow)) shadow_take_as_written(allocation->shadow);
    if (is_write) shadow_mark_written(allocation->shadow, search.start, search.end);
}

static bool is_all_written(const Shadow *shadow, size_t start, size_t end) {
    EACH_WORD(word, start, end)
    if (shadow->states[word] != ALL_BYTES && bytes_within(word, start, end) & ~shadow->states[word])
        return false;
    return true;
}

void shadow_inherit(const Tracked *to, uint64_t to_address, const Tracked *from,
                    uint64_t from_address, size_t size) {
    Shadow *target = to->shadow;
    const Shadow *source = from->shadow;
    size_t to_start = to_address - to->start, from_start = from_address - from->start;
    if (!target || !source || target->stays_written || source->is_written ||
        is_all_written(source, from_start, from_start + size))
        return;
    if (target->is_written) memset(target->states, ALL_BYTES, target->word_count);
    target->is_written = false;
    if (source->is_suspect) target->is_suspect = true;
    size_t done = 0;
    if ((to_start | from_start) % WORD_SIZE == 0) {
        memmove(target->states + to_start / WORD_SIZE, source->states + from_start / WORD_SIZE,
                size / WORD_SIZE);
        done = size - size % WORD_SIZE;
    }
    for (; done < size; done++)
        if (!is_byte_written(source, from_start + done))
            target->states[(to_start + done) / WORD_SIZE] &= ~(1U << (to_start + done) % WORD_SIZE);
}

void shadow_excuse(Shadow *shadow) {
    if (shadow) shadow->is_suspect = true;
}

bool shadow_is_blank(const Tracked *allocation, uint64_t address, size_t size) {
    const Shadow *shadow = allocation->shadow;
    size_t start = address - allocation->start;
    if (!shadow || shadow->is_written || shadow->stays_written || shadow->is_suspect) return false;
    EACH_WORD(word, start, start + size)
    if (shadow->states[word] & bytes_within(word, start, start + size)) return false;
    return true;
}

uint32_t shadow_find_pending(const Operation *host, const Tracked *allocation, uint64_t address,
                             size_t size, bool is_write) {
    if (!allocation->shadow) return 0;
    Search search = search_of(host, allocation, address, size, is_write);
    const Episode *episode = find_conflict(&search);
    return episode ? episode->operation : 0;
}

bool shadow_may_be_pending(const Operation *host, const Tracked *allocation, bool is_write) {
    if (!allocation->shadow) return false;
    Search search = search_of(host, allocation, allocation->start, 0, is_write);
    return may_hold_conflict(&search, WRITE_SLOT) || may_hold_conflict(&search, FIRST_SLOT);
}
