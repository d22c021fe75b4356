// flags: -lcuda -default-stream per-thread
// The runtime beside contexts that the program makes, and what it hands out of the driver.
#include "show.cuh"

#include <cuda.h>
#include <thread>

__device__ int counter;
__global__ void count() { counter++; }
__global__ void crash(int *nowhere) { *nowhere = 1; }

static int count_once() {
    int value = -1;
    count<<<1, 1>>>();
    MUST(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    return value;
}

static CUcontext create_context() {
    CUcontext context;
    CHECK(!cuInit(0) && !cuCtxCreate(&context, NULL, 0, 0));
    return context;
}

static void resets() {
    VALUE(count_once());
    std::thread([] { SHOW(cudaDeviceReset()); }).join();
    VALUE(count_once());
    create_context();
    VALUE(count_once());
    SHOW(cudaDeviceReset());
    VALUE(count_once());
    MUST(cudaSetDevice(0));
    VALUE(count_once());
    SHOW(cudaDeviceReset());
    VALUE(count_once());
}

static void fault_in_own_context() {
    CUcontext own = create_context(), current;
    void *pointer;
    crash<<<1, 1>>>(NULL);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaMalloc(&pointer, 4));
    VALUE(!cuCtxGetCurrent(&current) && current == own);
}

static void node_of_another_context() {
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaKernelNodeParams launch = {(void *)count, 1, 1}, read;
    MUST(cudaGraphCreate(&graph, 0));
    MUST(cudaGraphAddKernelNode(&node, graph, NULL, 0, &launch));
    create_context();
    VALUE(count_once());
    MUST(cudaSetDevice(0));
    SHOW(cudaGraphKernelNodeGetParams(node, &read));
    VALUE(read.func == (void *)count);
}

static void *find(const char *name, unsigned version, unsigned flags) {
    void *function;
    cudaDriverEntryPointQueryResult status;
    MUST(cudaGetDriverEntryPointByVersion(name, &function, version, flags, &status));
    printf("%s in %u: status %d\n", name, version, status);
    return function;
}

static void entry_points() {
    void *own = find("cuStreamQuery", 12000, cudaEnablePerThreadDefaultStream);
    VALUE(find("cuStreamQuery", 12000, cudaEnableDefault) == own);
    VALUE(find("cuStreamQuery", 12000, cudaEnableLegacyStream) == own);
    VALUE(!find("cuStreamGetCaptureInfo", 10000, cudaEnableDefault));
    cudaDeviceProp properties;
    MUST(cudaGetDeviceProperties(&properties, 0));
    VALUE(properties.ipcEventSupported);
    VALUE(properties.memoryPoolSupportedHandleTypes & cudaMemHandleTypePosixFileDescriptor);
}

int main() {
    PART(resets);
    PART(fault_in_own_context);
    PART(node_of_another_context);
    PART(entry_points);
}
