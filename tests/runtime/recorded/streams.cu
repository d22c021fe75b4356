// Streams, events, callbacks and the default stream's rules.
#include "show.cuh"

#include <pthread.h>

__global__ void append(int *digits, int digit) { *digits = *digits * 10 + digit; }
__global__ void add(int *total) { atomicAdd(total, 1); }

static void creation() {
    cudaStream_t stream;
    unsigned flags;
    int least, greatest, value;
    unsigned long long first, second;
    SHOW(cudaStreamCreate(NULL));
    SHOW(cudaStreamCreateWithFlags(&stream, 8));
    SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    VALUE(least == 0 && greatest < 0);
    SHOW(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
    SHOW(cudaStreamGetPriority(stream, &value));
    VALUE(value == greatest);
    SHOW(cudaStreamGetFlags(stream, &flags));
    VALUE(flags);
    SHOW(cudaStreamGetFlags(0, &flags));
    VALUE(flags);
    SHOW(cudaStreamGetId(stream, &first));
    SHOW(cudaStreamGetId(0, &second));
    VALUE(first != second);
    SHOW(cudaStreamGetDevice(stream, &value));
    VALUE(value);
    cudaStreamAttrValue attribute = {};
    attribute.syncPolicy = cudaSyncPolicyYield;
    SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &attribute));
    attribute = {};
    SHOW(cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &attribute));
    VALUE(attribute.syncPolicy);
    SHOW(cudaStreamDestroy(stream));
    SHOW(cudaStreamDestroy(0));
    SHOW(cudaStreamDestroy(cudaStreamPerThread));
}

static void events() {
    cudaEvent_t start, end, untimed;
    cudaStream_t stream;
    float elapsed = -1;
    MUST(cudaStreamCreate(&stream));
    SHOW(cudaEventCreate(NULL));
    SHOW(cudaEventCreateWithFlags(&start, 64));
    SHOW(cudaEventCreateWithFlags(&start, cudaEventInterprocess));
    SHOW(cudaEventCreate(&start));
    SHOW(cudaEventCreate(&end, cudaEventBlockingSync));
    SHOW(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    SHOW(cudaEventQuery(start));
    SHOW(cudaEventSynchronize(start));
    SHOW(cudaStreamWaitEvent(stream, start));
    SHOW(cudaEventElapsedTime(&elapsed, start, end));
    SHOW(cudaEventRecord(start, stream));
    Gate gate(stream);
    SHOW(cudaEventRecord(end, stream));
    SHOW(cudaEventRecordWithFlags(untimed, stream, 0));
    SHOW(cudaEventQuery(end));
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaEventElapsedTime(&elapsed, start, end));
    gate.open();
    SHOW(cudaEventSynchronize(untimed));
    SHOW(cudaEventElapsedTime(&elapsed, start, end));
    VALUE(elapsed > 0);
    SHOW(cudaEventElapsedTime(&elapsed, start, untimed));
    SHOW(cudaEventElapsedTime(NULL, start, end));
    SHOW(cudaStreamWaitEvent(stream, start, 8));
    SHOW(cudaEventRecord(NULL));
    SHOW(cudaStreamWaitEvent(stream, NULL));
    SHOW(cudaEventDestroy(NULL));
    SHOW(cudaEventDestroy(start));
}

static void report(cudaStream_t stream, cudaError_t status, void *expected) {
    printf("callback: own stream %d, %s\n", stream == expected, cudaGetErrorName(status));
}

static void order() {
    cudaStream_t blocking, free_running;
    cudaEvent_t event;
    int *digits = device_array<int>(1);
    MUST(cudaStreamCreate(&blocking));
    MUST(cudaStreamCreateWithFlags(&free_running, cudaStreamNonBlocking));
    MUST(cudaEventCreate(&event));
    append<<<1, 1>>>(digits, 1);
    MUST(cudaDeviceSynchronize());
    Gate gate(blocking);
    append<<<1, 1, 0, blocking>>>(digits, 3);
    append<<<1, 1>>>(digits, 4);
    MUST(cudaEventRecord(event));
    append<<<1, 1, 0, free_running>>>(digits, 2);
    SHOW(cudaStreamSynchronize(free_running));
    SHOW(cudaStreamQuery(0));
    MUST(cudaStreamWaitEvent(free_running, event));
    append<<<1, 1, 0, free_running>>>(digits, 5);
    SHOW(cudaStreamAddCallback(free_running, report, free_running, 0));
    SHOW(cudaStreamAddCallback(free_running, report, NULL, 1));
    SHOW(cudaStreamAddCallback(free_running, NULL, NULL, 0));
    SHOW(cudaLaunchHostFunc(free_running, NULL, NULL));
    gate.open();
    MUST(cudaDeviceSynchronize());
    MUST(cudaStreamAddCallback(0, report, NULL, 0));
    MUST(cudaDeviceSynchronize());
    print_array("digits", digits, 1);
}

static void *add_many(void *total) {
    for (int i = 0; i < 50; i++) add<<<2, 10, 0, cudaStreamPerThread>>>((int *)total);
    MUST(cudaStreamSynchronize(cudaStreamPerThread));
    return NULL;
}

static void host_threads() {
    int *total = device_array<int>(1);
    pthread_t threads[4];
    for (pthread_t &thread : threads) pthread_create(&thread, NULL, add_many, total);
    for (pthread_t thread : threads) pthread_join(thread, NULL);
    print_array("total", total, 1);
}

int main() {
    PART(creation);
    PART(events);
    PART(order);
    PART(host_threads);
}
