// When every processor has a worker, the host thread needs one of those processors too. So one
// thread of the pool is only a standby: it is not woken for new work, which leaves its Worker to a
// host thread that comes to wait, but it looks in now and then, and joins if none has come. The
// others are eager: they poll for a while before they sleep, and are woken at once.
//
// For a debugger the pool becomes serial: one more thread starts, and does all the work.
#include "cpu/engine/workers.h"
#include "cpu/check/check.h"
#include "cpu/check/device/monitor.h"
#include "cpu/check/order.h"

#include "base/guard.h"
#include "cpu/host_thread.h"

enum {
    POOL_STACK_SIZE = 16 << 20,
    HELPER_STACK_NEEDED = 4 << 20,
    POLL_NANOSECONDS = 200000,
    POLLS_PER_YIELD = 256,
    FIRST_STANDBY_NANOSECONDS = 500000,
    LAST_STANDBY_NANOSECONDS = 16000000,
    RECHECK_NANOSECONDS = 5000000,
    // Work that takes this many turns is probably waiting for the host.
    MAX_SETTLING_TURNS = 4096,
};

// Something to wait for, by polling and then by sleeping.
typedef struct Signal {
    _Alignas(CACHE_LINE_SIZE) atomic_uint count;
    _Alignas(CACHE_LINE_SIZE) unsigned poller_count, sleeper_count;
    pthread_cond_t condition;
} Signal;

static struct {
    Signal for_pool, for_hosts;
    Chain queue;
    Worker *workers, *free_workers;
    unsigned eager_count, eager_started, waiter_count;
    bool is_standby_started, is_standby_asleep, is_standby_needed;
    pthread_cond_t standby_condition;
    bool is_serial, is_serial_busy;
    uint64_t serial_turns;
} pool = {.for_pool.condition = PTHREAD_COND_INITIALIZER,
          .for_hosts.condition = PTHREAD_COND_INITIALIZER,
          .standby_condition = PTHREAD_COND_INITIALIZER};

static void signal_wait(Signal *signal, bool may_poll, bool is_brief) {
    unsigned seen = signal->count;
    if (may_poll && the_device.processor_count > 1) {
        signal->poller_count++;
        device_unlock();
        uint64_t end = time_now() + POLL_NANOSECONDS;
        for (unsigned i = 1; signal->count == seen; i++) {
            processor_relax();
            if (i % POLLS_PER_YIELD) continue;
            if (time_now() > end) break;
            thread_yield();
        }
        device_lock();
        signal->poller_count--;
    }
    if (signal->count != seen) return;
    signal->sleeper_count++;
    if (is_brief)
        condition_wait_for(&signal->condition, &the_device.lock, RECHECK_NANOSECONDS);
    else
        pthread_cond_wait(&signal->condition, &the_device.lock);
    signal->sleeper_count--;
}

static bool has_more(const Task *task) {
    return task->parked_count || (task->next_unit < task->unit_count && !task->context->fault);
}

static void set_queued(Task *task, bool is_queued) {
    if (task->is_queued) chain_remove(&pool.queue, &task->in_queue);
    task->is_queued = is_queued;
    if (is_queued) chain_append(&pool.queue, &task->in_queue);
}

typedef struct Turn {
    Task *task;
    Worker *worker;
} Turn;

static void run_guarded(void *data) {
    const Turn *turn = data;
    turn->task->work->type->run(turn->task, turn->worker);
}

static CUresult fault_of(int reason) {
    if (reason == GUARD_BAD_ADDRESS) return CUDA_ERROR_ILLEGAL_ADDRESS;
    return reason == GUARD_BAD_INSTRUCTION ? CUDA_ERROR_ILLEGAL_INSTRUCTION : (CUresult)reason;
}

static void take_turn(Task *task) {
    Turn turn = {task, pool.free_workers};
    pool.free_workers = turn.worker->next_free;
    task->runner_count++;
    // Nobody else need come for the only unit.
    if (task->unit_count == 1) set_queued(task, false);
    device_unlock();

    uint64_t mode = float_mode_reset();
    if (task->operation) check_set_running_task(task);
    int reason = guard_run(run_guarded, &turn);
    if (task->operation) check_set_running_task(NULL);
    if (reason) monitor_end_block(turn.worker->block);
    float_mode_restore(mode);

    device_lock();
    if (task->operation && task->parked_count) task->parked_at = time_now();
    if (reason && !task->context->fault && task->work->type->explain)
        task->work->type->explain(task, fault_of(reason));
    if (reason) context_fail(task->context, fault_of(reason));
    turn.worker->next_free = pool.free_workers;
    pool.free_workers = turn.worker;
    if (pool.is_serial && !turn.worker->next_free) workers_notify_waiters();
    // A task that only polls goes to the back, since it may be waiting for one of the others.
    set_queued(task, has_more(task));
    if (--task->runner_count == 0 && !task->is_queued) task_continue(task);
}

