// All that the device does is a Task: one run of some Work, after the tasks that it depends on.
//
// Work says what to do and never changes, so a graph's node and any number of tasks can share it.
// Whenever a task has nothing left to wait for, its type's `advance` says what comes next. Streams,
// events and graphs are only ways to make tasks and their dependencies.
#ifndef HEDDLE_CPU_ENGINE_TASK_H
#define HEDDLE_CPU_ENGINE_TASK_H

#include "cpu/context.h"

#include <stdatomic.h>

typedef struct Task Task;
typedef struct Work Work;
typedef struct Worker Worker;

typedef enum Next {
    NEXT_DONE,
    NEXT_WORKERS,  // workers call `run` until Task.unit_count units are claimed and none is parked
    NEXT_CALLBACK, // the callback thread calls `run` once
    NEXT_CHILDREN, // the tasks made with task_create_child finish
} Next;

typedef struct WorkType {
    CUgraphNodeType node_type;
    // Of a zeroed area for each task, at Task.state.
    size_t state_size;
    // Otherwise a task in a context that has had a fault is done at once.
    bool advances_after_fault;
    // NULL for work that is done at once. Task.step counts the earlier calls.
    Next (*advance)(Task *task);
    // Called without the lock. May return early; it is called again while there is more to do.
    void (*run)(Task *task, Worker *worker);
    void (*finish)(Work *work);
    // Tells the user that `run` has given its context a fault. May be NULL.
    void (*explain)(const Task *task, CUresult fault);
} WorkType;

struct Work {
    const WorkType *type;
    unsigned references;
    // Under `heddle check`, the host's stack when it was made.
    const struct Trace *trace;
};

// Returns `size` zeroed bytes that start with a Work, or NULL.
void *work_create(const WorkType *type, size_t size);
Work *work_create_empty(void);
Work *work_retain(Work *work);
void work_release(Work *work);

// Where a task stands in the order of the streams. Children have their parent's.
typedef struct Position {
    uint64_t sequence, stream_id;
    bool is_legacy, is_blocking;
} Position;

typedef struct Dependency {
    Task *task;
    struct Dependency *next;
} Dependency;

struct Task {
    Work *work; // NULL once done
    Context *context;
    Task *parent;
    Position position;
    void *state;
    unsigned references, step;
    bool is_done;
    // If it is timed, when it was done, on a clock that leaves translation out.
    bool is_timed;
    uint64_t time;
    // Under `heddle check`: its place in the order, when it last set a unit aside, and whether it
    // seems to be waiting for the host.
    struct Operation *operation;
    uint64_t parked_at;
    bool is_stalled;

    uint64_t unit_count;
    _Atomic uint64_t next_unit;
    // Units that were begun and set aside.
    _Atomic size_t parked_count;
    unsigned runner_count;
    bool is_queued;
    Link in_queue, in_context;

    size_t awaited_count, dependency_count;
    Dependency *dependents;
    Dependency dependencies[];
};

// These return NULL if memory runs out. Give the task its dependencies, and then start it. It lives
// until it is done, or for as long as it is retained.
Task *task_create(Work *work, Context *context, Position position, size_t max_dependencies);
Task *task_create_child(Work *work, Task *parent, size_t max_dependencies);
// `earlier` may be NULL or done.
void task_depend(Task *task, Task *earlier);
void task_start(Task *task);
// For those who carry out NEXT_WORKERS and NEXT_CALLBACK.
void task_continue(Task *task);

// Retains `task` and releases the one that was in its place. Either may be NULL.
void task_assign(Task **place, Task *task);

static inline bool task_is_pending(const Task *task) { return task && !task->is_done; }

bool tasks_are_idle(void);
bool tasks_are_done_up_to(const Context *context, uint64_t sequence);

// Claims the next units, at most `limit`, and fewer as the end nears. Needs no lock.
bool task_claim(Task *task, uint64_t limit, uint64_t *first, uint64_t *end);

// Between these, the clock of timed tasks stands still whenever the device is idle.
void clock_begin_overhead(void);
void clock_end_overhead(void);

#endif
