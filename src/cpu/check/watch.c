#include "cpu/check/watch.h"

#include "base/guard.h"
#include "base/pages.h"
#include "base/table.h"
#include "cpu/check/finding.h"
#include "cpu/check/host_access.h"
#include "cpu/check/order.h"
#include "cpu/check/zone.h"

#include <errno.h>

enum {
    OPENING_STEP = 64 << 20,
    RECENTLY_FREED = 16,
    GUARDED_HEADERS = 16,
    // Bytes are sampled this far apart, and twice as many are room for a buffer.
    SAMPLE_STEP = 64,
    // One this small holds results, and stdio would not hand a part of it to the system.
    SMALL_ALLOCATION = 4096,
    MAX_STEPS = 256,
    STEP_NANOSECONDS = 20000, // about
    // Each splits a mapping, of which a process may have only so many.
    MAX_GUARDED_RANGES = 4096,
    // Once protection has taken this long, and this share of the run, a call that has been made
    // many times no longer gets it.
    FREE_NANOSECONDS = 250000000,
    SHARE_OF_TIME = 8,
    CLOSINGS_PER_CALL = 8,
};

typedef struct Range {
    uint64_t start, end;
} Range;

typedef struct Guard {
    Range range;
    PageAccess access;
} Guard;

// The handler of faults takes the lock too, so nothing that holds it touches the program's memory.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    Arena arena;
    // For each zone, how far it has ever been opened.
    size_t extent[ZONE_COUNT];
    bool is_device_open, is_due;
    LIST(Guard) guarded;
    // While system calls have been lent memory, guards are lifted or not yet applied.
    size_t loan_count;
    bool has_open_guards;
    // The address of the access that is being let through, and how many were since the closing.
    uint64_t stepped, step_count;
    const Tracked *freed[RECENTLY_FREED];
    size_t freed_count;
    uint64_t began;
    _Atomic uint64_t spent;
    Table closings; // by the call's trace
} watch;

static bool protect(Range range, PageAccess access) {
    return range.start >= range.end ||
           pages_protect((void *)range.start, range.end - range.start, access);
}

static void open_range(Range range) {
    if (!protect(range, PAGES_READ_WRITE)) check_out_of_memory();
}

static Range range_of_zone(size_t index) {
    return (Range){zones[index].start, zones[index].start + watch.extent[index]};
}

static Range pages_around(uint64_t start, size_t size) {
    return (Range){round_down(start, page_size()), round_up(start + size, page_size())};
}

// Registered memory may have been unmapped meanwhile, so a failure is no harm.
static void open_guarded(void) {
    while (watch.guarded.count) protect(LIST_POP(&watch.guarded).range, PAGES_READ_WRITE);
}

static void open_all(void) {
    open_guarded();
    for (size_t i = 0; i < ZONE_COUNT; i++) {
        const Zone *zone = &zones[i];
        size_t extent = MINIMUM(round_up(zone->next - zone->start, OPENING_STEP), zone->size);
        bool is_open = extent == watch.extent[i] && (i != ZONE_DEVICE || watch.is_device_open);
        watch.extent[i] = extent;
        if (!is_open) open_range(range_of_zone(i));
    }
    watch.is_device_open = true;
}

void watch_open(void) {
    uint64_t began = time_now();
    pthread_mutex_lock(&lock);
    open_all();
    pthread_mutex_unlock(&lock);
    watch.is_due = true;
    watch.spent += time_now() - began;
}

void watch_review(void) { watch.is_due = true; }

void watch_freed(const Tracked *tracked) {
    watch.freed[watch.freed_count++ % RECENTLY_FREED] = tracked;
}

static void apply(Guard guard) {
    if (watch.loan_count)
        watch.has_open_guards = true;
    else
        protect(guard.range, guard.access);
}

static void guard(Range range, PageAccess access) {
    if (access == PAGES_READ_WRITE || watch.guarded.count == MAX_GUARDED_RANGES) return;
    LIST_PUSH(&watch.arena, &watch.guarded, (Guard){range, access});
    apply((Guard){range, access});
}

