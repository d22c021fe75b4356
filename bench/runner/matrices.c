// Workloads on matrices.
#include "../kernels/shapes.h"
#include "workload.h"

#include <math.h>

static void matmul(const Value *arguments) {
    const float *a = arguments[0].pointer, *b = arguments[1].pointer;
    float *c = arguments[2].pointer;
    size_t rows = arguments[3].integer, n = arguments[4].integer;
#pragma omp parallel for
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < n; j++) c[i * n + j] = 0;
        for (size_t k = 0; k < n; k++)
#pragma omp simd
            for (size_t j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
}

// Each thread makes a square of `per_thread` results on each side.
static void describe_matmul(Workload *workload, int rows, int n, int per_thread) {
    add_input(workload, FLOAT, (size_t)rows * n, -1, 1);
    add_input(workload, FLOAT, (size_t)n * n, -1, 1);
    add_output(workload, FLOAT, (size_t)rows * n);
    add_integer(workload, rows);
    add_integer(workload, n);
    cover(workload, (Shape){n / per_thread, rows / per_thread, 1}, (Shape){TILE, TILE, 1});
    workload->plain = matmul;
    workload->operations = 2.0 * rows * n * n;
    workload->tolerance = 1e-5;
}

void describe_matmul_naive(Workload *workload, int scale) {
    describe_matmul(workload, 600 * scale, 600, 1);
}

void describe_matmul_tiled(Workload *workload, int scale) {
    describe_matmul(workload, 640 * scale, 640, 1);
}

void describe_matmul_blocked(Workload *workload, int scale) {
    describe_matmul(workload, 1024 * scale, 1024, PER_THREAD);
}

static void transpose(const Value *arguments) {
    const float *input = arguments[0].pointer;
    float *output = arguments[1].pointer;
    size_t width = arguments[2].integer, height = arguments[3].integer;
#pragma omp parallel for
    for (size_t left = 0; left < width; left += TRANSPOSE_TILE)
        for (size_t top = 0; top < height; top += TRANSPOSE_TILE)
            for (size_t x = left; x < left + TRANSPOSE_TILE; x++)
                for (size_t y = top; y < top + TRANSPOSE_TILE; y++)
                    output[x * height + y] = input[y * width + x];
}

// Each thread moves `per_thread` elements.
static void describe_transpose(Workload *workload, int scale, Shape block, int per_thread) {
    int width = 4096, height = 2048 * scale;
    add_input(workload, FLOAT, (size_t)width * height, -1, 1);
    add_output(workload, FLOAT, (size_t)width * height);
    add_integer(workload, width);
    add_integer(workload, height);
    cover(workload, (Shape){width, height / per_thread, 1}, block);
    workload->plain = transpose;
}

void describe_transpose_naive(Workload *workload, int scale) {
    describe_transpose(workload, scale, (Shape){TILE, TILE, 1}, 1);
}

void describe_transpose_tiled(Workload *workload, int scale) {
    describe_transpose(workload, scale, (Shape){TRANSPOSE_TILE, TRANSPOSE_ROWS, 1},
                       TRANSPOSE_TILE / TRANSPOSE_ROWS);
}

static void sparse_product(const Value *arguments) {
    const int *starts = arguments[0].pointer, *columns = arguments[1].pointer;
    const float *values = arguments[2].pointer, *x = arguments[3].pointer;
    float *y = arguments[4].pointer;
    int rows = arguments[5].integer;
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        float sum = 0;
        for (int i = starts[row]; i < starts[row + 1]; i++) sum += values[i] * x[columns[i]];
        y[row] = sum;
    }
}

// Rows have 4 to 27 entries, scattered over a band around the diagonal.
void describe_sparse_product(Workload *workload, int scale) {
    int rows = 500000 * scale, band = 4096, entries = 0;
    int *starts = add_input(workload, INT, rows + 1, 4, 28);
    for (int row = 0; row <= rows; row++) {
        int length = starts[row];
        starts[row] = entries;
        if (row < rows) entries += length;
    }
    int *columns = add_input(workload, INT, entries, 0, band);
    for (int row = 0; row < rows; row++)
        for (int i = starts[row]; i < starts[row + 1]; i++) columns[i] += row;
    add_input(workload, FLOAT, entries, -1, 1);
    add_input(workload, FLOAT, rows + band, -1, 1);
    add_output(workload, FLOAT, rows);
    add_integer(workload, rows);
    cover_line(workload, rows);
    workload->plain = sparse_product;
    workload->tolerance = 1e-5;
}

