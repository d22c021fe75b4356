#include "libraries/blas/job.h"

#include "driver/hooks.h"
#include "libraries/context.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static DeviceKind kind;
static const LibraryServices *services;

static void find_kind(void) {
    if (cuInit(0)) return;
    if (!cpu_driver_symbol(CPU_DRIVER_MARK))
        kind = DEVICE_GPU;
    else if ((services = cpu_driver_symbol(LIBRARY_SERVICES_SYMBOL)))
        kind = DEVICE_CPU;
    else
        fputs("heddle: this program's cuBLAS is of another version than the CPU driver; link it "
              "again\n",
              stderr);
}

DeviceKind device_kind(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_kind);
    return kind;
}

cudaError_t job_begin(Job *job, cudaStream_t stream, bool is_small, bool *is_due) {
    CUresult result = services->examine_stream(stream, &job->context, is_due);
    if (result == CUDA_ERROR_INVALID_CONTEXT && library_enter_context())
        result = services->examine_stream(stream, &job->context, is_due);
    *is_due = !result && *is_due && is_small;
    return (cudaError_t)result;
}

bool job_touch(const Job *job, const Footprints *operands) {
    return !operands->count || job->takes_host_memory ||
           services->touch(job->context, job->name, operands->items, operands->count);
}

static void run(void *job) { ((Job *)job)->run(job); }

static void run_and_free(void *job) {
    run(job);
    free(job);
}

static cudaError_t capture(Job *job, cudaStream_t stream, cudaGraph_t graph) {
    cudaUserObject_t owner;
    cudaError_t error = cudaUserObjectCreate(&owner, job, free, 1, cudaUserObjectNoDestructorSync);
    if (error) {
        free(job);
        return error;
    }
    error = cudaGraphRetainUserObject(graph, owner, 1, 0);
    if (!error) error = (cudaError_t)services->launch(stream, run, job);
    cudaUserObjectRelease(owner, 1);
    return error;
}

cudaError_t job_submit(Job *job, cudaStream_t stream) {
    enum cudaStreamCaptureStatus status;
    cudaGraph_t graph;
    cudaError_t error = cudaStreamGetCaptureInfo_v2(stream, &status, NULL, &graph, NULL, NULL);
    if (!error && status == cudaStreamCaptureStatusActive) return capture(job, stream, graph);
    if (!error) error = (cudaError_t)services->launch(stream, run_and_free, job);
    if (error) free(job);
    return error;
}

bool stream_is_capturing(cudaStream_t stream) {
    enum cudaStreamCaptureStatus status;
    return !cudaStreamIsCapturing(stream, &status) && status != cudaStreamCaptureStatusNone;
}
