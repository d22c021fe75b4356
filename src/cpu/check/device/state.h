// What the files of the checker's device side share.
//
// Order between threads is judged by CUDA's memory model, and not by the order in which they ran.
// Each block has a clock, which goes forward when its threads synchronise. An access is ordered
// before a thread if it is older than the last barrier, or the last meeting of their warp, or if
// the thread has knowledge of it by way of fences and atomics.
#ifndef HEDDLE_CPU_CHECK_DEVICE_STATE_H
#define HEDDLE_CPU_CHECK_DEVICE_STATE_H

#include "cpu/check/device/history.h"
#include "cpu/check/device/knowledge.h"
#include "cpu/check/device/monitor.h"
#include "cpu/check/device/record.h"
#include "cpu/check/device/report.h"
#include "cpu/check/ledger.h"
#include "cpu/check/order.h"
#include "cpu/services/services.h"

enum { RECENT_COUNT = 64, OBSERVED_COUNT = 16 };

typedef enum Distance { IN_WARP, IN_BLOCK, IN_GRID, BETWEEN_STREAMS, DISTANCE_COUNT } Distance;

// For each site, the findings that it has given.
typedef enum Verdict {
    VERDICT_ADDRESS = 1 << 0,
    VERDICT_UNDEFINED = 1 << 1,
    VERDICT_MEETING = 1 << 2,
    VERDICT_RACE = 1 << 3, // shifted by a Distance
} Verdict;

// Lasts from a kernel's first launch on.
typedef struct KernelMonitor {
    _Atomic uint8_t *verdicts;
    // Findings that explain others.
    _Atomic bool has_bad_meeting, has_suspect_shared;
} KernelMonitor;

// A thread's access to memory, for messages.
typedef struct Touch {
    uint32_t site, thread;
    uint64_t address;          // or the offset in shared memory
    const Tracked *allocation; // NULL for shared memory
} Touch;

typedef struct HeldRead {
    Touch touch;
    uint64_t block;
    uint32_t use_site, user;
} HeldRead;

struct GridMonitor {
    const CheckKernel *kernel;
    KernelMonitor *lasting;
    const Launch *launch;
    const Operation *operation;
    Episode *episode;
    uint32_t first_live; // serials below it are ordered before the whole grid
    // The allocations that it may write, unless it may write any.
    bool writes_anywhere;
    LIST(const Tracked *) outputs;
    // It has read a word by which the host could have told it something.
    _Atomic bool may_have_heard;
    // Reads of what was never written wait for the end of the grid, since a race may explain them.
    pthread_mutex_t lock;
    Arena arena;
    LIST(HeldRead) unwritten_reads;
};

typedef struct HeldRace {
    Touch touch;
    Record other;      // without a spread
    uint32_t interval; // the last barrier before it
    Distance distance;
    bool follows_flag; // the block had used one by then
} HeldRace;

// What a thread, or all of a block's, may pass on with an atomic or has been passed.
typedef enum Store {
    STORE_ACQUIRED,
    STORE_SEEN,       // is acquired by the next fence
    STORE_FOR_BLOCK,  // was fenced for the block
    STORE_FOR_DEVICE, // was fenced for all
    STORE_COUNT
} Store;

typedef struct PendingCopy {
    uint32_t thread, group, offset, size;
} PendingCopy;

typedef struct Warp {
    uint32_t lanes;       // that exist
    uint32_t time;        // when all of them last met
    uint32_t last_access; // its time
    uint32_t pair_time;   // when some of them last met; `pairs` holds if that is later than `time`
    uint32_t knowing;     // lanes with anything in their stores
    // Lanes at a barrier, and those at a warp operation that still lacks some whom it names. They
    // are known to have left it when they are next seen.
    uint32_t at_barrier, at_counted_barrier, at_operation;
    uint32_t bypassed, missed_barrier;
    LIST(PendingCopy) copies;
} Warp;

