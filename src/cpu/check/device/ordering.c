// Who is ordered before whom.
//
// A fence puts what the thread has done so far into its store for the fence's scope. An atomic or
// volatile write leaves the thread's stores at the address, and such a read acquires all that has
// been left there. That is kinder than the letter of PTX, in the ways that CUDA's own samples rely
// on: the reader needs no fence unless it asks for a relaxed load, and after a barrier any thread
// may pass on another's fence.
#include "cpu/check/device/state.h"

// What has been left at addresses of global memory, for all threads.
static struct {
    pthread_mutex_t lock;
    Arena arena;
    Table released;
    _Atomic bool is_used;
} device;

static bool is_ordered_in_block(const Monitor *monitor, uint32_t thread, uint32_t other,
                                uint32_t time) {
    if (thread == other || time < monitor->barrier_time) return true;
    const Warp *warp = &monitor->warps[thread / WARP_SIZE];
    return thread / WARP_SIZE == other / WARP_SIZE &&
           (time < warp->time ||
            (warp->pair_time > warp->time && time < monitor->pairs[thread][other % WARP_SIZE]));
}

static bool precedes_grid(Monitor *monitor, uint32_t serial) {
    if (is_in_grid(monitor->grid, serial)) return false;
    uint32_t operation = history_find(serial)->operation;
    if (operation != monitor->ordered_operation &&
        !order_precedes(operation, monitor->grid->operation))
        return false;
    monitor->ordered_operation = operation;
    return true;
}

bool is_ordered(Monitor *monitor, uint32_t thread, uint32_t serial, uint32_t other, uint32_t time) {
    if (time == LAST_TIME ||
        (serial == monitor->serial ? is_ordered_in_block(monitor, thread, other, time)
                                   : precedes_grid(monitor, serial)))
        return true;
    return monitor->has_knowledge &&
           (knowledge_covers(monitor->common[STORE_ACQUIRED], serial, other, time) ||
            knowledge_covers(monitor->stores[STORE_ACQUIRED][thread], serial, other, time));
}

// Returns a time that is later than all of the warp's accesses so far.
static uint32_t tick(Monitor *monitor, const Warp *warp) {
    if (monitor->now < LAST_TIME && (!warp || warp->last_access == monitor->now)) monitor->now++;
    return monitor->now;
}

static void learn(Monitor *monitor, uint32_t thread, Store store, Knowledge *knowledge) {
    if (!knowledge) return;
    knowledge_join(&monitor->stores[store][thread], knowledge);
    monitor->warps[thread / WARP_SIZE].knowing |= 1U << thread % WARP_SIZE;
    monitor->has_knowledge = true;
}

static void gather(Monitor *monitor, uint32_t first_thread, uint32_t lanes, Store store,
                   Knowledge **sum) {
    const Knowledge *last = NULL;
    EACH_LANE (lane, lanes & monitor->warps[first_thread / WARP_SIZE].knowing) {
        Knowledge *own = monitor->stores[store][first_thread + lane];
        if (own != last) knowledge_join(sum, own);
        last = own;
    }
}

static void empty_stores(Monitor *monitor, uint32_t first_thread) {
    Warp *warp = &monitor->warps[first_thread / WARP_SIZE];
    EACH_LANE (lane, warp->knowing)
        for (Store store = 0; store < STORE_COUNT; store++)
            knowledge_forget(&monitor->stores[store][first_thread + lane]);
    warp->knowing = 0;
}

void order_block(Monitor *monitor) {
    monitor->barrier_time = tick(monitor, NULL);
    monitor->examined = 0;
    atomic_store_explicit(&monitor->shared->last_other_write, 0, memory_order_relaxed);
    for (uint32_t warp = 0; monitor->has_knowledge && warp < monitor->warp_count; warp++) {
        for (Store store = 0; store < STORE_COUNT; store++)
            gather(monitor, warp * WARP_SIZE, UINT32_MAX, store, &monitor->common[store]);
        empty_stores(monitor, warp * WARP_SIZE);
    }
}

