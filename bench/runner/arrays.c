// Workloads on arrays of one dimension.
#include "../kernels/shapes.h"
#include "workload.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MEBI = 1 << 20 };

static void empty(const Value *arguments) { (void)arguments; }

void describe_empty(Workload *workload, int scale) {
    add_output(workload, INT, 1);
    cover(workload, (Shape){32 * scale, 1, 1}, (Shape){32, 1, 1});
    workload->plain = empty;
}

static void vector_add(const Value *arguments) {
    const float *a = arguments[0].pointer, *b = arguments[1].pointer;
    float *c = arguments[2].pointer;
    int n = arguments[3].integer;
#pragma omp parallel for
    for (int i = 0; i < n; i++) c[i] = a[i] + b[i];
}

void describe_vector_add(Workload *workload, int scale) {
    int n = 16 * MEBI * scale;
    add_input(workload, FLOAT, n, -1, 1);
    add_input(workload, FLOAT, n, -1, 1);
    add_output(workload, FLOAT, n);
    add_integer(workload, n);
    cover_line(workload, n);
    workload->plain = vector_add;
}

static void saxpy(const Value *arguments) {
    const float *x = arguments[0].pointer;
    float *y = arguments[1].pointer, a = arguments[2].real;
    int n = arguments[3].integer;
#pragma omp parallel for
    for (int i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}

void describe_saxpy(Workload *workload, int scale) {
    int n = 16 * MEBI * scale;
    add_input(workload, FLOAT, n, -1, 1);
    add_input(workload, FLOAT, n, -1, 1);
    workload->arguments[1].is_output = true;
    workload->updated_bytes = workload->arguments[1].size;
    add_real(workload, 0.3f);
    add_integer(workload, n);
    cover_line(workload, 8192 * THREADS * scale);
    workload->plain = saxpy;
    workload->tolerance = 1e-6;
}

static void reduction(const Value *arguments) {
    const float *input = arguments[0].pointer;
    float *sums = arguments[1].pointer;
    int n = arguments[2].integer;
#pragma omp parallel for
    for (int start = 0; start < n; start += THREADS) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < THREADS; i++) sum += input[start + i];
        sums[start / THREADS] = sum;
    }
}

void describe_reduction(Workload *workload, int scale) {
    int n = 16 * MEBI * scale;
    add_input(workload, FLOAT, n, 0, 1);
    add_output(workload, FLOAT, n / THREADS);
    add_integer(workload, n);
    cover_line(workload, n);
    workload->plain = reduction;
    workload->tolerance = 1e-5;
}

static void scan(const Value *arguments) {
    const int *input = arguments[0].pointer;
    int *output = arguments[1].pointer, n = arguments[2].integer;
#pragma omp parallel for
    for (int start = 0; start < n; start += THREADS) {
        int sum = 0;
        for (int i = start; i < start + THREADS; i++) output[i] = sum += input[i];
    }
}

void describe_scan(Workload *workload, int scale) {
    int n = 8 * MEBI * scale;
    add_input(workload, INT, n, 0, 1000);
    add_output(workload, INT, n);
    add_integer(workload, n);
    cover_line(workload, n);
    workload->plain = scan;
}

static void histogram(const Value *arguments) {
    const uint8_t *input = arguments[0].pointer;
    int *totals = arguments[1].pointer, n = arguments[2].integer;
#pragma omp parallel for reduction(+ : totals[ : BINS])
    for (int i = 0; i < n; i++) totals[input[i]]++;
}

void describe_histogram(Workload *workload, int scale) {
    int n = 16 * MEBI * scale;
    add_input(workload, BYTE, n, 0, BINS);
    add_output(workload, INT, BINS);
    add_integer(workload, n);
    cover_line(workload, 1024 * THREADS * scale);
    workload->plain = histogram;
}

static int compare_keys(const void *left, const void *right) {
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

static void sort_tiles(const Value *arguments) {
    const int *input = arguments[0].pointer;
    int *output = arguments[1].pointer, n = arguments[2].integer;
#pragma omp parallel for
    for (int start = 0; start < n; start += SORT_TILE) {
        memcpy(output + start, input + start, SORT_TILE * sizeof(int));
        qsort(output + start, SORT_TILE, sizeof(int), compare_keys);
    }
}

void describe_bitonic_sort(Workload *workload, int scale) {
    int n = MEBI * scale;
    add_input(workload, INT, n, -1e9, 1e9);
    add_output(workload, INT, n);
    add_integer(workload, n);
    cover_line(workload, n / 2);
    workload->plain = sort_tiles;
}

static void particles(const Value *arguments) {
    const Particle *before = arguments[0].pointer;
    Particle *after = arguments[1].pointer;
    float step = arguments[2].real;
    int n = arguments[3].integer;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        Particle p = before[i];
        float vy = p.vy - 9.8f * step;
        if (p.y < 0) vy = 0.8f * fabsf(vy);
        after[i] =
            (Particle){p.x + p.vx * step, p.y + vy * step, p.z + p.vz * step, p.vx, vy, p.vz};
    }
}

void describe_particles(Workload *workload, int scale) {
    int n = 3 * MEBI * scale;
    size_t floats = n * (sizeof(Particle) / sizeof(float));
    add_input(workload, FLOAT, floats, -0.1, 1);
    add_output(workload, FLOAT, floats);
    add_real(workload, 0.01f);
    add_integer(workload, n);
    cover_line(workload, n);
    workload->plain = particles;
    workload->tolerance = 1e-6;
}