typedef struct Waiter {
    uint32_t operation_site, named; // of a warp operation
    uint32_t barrier_site, barrier; // of a counted barrier
    uint32_t bypass_site;           // where the thread went round a barrier
} Waiter;

// A block's. What comes before `warps` starts as zero.
struct Monitor {
    GridMonitor *grid; // NULL between blocks
    NativeBlock *block;
    const CheckSite *sites;
    uint64_t index;
    uint32_t serial, warp_count, shared_size;
    Arena arena;

    uint32_t now, barrier_time;
    uint32_t open_barrier, last_barrier; // their sites plus one
    uint32_t last_arrival;               // a thread that came to the latest
    uint32_t ordered_operation;          // the last that was found to precede the grid

    bool has_knowledge;
    Knowledge *common[STORE_COUNT], *at_barriers[BARRIER_COUNT];
    const void *observed[OBSERVED_COUNT]; // some of the places that it has read atomically
    Table released;                       // by address, for this block alone

    LIST(Touch) undefined; // by origin, less one
    LIST(HeldRace) races;
    uint64_t bad_access_count;
    uint64_t examined; // the variables that have been looked over since the last barrier

    bool has_used_flags; // or locks: atomic or volatile words that could hand data over
    bool has_polled, has_changed_memory; // since it last stalled
    Touch last_poll;
    uint64_t stall_round;
    struct PageLock *held_lock; // see locks.h

    Warp warps[MAX_BLOCK_WARPS];
    Shadow *shared;
    size_t noted_frame_size;             // a block's frame moves only to grow
    uint32_t *origins;                   // of the words of shared memory
    const Tracked *recent[RECENT_COUNT]; // by site
    _Alignas(16) uint64_t spare[2];      // takes the atomics that have a bad address
    Waiter waiters[MAX_BLOCK_THREADS];
    uint32_t groups[MAX_BLOCK_THREADS]; // of asynchronous copies, so far
    Knowledge *stores[STORE_COUNT][MAX_BLOCK_THREADS];
    // [thread][lane]: the time before which that lane's accesses are ordered before the thread's.
    uint32_t pairs[MAX_BLOCK_THREADS][WARP_SIZE];
};

// Where an access falls.
typedef struct Target {
    char *bytes;
    Shadow *shadow; // NULL for memory that is not watched
    size_t offset;  // in the shadow
    const Tracked *allocation;
} Target;

// A warp's access, or that of some of its lanes.
typedef struct Access {
    Monitor *monitor;
    const CheckSite *site;
    uint32_t site_index, first_thread;
    uint64_t (*rows)[WARP_SIZE];
} Access;

// Whether the finding is the site's first of its kind.
static inline bool give_verdict(const GridMonitor *grid, uint32_t site, Verdict verdict) {
    _Atomic uint8_t *verdicts = &grid->lasting->verdicts[site];
    return !(*verdicts & verdict) && !(atomic_fetch_or(verdicts, verdict) & verdict);
}

static inline bool is_in_grid(const GridMonitor *grid, uint32_t serial) {
    return serial - grid->episode->first_serial < grid->episode->serial_count;
}

static inline uint32_t last_serial(const GridMonitor *grid) {
    return grid->episode->first_serial + grid->episode->serial_count - 1;
}

static inline bool is_shared(const Target *target) { return target->shadow && !target->allocation; }

static inline Touch touch_of(const Access *access, const Target *target, unsigned lane) {
    return (Touch){access->site_index, access->first_thread + lane,
                   is_shared(target) ? target->offset : (uintptr_t)target->bytes,
                   target->allocation};
}

static inline const void **observed_entry(Monitor *monitor, const void *bytes) {
    return &monitor->observed[(uintptr_t)bytes / WORD_SIZE % OBSERVED_COUNT];
}

// monitor.c
bool was_local_memory(uint64_t address);

