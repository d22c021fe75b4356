// What the runtime's tests of graphs leave out.
#include "../calls.h"

static CUstream stream, other;

static CUgraphNode add_digit(CUgraph graph, CUgraphNode after, unsigned digit) {
    CUgraphNode node;
    CUDA_KERNEL_NODE_PARAMS launch = {
        kernel("append"), 1, 1, 1, 1, 1, 1, .kernelParams = (void *[]){AT(words), &digit}};
    MUST(cuGraphAddKernelNode(&node, graph, &after, after != NULL, &launch));
    return node;
}

static CUgraph new_graph(void) {
    CUgraph graph;
    MUST(cuGraphCreate(&graph, 0));
    return graph;
}

static CUgraphExec instantiate(CUgraph graph) {
    CUgraphExec executable;
    MUST(cuGraphInstantiate(&executable, graph, 0));
    return executable;
}

static unsigned run(CUgraph graph) {
    CUgraphExec executable = instantiate(graph);
    MUST(cuGraphLaunch(executable, stream));
    MUST(cuGraphExecDestroy(executable));
    MUST(cuGraphDestroy(graph));
    return take_digits();
}

// Body i appends the digit i + 1; a loop's body counts down words[1].
static unsigned run_conditional(CUgraphConditionalNodeType type, unsigned size, unsigned value) {
    CUgraph graph = new_graph(), clone;
    CUgraphNode node;
    CUgraphNodeParams parameters = {.type = CU_GRAPH_NODE_TYPE_CONDITIONAL,
                                    .conditional = {.type = type, .size = size, .ctx = context}};
    CUgraphConditionalHandle *handle = &parameters.conditional.handle;
    MUST(cuGraphConditionalHandleCreate(handle, graph, context, value,
                                        CU_GRAPH_COND_ASSIGN_DEFAULT));
    MUST(cuGraphAddNode(&node, graph, NULL, 0, &parameters));
    add_digit(graph, node, 9);
    for (unsigned i = 0; i < size; i++)
        node = add_digit(parameters.conditional.phGraph_out[i], NULL, i + 1);
    if (type == CU_GRAPH_COND_TYPE_WHILE) {
        CUDA_KERNEL_NODE_PARAMS launch = {kernel("count_down"),
                                          1,
                                          1,
                                          1,
                                          1,
                                          1,
                                          1,
                                          .kernelParams = (void *[]){AT(words + 1), handle}};
        MUST(cuGraphAddKernelNode(&node, parameters.conditional.phGraph_out[0],
                                  BY(CUgraphNode, node), 1, &launch));
        words[1] = value;
        SHOW(cuGraphClone(&clone, graph));
        SHOW(cuGraphDestroy(parameters.conditional.phGraph_out[0]));
    }
    return run(graph);
}

static void conditionals(void) {
    VALUE(run_conditional(CU_GRAPH_COND_TYPE_IF, 1, 0));
    VALUE(run_conditional(CU_GRAPH_COND_TYPE_IF, 1, 7));
    VALUE(run_conditional(CU_GRAPH_COND_TYPE_IF, 2, 0));
    VALUE(run_conditional(CU_GRAPH_COND_TYPE_SWITCH, 3, 2));
    VALUE(run_conditional(CU_GRAPH_COND_TYPE_SWITCH, 3, 3));
    VALUE(run_conditional(CU_GRAPH_COND_TYPE_WHILE, 1, 4));
}

static void in_flight(void) {
    CUgraph graph = new_graph();
    CUgraphNode node = add_digit(graph, NULL, 1), record;
    CUevent event;
    MUST(cuEventCreate(&event, 0));
    MUST(cuGraphAddEventRecordNode(&record, graph, &node, 1, event));
    CUgraphExec executable = instantiate(graph);
    MUST(cuGraphUpload(executable, stream));
    words[1] = 0;
    MUST(LAUNCH("await", 1, 1, stream, AT(words + 1)));
    MUST(cuGraphLaunch(executable, stream));
    SHOW(cuEventQuery(event));
    words[1] = 1;
    CUDA_KERNEL_NODE_PARAMS launch = {
        kernel("append"), 1, 1, 1, 1, 1, 1, .kernelParams = (void *[]){AT(words), BY(unsigned, 2)}};
    SHOW(cuGraphExecKernelNodeSetParams(executable, node, &launch));
    MUST(cuGraphLaunch(executable, other));
    SHOW(cuGraphNodeSetEnabled(executable, record, 0));
    VALUE(take_digits());
    VALUE(run(new_graph()));
}

