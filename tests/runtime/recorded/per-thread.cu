// flags: -default-stream per-thread
// The default stream is the thread's own, and waits for no other.
#include "show.cuh"

__device__ int variable;
__global__ void append(int *digits, int digit) { *digits = *digits * 10 + digit; }

int main() {
    cudaStream_t other;
    int *digits = device_array<int>(2), value = 7;
    MUST(cudaStreamCreate(&other));
    append<<<1, 1>>>(digits, 1);
    MUST(cudaMemcpyToSymbol(variable, &value, sizeof value));
    MUST(cudaDeviceSynchronize());
    Gate gate(other);
    append<<<1, 1, 0, other>>>(digits, 3);
    SHOW_LAUNCH(append<<<1, 1>>>(digits, 2));
    SHOW(cudaMemset(digits + 1, 0, sizeof(int)));
    SHOW(cudaMemcpyFromSymbol(&value, variable, sizeof value));
    VALUE(value);
    print_array("before", digits, 1);
    SHOW(cudaStreamSynchronize(0));
    SHOW(cudaStreamQuery(0));
    SHOW(cudaStreamQuery(other));
    gate.open();
    MUST(cudaDeviceSynchronize());

    cudaGraph_t graph;
    cudaGraphExec_t executable;
    SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    append<<<1, 1>>>(digits, 4);
    SHOW(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    MUST(cudaGraphInstantiate(&executable, graph));
    SHOW(cudaGraphLaunch(executable, 0));
    print_array("after", digits, 1);
}
