// Workloads on images and grids.
#include "../kernels/shapes.h"
#include "workload.h"

// Adds the width and the height, and launches a thread for each pixel.
static void cover_image(Workload *workload, int width, int height) {
    add_integer(workload, width);
    add_integer(workload, height);
    cover(workload, (Shape){width, height, 1}, (Shape){TILE, TILE, 1});
}

static void stencil(const Value *arguments) {
    const float *input = arguments[0].pointer;
    float *output = arguments[1].pointer;
    ptrdiff_t width = arguments[2].integer, height = arguments[3].integer;
#pragma omp parallel for
    for (ptrdiff_t y = 0; y < height; y++) {
        for (ptrdiff_t x = 0; x < width; x++) {
            const float *center = input + y * width + x;
            output[y * width + x] =
                0.2f * (*center + (x > 0 ? center[-1] : 0) + (x < width - 1 ? center[1] : 0) +
                        (y > 0 ? center[-width] : 0) + (y < height - 1 ? center[width] : 0));
        }
    }
}

void describe_stencil(Workload *workload, int scale) {
    int width = 4096, height = 2048 * scale;
    add_input(workload, FLOAT, (size_t)width * height, 0, 1);
    add_output(workload, FLOAT, (size_t)width * height);
    cover_image(workload, width, height);
    workload->plain = stencil;
    workload->tolerance = 1e-6;
}

static void convolution(const Value *arguments) {
    const float *input = arguments[0].pointer, *filter = arguments[1].pointer;
    float *output = arguments[2].pointer;
    ptrdiff_t width = arguments[3].integer, height = arguments[4].integer;
#pragma omp parallel for
    for (ptrdiff_t y = 0; y < height; y++) {
        float *sums = output + y * width;
        for (ptrdiff_t x = 0; x < width; x++) sums[x] = 0;
        for (int tap = 0; tap < FILTER_WIDTH * FILTER_WIDTH; tap++) {
            ptrdiff_t row = y + tap / FILTER_WIDTH - FILTER_RADIUS;
            ptrdiff_t shift = tap % FILTER_WIDTH - FILTER_RADIUS;
            if (row < 0 || row >= height) continue;
            ptrdiff_t first = shift < 0 ? -shift : 0, end = shift > 0 ? width - shift : width;
#pragma omp simd
            for (ptrdiff_t x = first; x < end; x++)
                sums[x] += filter[tap] * input[row * width + x + shift];
        }
    }
}

void describe_convolution(Workload *workload, int scale) {
    int width = 2560, height = 1440 * scale, taps = FILTER_WIDTH * FILTER_WIDTH;
    add_input(workload, FLOAT, (size_t)width * height, 0, 1);
    add_input(workload, FLOAT, taps, -1, 1);
    add_output(workload, FLOAT, (size_t)width * height);
    cover_image(workload, width, height);
    workload->plain = convolution;
    workload->operations = 2.0 * taps * width * height;
    workload->tolerance = 1e-5;
}

static void grayscale(const Value *arguments) {
    const uint8_t *colors = arguments[0].pointer;
    uint8_t *grays = arguments[1].pointer;
    size_t pixels = (size_t)arguments[2].integer * arguments[3].integer;
#pragma omp parallel for simd
    for (size_t i = 0; i < pixels; i++)
        grays[i] = (77 * colors[3 * i] + 150 * colors[3 * i + 1] + 29 * colors[3 * i + 2]) >> 8;
}

void describe_grayscale(Workload *workload, int scale) {
    int width = 6000, height = 3000 * scale;
    add_input(workload, BYTE, (size_t)3 * width * height, 0, 256);
    add_output(workload, BYTE, (size_t)width * height);
    cover_image(workload, width, height);
    workload->plain = grayscale;
}

static int escape_time(float cx, float cy, int limit) {
    int turns = 0;
    for (float x = 0, y = 0; turns < limit && x * x + y * y < 4; turns++) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    return turns;
}

static void mandelbrot(const Value *arguments) {
    int *image = arguments[0].pointer;
    int width = arguments[1].integer, height = arguments[2].integer, limit = arguments[3].integer;
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            image[y * width + x] =
                escape_time(-2 + 3.0f * x / width, -1.5f + 3.0f * y / height, limit);
}

void describe_mandelbrot(Workload *workload, int scale) {
    int width = 1400, height = 1400 * scale;
    add_output(workload, INT, (size_t)width * height);
    cover_image(workload, width, height);
    add_integer(workload, 256);
    workload->plain = mandelbrot;
    // A pixel takes 47.6 turns on average, of 8 operations each.
    workload->operations = 47.6 * 8 * width * height;
    // Near the set's edge, the count depends on which products are fused.
    workload->outliers = 0.005;
}

static void heat(const Value *arguments) {
    const double *input = arguments[0].pointer;
    double *output = arguments[1].pointer;
    size_t side = arguments[2].integer, depth = arguments[3].integer, plane = side * side;
#pragma omp parallel for
    for (size_t z = 1; z < depth - 1; z++) {
        for (size_t y = 1; y < side - 1; y++) {
            size_t row = z * plane + y * side;
#pragma omp simd
            for (size_t i = row + 1; i < row + side - 1; i++)
                output[i] =
                    0.4 * input[i] + 0.1 * (input[i - 1] + input[i + 1] + input[i - side] +
                                            input[i + side] + input[i - plane] + input[i + plane]);
        }
    }
}

void describe_heat_double(Workload *workload, int scale) {
    int side = 200, depth = 200 * scale;
    add_input(workload, DOUBLE, (size_t)side * side * depth, 0, 1);
    add_output(workload, DOUBLE, (size_t)side * side * depth);
    add_integer(workload, side);
    add_integer(workload, depth);
    cover(workload, (Shape){side, side, depth}, (Shape){32, 4, 2});
    workload->plain = heat;
    workload->tolerance = 1e-14;
}
