// Graphs: built node by node, captured from streams, updated, and owning memory.
#include "show.cuh"

const cudaMemcpyKind up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;

__device__ int variable[2];
__global__ void append(int *digits, int digit) { *digits = *digits * 10 + digit; }
__global__ void subtract(int *value, int amount) { *value -= amount; }

static void announce(void *words) { puts((const char *)words); }

static void run(cudaGraphExec_t executable) {
    MUST(cudaGraphLaunch(executable, 0));
    MUST(cudaDeviceSynchronize());
}

static void print_shape(cudaGraph_t graph) {
    size_t nodes = 0, roots = 0, edges = 0;
    MUST(cudaGraphGetNodes(graph, NULL, &nodes));
    MUST(cudaGraphGetRootNodes(graph, NULL, &roots));
    MUST(cudaGraphGetEdges(graph, NULL, NULL, NULL, &edges));
    printf("%zu nodes, %zu roots, %zu edges\n", nodes, roots, edges);
}

static void building() {
    cudaGraph_t graph, clone, outer;
    cudaGraphExec_t executable;
    cudaGraphNode_t fill, kernel, copy, call, found, child;
    int *digits = device_array<int>(1), *result, digit = 3;
    MUST(cudaMallocHost(&result, 2 * sizeof(int)));
    SHOW(cudaGraphCreate(&graph, 1));
    SHOW(cudaGraphCreate(&graph, 0));
    cudaMemsetParams filling = {digits, 0, 2, 3, 1, 1};
    SHOW(cudaGraphAddMemsetNode(&fill, graph, NULL, 0, &filling));
    filling.elementSize = 4;
    SHOW(cudaGraphAddMemsetNode(&fill, graph, NULL, 0, &filling));
    void *arguments[] = {&digits, &digit};
    cudaKernelNodeParams launch = {(void *)append, 1, 2000, 0, arguments, NULL}, read;
    SHOW(cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));
    launch.blockDim = 1;
    SHOW(cudaGraphAddKernelNode(&kernel, graph, &fill, 1, NULL));
    SHOW(cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &launch));
    SHOW(cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, result, digits, 4, down));
    cudaHostNodeParams calling = {announce, (void *)"host node"};
    SHOW(cudaGraphAddHostNode(&call, graph, NULL, 0, &calling));
    print_shape(graph);
    SHOW(cudaGraphAddDependencies(graph, &copy, &call, NULL, 1));
    SHOW(cudaGraphAddDependencies(graph, &copy, &call, NULL, 1));
    SHOW(cudaGraphRemoveDependencies(graph, &fill, &call, NULL, 1));
    print_shape(graph);
    SHOW(cudaGraphKernelNodeGetParams(kernel, &read));
    VALUE(read.func == (void *)append);
    VALUE(*(int *)read.kernelParams[1]);
    SHOW(cudaGraphKernelNodeGetParams(fill, &read));
    cudaMemcpy3DParms copying;
    SHOW(cudaGraphMemcpyNodeGetParams(copy, &copying));
    printf("%zu %zu %zu kind %d\n", copying.extent.width, copying.extent.height,
           copying.extent.depth, copying.kind);
    VALUE(copying.srcPtr.ptr == digits && copying.dstPtr.ptr == result);
    size_t count = 1;
    SHOW(cudaGraphNodeGetDependentNodes(fill, &found, NULL, &count));
    VALUE(found == kernel);
    SHOW(cudaGraphInstantiate(&executable, graph));
    run(executable);
    VALUE(*result);

    digit = 7;
    launch.func = (void *)subtract;
    SHOW(cudaGraphExecKernelNodeSetParams(executable, kernel, &launch));
    filling.value = 50;
    SHOW(cudaGraphExecMemsetNodeSetParams(executable, fill, &filling));
    SHOW(cudaGraphExecMemcpyNodeSetParams1D(executable, copy, result + 1, digits, 4, down));
    run(executable);
    VALUE(result[1]);
    SHOW(cudaGraphNodeSetEnabled(executable, kernel, 0));
    run(executable);
    VALUE(result[1]);

    SHOW(cudaGraphClone(&clone, graph));
    SHOW(cudaGraphNodeFindInClone(&found, call, clone));
    SHOW(cudaGraphDestroyNode(found));
    cudaGraphExecUpdateResultInfo outcome;
    SHOW(cudaGraphExecUpdate(executable, clone, &outcome));
    VALUE(outcome.result);
    SHOW(cudaGraphExecUpdate(executable, graph, &outcome));
    VALUE(outcome.result);
    SHOW(cudaGraphExecDestroy(executable));

    MUST(cudaGraphCreate(&outer, 0));
    SHOW(cudaGraphAddChildGraphNode(&child, outer, NULL, 0, clone));
    cudaGraphNodeParams general = {};
    general.type = cudaGraphNodeTypeKernel;
    general.kernel = {(void *)append, 1, 1, 0, arguments, NULL};
    SHOW(cudaGraphAddNode(&found, outer, &child, NULL, 1, &general));
    SHOW(cudaGraphAddMemcpyNodeToSymbol(&copy, outer, &found, 1, variable, digits, 4, 6,
                                        cudaMemcpyDeviceToDevice));
    SHOW(cudaGraphAddMemcpyNodeToSymbol(&copy, outer, &found, 1, variable, digits, 4, 4,
                                        cudaMemcpyDeviceToDevice));
    SHOW(cudaGraphAddMemcpyNodeFromSymbol(&found, outer, &copy, 1, result, variable, 8, 0, down));
    SHOW(cudaGraphInstantiateWithFlags(&executable, outer, 0));
    SHOW(cudaGraphUpload(executable, 0));
    run(executable);
    VALUE(result[1]);
    SHOW(cudaGraphAddDependencies(outer, &found, &child, NULL, 1));
    SHOW(cudaGraphInstantiate(&executable, outer));
    SHOW(cudaGraphDestroy(outer));
    SHOW(cudaGraphDestroy(NULL));
    SHOW(cudaGraphLaunch(NULL, 0));
}

