// Graph nodes whose bodies run as often as kernels decide.
#include "show.cuh"

__global__ void count(cudaGraphConditionalHandle handle, int *counter, int limit) {
    cudaGraphSetConditional(handle, ++*counter < limit);
}

static void add_count(cudaGraph_t graph, cudaGraphNode_t *node, cudaGraphConditionalHandle handle,
                      int *counter, int limit) {
    void *arguments[] = {&handle, &counter, &limit};
    cudaKernelNodeParams launch = {(void *)count, 1, 1, 0, arguments, NULL};
    MUST(cudaGraphAddKernelNode(node, graph, NULL, 0, &launch));
}

static void run(cudaGraphConditionalNodeType type, unsigned bodies) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaGraphNode_t first, conditional, inner;
    cudaGraphConditionalHandle handle;
    int *counters = device_array<int>(3);
    MUST(cudaGraphCreate(&graph, 0));
    SHOW(cudaGraphConditionalHandleCreate(&handle, graph));
    add_count(graph, &first, handle, counters, 3);
    cudaGraphNodeParams parameters = {};
    parameters.type = cudaGraphNodeTypeConditional;
    parameters.conditional = {handle, type, bodies, NULL};
    SHOW(cudaGraphAddNode(&conditional, graph, &first, NULL, 1, &parameters));
    for (unsigned i = 0; i < bodies; i++)
        add_count(parameters.conditional.phGraph_out[i], &inner, handle, counters + 1 + i, 5);
    SHOW(cudaGraphInstantiate(&executable, graph));
    for (int round = 0; round < 3; round++) {
        MUST(cudaGraphLaunch(executable, 0));
        print_array("counters", counters, 3);
    }
}

int main() {
    run(cudaGraphCondTypeIf, 2);
    run(cudaGraphCondTypeWhile, 1);
    run(cudaGraphCondTypeSwitch, 2);
}