// Whether the host may not make this access to some byte of the range.
static bool is_pending(const Tracked *tracked, uint64_t start, size_t size, bool is_write) {
    return shadow_find_pending(order_host(), tracked, start, size, is_write);
}

// Bytes outside the allocation are not the host's to use.
static bool is_usable(const Tracked *tracked, uint64_t address, bool is_write) {
    return tracked_holds(tracked, address, 1) && !is_pending(tracked, address, 1, is_write);
}

static bool needs_guard(const Tracked *tracked, Range page, bool is_write) {
    if (tracked->size <= SMALL_ALLOCATION)
        return is_pending(tracked, tracked->start, tracked->size, is_write);
    // A buffer may have only its last or first bytes in this page.
    uint64_t end = MINIMUM(page.end, tracked->start + tracked->size);
    if (is_usable(tracked, end - 1, is_write) && is_usable(tracked, end + SAMPLE_STEP, is_write))
        return false;
    bool was_usable = is_usable(tracked, page.start - SAMPLE_STEP, is_write);
    for (uint64_t address = page.start; address < end; address += SAMPLE_STEP) {
        bool is_now_usable = is_usable(tracked, address, is_write);
        if (was_usable && is_now_usable) return false;
        was_usable = is_now_usable;
    }
    return true;
}

static void guard_pending(const Tracked *tracked) {
    if (!shadow_may_be_pending(order_host(), tracked, true)) return;
    bool may_be_written = shadow_may_be_pending(order_host(), tracked, false);
    size_t size = page_size();
    // Registered memory shares its first and last pages with the rest of the program.
    Range all = tracked->kind == TRACKED_REGISTERED
                    ? (Range){round_up(tracked->start, size),
                              round_down(tracked->start + tracked->size, size)}
                    : pages_around(tracked->start, tracked->size);
    Range run = {all.start, all.start};
    PageAccess of_run = PAGES_READ_WRITE;
    for (; run.end < all.end; run.end += size) {
        Range page = {run.end, run.end + size};
        PageAccess access = may_be_written && needs_guard(tracked, page, false) ? PAGES_NO_ACCESS
                            : needs_guard(tracked, page, true)                  ? PAGES_READ
                                                                                : PAGES_READ_WRITE;
        if (access == of_run) continue;
        guard(run, of_run);
        run.start = run.end;
        of_run = access;
    }
    guard(run, of_run);
}

// So that free or delete of such memory faults, as it does for the device's.
static void guard_headers(void) {
    size_t count = 0;
    CHAIN_EACH (Tracked, tracked, ledger_shared(), link) {
        if (tracked->kind != TRACKED_MANAGED && tracked->kind != TRACKED_PINNED) continue;
        if (count++ == GUARDED_HEADERS) return;
        guard(pages_around(tracked->start - 1, 1), PAGES_NO_ACCESS);
    }
}

static bool can_afford(uint64_t now) {
    if (watch.spent < FREE_NANOSECONDS + (now - watch.began) / SHARE_OF_TIME) return true;
    const Trace *call = trace_here();
    void **closings = table_place(&watch.arena, &watch.closings, &call, sizeof call);
    *closings = (void *)((uintptr_t)*closings + 1);
    return (uintptr_t)*closings <= CLOSINGS_PER_CALL;
}

void watch_close(void) {
    if (!watch.is_due) return;
    watch.is_due = false;
    uint64_t began = time_now();
    bool is_afforded = can_afford(began);
    pthread_mutex_lock(&lock);
    open_guarded();
    if (is_afforded) {
        guard_install();
        watch.step_count = 0;
        if (watch.is_device_open) protect(range_of_zone(ZONE_DEVICE), PAGES_NO_ACCESS);
        watch.is_device_open = false;
        CHAIN_EACH (Tracked, tracked, ledger_shared(), link) guard_pending(tracked);
        guard_headers();
        for (size_t i = 0; i < MINIMUM(watch.freed_count, RECENTLY_FREED); i++)
            guard(pages_around(watch.freed[i]->start, watch.freed[i]->size), PAGES_NO_ACCESS);
    }
    pthread_mutex_unlock(&lock);
    if (is_afforded) watch.spent += time_now() - began;
}

