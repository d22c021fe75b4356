// Runs the threads of a block whose kernel has resume points. Needs no lock.
#ifndef HEDDLE_CPU_LAUNCH_SCHEDULE_H
#define HEDDLE_CPU_LAUNCH_SCHEDULE_H

#include "abi/kernel.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Schedule Schedule;

typedef enum BlockState {
    BLOCK_FINISHED,
    // Threads have polled for a while, and none has exited; the block may be waiting for another.
    BLOCK_STALLED,
    BLOCK_DEADLOCKED,
} BlockState;

size_t schedule_size(const NativeKernel *kernel);
// Puts every thread at the kernel's entry.
void schedule_begin(Schedule *schedule, const NativeKernel *kernel, NativeBlock *block);
// With patience the block polls for some microseconds before it counts as stalled, and without,
// only twice.
BlockState schedule_run(Schedule *schedule, bool has_patience);

#endif