static bool take_any_turn(void) {
    if (!pool.queue.first || !pool.free_workers || pool.is_serial) return false;
    take_turn(ITEM(pool.queue.first, Task, in_queue));
    return true;
}

static void *eager_thread(void *unused) {
    guard_prepare_thread();
    device_lock();
    for (;;)
        if (!take_any_turn()) signal_wait(&pool.for_pool, pool.free_workers, false);
    return unused;
}

static void *standby_thread(void *unused) {
    guard_prepare_thread();
    device_lock();
    for (uint64_t pause = FIRST_STANDBY_NANOSECONDS;;) {
        unsigned seen = pool.for_pool.count;
        if (!pool.is_standby_needed)
            condition_wait_for(&pool.standby_condition, &the_device.lock, pause);
        pool.is_standby_needed = false;
        pause = MINIMUM(2 * pause, LAST_STANDBY_NANOSECONDS);
        while (take_any_turn()) pause = FIRST_STANDBY_NANOSECONDS;
        if (pool.queue.first || pool.for_pool.count != seen) continue;
        pool.is_standby_asleep = true;
        while (pool.is_standby_asleep) pthread_cond_wait(&pool.standby_condition, &the_device.lock);
        pause = FIRST_STANDBY_NANOSECONDS;
    }
    return unused;
}

static bool start_eager_thread(void) {
    bool is_started = thread_start(eager_thread, "heddle worker", POOL_STACK_SIZE);
    pool.eager_started += is_started;
    return is_started;
}

CUresult workers_prepare(void) {
    if (pool.eager_started) return CUDA_SUCCESS;
    unsigned count = the_device.worker_count;
    if (!pool.workers) {
        REQUIRE_MEMORY(pool.workers = calloc(count, sizeof(Worker)));
        for (unsigned i = count; i--; pool.free_workers = &pool.workers[i])
            pool.workers[i] = (Worker){.index = i, .next_free = pool.free_workers};
    }
    pool.eager_count = count == the_device.processor_count ? MAXIMUM(count - 1, 1) : count;
    guard_install();
    REQUIRE_MEMORY(start_eager_thread());
    return CUDA_SUCCESS;
}

static void wake_standby(void) {
    if (!pool.is_standby_started)
        pool.is_standby_started = thread_start(standby_thread, "heddle worker", POOL_STACK_SIZE);
    if (!pool.is_standby_asleep) return;
    pool.is_standby_asleep = false;
    pthread_cond_signal(&pool.standby_condition);
}

static void wake_pool(uint64_t unit_count) {
    if (pool.is_serial) return;
    Signal *signal = &pool.for_pool;
    signal->count++;
    unsigned wanted = (unsigned)MINIMUM(unit_count, pool.eager_count);
    // Other tasks keep their runners, so this one needs threads of its own.
    unsigned busy = pool.eager_started - signal->poller_count - signal->sleeper_count;
    for (unsigned i = signal->poller_count;
         i < wanted && i < signal->poller_count + signal->sleeper_count; i++)
        pthread_cond_signal(&signal->condition);
    while (pool.eager_started < MINIMUM(busy + wanted, pool.eager_count) && start_eager_thread())
        continue;
    if (pool.eager_count < the_device.worker_count && busy + unit_count > pool.eager_count)
        wake_standby();
}

void workers_notify_waiters(void) {
    if (pool.for_hosts.poller_count || pool.for_hosts.sleeper_count) pool.for_hosts.count++;
    if (pool.for_hosts.sleeper_count) pthread_cond_broadcast(&pool.for_hosts.condition);
}

static void *serial_thread(void *unused) {
    guard_prepare_thread();
    device_lock();
    for (;;) {
        while (!pool.queue.first || !pool.free_workers) signal_wait(&pool.for_hosts, false, false);
        pool.is_serial_busy = true;
        take_turn(ITEM(pool.queue.first, Task, in_queue));
        pool.is_serial_busy = false;
        if (++pool.serial_turns % MAX_SETTLING_TURNS == 0 || !pool.queue.first)
            workers_notify_waiters();
    }
    return unused;
}

