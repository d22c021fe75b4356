// Each .out beside this file was recorded on a GPU, from a build by nvcc with NVIDIA's libraries,
// less the lines starting " ** On entry" that NVIDIA's cuBLAS prints about bad arguments.
// Operands are small integers, so that most results are exact in any order of summation.
#pragma once

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <initializer_list>
#include <stdio.h>

template <class T> static void assign(T &to, double real, double) { to = T(float(real)); }
static void assign(cuComplex &to, double real, double imaginary) {
    to = {float(real), float(imaginary)};
}
static void assign(cuDoubleComplex &to, double real, double imaginary) { to = {real, imaginary}; }

template <class T> static double weigh(T value) { return float(value); }
static double weigh(cuComplex value) { return value.x + 3. * value.y; }
static double weigh(cuDoubleComplex value) { return value.x + 3 * value.y; }

template <class T> static T number(double real, double imaginary = 0) {
    T value;
    assign(value, real, imaginary);
    return value;
}

template <class T> static T *on_device(const T *values, size_t count) {
    T *copy;
    cudaMalloc(&copy, count * sizeof(T));
    cudaMemcpy(copy, values, count * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

// A device array, which also serves as a batch of two members MEMBER elements apart.
enum { MEMBER = 512 };
template <class T> struct Array {
    T initial[2 * MEMBER], *data, **list;

    explicit Array(unsigned seed, double scale = 1) {
        auto next = [&] {
            return scale * (int((seed = seed * 1664525 + 1013904223) >> 24) % 7 - 3);
        };
        for (T &value : initial) {
            double real = next();
            assign(value, real, next());
        }
        data = on_device(initial, 2 * MEMBER);
        T *members[] = {data + MEMBER, data};
        list = on_device(members, 2);
    }
    void restore() { cudaMemcpy(data, initial, sizeof initial, cudaMemcpyHostToDevice); }
    operator T *() const { return data; }

    // Prints a sum that depends on every element and its place, and undoes all changes.
    void show(int digits = 9) {
        T values[2 * MEMBER];
        cudaDeviceSynchronize();
        cudaMemcpy(values, data, sizeof values, cudaMemcpyDeviceToHost);
        double sum = 0;
        for (int i = 0; i < 2 * MEMBER; i++)
            sum += (weigh(values[i]) - weigh(initial[i])) * (i % 37 + 1);
        printf(" %.*g", digits, sum);
        restore();
    }
};

#define STATUS(...) printf("%s -> %d\n", #__VA_ARGS__, int(__VA_ARGS__))
#define REPORT(name, status, output, digits)                                                       \
    (printf("%s -> %d:", name, int(status)), output.show(digits), puts(""))
#define ROUGHLY(digits, output, function, ...)                                                     \
    REPORT(#function, function(handle, __VA_ARGS__), output, digits)
#define EXACTLY(output, function, ...) REPORT(#function, function(handle, __VA_ARGS__), output, 9)
