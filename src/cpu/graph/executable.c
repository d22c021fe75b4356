#include "base/guard.h"
#include "cpu/engine/workers.h"
#include "cpu/graph/capture.h"
#include "cpu/graph/plan.h"

typedef struct CUgraphExec_st {
    Object object;
    Graph *graph;
    Work *plan; // NULL after a change, until the next launch
    uint64_t flags;
    Task *last_launch; // the next one waits for it, in whatever stream
} Executable;

static void forget_plan(Executable *executable) {
    work_release(executable->plan);
    executable->plan = NULL;
}

static void finish_executable(void *object) {
    Executable *executable = object;
    forget_plan(executable);
    if (executable->graph) object_destroy(executable->graph);
    task_assign(&executable->last_launch, NULL);
}

static const ObjectType executable_type = {finish_executable};

#define ENTER_EXECUTABLE(executable)                                                               \
    ENTER();                                                                                       \
    REQUIRE(object_is((executable), &executable_type))

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                     unsigned long long flags) {
    ENTER_GRAPH(graph);
    REQUIRE(executable && flags < 2ULL * CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY &&
            !(flags & CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD));
    TRY(capture_forbid_unsafe());
    if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)
        return device_lacks("launching graphs from kernels");
    Executable *made = object_create(&executable_type, sizeof *made, NULL);
    REQUIRE_MEMORY(made);
    made->flags = flags;
    made->graph = graph_clone(graph, NULL);
    CUresult result =
        made->graph ? plan_compile(made->graph, &made->plan) : CUDA_ERROR_OUT_OF_MEMORY;
    if (result)
        object_destroy(made);
    else
        *executable = made;
    return result;
}

CUresult cuGraphInstantiate_v2(CUgraphExec *executable, CUgraph graph, CUgraphNode *failed,
                               char *log, size_t log_size) {
    GIVE(failed, NULL);
    if (log_size) GIVE(log, '\0');
    return cuGraphInstantiateWithFlags(executable, graph, 0);
}

CUresult cuGraphInstantiateWithParams(CUgraphExec *executable, CUgraph graph,
                                      CUDA_GRAPH_INSTANTIATE_PARAMS *parameters) {
    REQUIRE(parameters);
    CUresult result = cuGraphInstantiateWithFlags(
        executable, graph, parameters->flags & ~(uint64_t)CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD);
    parameters->hErrNode_out = NULL;
    parameters->result_out = result ? CUDA_GRAPH_INSTANTIATE_ERROR : CUDA_GRAPH_INSTANTIATE_SUCCESS;
    return result;
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
    ENTER_EXECUTABLE(executable);
    TRY(capture_forbid_unsafe());
    object_destroy(executable);
    return CUDA_SUCCESS;
}

CUresult cuGraphExecGetFlags(CUgraphExec executable, cuuint64_t *flags) {
    ENTER_EXECUTABLE(executable);
    REQUIRE(flags);
    *flags = executable->flags;
    return CUDA_SUCCESS;
}

static CUresult prepare_launch(Executable *executable, CUstream *stream) {
    TRY(stream_resolve(stream));
    TRY(capture_forbid_on_stream(*stream));
    return executable->plan ? CUDA_SUCCESS : plan_compile(executable->graph, &executable->plan);
}

CUresult cuGraphUpload(CUgraphExec executable, CUstream stream) {
    ENTER_EXECUTABLE(executable);
    return prepare_launch(executable, &stream);
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
    ENTER_EXECUTABLE(executable);
    TRY(prepare_launch(executable, &stream));
    TRY(workers_prepare());
    guard_install();
    Task *gate = NULL;
    TRY(stream_append(stream, work_create_empty(), executable->last_launch, &gate));
    CUresult result = plan_launch(
        executable->plan, executable->flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH, gate,
        &executable->last_launch);
    task_assign(&gate, NULL);
    stream->since_checkpoint += executable->graph->nodes.count;
    TRY(stream_enqueue(stream, work_create_empty(), executable->last_launch, NULL));
    workers_settle();
    return result;
}

static CUresult find_node(const Executable *executable, CUgraphNode *node) {
    REQUIRE(node_exists(*node));
    REQUIRE(*node = graph_find_clone(executable->graph, *node));
    return CUDA_SUCCESS;
}

