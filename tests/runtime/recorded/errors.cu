// Names and words of errors, the last error, and the errors that stick.
#include "show.cuh"

#include <assert.h>
#include <pthread.h>

__global__ void store(int *to) { *to = 1; }
__global__ void trap() { __trap(); }
__global__ void require(int value) { assert(value); }
__device__ int variable;

static void words() {
    for (int code = -1; code <= 10001; code++) {
        const char *name = cudaGetErrorName((cudaError_t)code);
        if (strncmp(name, "cuda", 4) == 0 || code < 0)
            printf("%d %s: %s\n", code, name, cudaGetErrorString((cudaError_t)code));
    }
}

static void *other_thread(void *) {
    VALUE(cudaPeekAtLastError());
    VALUE(cudaSetDevice(-1));
    return NULL;
}

static void last_error() {
    VALUE(cudaGetLastError());
    VALUE(cudaMalloc((void **)NULL, 4));
    VALUE(cudaDeviceSynchronize());
    VALUE(cudaPeekAtLastError());
    pthread_t thread;
    pthread_create(&thread, NULL, other_thread, NULL);
    pthread_join(thread, NULL);
    VALUE(cudaGetLastError());
    VALUE(cudaGetLastError());
    VALUE(cudaMalloc((void **)NULL, 4));
    VALUE(cudaSetDevice(99));
    VALUE(cudaGetLastError());
    VALUE(cudaSetDevice(99));
    VALUE(cudaDeviceReset());
    VALUE(cudaGetLastError());
}

static void illegal_address() {
    int *memory = device_array<int>(1), value;
    cudaStream_t stream;
    cudaEvent_t event;
    MUST(cudaStreamCreate(&stream));
    MUST(cudaEventCreate(&event));
    store<<<1, 1>>>(NULL);
    SHOW(cudaDeviceSynchronize());
    VALUE(cudaGetLastError());
    VALUE(cudaPeekAtLastError());
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaMalloc(&memory, 4));
    SHOW(cudaMemcpy(&value, memory, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemset(memory, 0, 4));
    SHOW(cudaMemcpyToSymbol(variable, &value, 4));
    SHOW_LAUNCH(store<<<1, 1>>>(memory));
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaStreamSynchronize(stream));
    SHOW(cudaEventRecord(event));
    SHOW(cudaStreamCreate(&stream));
    SHOW(cudaFree(memory));
    SHOW(cudaGetDeviceCount(&value));
    SHOW(cudaGetDevice(&value));
    SHOW(cudaSetDevice(0));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
    SHOW(cudaDeviceReset());
}

static void found_by_a_copy() {
    int *memory = device_array<int>(1), value;
    store<<<1, 1>>>(NULL);
    SHOW(cudaMemcpy(&value, memory, 4, cudaMemcpyDeviceToHost));
}

static void trapped() {
    trap<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaDeviceSynchronize());
}

static void failed_assertion() {
    require<<<1, 1>>>(0);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaFree(NULL));
}

int main() {
    PART(words);
    PART(last_error);
    PART(illegal_address);
    PART(found_by_a_copy);
    PART(trapped);
    PART(failed_assertion);
}
