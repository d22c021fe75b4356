// Barriers and warp operations: who meets whom, and who fails to come.
//
// The kernel tells of each arrival, but not of a thread's end, nor of its going on. A thread that
// calls any service has evidently left the place where it waited, and that is when a meeting is
// closed. Threads that have returned are excused from it, as on a GPU.
#include "cpu/check/device/state.h"

static void report_meeting(const Monitor *monitor, FindingKind kind, const char *message,
                           Actor first, Actor second) {
    const GridMonitor *grid = monitor->grid;
    grid->lasting->has_bad_meeting = true;
    // The rounds of a shuffle share their mask, and a loop's barriers their condition.
    uint64_t key = key_of_pair(grid->kernel, kind);
    check_report(&(Finding){
        .kind = kind, .message = message, .actors = {first, second}, .group = group_by(&key, 1)});
}

static Actor actor_at(const Monitor *monitor, uint32_t thread, uint32_t site, const char *action) {
    Actor actor = actor_of(monitor->grid->episode, monitor->index, thread, site);
    actor.action = action;
    return actor;
}

static bool is_first_at(const Monitor *monitor, uint32_t site) {
    return give_verdict(monitor->grid, site, VERDICT_MEETING);
}

static void report_bypass(const Monitor *monitor, uint32_t thread) {
    uint32_t site = monitor->last_barrier - 1;
    if (!is_first_at(monitor, site)) return;
    report_meeting(
        monitor, FINDING_DIVERGENT_BARRIER,
        "only some threads of the block reach this barrier, and the others go on without it",
        actor_at(monitor, monitor->last_arrival, site, NULL),
        actor_at(monitor, thread, monitor->waiters[thread].bypass_site,
                 "this thread goes round it here"));
}

static void close_barrier(Monitor *monitor) {
    monitor->last_barrier = monitor->open_barrier;
    monitor->open_barrier = 0;
    for (uint32_t i = 0; i < monitor->warp_count; i++) {
        Warp *warp = &monitor->warps[i];
        warp->missed_barrier = warp->lanes & ~warp->at_barrier;
        warp->at_barrier = 0;
        if (warp->bypassed) report_bypass(monitor, i * WARP_SIZE + __builtin_ctz(warp->bypassed));
    }
    order_block(monitor);
}

// Lanes that a warp operation named in vain have joined the others again.
static void look_for_absent_lanes(Monitor *monitor, uint32_t first_thread, uint32_t mask) {
    Warp *warp = &monitor->warps[first_thread / WARP_SIZE];
    if (!(mask & ~warp->at_operation)) return;
    EACH_LANE (lane, mask & warp->at_operation) {
        const Waiter *waiter = &monitor->waiters[first_thread + lane];
        uint32_t absent = waiter->named & mask & ~warp->at_operation;
        if (!absent) continue;
        warp->at_operation &= ~(1U << lane);
        if (!is_first_at(monitor, waiter->operation_site)) continue;
        char message[MESSAGE_SIZE];
        snprintf(message, sizeof message,
                 "the mask 0x%08x names lanes that do not take part and go on, such as lane %d",
                 waiter->named, __builtin_ctz(absent));
        report_meeting(monitor, FINDING_WARP_MASK, message,
                       actor_at(monitor, first_thread + lane, waiter->operation_site, NULL),
                       (Actor){0});
    }
}

void settle(Monitor *monitor, uint32_t first_thread, uint32_t mask) {
    Warp *warp = &monitor->warps[first_thread / WARP_SIZE];
    if (mask & warp->at_barrier) close_barrier(monitor);
    EACH_LANE (lane, mask & warp->at_counted_barrier)
        leave_counted_barrier(monitor, first_thread + lane,
                              monitor->waiters[first_thread + lane].barrier);
    warp->at_counted_barrier &= ~mask;
    if (mask & warp->at_operation) look_for_absent_lanes(monitor, first_thread, mask);
}

void settle_block(Monitor *monitor) {
    if (monitor->open_barrier) close_barrier(monitor);
}

static void arrive_at_counted(const Access *access, uint32_t mask) {
    Monitor *monitor = access->monitor;
    unsigned id = access->rows[1][__builtin_ctz(mask)] % BARRIER_COUNT;
    arrive_at_counted_barrier(monitor, access->first_thread, mask, id);
    if (access->site->flags & SITE_ARRIVES) return;
    monitor->warps[access->first_thread / WARP_SIZE].at_counted_barrier |= mask;
    EACH_LANE (lane, mask) {
        Waiter *waiter = &monitor->waiters[access->first_thread + lane];
        waiter->barrier = id;
        waiter->barrier_site = access->site_index;
    }
}