static bool fail_update(CUgraphExecUpdateResultInfo *outcome, CUgraphExecUpdateResult result,
                        Node *node, Node *from) {
    *outcome = (CUgraphExecUpdateResultInfo){result, node, from};
    return false;
}

// Nodes are paired in the order of their creation.
static bool has_same_shape(const Graph *old, const Graph *graph,
                           CUgraphExecUpdateResultInfo *outcome) {
    const CUgraphExecUpdateResult reshaped = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
    if (old->nodes.count != graph->nodes.count) return fail_update(outcome, reshaped, NULL, NULL);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Node *before = old->nodes.items[i], *node = graph->nodes.items[i];
        if (before->predecessors.count != node->predecessors.count)
            return fail_update(outcome, reshaped, node, NULL);
        for (size_t j = 0; j < node->predecessors.count; j++) {
            Node *from = node->predecessors.items[j];
            if (((Node *)before->predecessors.items[j])->index != from->index)
                return fail_update(outcome, reshaped, node, from);
        }
        if (before->type != node->type)
            return fail_update(outcome, CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, node, NULL);
        if (before->bodies.count != node->bodies.count ||
            before->conditional_type != node->conditional_type)
            return fail_update(outcome, CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED, node, NULL);
        for (size_t j = 0; j < node->bodies.count; j++)
            if (!has_same_shape(before->bodies.items[j], node->bodies.items[j], outcome))
                return false;
    }
    return true;
}

// The program goes on naming nodes by those of the graph that it instantiated.
static void inherit_identities(Graph *graph, const Graph *old) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        const Node *before = old->nodes.items[i];
        node->original_id = before->original_id;
        node->is_disabled = before->is_disabled;
        for (size_t j = 0; j < node->bodies.count; j++)
            inherit_identities(node->bodies.items[j], before->bodies.items[j]);
    }
}

CUresult cuGraphExecUpdate_v2(CUgraphExec executable, CUgraph graph,
                              CUgraphExecUpdateResultInfo *outcome) {
    ENTER_EXECUTABLE(executable);
    REQUIRE(graph_exists(graph) && outcome);
    *outcome = (CUgraphExecUpdateResultInfo){.result = CU_GRAPH_EXEC_UPDATE_ERROR};
    REQUIRE_OR(has_same_shape(executable->graph, graph, outcome),
               CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
    Graph *clone = graph_clone(graph, NULL);
    REQUIRE_MEMORY(clone);
    inherit_identities(clone, executable->graph);
    object_destroy(executable->graph);
    executable->graph = clone;
    forget_plan(executable);
    outcome->result = CU_GRAPH_EXEC_UPDATE_SUCCESS;
    return CUDA_SUCCESS;
}

CUresult cuGraphExecNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                  CUgraphNodeParams *parameters) {
    ENTER_EXECUTABLE(executable);
    TRY(find_node(executable, &node));
    if (parameters && parameters->type == node->type && node->type == CU_GRAPH_NODE_TYPE_GRAPH)
        REQUIRE(graph_exists(parameters->graph.graph) &&
                has_same_shape(node->bodies.items[0], parameters->graph.graph,
                               &(CUgraphExecUpdateResultInfo){0}));
    TRY(node_set_parameters(node, parameters));
    forget_plan(executable);
    return CUDA_SUCCESS;
}

CUresult cuGraphNodeSetEnabled(CUgraphExec executable, CUgraphNode node, unsigned enabled) {
    ENTER_EXECUTABLE(executable);
    TRY(find_node(executable, &node));
    REQUIRE(node->type <= CU_GRAPH_NODE_TYPE_MEMSET);
    node->is_disabled = !enabled;
    forget_plan(executable);
    return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetEnabled(CUgraphExec executable, CUgraphNode node, unsigned *enabled) {
    ENTER_EXECUTABLE(executable);
    TRY(find_node(executable, &node));
    REQUIRE(enabled && node->type <= CU_GRAPH_NODE_TYPE_MEMSET);
    *enabled = !node->is_disabled;
    return CUDA_SUCCESS;
}
