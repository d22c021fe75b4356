#include "driver/stages.h"

#include "driver/family.h"
#include "driver/forward.h"
#include "driver/parents.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Stage {
    CUgraphExec executable;
    CUmodule module; // of its parent; NULL for the nodes after the last one
} Stage;

typedef struct StagedGraph {
    struct StagedGraph *next;
    CUgraphExec handle;
    size_t count;
    Stage stages[];
} StagedGraph;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static StagedGraph *staged_graphs;

static CUmodule module_of_node(CUgraphNode node) {
    CUgraphNodeType type;
    CUDA_KERNEL_NODE_PARAMS kernel;
    if (cuGraphNodeGetType(node, &type) || type != CU_GRAPH_NODE_TYPE_KERNEL) return NULL;
    return cuGraphKernelNodeGetParams_v2(node, &kernel) ? NULL : parent_module(kernel.func);
}

// The caller frees the array.
static CUresult list_nodes(CUgraph graph, CUgraphNode **nodes, size_t *count) {
    *nodes = NULL;
    TRY(cuGraphGetNodes(graph, NULL, count));
    if (!*count) return CUDA_SUCCESS;
    *nodes = calloc(*count, sizeof(CUgraphNode));
    return *nodes ? cuGraphGetNodes(graph, *nodes, count) : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult count_parents(CUgraph graph, size_t *parent_count) {
    CUgraphNode *nodes;
    size_t count;
    CUresult result = list_nodes(graph, &nodes, &count);
    for (size_t i = 0; !result && i < count; i++) *parent_count += module_of_node(nodes[i]) != NULL;
    free(nodes);
    return result;
}

// Removes nodes in an order that the edges allow, until one is a parent or none is left.
static CUresult remove_stage(CUgraph rest, CUmodule *module) {
    while (!*module) {
        CUgraphNode root;
        size_t count = 1;
        TRY(cuGraphGetRootNodes(rest, &root, &count));
        if (!count) break;
        *module = module_of_node(root);
        TRY(cuGraphDestroyNode(root));
    }
    return CUDA_SUCCESS;
}

static CUresult remove_clones(CUgraph clone, CUgraph original) {
    CUgraphNode *nodes, twin;
    size_t count;
    CUresult result = list_nodes(original, &nodes, &count);
    for (size_t i = 0; !result && i < count; i++) {
        result = cuGraphNodeFindInClone(&twin, nodes[i], clone);
        if (!result) result = cuGraphDestroyNode(twin);
    }
    free(nodes);
    return result;
}

static CUresult take_stage(CUgraph rest, Stage *stage) {
    CUgraph taken;
    TRY(cuGraphClone(&taken, rest));
    CUresult result = remove_stage(rest, &stage->module);
    if (!result) result = remove_clones(taken, rest);
    if (!result) result = DIRECT(cuGraphInstantiateWithFlags, &stage->executable, taken, 0);
    cuGraphDestroy(taken);
    return result;
}

static CUresult cut(StagedGraph *staged, CUgraph graph) {
    CUgraph rest;
    CUresult result = cuGraphClone(&rest, graph);
    if (result == CUDA_ERROR_NOT_SUPPORTED)
        fputs("heddle: a kernel that uses the device runtime cannot share a graph with conditional "
              "nodes or those that allocate or free\n",
              stderr);
    TRY(result);
    for (size_t i = 0; !result && i < staged->count; i++)
        result = take_stage(rest, &staged->stages[i]);
    if (!result) result = DIRECT(cuGraphInstantiateWithFlags, &staged->handle, rest, 0);
    cuGraphDestroy(rest);
    return result;
}

static void release(StagedGraph *staged) {
    for (size_t i = 0; staged && i < staged->count && staged->stages[i].executable; i++)
        DIRECT(cuGraphExecDestroy, staged->stages[i].executable);
    free(staged);
}

CUresult stages_adopt(CUgraphExec *executable, CUgraph graph) {
    size_t parent_count = 0;
    CUresult result = program_has_parents() ? count_parents(graph, &parent_count) : CUDA_SUCCESS;
    if (!result && !parent_count) return CUDA_SUCCESS;
    DIRECT(cuGraphExecDestroy, *executable);
    TRY(result);
    StagedGraph *staged = calloc(1, sizeof *staged + (parent_count + 1) * sizeof(Stage));
    if (!staged) return CUDA_ERROR_OUT_OF_MEMORY;
    staged->count = parent_count + 1;
    if ((result = cut(staged, graph))) {
        release(staged);
        return result;
    }
    *executable = staged->handle;
    pthread_mutex_lock(&lock);
    staged->next = staged_graphs;
    staged_graphs = staged;
    pthread_mutex_unlock(&lock);
    return CUDA_SUCCESS;
}

static StagedGraph *find(CUgraphExec executable, bool removes) {
    if (!program_has_parents()) return NULL;
    pthread_mutex_lock(&lock);
    StagedGraph **link = &staged_graphs;
    while (*link && (*link)->handle != executable) link = &(*link)->next;
    StagedGraph *found = *link;
    if (found && removes) *link = found->next;
    pthread_mutex_unlock(&lock);
    return found;
}

typedef struct StageLaunch {
    CUgraphExec executable;
    CUstream stream;
} StageLaunch;

static CUresult start_stage(const void *data) {
    const StageLaunch *launch = data;
    return DIRECT(cuGraphLaunch, launch->executable, launch->stream);
}

CUresult stages_launch(CUgraphExec executable, CUstream stream) {
    const StagedGraph *staged = find(executable, false);
    for (size_t i = 0; staged && i < staged->count; i++) {
        const Stage *stage = &staged->stages[i];
        StageLaunch launch = {stage->executable, stream};
        TRY(stage->module ? family_run(stage->module, stream, start_stage, &launch)
                          : start_stage(&launch));
    }
    return CUDA_SUCCESS;
}

void stages_forget(CUgraphExec executable) { release(find(executable, true)); }
