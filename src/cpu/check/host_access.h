// Judges the accesses of the host that watch.c catches. Needs no lock.
#ifndef HEDDLE_CPU_CHECK_HOST_ACCESS_H
#define HEDDLE_CPU_CHECK_HOST_ACCESS_H

#include "cpu/check/ledger.h"

typedef struct HostAccess {
    uint64_t address;
    size_t size;
    bool is_write;
    const void
        *instruction; // that faulted; NULL for a system call that the thread is about to make
} HostAccess;

// Reports the access if it is a mistake, and says whether it is.
bool host_access_judge(const Tracked *tracked, const HostAccess *access);
// For a fault. The C library would abort the program next, and not say where.
void host_access_stop_if_in_free(const Tracked *tracked, const HostAccess *access);

#endif
