#include "cpu/check/check.h"

#include "base/error.h"
#include "cpu/check/device/monitor.h"
#include "cpu/check/errors.h"
#include "cpu/check/finding.h"
#include "cpu/check/frees.h"
#include "cpu/check/order.h"
#include "cpu/check/ranges.h"
#include "cpu/check/system_calls.h"
#include "cpu/check/watch.h"
#include "cpu/engine/callbacks.h"
#include "cpu/engine/workers.h"

#include <stdio.h>

// How long a task that may be waiting for the host is waited for, once it makes no progress.
enum { PATIENCE_NANOSECONDS = 50000000 };

static _Thread_local struct {
    Task *running;
    Context *queued_in; // during this API call
    bool is_counted;
} this_thread;

static atomic_uint host_thread_count;

void check_set_running_task(Task *task) {
    if ((task ? task : this_thread.running)->work->type->node_type == CU_GRAPH_NODE_TYPE_HOST)
        monitor_note_host_function(task ? 1 : -1);
    this_thread.running = task;
}

unsigned check_host_thread_count(void) { return host_thread_count; }
Task *check_running_task(void) { return this_thread.running; }

static void start(void) {
    // The first stack loads the unwinder, which is not safe under a lock or in a signal handler.
    Trace unused;
    trace_capture(&unused, NULL);
    findings_open();
    watch_start();
    system_calls_intercept();
}

void check_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}

static void do_nothing(bool unused) { (void)unused; }

__attribute__((visibility("default"))) const CheckHooks *
give_hooks(void) __asm__(CHECK_HOOKS_SYMBOL);

const CheckHooks *give_hooks(void) {
    static const CheckHooks hooks = {errors_note, errors_note_seen, do_nothing};
    if (!check_is_on()) return NULL;
    check_start();
    return &hooks;
}

void check_enter(void) {
    if (!this_thread.is_counted && !this_thread.running) {
        this_thread.is_counted = true;
        host_thread_count++;
    }
    errors_begin_call();
}

void check_task_queued(Task *task) {
    if (!task->parent) this_thread.queued_in = task->context;
    if (task->work->type->advance) watch_open();
}

void check_task_begins(Task *task) {
    order_begin(task);
    if (task->context->fault) return;
    ranges_of_task(task);
    frees_of_task(task);
}

void check_report_crash(const Task *task, const char *words) {
    char message[ERROR_MESSAGE_SIZE];
    snprintf(message, sizeof message, "the kernel of this launch %s", words);
    check_report(
        &(Finding){FINDING_CRASH, message, .actors = {{.operation = task->operation->number}}});
    errors_excuse_fault();
}

typedef struct Settling {
    const Context *context;
    uint64_t progress, since;
} Settling;

static bool may_wait_for_host(const Task *task, const Settling *settling) {
    switch (task->work->type->node_type) {
    case CU_GRAPH_NODE_TYPE_KERNEL: return task->parked_at > settling->since;
    case CU_GRAPH_NODE_TYPE_HOST: return !work_is_library_call(task->work);
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
    case CU_GRAPH_NODE_TYPE_CONDITIONAL: return true;
    default: return false;
    }
}

// A task that has been given up on is not waited for again.
static bool is_settled(void *data) {
    Settling *settling = data;
    uint64_t progress = 0, now = time_now();
    bool is_busy = false, is_awaited = false;
    CHAIN_EACH (Task, task, &settling->context->tasks, in_context) {
        if (!task->step || task->is_stalled) continue;
        is_awaited = true;
        is_busy |= !may_wait_for_host(task, settling);
        progress += task->operation->number;
        if (task->work->type->node_type == CU_GRAPH_NODE_TYPE_KERNEL) progress += task->next_unit;
    }
    if (progress != settling->progress) *settling = (Settling){settling->context, progress, now};
    if (is_awaited && (is_busy || now - settling->since < PATIENCE_NANOSECONDS)) return false;
    CHAIN_EACH (Task, task, &settling->context->tasks, in_context) task->is_stalled = task->step;
    return true;
}

void check_leave(void) {
    Context *context = this_thread.queued_in;
    this_thread.queued_in = NULL;
    if (context) workers_wait_until(context, is_settled, &(Settling){context, .since = time_now()});
    if (the_device.is_ready && tasks_are_idle()) watch_close();
}

static void report_at_exit(int status, void *unused) {
    (void)unused;
    // A program that gives up is not expected to tidy up.
    if (status != EXIT_SUCCESS || !the_device.is_ready) return;
    device_lock();
    if (!errors_had_fault()) frees_report_leaks();
    device_unlock();
}

// Other libraries' destructors may come after this one, but a handler added now comes after all.
__attribute__((destructor)) static void finish(void) {
    if (check_is_on()) on_exit(report_at_exit, NULL);
}
