// User objects, whose destructor is called when the last reference goes. A graph holds each of
// its references as Work, so that clones, plans and launches in flight share it like any other.
#include "cpu/engine/callbacks.h"
#include "cpu/graph/graph.h"

typedef struct CUuserObject_st {
    Object object;
    uint64_t user_count, holding_count;
    Notice *destructor;
} UserObject;

typedef struct Holding {
    Work work;
    UserObject *object;
    uint64_t count;
} Holding;

static void finish_object(void *object) { callbacks_post(((UserObject *)object)->destructor); }

static const ObjectType user_object_type = {finish_object};

static void destroy_if_unused(UserObject *object) {
    if (!object->user_count && !object->holding_count) object_destroy(object);
}

static void finish_holding(Work *work) {
    UserObject *object = ((Holding *)work)->object;
    object->holding_count--;
    destroy_if_unused(object);
}

static CUresult check(CUuserObject object, unsigned count) {
    REQUIRE(object_is(object, &user_object_type) && count && count <= INT32_MAX);
    return CUDA_SUCCESS;
}

CUresult cuUserObjectCreate(CUuserObject *object, void *data, CUhostFn destroy, unsigned count,
                            unsigned flags) {
    ENTER();
    REQUIRE(object && destroy && count && count <= INT32_MAX &&
            flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    TRY(callbacks_prepare());
    Notice *destructor = malloc(sizeof *destructor);
    *object = destructor ? object_create(&user_object_type, sizeof(UserObject), NULL) : NULL;
    if (!*object) {
        free(destructor);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *destructor = (Notice){.function = destroy, .data = data};
    (*object)->destructor = destructor;
    (*object)->user_count = count;
    return CUDA_SUCCESS;
}

CUresult cuUserObjectRetain(CUuserObject object, unsigned count) {
    ENTER();
    TRY(check(object, count));
    object->user_count += count;
    return CUDA_SUCCESS;
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned count) {
    ENTER();
    TRY(check(object, count));
    REQUIRE(count <= object->user_count);
    object->user_count -= count;
    destroy_if_unused(object);
    return CUDA_SUCCESS;
}

static Holding *find_holding(const Graph *graph, const UserObject *object) {
    for (size_t i = 0; i < graph->user_objects.count; i++) {
        Holding *holding = graph->user_objects.items[i];
        if (holding->object == object) return holding;
    }
    return NULL;
}

// A holding may be shared, so a new one takes the old one's place.
static CUresult change_holding(Graph *graph, UserObject *object, int64_t change) {
    static const WorkType type = {.finish = finish_holding};
    Holding *old = find_holding(graph, object);
    int64_t count = (old ? (int64_t)old->count : 0) + change;
    REQUIRE(count >= 0);
    if (count) {
        Holding *holding =
            pointers_reserve(&graph->user_objects, 1) ? work_create(&type, sizeof *holding) : NULL;
        REQUIRE_MEMORY(holding);
        *holding = (Holding){holding->work, object, (uint64_t)count};
        object->holding_count++;
        pointers_add(&graph->user_objects, holding);
    }
    if (pointers_remove(&graph->user_objects, old)) work_release(&old->work);
    return CUDA_SUCCESS;
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count,
                                 unsigned flags) {
    ENTER_GRAPH(graph);
    TRY(check(object, count));
    REQUIRE(!flags || (flags == CU_GRAPH_USER_OBJECT_MOVE && count <= object->user_count));
    TRY(change_holding(graph, object, count));
    if (flags) object->user_count -= count;
    return CUDA_SUCCESS;
}

CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned count) {
    ENTER_GRAPH(graph);
    TRY(check(object, count));
    return change_holding(graph, object, -(int64_t)count);
}
