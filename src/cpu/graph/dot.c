// A graph in Graphviz's language.
#include "cpu/graph/graph.h"
#include "cpu/launch/launch.h"

static const char *label_of(const Node *node) {
    static const char *const names[] = {
        "kernel",   "copy",           "fill",           "host function",    "child graph",
        "empty",    "wait for event", "record event",   "signal semaphore", "wait for semaphore",
        "allocate", "free",           "word of memory", "conditional"};
    const Launch *launch = (const Launch *)node->work;
    bool has_name =
        node->type == CU_GRAPH_NODE_TYPE_KERNEL && module_is(launch->module, launch->module_id);
    return has_name ? launch->given.func->ptx->name : names[node->type];
}

static void print_graph(FILE *file, const Graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        unsigned long long id = node->id;
        fprintf(file, "n%llu [label=\"%zu: %s\"];\n", id, i, label_of(node));
        for (size_t j = 0; j < node->successors.count; j++)
            fprintf(file, "n%llu -> n%llu;\n", id,
                    (unsigned long long)((Node *)node->successors.items[j])->id);
        for (size_t j = 0; j < node->bodies.count; j++) {
            fprintf(file, "subgraph cluster_%llu_%zu {\nlabel=\"body %zu of %zu\";\n", id, j, j, i);
            print_graph(file, node->bodies.items[j]);
            fputs("}\n", file);
        }
    }
}

// The flags ask for details of NVIDIA's own output.
CUresult cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned flags) {
    (void)flags;
    ENTER_GRAPH(graph);
    REQUIRE(path);
    FILE *file = fopen(path, "we");
    REQUIRE_OR(file, CUDA_ERROR_OPERATING_SYSTEM);
    fputs("digraph dot {\n", file);
    print_graph(file, graph);
    fputs("}\n", file);
    return fclose(file) == 0 ? CUDA_SUCCESS : CUDA_ERROR_OPERATING_SYSTEM;
}
