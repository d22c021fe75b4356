#include "cpu/engine/task.h"

#include "cpu/check/check.h"
#include "cpu/check/order.h"
#include "cpu/engine/callbacks.h"
#include "cpu/engine/workers.h"

// A claim takes this fraction of a worker's share of what is left.
enum { CLAIMS_PER_SHARE = 8 };

static struct {
    // Tasks with nothing to wait for. A list keeps the stack flat, however long a chain of them is.
    Chain unblocked;
    bool is_advancing;
    size_t pending_count, overhead_count;
    uint64_t paused_at, paused_total;
} tasks;

void *work_create(const WorkType *type, size_t size) {
    Work *work = calloc(1, size);
    if (work) *work = (Work){type, 1, check_is_on() ? trace_here() : NULL};
    return work;
}

Work *work_create_empty(void) {
    static const WorkType empty = {.node_type = CU_GRAPH_NODE_TYPE_EMPTY};
    static Work work = {&empty, 1, NULL};
    return work_retain(&work);
}

Work *work_retain(Work *work) {
    work->references++;
    return work;
}

void work_release(Work *work) {
    if (!work || --work->references) return;
    if (work->type->finish) work->type->finish(work);
    free(work);
}

static void update_clock(void) {
    bool should_pause = tasks.overhead_count && !tasks.pending_count;
    if (should_pause && !tasks.paused_at) tasks.paused_at = time_now();
    if (should_pause || !tasks.paused_at) return;
    tasks.paused_total += time_now() - tasks.paused_at;
    tasks.paused_at = 0;
}

void clock_begin_overhead(void) {
    tasks.overhead_count++;
    update_clock();
}

void clock_end_overhead(void) {
    tasks.overhead_count--;
    update_clock();
}

bool tasks_are_idle(void) { return !tasks.pending_count; }

bool tasks_are_done_up_to(const Context *context, uint64_t sequence) {
    const Task *oldest = ITEM(context->tasks.first, Task, in_context);
    return !oldest || oldest->position.sequence > sequence;
}

static Task *create(Work *work, Context *context, Position position, Task *parent,
                    size_t max_dependencies) {
    size_t size = sizeof(Task) + max_dependencies * sizeof(Dependency);
    Task *task = calloc(1, size + work->type->state_size);
    if (!task) return NULL;
    task->context = context;
    task->position = position;
    task->parent = parent;
    if (check_is_on() && !(task->operation = order_create(task))) {
        free(task);
        return NULL;
    }
    task->work = work_retain(work);
    task->state = (char *)task + size;
    task->references = 1;
    task->awaited_count = 1; // for task_start
    return task;
}

Task *task_create(Work *work, Context *context, Position position, size_t max_dependencies) {
    return create(work, context, position, NULL, max_dependencies);
}

Task *task_create_child(Work *work, Task *parent, size_t max_dependencies) {
    Task *task = create(work, parent->context, parent->position, parent, max_dependencies);
    if (task) parent->awaited_count++;
    return task;
}

void task_depend(Task *task, Task *earlier) {
    if (task->operation && earlier && earlier->is_done)
        order_join(task->operation, earlier->operation);
    if (!task_is_pending(earlier)) return;
    Dependency *dependency = &task->dependencies[task->dependency_count++];
    *dependency = (Dependency){task, earlier->dependents};
    earlier->dependents = dependency;
    task->awaited_count++;
}

void task_assign(Task **place, Task *task) {
    if (task) task->references++;
    if (*place && --(*place)->references == 0) {
        free((*place)->operation);
        free(*place);
    }
    *place = task;
}

static void count_down(Task *task) {
    if (--task->awaited_count == 0) chain_append(&tasks.unblocked, &task->in_queue);
}

static void complete(Task *task) {
    task->is_done = true;
    if (task->operation) order_end(task);
    if (task->is_timed) task->time = time_now() - tasks.paused_total;
    work_release(task->work);
    task->work = NULL;

    // Dependents were added in front, and should start in the order of submission.
    Dependency *ordered = NULL;
    while (task->dependents) {
        Dependency *moved = task->dependents;
        task->dependents = moved->next;
        moved->next = ordered;
        ordered = moved;
    }
    for (; ordered; ordered = ordered->next) {
        if (task->operation) order_join(ordered->task->operation, task->operation);
        count_down(ordered->task);
    }

    if (task->parent) {
        count_down(task->parent);
    } else {
        chain_remove(&task->context->tasks, &task->in_context);
        tasks.pending_count--;
        update_clock();
        workers_notify_waiters();
    }
    task_assign(&task, NULL);
}

static void advance(Task *task) {
    const WorkType *type = task->work->type;
    bool is_skipped = !type->advance || (task->context->fault && !type->advances_after_fault);
    if (task->operation && !task->step) check_task_begins(task);
    task->awaited_count = 1; // so that children which end at once do not bring it here twice
    Next next = is_skipped ? NEXT_DONE : type->advance(task);
    task->step++;
    switch (next) {
    case NEXT_DONE: complete(task); break;
    case NEXT_WORKERS: workers_offer(task); break;
    case NEXT_CALLBACK: callbacks_offer(task); break;
    case NEXT_CHILDREN: count_down(task); break;
    }
}

void task_continue(Task *task) {
    count_down(task);
    if (tasks.is_advancing) return;
    tasks.is_advancing = true;
    for (Link *link; (link = chain_take_first(&tasks.unblocked));)
        advance(ITEM(link, Task, in_queue));
    tasks.is_advancing = false;
}

void task_start(Task *task) {
    if (task->operation) check_task_queued(task);
    if (!task->parent) {
        chain_append(&task->context->tasks, &task->in_context);
        tasks.pending_count++;
        update_clock();
    }
    task_continue(task);
}

bool task_claim(Task *task, uint64_t limit, uint64_t *first, uint64_t *end) {
    uint64_t claimed = atomic_load_explicit(&task->next_unit, memory_order_relaxed);
    if (claimed >= task->unit_count || task->context->fault) return false;
    uint64_t size = (task->unit_count - claimed) / (CLAIMS_PER_SHARE * the_device.worker_count);
    size = MAXIMUM(1, MINIMUM(size, limit));
    *first = atomic_fetch_add_explicit(&task->next_unit, size, memory_order_relaxed);
    *end = MINIMUM(*first + size, task->unit_count);
    return *first < *end;
}
