// Reads of memory that was never written: which are only padding, and which come to be relied on.
#include "cpu/check/device/state.h"

enum {
    // The largest struct whose padding is recognised by its recurring in the next one.
    MAX_PERIOD = 512,
    // Beyond so many in a block, a read takes the origin of an earlier one at its site.
    MAX_ORIGINS = 1 << 16,
};

static bool begins_hole(const Shadow *shadow, size_t offset) {
    return offset && offset < shadow->size && is_byte_written(shadow, offset - 1) &&
           !is_byte_written(shadow, offset);
}

// Padding follows a field. The code loads that field too, or else copies the struct in a loop; then
// an array has the same hole in the elements on either side.
static bool is_padding(const Shadow *shadow, size_t offset, unsigned bytes_before, unsigned size) {
    size_t start = offset;
    while (start && !is_byte_written(shadow, start - 1) && offset - start < MAX_PADDING) start--;
    if (!begins_hole(shadow, start)) return false;
    if (offset - start < bytes_before) return true;
    size_t end = offset;
    while (end < shadow->size && !is_byte_written(shadow, end) && end - start <= MAX_PADDING) end++;
    if (end - start > MAX_PADDING) return false;
    if (size < WORD_SIZE && end < shadow->size) return true;
    for (size_t period = 2 * (end - start); size < WORD_SIZE && period <= MAX_PERIOD; period++)
        if (begins_hole(shadow, start - period)) return true;
    return false;
}

static uint32_t new_origin(Monitor *monitor, Touch touch) {
    for (size_t i = monitor->undefined.count; i > MAX_ORIGINS; i--)
        if (monitor->undefined.items[i - 1].site == touch.site) return i;
    LIST_PUSH(&monitor->arena, &monitor->undefined, touch);
    return monitor->undefined.count;
}

uint32_t origin_of_piece(const Access *access, const Target *target, unsigned lane,
                         unsigned piece) {
    const CheckSite *site = access->site;
    const Shadow *shadow = target->shadow;
    if (!shadow || shadow->is_written) return 0;
    size_t offset = target->offset + (size_t)piece * site->piece_size, word = offset / WORD_SIZE;
    uint8_t state = shadow->states[word];
    if (state & STATE_IN_FLIGHT) report_early_use(access, target, lane);
    if (state & bytes_within(word, offset, offset + site->piece_size)) return 0;
    if (site->copied >> piece & 1 &&
        is_padding(shadow, offset, site->bytes_before + piece * site->piece_size, site->piece_size))
        return 0;
    if (state & STATE_HAS_ORIGIN) return access->monitor->origins[word];
    Touch touch = touch_of(access, target, lane);
    touch.address += offset - target->offset;
    return new_origin(access->monitor, touch);
}

void examine_variable(Monitor *monitor, uint64_t source) {
    uint64_t index = source ^ SOURCE_SHARED;
    if (index >= MINIMUM(monitor->grid->kernel->variable_count, CHECK_MAX_FLAGS) ||
        monitor->examined >> index & 1)
        return;
    monitor->examined |= (uint64_t)1 << index;
    const CheckVariable *variable = &check_variables(monitor->grid->kernel)[index];
    size_t end = variable->size ? variable->offset + variable->size : monitor->shared_size;
    EACH_WORD(word, variable->offset, end)
    if (monitor->shared->states[word] != ALL_BYTES) return;
    monitor->block->shared[CHECK_FLAGS_OFFSET + (ptrdiff_t)index] = true;
}

void doubt_variables(const Monitor *monitor) {
    memset(monitor->block->shared + CHECK_FLAGS_OFFSET, 0, CHECK_MAX_FLAGS);
}

void use_undefined(Monitor *monitor, uint32_t origin, uint32_t site, uint32_t thread) {
    GridMonitor *grid = monitor->grid;
    if (origin & ORIGIN_ABSENT_LANE) {
        report_absent_lane(monitor, origin & ~ORIGIN_ABSENT_LANE, site, thread);
        return;
    }
    // A lane that took no part in a shuffle may have left anything behind.
    if (origin > monitor->undefined.count) return;
    HeldRead read = {monitor->undefined.items[origin - 1], monitor->index, site, thread};
    if (!give_verdict(grid, read.touch.site, VERDICT_UNDEFINED)) return;
    pthread_mutex_lock(&grid->lock);
    LIST_PUSH(&grid->arena, &grid->unwritten_reads, read);
    pthread_mutex_unlock(&grid->lock);
}

DEFINE_SERVICE(check_use) {
    Monitor *monitor = enter(block, first_thread, mask);
    EACH_LANE (lane, mask)
        use_undefined(monitor, rows[1][lane], rows[CHECK_SITE_ROW][0], first_thread + lane);
}

static void report_unwritten_read(const GridMonitor *grid, const HeldRead *read) {
    const Touch *touch = &read->touch;
    if (touch->allocation ? touch->allocation->shadow->is_suspect
                          : grid->lasting->has_suspect_shared)
        return;
    char place[PHRASE_SIZE], message[MESSAGE_SIZE];
    describe_place(grid->kernel, touch->allocation, touch->address, place);
    snprintf(message, sizeof message, "%s of %s, which was never written",
             access_noun(&check_sites(grid->kernel)[touch->site]), place);
    Finding finding = {
        .kind = FINDING_UNWRITTEN_READ,
        .message = message,
        .allocation = touch->allocation,
        .actors = {actor_of(grid->episode, read->block, touch->thread, touch->site)}};
    if (touch->allocation && tracked_is_shared(touch->allocation))
        finding.cure = "write it first; new memory is often zero, but CUDA does not clear it";
    Actor user = actor_of(grid->episode, read->block, read->user, read->use_site);
    user.action = "the value is used here";
    if (user.line != finding.actors[0].line) finding.actors[1] = user;
    const void *object = touch->allocation ? (const void *)touch->allocation
                                           : shared_variable_at(grid->kernel, touch->address);
    const uint64_t keys[] = {key_of_line(finding.actors),
                             key_of_pair(object, FINDING_UNWRITTEN_READ)};
    finding.group = group_by(keys, COUNT_OF(keys));
    check_report(&finding);
}

void report_unwritten_reads(GridMonitor *grid) {
    pthread_mutex_lock(&grid->lock);
    if (!grid->lasting->has_bad_meeting)
        LIST_EACH (read, &grid->unwritten_reads) report_unwritten_read(grid, read);
    grid->unwritten_reads.count = 0;
    pthread_mutex_unlock(&grid->lock);
}
