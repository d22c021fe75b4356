// Where the driver meets the checker, under `heddle check`. Call these only if check_is_on().
//
// Order is judged by what the program asked for, not by what happened. So a call that queues work
// may as well wait until the device is idle or stuck, and then the host has the memory to itself:
// see watch.h.
#ifndef HEDDLE_CPU_CHECK_CHECK_H
#define HEDDLE_CPU_CHECK_CHECK_H

#include "cpu/engine/task.h"
#include "cpu/tool.h"

static inline bool check_is_on(void) { return tool_mode() == MODE_CHECK; }

// From cuInit, before the lock is taken.
void check_start(void);
// At the two ends of each API call. The second may give up the lock.
void check_enter(void);
void check_leave(void);

void check_task_queued(Task *task);
// Once all of its dependencies are done, before its work starts.
void check_task_begins(Task *task);

// A launch has ended in a fault that no finding explains; `words` are as in "ran an illegal
// instruction".
void check_report_crash(const Task *task, const char *words);

// The task whose work the calling thread is running, or NULL. These need no lock.
void check_set_running_task(Task *task);
Task *check_running_task(void);
// How many of the program's threads have ever called the API.
unsigned check_host_thread_count(void);

#endif