static void memory(void) {
    CUgraph graph = new_graph();
    CUgraphNode node;
    CUgraphExec executable;
    CUDA_MEM_ALLOC_NODE_PARAMS allocation = {
        .poolProps = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                      .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}},
        .bytesize = 64};
    MUST(cuGraphAddMemAllocNode(&node, graph, NULL, 0, &allocation));
    executable = instantiate(graph);
    SHOW(cuGraphLaunch(executable, stream));
    SHOW(cuGraphLaunch(executable, stream));
    SHOW(cuMemFreeAsync(allocation.dptr, stream));
    SHOW(cuGraphLaunch(executable, stream));
    MUST(cuCtxSynchronize());
    SHOW(cuMemFree(allocation.dptr));
    MUST(cuGraphExecDestroy(executable));
    MUST(cuGraphInstantiate(&executable, graph, CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH));
    SHOW(cuGraphLaunch(executable, stream));
    SHOW(cuGraphLaunch(executable, stream));
    MUST(cuCtxSynchronize());
}

#define WHILE_CAPTURING(...)                                                                       \
    do {                                                                                           \
        MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));                         \
        MUST(cuEventRecord(inside, stream));                                                       \
        CUresult during = (__VA_ARGS__);                                                           \
        printf("%s -> %s, ", #__VA_ARGS__, name_of(during));                                       \
        printf("end %s\n", name_of(cuStreamEndCapture(stream, &graph)));                           \
    } while (0)

static CUresult end_on_joined_stream(CUevent inside) {
    CUgraph graph;
    MUST(cuStreamWaitEvent(other, inside, 0));
    return cuStreamEndCapture(other, &graph);
}

static void capture_rules(void) {
    CUevent inside, outside, unrecorded;
    CUgraph graph = new_graph();
    CUstreamCaptureStatus status;
    CUdeviceptr device, managed;
    CUmodule module;
    CUtexObject texture;
    add_digit(graph, NULL, 1);
    CUgraphExec executable = instantiate(graph);
    MUST(cuEventCreate(&inside, 0));
    MUST(cuEventCreate(&outside, 0));
    MUST(cuEventCreate(&unrecorded, 0));
    MUST(cuEventRecord(outside, other));
    MUST(cuMemAlloc(&device, 4));
    MUST(cuMemAllocManaged(&managed, 4, CU_MEM_ATTACH_GLOBAL));
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_LINEAR,
                                   .res.linear = {device, CU_AD_FORMAT_FLOAT, 1, 4}};
    WHILE_CAPTURING(cuEventQuery(inside));
    SHOW(cuEventQuery(inside));
    SHOW(cuStreamWaitEvent(other, inside, 0));
    WHILE_CAPTURING(cuEventSynchronize(outside));
    WHILE_CAPTURING(cuStreamSynchronize(other));
    WHILE_CAPTURING(cuStreamWaitEvent(stream, outside, 0));
    WHILE_CAPTURING(cuStreamWaitEvent(stream, unrecorded, 0));
    WHILE_CAPTURING(cuStreamWaitEvent(NULL, inside, 0));
    WHILE_CAPTURING(end_on_joined_stream(inside));
    WHILE_CAPTURING(cuStreamIsCapturing(NULL, &status));
    WHILE_CAPTURING(cuCtxSynchronize());
    WHILE_CAPTURING(cuMemsetD8(device, 0, 4));
    WHILE_CAPTURING(cuMemcpyDtoHAsync(&status, device, 4, stream));
    WHILE_CAPTURING(cuMemPrefetchAsync(managed, 4, 0, stream));
    WHILE_CAPTURING(cuMemFreeAsync(device, stream));
    WHILE_CAPTURING(cuMemFree(device + 1));
    WHILE_CAPTURING(cuModuleLoad(&module, KERNELS_FILE));
    WHILE_CAPTURING(cuTexObjectCreate(&texture, &resource, &(CUDA_TEXTURE_DESC){0}, NULL));
    WHILE_CAPTURING(cuGraphLaunch(executable, stream));
    WHILE_CAPTURING(LAUNCH("nothing", 0, 1, stream, NULL));

    graph = new_graph();
    CUgraphNode first = add_digit(graph, NULL, 1);
    MUST(cuStreamBeginCaptureToGraph(stream, graph, &first, NULL, 1,
                                     CU_STREAM_CAPTURE_MODE_RELAXED));
    SHOW(cuMemAlloc(&device, 4));
    MUST(append(2, stream));
    CUgraphNode last = add_digit(graph, NULL, 3);
    const CUgraphNode *frontier;
    size_t count;
    MUST(cuStreamGetCaptureInfo(stream, &status, NULL, NULL, &frontier, &count));
    MUST(cuGraphAddDependencies(graph, frontier, &last, count));
    SHOW(cuStreamUpdateCaptureDependencies(stream, &last, 1, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
    MUST(append(4, stream));
    SHOW(cuStreamEndCapture(stream, &graph));
    VALUE(run(graph));
}

int main(void) {
    start();
    MUST(cuStreamCreate(&stream, 0));
    MUST(cuStreamCreate(&other, 0));
    conditionals();
    in_flight();
    memory();
    capture_rules();
}
