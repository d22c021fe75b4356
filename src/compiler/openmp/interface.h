// What the bridge needs of the two OpenMP runtimes' binary interfaces. Neither has a public header.
#ifndef HEDDLE_COMPILER_OPENMP_INTERFACE_H
#define HEDDLE_COMPILER_OPENMP_INTERFACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Most of Clang's calls begin with a source location and a thread's number.
#define CALLER void *place, int32_t thread

typedef struct Task Task;
typedef int32_t TaskBody(int32_t thread, Task *task);

// Clang puts the task's private variables after these.
struct Task {
    void *shared;
    TaskBody *body;
    int32_t part;
    TaskBody *destroy;
};

int omp_get_thread_num(void);
int omp_get_num_threads(void);

void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);
void GOMP_parallel_start(void (*body)(void *), void *data, unsigned threads);
void GOMP_parallel_end(void);

typedef bool GompLoopStart(long start, long end, long step, long chunk, long *first, long *after);
GompLoopStart GOMP_loop_static_start, GOMP_loop_dynamic_start, GOMP_loop_guided_start,
    GOMP_loop_ordered_static_start, GOMP_loop_ordered_dynamic_start, GOMP_loop_ordered_guided_start;
bool GOMP_loop_runtime_start(long start, long end, long step, long *first, long *after);
bool GOMP_loop_ordered_runtime_start(long start, long end, long step, long *first, long *after);
// These two serve a loop of any schedule.
bool GOMP_loop_runtime_next(long *first, long *after);
bool GOMP_loop_ordered_runtime_next(long *first, long *after);
void GOMP_loop_end_nowait(void);

void GOMP_barrier(void);
void GOMP_critical_name_start(void **name);
void GOMP_critical_name_end(void **name);
void GOMP_ordered_start(void);
void GOMP_ordered_end(void);
bool GOMP_single_start(void);
void *GOMP_single_copy_start(void);
void GOMP_single_copy_end(void *data);

void GOMP_task(void (*body)(void *), void *data, void (*copy)(void *, void *), long size,
               long alignment, bool may_wait, unsigned flags, void **dependences, int priority,
               void *event);
void GOMP_taskwait(void);
void GOMP_taskyield(void);
void GOMP_taskgroup_start(void);
void GOMP_taskgroup_end(void);

#endif