DEFINE_SERVICE(check_barrier) {
    Access access = access_of(block, first_thread, mask, rows);
    Monitor *monitor = access.monitor;
    uint32_t thread = first_thread + __builtin_ctz(mask), other = monitor->open_barrier - 1;
    if (rows[2][__builtin_ctz(mask)]) {
        arrive_at_counted(&access, mask);
        return;
    }
    monitor->warps[first_thread / WARP_SIZE].at_barrier |= mask;
    if (!monitor->open_barrier) {
        monitor->open_barrier = access.site_index + 1;
        monitor->last_arrival = thread;
    } else if (other != access.site_index &&
               !(access.site->flags & monitor->sites[other].flags & SITE_MAY_DIVERGE) &&
               is_first_at(monitor, access.site_index)) {
        // Barriers are numbered in the order of the code, and the earlier one has been skipped.
        Actor actors[] = {actor_at(monitor, monitor->last_arrival, other, NULL),
                          actor_at(monitor, thread, access.site_index, NULL)};
        bool is_own_first = access.site_index < other;
        actors[!is_own_first].action = "the others wait at this one";
        report_meeting(monitor, FINDING_DIVERGENT_BARRIER,
                       "only some threads of the block reach this barrier", actors[is_own_first],
                       actors[!is_own_first]);
    }
}

DEFINE_SERVICE(check_reach) {
    (void)rows;
    enter(block, first_thread, mask);
}

DEFINE_SERVICE(check_bypass) {
    Monitor *monitor = enter(block, first_thread, mask);
    Warp *warp = &monitor->warps[first_thread / WARP_SIZE];
    uint32_t thread = first_thread + __builtin_ctz(mask);
    monitor->waiters[thread].bypass_site = rows[CHECK_SITE_ROW][0];
    warp->bypassed |= mask;
    if (mask & warp->missed_barrier) report_bypass(monitor, thread);
}

static void report_mask(const Access *access, unsigned lane, const char *complaint,
                        unsigned culprit) {
    if (!is_first_at(access->monitor, access->site_index)) return;
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "the mask 0x%08x %s %u", (uint32_t)access->rows[1][lane],
             complaint, culprit);
    report_meeting(access->monitor, FINDING_WARP_MASK, message,
                   actor_at(access->monitor, access->first_thread + lane, access->site_index, NULL),
                   (Actor){0});
}

// `lanes` are those of `active` that give the same mask.
static void arrive_in_warp(const Access *access, uint32_t lanes, uint32_t active) {
    Monitor *monitor = access->monitor;
    Warp *warp = &monitor->warps[access->first_thread / WARP_SIZE];
    Waiter *waiters = monitor->waiters + access->first_thread;
    unsigned first = __builtin_ctz(lanes);
    uint32_t named = access->rows[1][first], met = lanes;
    if (lanes & ~named)
        report_mask(access, __builtin_ctz(lanes & ~named), "leaves out the caller, which is lane",
                    __builtin_ctz(lanes & ~named));
    else if (named & active & ~lanes)
        report_mask(access, first, "differs from the mask that is given by lane",
                    __builtin_ctz(named & active & ~lanes));
    EACH_LANE (lane, warp->at_operation & named & ~lanes)
        if (waiters[lane].named == named) met |= 1U << lane;
    order_lanes(monitor, access->first_thread, met);
    warp->at_operation &= ~met;
    if (!(named & warp->lanes & ~met)) return;
    warp->at_operation |= met;
    EACH_LANE (lane, lanes) {
        waiters[lane].operation_site = access->site_index;
        waiters[lane].named = named;
    }
}

DEFINE_SERVICE(check_warp) {
    Access access = access_of(block, first_thread, mask, rows);
    for (uint32_t rest = mask, lanes; rest; rest &= ~lanes) {
        uint64_t named = rows[1][__builtin_ctz(rest)], differences = 0;
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) differences |= rows[1][lane] ^ named;
        lanes = rest;
        if (differences)
            EACH_LANE (lane, rest)
                if (rows[1][lane] != named) lanes &= ~(1U << lane);
        arrive_in_warp(&access, lanes, mask);
    }
}

void report_absent_lane(Monitor *monitor, uint32_t shuffle, uint32_t use, uint32_t thread) {
    if (!is_first_at(monitor, shuffle)) return;
    Actor user = actor_at(monitor, thread, use, "the undefined value is used here");
    Actor reader = actor_at(monitor, thread, shuffle, NULL);
    reader.has_thread = false;
    report_meeting(monitor, FINDING_WARP_MASK,
                   "this shuffle reads from a lane that does not take part", reader, user);
}