static void order_pairs(Monitor *monitor, uint32_t first_thread, uint32_t lanes, uint32_t time) {
    Warp *warp = &monitor->warps[first_thread / WARP_SIZE];
    uint32_t (*pairs)[WARP_SIZE] = monitor->pairs + first_thread, row[WARP_SIZE] = {0};
    if (warp->pair_time <= warp->time) memset(pairs, 0, WARP_SIZE * sizeof row);
    warp->pair_time = time;
    EACH_LANE (lane, lanes)
        for (unsigned other = 0; other < WARP_SIZE; other++)
            row[other] = MAXIMUM(row[other], pairs[lane][other]);
    EACH_LANE (lane, lanes) row[lane] = time;
    EACH_LANE (lane, lanes) memcpy(pairs[lane], row, sizeof row);
}

void order_lanes(Monitor *monitor, uint32_t first_thread, uint32_t lanes) {
    Warp *warp = &monitor->warps[first_thread / WARP_SIZE];
    if (lanes == warp->lanes)
        warp->time = tick(monitor, warp);
    else if (warp->last_access >= warp->time)
        order_pairs(monitor, first_thread, lanes, tick(monitor, warp));
    for (Store store = 0; lanes & warp->knowing && store < STORE_COUNT; store++) {
        Knowledge *sum = NULL;
        gather(monitor, first_thread, lanes, store, &sum);
        EACH_LANE (lane, lanes) learn(monitor, first_thread + lane, store, sum);
        knowledge_forget(&sum);
    }
}

// What the lanes have done, and what they know of their warp and block from its meetings.
static Knowledge *past_of(Monitor *monitor, uint32_t first_thread, uint32_t lanes) {
    const Warp *warp = &monitor->warps[first_thread / WARP_SIZE];
    uint32_t now = tick(monitor, warp), serial = monitor->serial;
    uint32_t met = lanes == warp->lanes ? now : MAXIMUM(warp->time, warp->pair_time);
    Knowledge *past = NULL;
    knowledge_add(&past, serial, PARTY_BLOCK, monitor->barrier_time);
    if (met > monitor->barrier_time)
        knowledge_add(&past, serial, PARTY_FIRST_WARP + first_thread / WARP_SIZE, met);
    if (met < now)
        EACH_LANE (lane, lanes) knowledge_add(&past, serial, first_thread + lane, now);
    return past;
}

void arrive_at_counted_barrier(Monitor *monitor, uint32_t first_thread, uint32_t lanes,
                               unsigned id) {
    Knowledge *past = past_of(monitor, first_thread, lanes);
    knowledge_join(&monitor->at_barriers[id], past);
    gather(monitor, first_thread, lanes, STORE_ACQUIRED, &monitor->at_barriers[id]);
    gather(monitor, first_thread, lanes, STORE_FOR_DEVICE, &monitor->common[STORE_FOR_DEVICE]);
    knowledge_forget(&past);
    monitor->has_knowledge = true;
}

void leave_counted_barrier(Monitor *monitor, uint32_t thread, unsigned id) {
    learn(monitor, thread, STORE_ACQUIRED, monitor->at_barriers[id]);
}

static void fence(Monitor *monitor, uint32_t first_thread, uint32_t lanes, CheckScope scope) {
    Knowledge *past = past_of(monitor, first_thread, lanes);
    Store store = scope == SCOPE_BLOCK ? STORE_FOR_BLOCK : STORE_FOR_DEVICE;
    EACH_LANE (lane, lanes) {
        uint32_t thread = first_thread + lane;
        learn(monitor, thread, store, past);
        learn(monitor, thread, STORE_ACQUIRED, monitor->stores[STORE_SEEN][thread]);
        learn(monitor, thread, STORE_ACQUIRED, monitor->common[STORE_SEEN]);
    }
    knowledge_forget(&past);
    if (scope == SCOPE_SYSTEM && !atomic_exchange(&monitor->grid->episode->has_system_fence, true))
        order_signal_host(monitor->grid->operation);
}