CUresult workers_become_serial(void) {
    TRY(workers_prepare());
    REQUIRE_MEMORY(pool.is_serial || thread_start(serial_thread, "CUDA", POOL_STACK_SIZE));
    pool.is_serial = true;
    return CUDA_SUCCESS;
}

void workers_settle(void) {
    uint64_t end = pool.serial_turns + MAX_SETTLING_TURNS;
    while (pool.is_serial && (pool.queue.first || pool.is_serial_busy) && pool.serial_turns < end)
        signal_wait(&pool.for_hosts, false, false);
}

void workers_offer(Task *task) {
    task->next_unit = 0;
    set_queued(task, true);
    // A second queued task is work for a second thread, however small each is.
    wake_pool(task->unit_count + (pool.queue.first != pool.queue.last));
    workers_notify_waiters();
}

// Kernels run on the thread's own stack, which may be small or a coroutine's.
static bool can_help(void) {
    HostThread *thread = host_thread();
    if (!thread->is_examined) {
        thread->is_examined = true;
        thread->is_guarded = guard_prepare_thread();
        thread->stack = thread_stack_bounds();
    }
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return thread->is_guarded && here < thread->stack.high &&
           here > thread->stack.low + HELPER_STACK_NEEDED;
}

typedef struct Goal {
    Context *context;
    Task *task; // or NULL for all the context's tasks up to `sequence`
    uint64_t sequence;
    // If set, this decides instead.
    bool (*is_over)(void *data);
    void *data;
} Goal;

static bool is_reached(const Goal *goal) {
    if (goal->is_over) return goal->is_over(goal->data);
    return goal->task ? goal->task->is_done : tasks_are_done_up_to(goal->context, goal->sequence);
}

// Any other task could keep the host long after its wait is over.
static bool is_needed_for(const Task *task, const Goal *goal) {
    if (task->context != goal->context || task->position.sequence > goal->sequence) return false;
    if (!goal->task) return !goal->is_over || !task->is_stalled;
    const Position *own = &task->position, *awaited = &goal->task->position;
    return own->stream_id == awaited->stream_id ||
           (own->is_blocking && awaited->is_blocking && (own->is_legacy || awaited->is_legacy));
}

static bool help(const Goal *goal) {
    if (!pool.free_workers || pool.is_serial) return false;
    CHAIN_EACH (Task, task, &pool.queue, in_queue) {
        if (!is_needed_for(task, goal)) continue;
        if (!can_help()) return false;
        take_turn(task);
        // The task may be polling for one that this thread will not take, and that needs the
        // Worker.
        const Task *next = ITEM(pool.queue.first, Task, in_queue);
        if (!next || is_needed_for(next, goal)) return true;
        wake_pool(1);
        return false;
    }
    return false;
}

static void wait_for(const Goal *goal) {
    if (is_reached(goal)) return;
    pool.waiter_count += !goal->is_over;
    do {
        if (help(goal) || is_reached(goal)) continue;
        // What this thread leaves undone is the standby's, along with the processor.
        bool is_relieved = pool.queue.first && pool.free_workers && pool.is_standby_started;
        if (is_relieved) {
            pool.is_standby_asleep = false;
            pool.is_standby_needed = true;
            pthread_cond_signal(&pool.standby_condition);
        }
        bool has_processor =
            pool.free_workers || the_device.worker_count < the_device.processor_count;
        signal_wait(&pool.for_hosts, has_processor && !is_relieved, goal->is_over);
    } while (!is_reached(goal));
    pool.waiter_count -= !goal->is_over;
    if (pool.queue.first) wake_pool(the_device.worker_count);
}

void workers_wait_for_task(Task *task) {
    if (!task) return;
    Goal goal = {task->context, .sequence = task->position.sequence};
    task_assign(&goal.task, task);
    wait_for(&goal);
    if (task->operation) order_learn_task(task);
    task_assign(&goal.task, NULL);
}

void workers_wait_for_context(Context *context) {
    wait_for(&(Goal){context, .sequence = the_device.last_id});
    if (check_is_on()) order_learn_all();
}

void workers_wait_until(Context *context, bool (*is_over)(void *), void *data) {
    wait_for(&(Goal){context, .sequence = UINT64_MAX, is_over, data});
}

unsigned workers_waiter_count(void) { return pool.waiter_count; }