static float dot(const float *a, const float *b, size_t n) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

static void matvec(const Value *arguments) {
    const float *matrix = arguments[0].pointer, *x = arguments[1].pointer;
    float *y = arguments[2].pointer;
    size_t rows = arguments[3].integer, n = arguments[4].integer;
#pragma omp parallel for
    for (size_t row = 0; row < rows; row++) y[row] = dot(matrix + row * n, x, n);
}

void describe_warp_matvec(Workload *workload, int scale) {
    int rows = 65536 * scale, n = 256;
    add_input(workload, FLOAT, (size_t)rows * n, -1, 1);
    add_input(workload, FLOAT, n, -1, 1);
    add_output(workload, FLOAT, rows);
    add_integer(workload, rows);
    add_integer(workload, n);
    cover_line(workload, 32 * rows);
    workload->plain = matvec;
    workload->tolerance = 1e-5;
}

static void softmax_row(const float *input, float *output, size_t n) {
    float largest = input[0], sum = 0;
#pragma omp simd reduction(max : largest)
    for (size_t j = 0; j < n; j++) largest = input[j] > largest ? input[j] : largest;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < n; j++) sum += output[j] = expf(input[j] - largest);
    for (size_t j = 0; j < n; j++) output[j] /= sum;
}

static void softmax(const Value *arguments) {
    const float *input = arguments[0].pointer;
    float *output = arguments[1].pointer;
    size_t rows = arguments[2].integer, n = arguments[3].integer;
#pragma omp parallel for
    for (size_t row = 0; row < rows; row++) softmax_row(input + row * n, output + row * n, n);
}

void describe_softmax(Workload *workload, int scale) {
    int rows = 8192 * scale, n = 1024;
    add_input(workload, FLOAT, (size_t)rows * n, -4, 4);
    add_output(workload, FLOAT, (size_t)rows * n);
    add_integer(workload, rows);
    add_integer(workload, n);
    cover_line(workload, THREADS * rows);
    workload->plain = softmax;
    workload->tolerance = 1e-5;
}

enum { KEY_COUNT = 1024 };

static void attention(const Value *arguments) {
    const float *queries = arguments[0].pointer, *keys = arguments[1].pointer;
    const float *values = arguments[2].pointer;
    float *output = arguments[3].pointer;
    size_t query_count = arguments[4].integer;
#pragma omp parallel for
    for (size_t i = 0; i < query_count; i++) {
        float weights[KEY_COUNT], mix[HEAD_SIZE] = {0};
        for (size_t j = 0; j < KEY_COUNT; j++)
            weights[j] = dot(queries + i * HEAD_SIZE, keys + j * HEAD_SIZE, HEAD_SIZE);
        softmax_row(weights, weights, KEY_COUNT);
        for (size_t j = 0; j < KEY_COUNT; j++)
#pragma omp simd
            for (size_t d = 0; d < HEAD_SIZE; d++) mix[d] += weights[j] * values[j * HEAD_SIZE + d];
        for (size_t d = 0; d < HEAD_SIZE; d++) output[i * HEAD_SIZE + d] = mix[d];
    }
}

void describe_attention(Workload *workload, int scale) {
    int query_count = 4096 * scale;
    add_input(workload, FLOAT, (size_t)query_count * HEAD_SIZE, -1, 1);
    add_input(workload, FLOAT, KEY_COUNT * HEAD_SIZE, -1, 1);
    add_input(workload, FLOAT, KEY_COUNT * HEAD_SIZE, -1, 1);
    add_output(workload, FLOAT, (size_t)query_count * HEAD_SIZE);
    add_integer(workload, query_count);
    add_integer(workload, KEY_COUNT);
    cover(workload, (Shape){query_count, 1, 1}, (Shape){128, 1, 1});
    workload->plain = attention;
    workload->operations = 4.0 * query_count * KEY_COUNT * HEAD_SIZE;
    workload->tolerance = 1e-4;
}