// meetings.c
void settle(Monitor *monitor, uint32_t first_thread, uint32_t mask);
void settle_block(Monitor *monitor);
void report_absent_lane(Monitor *monitor, uint32_t shuffle, uint32_t use, uint32_t thread);

// Begins a service for lanes that have gone on from wherever they waited.
static inline Monitor *enter(NativeBlock *block, uint32_t first_thread, uint32_t mask) {
    Monitor *monitor = block_of(block)->monitor;
    const Warp *warp = &monitor->warps[first_thread / WARP_SIZE];
    if (mask & (warp->at_barrier | warp->at_counted_barrier | warp->at_operation))
        settle(monitor, first_thread, mask);
    return monitor;
}

// ordering.c
bool is_ordered(Monitor *monitor, uint32_t thread, uint32_t serial, uint32_t other, uint32_t time);
void order_block(Monitor *monitor);
void order_lanes(Monitor *monitor, uint32_t first_thread, uint32_t lanes);
void arrive_at_counted_barrier(Monitor *monitor, uint32_t first_thread, uint32_t lanes,
                               unsigned id);
void leave_counted_barrier(Monitor *monitor, uint32_t thread, unsigned id);
void release_at(const Access *access, const Target *target, unsigned lane);
void acquire_at(const Access *access, unsigned lane, const void *address, bool is_shared);
void forget_knowledge(Monitor *monitor);
// For when all that went before is ordered before all that follows.
void forget_releases(void);

static inline Access access_of(NativeBlock *block, uint32_t first_thread, uint32_t mask,
                               uint64_t (*rows)[WARP_SIZE]) {
    Monitor *monitor = enter(block, first_thread, mask);
    uint32_t site = rows[CHECK_SITE_ROW][0];
    return (Access){monitor, &monitor->sites[site], site, first_thread, rows};
}

// For a record of the access, but for its bytes. The warp's next meeting then takes the clock on.
static inline uint32_t what_of(const Access *access) {
    access->monitor->warps[access->first_thread / WARP_SIZE].last_access = access->monitor->now;
    return access->site_index << SITE_SHIFT | access->site->scope << SCOPE_SHIFT |
           (access->site->flags & SITE_WRITES ? RECORD_WRITES : 0);
}

// bounds.c
// Fails unless the address is aligned for the access, and `size` bytes from it are in bounds.
bool find_target(const Access *access, uint64_t address, uint64_t source, size_t size,
                 Target *target);
// Returns the bytes if they can be read all the same, so that the program goes on as it would have.
const void *report_bad_address(const Access *access, unsigned lane);

// races.c
// The caller holds the lock of global memory. `is_silent` says that a write changes nothing.
void note_access(const Access *access, const Target *target, unsigned lane, bool is_silent);

// race_reports.c
// Races wait for the end of the block, since a divergent barrier may explain them.
void report_races(Monitor *monitor);
void report_race_of_operation(const Operation *operation, const Tracked *allocation,
                              uint64_t address, bool is_write, Record other);

// undefined.c
// Gives the origin of a piece that has no defined byte, or 0 if it is only padding being copied.
uint32_t origin_of_piece(const Access *access, const Target *target, unsigned lane, unsigned piece);
// Keep the flags of abi/checked_kernel.h. The first is for a load that is undisturbed.
void examine_variable(Monitor *monitor, uint64_t source);
void doubt_variables(const Monitor *monitor);
void use_undefined(Monitor *monitor, uint32_t origin, uint32_t site, uint32_t thread);
void report_unwritten_reads(GridMonitor *grid);

// fresh.c: before each of the grid's accesses to an allocation whose shadow is fresh.
void notice_host_writes(const GridMonitor *grid, const Tracked *allocation);

// copies.c
void begin_copy(const Access *access, const Target *target, unsigned lane);
void report_early_use(const Access *access, const Target *target, unsigned lane);

// deadlock.c
void note_progress_of_blocks(int change);

#endif
