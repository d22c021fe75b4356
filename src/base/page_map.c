#include "base/page_map.h"

#include "base/pages.h"

#include <fcntl.h>
#include <unistd.h>

enum { ENTRIES_AT_ONCE = 512 };

// From proc_pid_pagemap(5). mincore would not tell a page that is swapped out from a fresh one.
static const uint64_t PRESENT_OR_SWAPPED = (uint64_t)3 << 62;

static bool read_entries(int file, uintptr_t address, uint64_t *entries, size_t count) {
    off_t place = (off_t)(address / page_size() * sizeof *entries);
    return pread(file, entries, count * sizeof *entries, place) ==
           (ssize_t)(count * sizeof *entries);
}

bool page_map_visit_touched(const void *start, size_t size,
                            void (*visit)(void *data, size_t start, size_t end), void *data) {
    int file = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    // An emulator may have the file and not mean it, so a page that is surely in use is tried.
    uint64_t entries[ENTRIES_AT_ONCE] = {0};
    bool is_known =
        read_entries(file, (uintptr_t)entries, entries, 1) && entries[0] & PRESENT_OR_SWAPPED;
    size_t page = page_size(), count = size / page, run = 0;
    for (size_t i = 0; is_known && i < count; i++) {
        if (i % ENTRIES_AT_ONCE == 0)
            is_known = read_entries(file, (uintptr_t)start + i * page, entries,
                                    count - i < ENTRIES_AT_ONCE ? count - i : ENTRIES_AT_ONCE);
        if (entries[i % ENTRIES_AT_ONCE] & PRESENT_OR_SWAPPED) continue;
        if (run < i) visit(data, run * page, i * page);
        run = i + 1;
    }
    if (is_known && run < count) visit(data, run * page, size);
    close(file);
    return is_known;
}
