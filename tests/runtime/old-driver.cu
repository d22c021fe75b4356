// flags: -rdc=true -Xlinker --wrap=dlsym
// Driver 535 lacks what came after CUDA 12.2. Calls that are older must do without it.
#include "recorded/show.cuh"

extern "C" void *__real_dlsym(void *library, const char *name);
extern "C" void *__wrap_dlsym(void *library, const char *name) {
    static const char *const newer[] = {"cuFuncGetName",
                                        "cuGraphAddDependencies_v2",
                                        "cuGraphAddNode_v2",
                                        "cuGraphGetEdges_v2",
                                        "cuGraphNodeGetDependencies_v2",
                                        "cuGraphNodeGetDependentNodes_v2",
                                        "cuGraphRemoveDependencies_v2",
                                        "cuStreamGetCaptureInfo_v3",
                                        "cuStreamUpdateCaptureDependencies_v2"};
    for (const char *absent : newer)
        if (strcmp(name, absent) == 0) return NULL;
    return __real_dlsym(library, name);
}

__global__ void child(int *count) { ++*count; }
__global__ void parent(int *count) { child<<<1, 1>>>(count); }

int main() {
    int *count;
    const char *name;
    SUCCEEDS(cudaMallocManaged(&count, sizeof *count));
    CHECK(cudaFuncGetName(&name, (const void *)child) == cudaErrorNotSupported);
    *count = 0;
    parent<<<1, 1>>>(count);
    SUCCEEDS(cudaDeviceSynchronize());
    CHECK(*count == 1);

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaStreamCaptureStatus status;
    cudaGraphNode_t first, second;
    cudaGraphNodeParams empty = {cudaGraphNodeTypeEmpty};
    size_t size;
    SUCCEEDS(cudaStreamCreate(&stream));
    SUCCEEDS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SUCCEEDS(cudaStreamGetCaptureInfo(stream, &status, NULL, &graph));
    SUCCEEDS(cudaGraphAddNode(&first, graph, NULL, 0, &empty));
    SUCCEEDS(cudaStreamUpdateCaptureDependencies(stream, &first, 1));
    SUCCEEDS(cudaStreamEndCapture(stream, &graph));
    SUCCEEDS(cudaGraphAddNode(&second, graph, NULL, NULL, 0, &empty));
    SUCCEEDS(cudaGraphAddDependencies(graph, &first, &second, 1));
    CHECK(!cudaGraphGetEdges(graph, NULL, NULL, &size) && size == 1);
    CHECK(!cudaGraphNodeGetDependencies(second, NULL, &size) && size == 1);
    SUCCEEDS(cudaGraphRemoveDependencies(graph, &first, &second, NULL, 1));
    CHECK(!cudaGraphNodeGetDependentNodes(first, NULL, &size) && size == 0);
}
