#include "cpu/engine/callbacks.h"

#include "cpu/check/check.h"
#include "cpu/host_thread.h"

enum { CALLBACK_STACK_SIZE = 8 << 20 };

// A thread, and the calls that wait for it.
typedef struct Caller {
    Chain tasks, notices;
    pthread_cond_t condition;
    bool is_started;
} Caller;

static Caller for_program = {.condition = PTHREAD_COND_INITIALIZER};
static Caller for_libraries = {.condition = PTHREAD_COND_INITIALIZER};

static void call_task(Task *task) {
    context_flush(task->context);
    device_unlock();
    if (task->operation) check_set_running_task(task);
    task->work->type->run(task, NULL);
    if (task->operation) check_set_running_task(NULL);
    device_lock();
    task_continue(task);
}

static void call_notice(Notice *notice) {
    device_unlock();
    notice->function(notice->data);
    free(notice);
    device_lock();
}

static _Noreturn void serve(Caller *caller) {
    device_lock();
    HostThread *thread = host_thread();
    if (thread) thread->is_in_callback = true;
    for (;;) {
        if (caller->notices.first)
            call_notice(ITEM(chain_take_first(&caller->notices), Notice, link));
        else if (caller->tasks.first)
            call_task(ITEM(chain_take_first(&caller->tasks), Task, in_queue));
        else
            pthread_cond_wait(&caller->condition, &the_device.lock);
    }
}

static void *callback_thread(__attribute__((unused)) void *unused) { serve(&for_program); }
static void *library_thread(__attribute__((unused)) void *unused) { serve(&for_libraries); }

static CUresult start(Caller *caller, void *(*body)(void *), const char *name) {
    if (!caller->is_started) caller->is_started = thread_start(body, name, CALLBACK_STACK_SIZE);
    return caller->is_started ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult callbacks_prepare(void) { return start(&for_program, callback_thread, "heddle callback"); }

void callbacks_offer(Task *task) {
    Caller *caller = work_is_library_call(task->work) ? &for_libraries : &for_program;
    chain_append(&caller->tasks, &task->in_queue);
    pthread_cond_signal(&caller->condition);
}

void callbacks_post(Notice *notice) {
    chain_append(&for_program.notices, &notice->link);
    pthread_cond_signal(&for_program.condition);
}

static Next advance(Task *task) {
    const HostCall *call = (const HostCall *)task->work;
    return task->step || (task->context->fault && !call->callback) ? NEXT_DONE : NEXT_CALLBACK;
}

static void run(Task *task, Worker *worker) {
    (void)worker;
    const HostCall *call = (const HostCall *)task->work;
    if (call->callback)
        call->callback(call->stream, task->context->fault, call->data);
    else
        call->function(call->data);
}

static CUresult create(HostCall call, Work **work) {
    static const WorkType type = {.node_type = CU_GRAPH_NODE_TYPE_HOST,
                                  .advances_after_fault = true,
                                  .advance = advance,
                                  .run = run};
    REQUIRE(call.function || call.callback);
    TRY(call.is_library ? start(&for_libraries, library_thread, "heddle library")
                        : callbacks_prepare());
    REQUIRE_MEMORY(*work = work_create(&type, sizeof call));
    call.work = **work;
    *(HostCall *)*work = call;
    return CUDA_SUCCESS;
}

CUresult host_call_create(const CUDA_HOST_NODE_PARAMS *parameters, Work **work) {
    REQUIRE(parameters);
    return create((HostCall){.function = parameters->fn, .data = parameters->userData}, work);
}

CUresult host_call_create_callback(CUstreamCallback callback, CUstream stream, void *data,
                                   Work **work) {
    return create((HostCall){.callback = callback, .stream = stream, .data = data}, work);
}

CUresult host_call_create_for_library(CUhostFn function, void *data, Work **work) {
    return create((HostCall){.function = function, .data = data, .is_library = true}, work);
}