static void capture() {
    cudaStream_t stream, side;
    cudaEvent_t fork, join;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamCaptureStatus status;
    int *digits = device_array<int>(2), *result;
    MUST(cudaMallocHost(&result, 2 * sizeof(int)));
    MUST(cudaStreamCreate(&stream));
    MUST(cudaStreamCreate(&side));
    MUST(cudaEventCreate(&fork));
    MUST(cudaEventCreate(&join));
    SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(stream, &graph));
    SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SHOW(cudaMemsetAsync(digits, 0, 4, stream));
    MUST(cudaEventRecord(fork, stream));
    MUST(cudaStreamWaitEvent(side, fork));
    SHOW_LAUNCH(append<<<1, 1, 0, stream>>>(digits, 1));
    append<<<1, 1, 0, side>>>(digits + 1, 2);
    MUST(cudaEventRecord(join, side));
    MUST(cudaStreamWaitEvent(stream, join));
    const cudaGraphNode_t *after;
    const cudaGraphEdgeData *edges;
    size_t count;
    SHOW(cudaStreamGetCaptureInfo(stream, &status, NULL, &graph, &after, &edges, &count));
    VALUE(status * 10 + count);
    SHOW(cudaMemcpyAsync(result, digits, 8, down, stream));
    SHOW(cudaStreamEndCapture(stream, &graph));
    print_shape(graph);
    MUST(cudaGraphInstantiate(&executable, graph));
    run(executable);
    run(executable);
    VALUE(result[0] * 100 + result[1]);

    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamSynchronize(stream));
    SHOW(cudaStreamIsCapturing(stream, &status));
    VALUE(status);
    SHOW_LAUNCH(append<<<1, 1, 0, stream>>>(digits, 1));
    SHOW(cudaStreamEndCapture(stream, &graph));
    VALUE(graph == NULL);

    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SHOW(cudaMalloc(&result, 4));
    SHOW(cudaStreamEndCapture(stream, &graph));
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    SHOW(cudaMalloc(&result, 4));
    SHOW_LAUNCH(append<<<1, 1>>>(digits, 1));
    SHOW(cudaStreamEndCapture(stream, &graph));
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    MUST(cudaEventRecord(fork, stream));
    MUST(cudaStreamWaitEvent(side, fork));
    append<<<1, 1, 0, side>>>(digits, 2);
    SHOW(cudaStreamEndCapture(stream, &graph));
}

static void ownership() {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaGraphNode_t allocate, fill, copy, release;
    int *result = device_array<int>(1), *scratch;
    MUST(cudaGraphCreate(&graph, 0));
    cudaMemAllocNodeParams allocation = {};
    allocation.poolProps.allocType = cudaMemAllocationTypePinned;
    allocation.poolProps.location.type = cudaMemLocationTypeDevice;
    allocation.bytesize = 64;
    SHOW(cudaGraphAddMemAllocNode(&allocate, graph, NULL, 0, &allocation));
    cudaMemsetParams filling = {allocation.dptr, 0, 42, 4, 16, 1};
    MUST(cudaGraphAddMemsetNode(&fill, graph, &allocate, 1, &filling));
    MUST(cudaGraphAddMemcpyNode1D(&copy, graph, &fill, 1, result, allocation.dptr, 4,
                                  cudaMemcpyDefault));
    SHOW(cudaGraphAddMemFreeNode(&release, graph, &copy, 1, allocation.dptr));
    SHOW(cudaGraphMemFreeNodeGetParams(release, &scratch));
    VALUE(scratch == allocation.dptr);
    MUST(cudaGraphInstantiate(&executable, graph));
    run(executable);
    print_array("result", result, 1);
    SHOW(cudaDeviceGraphMemTrim(0));

    MUST(cudaStreamCreate(&stream));
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SHOW(cudaMallocAsync(&scratch, 4, stream));
    MUST(cudaMemcpyAsync(scratch, result, 4, cudaMemcpyDeviceToDevice, stream));
    append<<<1, 1, 0, stream>>>(scratch, 1);
    MUST(cudaMemcpyAsync(result, scratch, 4, cudaMemcpyDeviceToDevice, stream));
    SHOW(cudaFreeAsync(scratch, stream));
    MUST(cudaStreamEndCapture(stream, &graph));
    print_shape(graph);
    MUST(cudaGraphInstantiate(&executable, graph));
    run(executable);
    run(executable);
    print_array("result", result, 1);

    static volatile bool destroyed;
    cudaUserObject_t object;
    MUST(cudaGraphCreate(&graph, 0));
    SHOW(cudaUserObjectCreate(
        &object, result, [](void *) { destroyed = true; }, 1, cudaUserObjectNoDestructorSync));
    SHOW(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
    VALUE(destroyed);
    SHOW(cudaGraphDestroy(graph));
    for (int i = 0; i < 5000 && !destroyed; i++) usleep(1000);
    VALUE(destroyed);
}

int main() {
    PART(building);
    PART(capture);
    PART(ownership);
}
