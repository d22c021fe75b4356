// The programs beside this file print what calls return. Each one's .out was recorded on a GPU from
// a build by NVIDIA's nvcc, so they print nothing that depends on the device.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Also takes the thread's last error, and prints it if it is not the one returned.
static inline void show(const char *call, cudaError_t returned) {
    cudaError_t last = cudaGetLastError();
    printf("%s -> %s", call, cudaGetErrorName(returned));
    if (last != returned) printf(" (last: %s)", cudaGetErrorName(last));
    printf("\n");
    fflush(stdout);
}

#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))
#define SHOW_LAUNCH(...) ((__VA_ARGS__), show(#__VA_ARGS__, cudaPeekAtLastError()))
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

// For the calls that only prepare a case.
#define MUST(...)                                                                                  \
    do {                                                                                           \
        cudaError_t error_ = (__VA_ARGS__);                                                        \
        if (error_ != cudaSuccess) show("UNEXPECTED " #__VA_ARGS__, error_);                       \
    } while (0)

// For the programs that check themselves.
#define CHECK(...)                                                                                 \
    ((__VA_ARGS__) ? (void)0 : (printf("line %d: %s\n", __LINE__, #__VA_ARGS__), exit(1)))
#define SUCCEEDS(...) CHECK((__VA_ARGS__) == cudaSuccess)

// Runs a part in a process of its own, which starts with CUDA untouched.
#define PART(function) run_part(#function, function)

static inline void run_part(const char *name, void (*function)()) {
    printf("== %s\n", name);
    fflush(stdout);
    if (fork() == 0) {
        setvbuf(stdout, NULL, _IOLBF, 0);
        function();
        exit(0);
    }
    int status;
    wait(&status);
    if (status) printf("ended with status %d\n", status);
}

template <class T> static T *device_array(size_t count) {
    T *array = NULL;
    MUST(cudaMalloc(&array, count * sizeof(T)));
    MUST(cudaMemset(array, 0, count * sizeof(T)));
    MUST(cudaDeviceSynchronize());
    return array;
}

template <class T> static void print_array(const char *name, const T *array, size_t count) {
    T *copy = (T *)malloc(count * sizeof(T));
    MUST(cudaMemcpy(copy, array, count * sizeof(T), cudaMemcpyDefault));
    printf("%s:", name);
    for (size_t i = 0; i < count; i++) printf(" %g", (double)copy[i]);
    printf("\n");
    free(copy);
}

// Holds a stream back until open() is called.
struct Gate {
    volatile bool is_open = false;
    explicit Gate(cudaStream_t stream) {
        MUST(cudaLaunchHostFunc(
            stream,
            [](void *gate) {
                while (!((Gate *)gate)->is_open) usleep(100);
            },
            this));
    }
    void open() { is_open = true; }
};
