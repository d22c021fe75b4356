// The loads, stores and atomics of a checked kernel. paths.h takes the lanes that it can, a warp at
// a time, and the rest are done here one by one.
#include "cpu/check/device/access.h"

enum { MAX_ACCESS_SIZE = CHECK_MAX_PIECES * CHECK_PIECE_SIZE };

PageLock page_locks[1 << LOCK_BITS];

static const Paths *paths(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return &avx2_paths;
#endif
    return &common_paths;
}

static bool find_lane(const Access *access, unsigned lane, Target *target) {
    return find_target(access, access->rows[CHECK_ADDRESS_ROW][lane],
                       access->rows[CHECK_SOURCE_ROW][lane], access->site->size, target);
}

static void note_poll(const Access *access, const Target *target, unsigned lane) {
    access->monitor->last_poll = touch_of(access, target, lane);
    access->monitor->has_polled = true;
    // A sum that nobody looks at hands nothing over.
    unsigned flags = access->site->flags;
    if (!(flags & SITE_READS && flags & SITE_WRITES) || flags & (SITE_IS_OBSERVED | SITE_REPLACES))
        access->monitor->has_used_flags = true;
}

// Results replace the operands, but only in the lane's own column.
static void load_lane(const Access *access, unsigned lane) {
    const CheckSite *site = access->site;
    Target target;
    if (!find_lane(access, lane, &target)) {
        const char *stale = report_bad_address(access, lane);
        for (size_t i = 0; i < piece_count(site); i++)
            access->rows[i][lane] =
                stale ? read_piece(stale + i * site->piece_size, site->piece_size) : 0;
        return;
    }
    _Alignas(uint32_t) char data[MAX_ACCESS_SIZE];
    lock_page(access->monitor, &target);
    if (!is_shared(&target) || !(site->flags & SITE_IS_UNDISTURBED))
        note_access(access, &target, lane, false);
    memcpy(data, target.bytes, site->size);
    unlock_page(access->monitor);
    for (unsigned i = 0; i < piece_count(site); i++) {
        uint32_t piece = read_piece(data + (size_t)i * site->piece_size, site->piece_size);
        access->rows[i][lane] = (uint64_t)origin_of_piece(access, &target, lane, i) << 32 | piece;
    }
    if (!site->scope) return;
    note_poll(access, &target, lane);
    acquire_at(access, lane, target.bytes, is_shared(&target));
}

// What is undefined stays so in shared memory. Anywhere else it is a result.
static void define_piece(const Access *access, const Target *target, unsigned lane, size_t offset,
                         uint32_t origin) {
    Shadow *shadow = target->shadow;
    if (origin && !is_shared(target))
        use_undefined(access->monitor, origin, access->site_index, access->first_thread + lane);
    if (!shadow || shadow->is_written) return;
    size_t word = offset / WORD_SIZE;
    unsigned bytes = bytes_within(word, offset, offset + access->site->piece_size);
    uint8_t *state = &shadow->states[word];
    if (origin && is_shared(target)) {
        doubt_variables(access->monitor);
        access->monitor->origins[word] = origin;
        *state = (*state & ~bytes) | STATE_HAS_ORIGIN;
    } else if (((*state |= bytes) & ALL_BYTES) == ALL_BYTES) {
        *state &= ~STATE_HAS_ORIGIN;
    }
}

static void store_lane(const Access *access, unsigned lane) {
    const CheckSite *site = access->site;
    Target target;
    if (!find_lane(access, lane, &target)) {
        report_bad_address(access, lane);
        return;
    }
    _Alignas(uint32_t) char data[MAX_ACCESS_SIZE];
    for (size_t i = 0; i < piece_count(site); i++)
        write_piece(data + i * site->piece_size, site->piece_size,
                    access->rows[CHECK_DATA_ROW + i][lane]);
    if (site->scope) release_at(access, &target, lane);
    lock_page(access->monitor, &target);
    bool is_silent = !memcmp(target.bytes, data, site->size);
    note_access(access, &target, lane, is_silent && !(site->flags & SITE_UPDATES));
    for (unsigned i = 0; i < piece_count(site); i++)
        define_piece(access, &target, lane, target.offset + (size_t)i * site->piece_size,
                     access->rows[CHECK_DATA_ROW + i][lane] >> 32);
    if (!is_silent) {
        memcpy(target.bytes, data, site->size);
        access->monitor->has_changed_memory = true;
    }
    unlock_page(access->monitor);
    if (site->flags & SITE_IS_ASYNC) begin_copy(access, &target, lane);
}

DEFINE_SERVICE(check_load) {
    Access access = access_of(block, first_thread, mask, rows);
    if (access.site->space == CHECK_SHARED && access.site->flags & SITE_IS_UNDISTURBED)
        examine_variable(access.monitor, rows[CHECK_SOURCE_ROW][__builtin_ctz(mask)]);
    EACH_LANE (lane, paths()->load(&access, mask)) load_lane(&access, lane);
}

DEFINE_SERVICE(check_store) {
    Access access = access_of(block, first_thread, mask, rows);
    EACH_LANE (lane, paths()->store(&access, mask)) store_lane(&access, lane);
}

// Leaves the address that the kernel is to use, and the origin of what it will find there.
static void prepare_atomic(const Access *access, unsigned lane) {
    const CheckSite *site = access->site;
    Monitor *monitor = access->monitor;
    uint64_t address = access->rows[CHECK_ADDRESS_ROW][lane];
    uint32_t origin = 0;
    Target target;
    if (find_lane(access, lane, &target)) {
        release_at(access, &target, lane);
        note_poll(access, &target, lane);
        lock_page(access->monitor, &target);
        note_access(access, &target, lane, false);
        origin = origin_of_piece(access, &target, lane, 0);
        for (unsigned done = 0; origin && done < site->size; done += site->piece_size)
            define_piece(access, &target, lane, target.offset + done, 0);
        unlock_page(access->monitor);
    } else {
        report_bad_address(access, lane);
        address = site->space == CHECK_SHARED ? -(uint64_t)sizeof monitor->spare
                                              : (uintptr_t)monitor->spare;
    }
    if (origin && !(site->flags & SITE_REPLACES))
        use_undefined(monitor, origin, access->site_index, access->first_thread + lane);
    access->rows[0][lane] = address;
    access->rows[1][lane] = origin;
}

DEFINE_SERVICE(check_atomic) {
    Access access = access_of(block, first_thread, mask, rows);
    EACH_LANE (lane, paths()->atomic(&access, mask)) prepare_atomic(&access, lane);
    access.monitor->has_changed_memory |= !(access.site->flags & SITE_IS_OBSERVED);
}

DEFINE_SERVICE(check_observe) {
    Access access = access_of(block, first_thread, mask, rows);
    Monitor *monitor = access.monitor;
    EACH_LANE (lane, mask) {
        const char *bytes = (const char *)(uintptr_t)rows[CHECK_ADDRESS_ROW][lane];
        if (access.site->space == CHECK_SHARED) bytes += (uintptr_t)block->shared;
        if (!monitor->has_changed_memory)
            monitor->has_changed_memory = memcmp(bytes, &rows[2][lane], access.site->size) != 0;
        acquire_at(&access, lane, bytes, access.site->space == CHECK_SHARED);
    }
}
