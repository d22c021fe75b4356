#include "cpu/check/order.h"

#include "base/table.h"
#include "cpu/check/finding.h"
#include "cpu/check/watch.h"
#include "cpu/engine/callbacks.h"
#include "cpu/launch/launch.h"

#include <string.h>

enum { CHUNK_BITS = 16, CHUNK_SIZE = 1 << CHUNK_BITS };

// All that is kept of an operation once its task is gone.
typedef struct Record {
    const Origin *origin;
    uint32_t stream;
    uint8_t lane;
    _Atomic bool signals_host;
} Record;

static struct {
    Arena arena;
    Table names, origins, streams;
    Record *chunks[1 << (32 - CHUNK_BITS)];
    // What the host knows, what the blocking streams have finished, and all that has begun.
    Operation host, blocking, all;
} order;

static Record *record_of(uint32_t number) {
    return &order.chunks[number >> CHUNK_BITS][number % CHUNK_SIZE];
}

bool order_precedes(uint32_t earlier, const Operation *later) {
    return earlier <= later->horizon ||
           (earlier != later->number && earlier <= later->known[record_of(earlier)->lane]);
}

const Origin *order_origin(uint32_t number) { return record_of(number)->origin; }

uint32_t order_stream(uint32_t number) { return record_of(number)->stream; }

const char *order_noun(uint32_t number) {
    static const char *const nouns[] = {
        [OPERATION_LAUNCH] = "launch",        [OPERATION_COPY] = "copy",
        [OPERATION_FILL] = "memset",          [OPERATION_FREE] = "free",
        [OPERATION_LIBRARY] = "library call", [OPERATION_HOST_FUNCTION] = "host function",
        [OPERATION_WORD] = "stream operation"};
    return nouns[order_origin(number)->kind];
}

const Operation *order_host(void) { return &order.host; }

void order_signal_host(const Operation *operation) {
    record_of(operation->number)->signals_host = true;
}

void order_join(Operation *later, const Operation *earlier) {
    for (size_t i = 0; i < LANE_COUNT; i++)
        later->known[i] = MAXIMUM(later->known[i], earlier->known[i]);
    later->horizon = MAXIMUM(later->horizon, earlier->horizon);
}

static void raise_horizon(Operation *operation) {
    while (operation->horizon < order.all.horizon &&
           order_precedes(operation->horizon + 1, operation))
        operation->horizon++;
}

static void learn(const Operation *done) {
    order_join(&order.host, done);
    raise_horizon(&order.host);
    watch_review();
}

void order_learn_task(const Task *task) { learn(task->operation); }
void order_learn_blocking(void) { learn(&order.blocking); }
void order_learn_all(void) { learn(&order.all); }

void order_follow_all(Task *task) { order_join(task->operation, &order.all); }

Operation *order_create(const Task *task) {
    Operation *operation = calloc(1, sizeof *operation);
    if (!operation) return NULL;
    order_join(operation, task->parent ? task->parent->operation : &order.host);
    // The legacy stream's task depends only on those of other streams that are still pending.
    if (!task->parent && task->position.is_legacy) order_join(operation, &order.blocking);
    return operation;
}

static OperationKind kind_of(const Work *work) {
    switch (work->type->node_type) {
    case CU_GRAPH_NODE_TYPE_KERNEL: return OPERATION_LAUNCH;
    case CU_GRAPH_NODE_TYPE_MEMCPY: return OPERATION_COPY;
    case CU_GRAPH_NODE_TYPE_MEMSET: return OPERATION_FILL;
    case CU_GRAPH_NODE_TYPE_MEM_FREE: return OPERATION_FREE;
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP: return OPERATION_WORD;
    case CU_GRAPH_NODE_TYPE_HOST:
        return work_is_library_call(work) ? OPERATION_LIBRARY : OPERATION_HOST_FUNCTION;
    default: return OPERATION_NONE;
    }
}

static void *intern(Table *table, const void *bytes, size_t size) {
    void **place = table_place(&order.arena, table, bytes, size);
    if (!*place) *place = arena_copy(&order.arena, bytes, size);
    return *place;
}

static const Origin *origin_of(const Work *work, OperationKind kind) {
    Origin origin;
    memset(&origin, 0, sizeof origin);
    origin.trace = work->trace;
    origin.kind = kind;
    const Launch *launch = (const Launch *)work;
    if (kind == OPERATION_LAUNCH && module_is(launch->module, launch->module_id)) {
        const char *name = launch->given.func->ptx->name;
        origin.kernel = intern(&order.names, name, strlen(name) + 1);
    }
    return intern(&order.origins, &origin, sizeof origin);
}

static uint32_t stream_of(const Position *position) {
    if (position->is_legacy) return 0;
    void **place =
        table_place(&order.arena, &order.streams, &position->stream_id, sizeof position->stream_id);
    if (!*place) *place = (void *)order.streams.count;
    return (uint32_t)(uintptr_t)*place;
}

// The lane whose last operation is the latest to precede this one; failing that, the stalest.
static uint8_t choose_lane(const Operation *operation) {
    const uint32_t *last = order.all.known;
    size_t best = LANE_COUNT, stalest = 0;
    for (size_t i = 0; i < LANE_COUNT; i++) {
        if (last[i] < last[stalest]) stalest = i;
        if (operation->known[i] == last[i] && (best == LANE_COUNT || last[i] > last[best]))
            best = i;
    }
    return (uint8_t)(best < LANE_COUNT ? best : stalest);
}

void order_begin(Task *task) {
    Operation *operation = task->operation;
    OperationKind kind = kind_of(task->work);
    if (kind == OPERATION_NONE) return;
    // Such a function may tell the program's threads that it has been reached.
    if (kind == OPERATION_HOST_FUNCTION) learn(operation);
    if (order.all.horizon == UINT32_MAX) {
        device_report("the check cannot count more than %u operations", UINT32_MAX);
        check_stop();
    }
    raise_horizon(operation);
    uint32_t number = order.all.horizon + 1;
    Record **chunk = &order.chunks[number >> CHUNK_BITS];
    if (!*chunk) *chunk = NEW_ARRAY(&order.arena, Record, CHUNK_SIZE);
    uint8_t lane = choose_lane(operation);
    *record_of(number) = (Record){origin_of(task->work, kind), stream_of(&task->position), lane,
                                  .signals_host = kind == OPERATION_HOST_FUNCTION};
    operation->number = operation->known[lane] = number;
    order.all.horizon = order.all.known[lane] = number;
}

void order_end(Task *task) {
    Operation *operation = task->operation;
    if (operation->number && record_of(operation->number)->signals_host) learn(operation);
    if (task->parent) order_join(task->parent->operation, operation);
    if (task->position.is_blocking) order_join(&order.blocking, operation);
}
