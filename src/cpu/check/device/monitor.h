// The checker's view of running grids and blocks. The code that launches them calls these, and only
// under `heddle check`.
#ifndef HEDDLE_CPU_CHECK_DEVICE_MONITOR_H
#define HEDDLE_CPU_CHECK_DEVICE_MONITOR_H

#include "cpu/launch/block.h"

typedef struct GridMonitor GridMonitor;
typedef struct Monitor Monitor;

// With the device's lock.
GridMonitor *monitor_begin_grid(const Task *task);
void monitor_end_grid(GridMonitor *grid);

// Once the block has its index.
void monitor_begin_block(GridMonitor *grid, Block *block);
// Also for a block that was abandoned. Does nothing if it has ended already, or is NULL.
void monitor_end_block(Block *block);
// The block only polls. Does not return if nothing can ever answer it.
void monitor_stall(Block *block);
// One begins, with 1, or ends, with -1. Needs no lock.
void monitor_note_host_function(int change);
// All of the block's threads wait for each other.
_Noreturn void monitor_deadlock(Block *block);
void monitor_destroy(Monitor *monitor);

#endif
