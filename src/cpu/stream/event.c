#include "cpu/stream/event.h"

#include "cpu/check/check.h"
#include "cpu/check/order.h"
#include "cpu/engine/workers.h"
#include "cpu/graph/capture.h"
#include "cpu/stream/shared_event.h"

static void finish_event(void *object) {
    Event *event = object;
    task_assign(&event->task, NULL);
    pointers_free(&event->frontier);
    work_release((Work *)event->shared);
}

static const ObjectType event_type = {finish_event};
static const WorkType record_type = {.node_type = CU_GRAPH_NODE_TYPE_EVENT_RECORD};
static const WorkType wait_type = {.node_type = CU_GRAPH_NODE_TYPE_WAIT_EVENT};

static CUresult check_event(CUevent event) {
    REQUIRE_HANDLE(event, &event_type);
    return event->object.context->fault ? context_flush(event->object.context) : CUDA_SUCCESS;
}

CUresult event_work_create(CUgraphNodeType type, CUevent event, Work **work) {
    REQUIRE(object_is(event, &event_type));
    EventWork *made =
        work_create(type == record_type.node_type ? &record_type : &wait_type, sizeof *made);
    REQUIRE_MEMORY(made);
    made->event = event;
    made->event_id = event->id;
    *work = &made->work;
    return CUDA_SUCCESS;
}

void event_work_bind(Task *task) {
    const WorkType *type = task->work->type;
    if (type != &record_type && type != &wait_type) return;
    const EventWork *work = (const EventWork *)task->work;
    Event *event = work->event;
    if (!object_is(event, &event_type) || event->id != work->event_id) return;
    if (type == &wait_type) {
        task_depend(task, event->task);
        return;
    }
    task->is_timed = true;
    event->capture_id = 0;
    task_assign(&event->task, task);
}

// Takes over `shared`, which may be NULL.
static CUresult create_event(Context *context, unsigned flags, SharedEvent *shared,
                             CUevent *result) {
    Event *event = object_create(&event_type, sizeof *event, context);
    if (!event) {
        work_release((Work *)shared);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    event->id = device_new_id();
    event->flags = flags;
    event->shared = shared;
    *result = event;
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    ENTER_CONTEXT(context);
    REQUIRE(event &&
            flags <= (CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS));
    REQUIRE(!(flags & CU_EVENT_INTERPROCESS) || (flags & CU_EVENT_DISABLE_TIMING));
    SharedEvent *shared = NULL;
    if (flags & CU_EVENT_INTERPROCESS) TRY(shared_event_create(&shared));
    return create_event(context, flags, shared, event);
}

CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event) {
    ENTER();
    TRY(check_event(event));
    REQUIRE(handle);
    REQUIRE_OR(event->shared, CUDA_ERROR_INVALID_HANDLE);
    shared_event_describe(event->shared, handle);
    return CUDA_SUCCESS;
}

CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle) {
    ENTER_CONTEXT(context);
    REQUIRE(event);
    SharedEvent *shared;
    TRY(shared_event_open(&handle, &shared));
    return create_event(context, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING, shared, event);
}

CUresult cuEventDestroy_v2(CUevent event) {
    ENTER();
    TRY(check_event(event));
    object_destroy(event);
    return CUDA_SUCCESS;
}

static CUresult capture_as_node(Stream *stream, CUgraphNodeType type, Event *event) {
    REQUIRE_OR(stream->capture, CUDA_ERROR_ILLEGAL_STATE);
    Work *work;
    TRY(event_work_create(type, event, &work));
    return capture_add(stream, work);
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
    ENTER_STREAM(stream);
    TRY(check_event(event));
    REQUIRE(flags <= CU_EVENT_RECORD_EXTERNAL);
    REQUIRE_OR(event->object.context == stream->object.context, CUDA_ERROR_INVALID_HANDLE);
    if (flags) return capture_as_node(stream, record_type.node_type, event);
    if (stream->capture) return capture_record_event(stream, event);
    event->capture_id = 0;
    Work *work = event->shared ? shared_event_record(event->shared) : work_create_empty();
    return stream_enqueue(stream, work, NULL, &event->task);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    return cuEventRecordWithFlags(event, stream, 0);
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    ENTER_STREAM(stream);
    TRY(check_event(event));
    REQUIRE(flags <= CU_EVENT_WAIT_EXTERNAL);
    if (flags) return capture_as_node(stream, wait_type.node_type, event);
    if (stream->capture || event->capture_id) return capture_wait_event(stream, event);
    if (event->shared)
        return stream_enqueue(stream, shared_event_wait(event->shared), event->task, NULL);
    // In the legacy stream even a wait for nothing puts the blocking streams in order.
    if (!task_is_pending(event->task) && !stream_is_legacy(stream) && !check_is_on())
        return CUDA_SUCCESS;
    return stream_enqueue(stream, work_create_empty(), event->task, NULL);
}

static CUresult check_observable(CUevent event) {
    TRY(check_event(event));
    return capture_forbid_on_event(event);
}

static CUresult query(const Event *event) {
    REQUIRE_OR(!task_is_pending(event->task), CUDA_ERROR_NOT_READY);
    if (event->task && check_is_on()) order_learn_task(event->task);
    return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event) {
    ENTER();
    TRY(check_observable(event));
    TRY(capture_forbid_unsafe());
    if (event->shared && shared_event_is_pending(event->shared)) return CUDA_ERROR_NOT_READY;
    return query(event);
}

CUresult cuEventSynchronize(CUevent event) {
    ENTER();
    TRY(check_observable(event));
    TRY(capture_forbid_unsafe());
    Context *context = event->object.context;
    if (event->shared && !task_is_pending(event->task))
        shared_event_synchronize(event->shared);
    else
        workers_wait_for_task(event->task);
    return context_flush(context);
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    ENTER();
    REQUIRE(milliseconds);
    TRY(check_observable(start));
    TRY(check_observable(end));
    REQUIRE_OR(start->task && end->task && !((start->flags | end->flags) & CU_EVENT_DISABLE_TIMING),
               CUDA_ERROR_INVALID_HANDLE);
    TRY(query(start));
    TRY(query(end));
    *milliseconds = (float)((double)(int64_t)(end->task->time - start->task->time) * 1e-6);
    return CUDA_SUCCESS;
}
