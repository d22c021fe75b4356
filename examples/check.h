// What the examples share: checking CUDA's calls, and timing kernels.
#pragma once

#include <initializer_list>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check(call, __FILE__, __LINE__)

inline void check(cudaError_t error, const char *file, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(error));
    exit(1);
}

// A launch returns before its kernel has run, so it is timed by events in the same stream.
template <class Launch> float milliseconds(Launch launch) {
    cudaEvent_t start, end;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&end));
    CHECK(cudaEventRecord(start));
    launch();
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(end));
    CHECK(cudaEventSynchronize(end));
    float time;
    CHECK(cudaEventElapsedTime(&time, start, end));
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(end));
    return time;
}
