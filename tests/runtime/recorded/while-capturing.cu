// What a thread may do while a stream captures in the global mode, and what spoils the capture.
#include "show.cuh"

__device__ int variable;
__global__ void store(int *place) { *place = variable; }

static cudaStream_t capturing, other;
static cudaGraph_t graph;

static void end(const char *call, cudaError_t error) {
    cudaError_t ended = cudaStreamEndCapture(capturing, &graph);
    printf("%s -> %s%s\n", call, cudaGetErrorName(error), ended ? ", spoilt" : "");
    cudaGetLastError();
    MUST(cudaDeviceSynchronize());
}

#define DURING(...)                                                                                \
    (cudaStreamBeginCapture(capturing, cudaStreamCaptureModeGlobal),                               \
     end(#__VA_ARGS__, (__VA_ARGS__)))

static void graphs(int *device) {
    // This launch is the first, and so loads the module.
    DURING(store<<<1, 1, 0, capturing>>>(device), cudaGetLastError());
    cudaGraph_t earlier = graph;
    cudaGraphExec_t executable;
    DURING(cudaGraphInstantiate(&executable, earlier));
    MUST(cudaGraphInstantiate(&executable, earlier));
    DURING(cudaGraphLaunch(executable, other));
    DURING(cudaGraphLaunch(executable, capturing));
    DURING(cudaGraphExecDestroy(executable));
}

static void memory(int *device) {
    static int host[1024];
    int *managed, *pooled;
    cudaMemLocation location = {cudaMemLocationTypeDevice, 0};
    MUST(cudaMallocManaged(&managed, 4));
    DURING(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost));
    DURING(cudaMemcpyPeerAsync(device, 0, device + 1, 0, 4, capturing));
    DURING(cudaMemPrefetchAsync(managed, 4, location, 0, capturing));
    DURING(cudaMemPrefetchAsync(managed, 4, location, 0, other));
    DURING(cudaMemAdvise(managed, 4, cudaMemAdviseSetReadMostly, location));
    DURING(cudaStreamAttachMemAsync(capturing, managed, 0, cudaMemAttachGlobal));
    DURING(cudaHostRegister(host, sizeof host, 0));
    DURING(cudaFree(NULL));
    DURING(cudaMallocAsync(&pooled, 4, other));
    MUST(cudaMallocAsync(&pooled, 4, other));
    DURING(cudaFreeAsync(pooled, other));
    DURING(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    cudaFuncCache preference;
    DURING(cudaDeviceGetCacheConfig(&preference));

    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {device, cudaCreateChannelDesc<int>(), 8};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    MUST(cudaCreateTextureObject(&texture, &resource, &sampling, NULL));
    DURING(cudaDestroyTextureObject(texture));
}

static void events() {
    cudaEvent_t past;
    float milliseconds;
    MUST(cudaEventCreate(&past));
    DURING(cudaEventRecord(past, other));
    DURING(cudaEventElapsedTime(&milliseconds, past, past));
    DURING(cudaEventQuery(past));
    DURING(cudaEventSynchronize(past));
    DURING(cudaStreamQuery(other));
    DURING(cudaStreamWaitEvent(capturing, past));
}

int main() {
    int *device = device_array<int>(2);
    MUST(cudaStreamCreateWithFlags(&capturing, cudaStreamNonBlocking));
    MUST(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
    graphs(device);
    memory(device);
    events();
}
