// Catches the host at memory that it should not touch, by protecting pages.
//
// While the device is idle, device memory has no access. Nor have the pages of shared memory that
// an operation has used and the host has not waited for, or that were freed lately. A fault there
// is reported if that very byte is at fault; either way the memory is opened, and the program goes
// on. A system call would fail instead, and system_calls.h knows only the usual ones, so a page
// stays open if it has room for a buffer that the host may use.
#ifndef HEDDLE_CPU_CHECK_WATCH_H
#define HEDDLE_CPU_CHECK_WATCH_H

#include <stdbool.h>
#include <sys/uio.h>

typedef struct Tracked Tracked;

void watch_start(void);

// Before a system call: judges its access to the buffers, and opens those that the host shares. If
// there are any it returns true, and they stay open until watch_take_back, which keeps errno.
bool watch_lend(const struct iovec *buffers, int count, bool is_write);
void watch_take_back(void);

// These need the device's lock.

// Makes all memory accessible, for the device or the driver.
void watch_open(void);
// The host has waited for something, so that some pages may need no more protection.
void watch_review(void);
void watch_freed(const Tracked *tracked);
// For when the device is idle. Does nothing unless one of the above was called since.
void watch_close(void);

#endif