static const Guard *guard_at(uint64_t address) {
    LIST_EACH (each, &watch.guarded)
        if (address >= each->range.start && address < each->range.end) return each;
    return NULL;
}

static void guard_again(void) {
    pthread_mutex_lock(&lock);
    const Guard *found = guard_at(watch.stepped);
    if (found) apply((Guard){pages_around(watch.stepped, 1), found->access});
    pthread_mutex_unlock(&lock);
}

// An access that is no mistake is let through alone, a few times, since the next may be one.
static bool open_for(const Tracked *tracked, const Fault *fault, bool is_mistake) {
    bool is_guarded = guard_at(fault->address);
    if (tracked->kind == TRACKED_REGISTERED && !is_guarded) return false;
    if (is_guarded && !is_mistake && watch.step_count++ < MAX_STEPS &&
        guard_step(fault, guard_again)) {
        watch.stepped = fault->address;
        watch.spent += STEP_NANOSECONDS;
    }
    if (is_mistake && tracked->kind != TRACKED_REGISTERED)
        protect(pages_around(tracked->start, tracked->size), PAGES_READ_WRITE);
    return protect(pages_around(fault->address, 1), PAGES_READ_WRITE);
}

static bool mend(const Fault *fault) {
    // Another thread may have opened the page since the fault, so each gets one more try.
    static _Thread_local __attribute__((tls_model("initial-exec"))) uint64_t retried;
    const Tracked *tracked = ledger_find(fault->address);
    if (!tracked || tracked->kind == TRACKED_MAPPED ||
        fault->address == (uintptr_t)fault->instruction)
        return false;
    HostAccess access = {fault->address, 1, fault->is_write, fault->instruction};
    host_access_stop_if_in_free(tracked, &access);
    bool is_mistake = host_access_judge(tracked, &access);
    pthread_mutex_lock(&lock);
    bool is_open = open_for(tracked, fault, is_mistake);
    pthread_mutex_unlock(&lock);
    bool may_retry = is_open || retried != fault->address;
    retried = is_open ? 0 : fault->address;
    return may_retry;
}

static void lift_guards(Range range) {
    LIST_EACH (each, &watch.guarded) {
        if (each->range.end <= range.start || each->range.start >= range.end) continue;
        protect(each->range, PAGES_READ_WRITE);
        watch.has_open_guards = true;
    }
}

bool watch_lend(const struct iovec *buffers, int count, bool is_write) {
    bool is_lent = false;
    for (int i = 0; buffers && i < count && the_device.is_ready; i++) {
        HostAccess access = {(uintptr_t)buffers[i].iov_base, buffers[i].iov_len,
                             .is_write = is_write};
        const Tracked *tracked = access.size ? ledger_find(access.address) : NULL;
        if (!tracked || tracked->kind == TRACKED_MAPPED ||
            !tracked_holds(tracked, access.address, 1))
            continue;
        host_access_judge(tracked, &access);
        if (!tracked_is_shared(tracked)) continue;
        pthread_mutex_lock(&lock);
        watch.loan_count += !is_lent;
        is_lent = true;
        lift_guards(
            pages_around(access.address, tracked_share(tracked, access.address, access.size)));
        pthread_mutex_unlock(&lock);
    }
    return is_lent;
}

void watch_take_back(void) {
    int saved = errno;
    pthread_mutex_lock(&lock);
    if (--watch.loan_count == 0 && watch.has_open_guards) {
        watch.has_open_guards = false;
        LIST_EACH (each, &watch.guarded) apply(*each);
    }
    pthread_mutex_unlock(&lock);
    errno = saved;
}

// The child has no device, and may use its copy of the memory as it likes.
static void open_in_child(void) {
    pthread_mutex_init(&lock, NULL);
    open_all();
}

void watch_start(void) {
    watch.began = time_now();
    guard_set_mender(mend);
    pthread_atfork(NULL, NULL, open_in_child);
}
