// Threads that wait for good: at barriers that cannot fill, or in loops that poll in vain.
//
// Polling is in vain when every block that has begun keeps coming back without having changed
// memory. Only the host could still help, so how long that may go on depends on whether it can. The
// work behind a host function may be the answer, so the time that one takes does not count.
#include "base/machine.h"
#include "cpu/check/check.h"
#include "cpu/check/device/state.h"

static const uint64_t SHORT_PATIENCE = 1000000000, LONG_PATIENCE = 20000000000; // nanoseconds
enum { LEAST_ROUNDS = 64 };

// In a round, each live block stalls once. What is not atomic has the device's lock.
static struct {
    _Atomic size_t live_count, host_function_count;
    _Atomic bool has_progress;
    size_t stalled_count;
    uint64_t round, first_quiet_round, quiet_since, awaited_since;
    bool polls_host;
} blocks = {.round = 1};

void note_progress_of_blocks(int change) {
    blocks.live_count += change;
    if (!blocks.has_progress) blocks.has_progress = true;
}

void monitor_note_host_function(int change) {
    blocks.has_progress = true;
    blocks.host_function_count += change;
}

static _Noreturn void stop(Monitor *monitor, const Finding *finding) {
    report_races(monitor);
    report_unwritten_reads(monitor->grid);
    check_report(finding);
    check_stop();
}

static bool is_stuck(Monitor *monitor, bool is_awaited) {
    uint64_t now = time_now();
    if (blocks.host_function_count || atomic_exchange(&blocks.has_progress, false) ||
        monitor->has_changed_memory) {
        blocks.first_quiet_round = ++blocks.round;
        blocks.quiet_since = blocks.awaited_since = now;
        blocks.stalled_count = 0;
        blocks.polls_host = monitor->has_changed_memory = false;
    }
    if (!is_awaited) blocks.awaited_since = now;
    const Tracked *polled = monitor->last_poll.allocation;
    blocks.polls_host |= polled && tracked_is_open_to_others(polled);
    blocks.stalled_count += monitor->stall_round != blocks.round;
    monitor->stall_round = blocks.round;
    if (blocks.stalled_count < blocks.live_count) return false;
    blocks.stalled_count = 0;
    if (++blocks.round - blocks.first_quiet_round < LEAST_ROUNDS) return false;
    return now - blocks.quiet_since > LONG_PATIENCE ||
           (!blocks.polls_host && now - blocks.awaited_since > SHORT_PATIENCE);
}

void monitor_stall(Block *block) {
    Monitor *monitor = block->monitor;
    const GridMonitor *grid = monitor->grid;
    if (!monitor->has_polled) monitor->has_changed_memory = true;
    device_lock();
    bool is_final = is_stuck(monitor, workers_waiter_count() >= check_host_thread_count());
    device_unlock();
    monitor->has_polled = false;
    if (!is_final) return;
    const Touch *poll = &monitor->last_poll;
    char place[PHRASE_SIZE] = "the grid's barrier", message[MESSAGE_SIZE];
    if (poll->allocation || poll->address < monitor->shared_size)
        describe_place(grid->kernel, poll->allocation, poll->address, place);
    snprintf(message, sizeof message,
             "waits for ever at %s, which no thread that can still run changes", place);
    bool has_more_blocks = block->task->next_unit < block->task->unit_count;
    stop(monitor,
         &(Finding){.kind = FINDING_DEADLOCK,
                    .message = message,
                    .allocation = poll->allocation,
                    .cure = has_more_blocks
                                ? "later blocks begin only when earlier ones end: if it waits for "
                                  "them, end the kernel here or use a cooperative launch"
                                : NULL,
                    .actors = {actor_of(grid->episode, monitor->index, poll->thread, poll->site)}});
}

void monitor_deadlock(Block *block) {
    Monitor *monitor = block->monitor;
    Finding finding = {.kind = FINDING_DEADLOCK,
                       .message = "waits for ever, for threads that wait elsewhere or never come"};
    size_t count = 0;
    uint32_t first_site = UINT32_MAX;
    for (uint32_t thread = 0; count < 2 && thread < monitor->warp_count * WARP_SIZE; thread++) {
        const Warp *warp = &monitor->warps[thread / WARP_SIZE];
        uint32_t bit = 1U << thread % WARP_SIZE;
        uint32_t site = warp->at_barrier & bit           ? monitor->open_barrier - 1
                        : warp->at_counted_barrier & bit ? monitor->waiters[thread].barrier_site
                        : warp->at_operation & bit       ? monitor->waiters[thread].operation_site
                                                         : first_site;
        if (site == first_site) continue;
        first_site = site;
        finding.actors[count++] = actor_of(monitor->grid->episode, monitor->index, thread, site);
    }
    if (count == 2) finding.actors[1].action = "this thread waits here";
    if (monitor->grid->lasting->has_bad_meeting) check_stop();
    stop(monitor, &finding);
}

DEFINE_SERVICE(check_endless) {
    Access access = access_of(block, first_thread, mask, rows);
    Monitor *monitor = access.monitor;
    stop(monitor,
         &(Finding){.kind = FINDING_DEADLOCK,
                    .message = "this loop never ends, because nothing in it changes",
                    .cure = "if it waits for another thread, read the flag as volatile or "
                            "atomically; else it is read only once",
                    .actors = {actor_of(monitor->grid->episode, monitor->index,
                                        first_thread + __builtin_ctz(mask), access.site_index)}});
}