DEFINE_SERVICE(check_fence) {
    Monitor *monitor = enter(block, first_thread, mask);
    fence(monitor, first_thread, mask, monitor->sites[rows[CHECK_SITE_ROW][0]].scope);
}

static bool holds(const Monitor *monitor, uint32_t thread, Store store) {
    return monitor->common[store] || monitor->stores[store][thread];
}

static void leave_stores(Monitor *monitor, uint32_t thread, Store store, void **place) {
    Knowledge *left = *place;
    const Store passed[] = {STORE_ACQUIRED, STORE_FOR_DEVICE, store};
    for (size_t i = 0; i < COUNT_OF(passed); i++) {
        knowledge_join(&left, monitor->stores[passed[i]][thread]);
        knowledge_join(&left, monitor->common[passed[i]]);
    }
    *place = left;
}

void release_at(const Access *access, const Target *target, unsigned lane) {
    Monitor *monitor = access->monitor;
    uint32_t thread = access->first_thread + lane;
    if (access->site->flags & SITE_RELEASES)
        fence(monitor, access->first_thread, 1U << lane, access->site->scope);
    if (!monitor->has_knowledge) return;
    if (is_shared(target) || holds(monitor, thread, STORE_FOR_BLOCK))
        leave_stores(
            monitor, thread, STORE_FOR_BLOCK,
            table_place(&monitor->arena, &monitor->released, &target->bytes, sizeof(char *)));
    if (is_shared(target) ||
        !(holds(monitor, thread, STORE_FOR_DEVICE) || holds(monitor, thread, STORE_ACQUIRED)))
        return;
    pthread_mutex_lock(&device.lock);
    device.is_used = true;
    leave_stores(monitor, thread, STORE_FOR_DEVICE,
                 table_place(&device.arena, &device.released, &target->bytes, sizeof(char *)));
    pthread_mutex_unlock(&device.lock);
}

void acquire_at(const Access *access, unsigned lane, const void *address, bool is_shared) {
    Monitor *monitor = access->monitor;
    uint32_t thread = access->first_thread + lane;
    Store store = access->site->flags & SITE_IS_RELAXED ? STORE_SEEN : STORE_ACQUIRED;
    if (!(access->site->flags & SITE_READS_ONCE)) *observed_entry(monitor, address) = address;
    if (monitor->released.count)
        learn(monitor, thread, store, table_find(&monitor->released, &address, sizeof address));
    if (is_shared) return;
    if (!monitor->grid->may_have_heard) monitor->grid->may_have_heard = true;
    if (!device.is_used) return;
    pthread_mutex_lock(&device.lock);
    learn(monitor, thread, store, table_find(&device.released, &address, sizeof address));
    pthread_mutex_unlock(&device.lock);
}

static void forget_table(Table *table) {
    for (size_t i = 0; i < table->capacity; i++) {
        Knowledge *left = table->entries[i].value;
        knowledge_forget(&left);
    }
    *table = (Table){0};
}

void forget_knowledge(Monitor *monitor) {
    if (!monitor->has_knowledge) return;
    for (uint32_t warp = 0; warp < monitor->warp_count; warp++)
        empty_stores(monitor, warp * WARP_SIZE);
    for (Store store = 0; store < STORE_COUNT; store++) knowledge_forget(&monitor->common[store]);
    for (unsigned id = 0; id < BARRIER_COUNT; id++) knowledge_forget(&monitor->at_barriers[id]);
    forget_table(&monitor->released);
    monitor->has_knowledge = false;
}

void forget_releases(void) {
    pthread_mutex_lock(&device.lock);
    forget_table(&device.released);
    arena_free(&device.arena);
    device.is_used = false;
    pthread_mutex_unlock(&device.lock);
}
