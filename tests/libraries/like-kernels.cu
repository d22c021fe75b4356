// flags: -lcublas
// On the CPU a cuBLAS call is work for the host, but it must go wherever a kernel can.
#include "../runtime/recorded/show.cuh"

#include <cublas_v2.h>

static cublasHandle_t handle;
static cudaStream_t stream;
static float *value;

static void twice() {
    const float two = 2;
    CHECK(!cublasSscal(handle, 1, &two, value, 1));
}

__global__ void set(float *value) { *value = 1; }
__global__ void go_on(cudaGraphConditionalHandle loop, const float *value) {
    cudaGraphSetConditional(loop, *value < 100);
}

static void beside_a_blocked_host_function() {
    cudaStream_t blocked;
    SUCCEEDS(cudaStreamCreateWithFlags(&blocked, cudaStreamNonBlocking));
    // Loading a kernel may wait for the device, so each is run once before.
    set<<<1, 1, 0, stream>>>(value);
    twice();
    Gate gate(blocked);
    // In an idle stream the caller would do the work itself.
    for (int i = 0; i < 100; i++) {
        set<<<1, 1, 0, stream>>>(value);
        twice();
    }
    SUCCEEDS(cudaStreamSynchronize(stream));
    gate.open();
    SUCCEEDS(cudaDeviceSynchronize());
    CHECK(*value == 2);
}

static void in_a_loop() {
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t executable;
    cudaGraphConditionalHandle loop;
    SUCCEEDS(cudaGraphCreate(&graph, 0));
    SUCCEEDS(cudaGraphConditionalHandleCreate(&loop, graph, 1, cudaGraphCondAssignDefault));
    cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
    parameters.conditional = {loop, cudaGraphCondTypeWhile, 1};
    SUCCEEDS(cudaGraphAddNode(&node, graph, NULL, NULL, 0, &parameters));
    SUCCEEDS(cudaStreamBeginCaptureToGraph(stream, parameters.conditional.phGraph_out[0], NULL,
                                           NULL, 0, cudaStreamCaptureModeGlobal));
    twice();
    go_on<<<1, 1, 0, stream>>>(loop, value);
    SUCCEEDS(cudaStreamEndCapture(stream, NULL));
    SUCCEEDS(cudaGraphInstantiate(&executable, graph));
    SUCCEEDS(cudaGraphLaunch(executable, stream));
    SUCCEEDS(cudaStreamSynchronize(stream));
    CHECK(*value == 128);
}

int main() {
    SUCCEEDS(cudaMallocManaged(&value, sizeof *value));
    SUCCEEDS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CHECK(!cublasCreate(&handle) && !cublasSetStream(handle, stream));
    beside_a_blocked_host_function();
    in_a_loop();
}
