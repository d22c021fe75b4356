// Uses each library that lives in a user's process. An argument names a bug to commit as well.
#include <cublas_v2.h>
#include <cuda.h>
#include <curand.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) ((call) ? (printf("line %d fails\n", __LINE__), exit(2)) : (void)0)

enum { COUNT = 256 };

static const char TWICE[] = "extern \"C\" __global__ void twice(float *x) { x[threadIdx.x] *= 2; }";

__global__ void make_ones(float *data) {
    __shared__ float ones[COUNT];
    ones[threadIdx.x] = data[threadIdx.x] > 0;
    __syncthreads();
    data[threadIdx.x] = ones[COUNT - 1 - threadIdx.x];
}

__global__ void store(int *place) { *place = 1; }

static void fill_randomly(float *data) {
    curandGenerator_t generator;
    OK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
    OK(curandGenerateUniform(generator, data, COUNT));
    OK(cudaDeviceSynchronize());
    OK(curandDestroyGenerator(generator));
}

// The thread ends with its own stream and state still there.
static void *run_graph(void *data) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeThreadLocal));
    make_ones<<<1, COUNT, 0, cudaStreamPerThread>>>((float *)data);
    OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    OK(cudaGraphInstantiate(&executable, graph, 0));
    OK(cudaGraphLaunch(executable, cudaStreamPerThread));
    OK(cudaStreamSynchronize(cudaStreamPerThread));
    OK(cudaGraphExecDestroy(executable));
    OK(cudaGraphDestroy(graph));
    return NULL;
}

static void compile_and_run(float *data) {
    nvrtcProgram program;
    size_t size;
    OK(nvrtcCreateProgram(&program, TWICE, "twice.cu", 0, NULL, NULL));
    OK(nvrtcCompileProgram(program, 0, NULL));
    OK(nvrtcGetPTXSize(program, &size));
    char *ptx = (char *)malloc(size);
    OK(nvrtcGetPTX(program, ptx));
    OK(nvrtcDestroyProgram(&program));

    CUmodule module;
    CUfunction twice;
    void *parameters[] = {&data};
    OK(cuModuleLoadData(&module, ptx));
    free(ptx);
    OK(cuModuleGetFunction(&twice, module, "twice"));
    OK(cuLaunchKernel(twice, 1, 1, 1, COUNT, 1, 1, 0, NULL, parameters, NULL));
    OK(cuCtxSynchronize());
    OK(cuModuleUnload(module));
}

static float sum_of(const float *data) {
    cublasHandle_t handle;
    float sum;
    OK(cublasCreate(&handle));
    OK(cublasSasum(handle, COUNT, data, 1, &sum));
    OK(cublasDestroy(handle));
    return sum;
}

int main(int count, char **words) {
    const char *bug = count > 1 ? words[1] : "";
    float *data, *host = (float *)calloc(COUNT, sizeof *host);
    OK(cudaMalloc(&data, COUNT * sizeof *data));
    fill_randomly(data);
    pthread_t thread;
    OK(pthread_create(&thread, NULL, run_graph, data) || pthread_join(thread, NULL));
    compile_and_run(data);
    OK(cudaMemcpy(host, data, COUNT * sizeof *data, cudaMemcpyDeviceToHost));
    printf("%g %g\n", host[0], sum_of(data));

    if (!strcmp(bug, "overflow")) host[COUNT] = 0;
    if (!strcmp(bug, "memset")) cudaMemset(data, 0, COUNT * sizeof *data + 1); // checked
    if (!strcmp(bug, "fault")) {
        store<<<1, 1>>>(NULL);
        puts(cudaGetErrorName(cudaDeviceSynchronize()));
        OK(cudaDeviceReset());
    }
    free(host);
    cudaFree(data);
}
