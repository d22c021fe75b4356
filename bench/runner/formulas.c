// Workloads whose time goes to arithmetic and math functions.
#include "../kernels/shapes.h"
#include "workload.h"

#include <math.h>

static void nbody(const Value *arguments) {
    const float (*bodies)[4] = arguments[0].pointer;
    float (*accelerations)[4] = arguments[1].pointer;
    int n = arguments[2].integer;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        float ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
        for (int j = 0; j < n; j++) {
            float dx = bodies[j][0] - bodies[i][0], dy = bodies[j][1] - bodies[i][1];
            float dz = bodies[j][2] - bodies[i][2], square = dx * dx + dy * dy + dz * dz + 0.01f;
            float pull = bodies[j][3] / (square * sqrtf(square));
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        accelerations[i][0] = ax;
        accelerations[i][1] = ay;
        accelerations[i][2] = az;
    }
}

void describe_nbody(Workload *workload, int scale) {
    int n = 8192 * scale;
    add_input(workload, FLOAT, 4 * n, 0, 1);
    add_output(workload, FLOAT, 4 * n);
    add_integer(workload, n);
    cover_line(workload, n);
    workload->plain = nbody;
    workload->operations = 20.0 * n * n;
    workload->tolerance = 1e-4;
}

// By the error function, so that the kernel's series is checked too.
static float normal_distribution(float d) { return 0.5f + 0.5f * erff(0.70710678f * d); }

static void black_scholes(const Value *arguments) {
    const float *prices = arguments[0].pointer, *strikes = arguments[1].pointer;
    const float *years = arguments[2].pointer;
    float *calls = arguments[3].pointer, rate = arguments[4].real, volatility = arguments[5].real;
    int n = arguments[6].integer;
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) {
        float spread = volatility * sqrtf(years[i]), strike = strikes[i] * expf(-rate * years[i]);
        float d = logf(prices[i] / strike) / spread + spread / 2;
        calls[i] = prices[i] * normal_distribution(d) - strike * normal_distribution(d - spread);
    }
}

void describe_black_scholes(Workload *workload, int scale) {
    int n = 4000000 * scale;
    add_input(workload, FLOAT, n, 5, 30);
    add_input(workload, FLOAT, n, 1, 100);
    add_input(workload, FLOAT, n, 0.25, 10);
    add_output(workload, FLOAT, n);
    add_real(workload, 0.02f);
    add_real(workload, 0.3f);
    add_integer(workload, n);
    cover_line(workload, n);
    workload->plain = black_scholes;
    workload->tolerance = 1e-5;
}

static void fourier(const Value *arguments) {
    const float *times = arguments[0].pointer, *samples = arguments[1].pointer;
    float *powers = arguments[2].pointer;
    int sample_count = arguments[3].integer, n = arguments[4].integer;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        float frequency = 100.0f * i / n, real = 0, imaginary = 0;
        // In one loop, the two calls would become a sincosf, which has no vector form.
#pragma omp simd reduction(+ : real)
        for (int j = 0; j < sample_count; j++) real += samples[j] * cosf(frequency * times[j]);
#pragma omp simd reduction(+ : imaginary)
        for (int j = 0; j < sample_count; j++) imaginary += samples[j] * sinf(frequency * times[j]);
        powers[i] = sqrtf(real * real + imaginary * imaginary);
    }
}

void describe_fourier(Workload *workload, int scale) {
    int sample_count = 512, n = 16384 * scale;
    add_input(workload, FLOAT, sample_count, 0, 1);
    add_input(workload, FLOAT, sample_count, -1, 1);
    add_output(workload, FLOAT, n);
    add_integer(workload, sample_count);
    add_integer(workload, n);
    cover_line(workload, n);
    workload->plain = fourier;
    workload->tolerance = 1e-4;
}

static void potential(const Value *arguments) {
    const double (*charges)[4] = arguments[0].pointer;
    double *potentials = arguments[1].pointer;
    int charge_count = arguments[2].integer, n = arguments[3].integer;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        double x = (double)i / n, sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int j = 0; j < charge_count; j++) {
            const double *c = charges[j];
            sum += c[3] / sqrt((c[0] - x) * (c[0] - x) + c[1] * c[1] + c[2] * c[2]);
        }
        potentials[i] = sum;
    }
}

void describe_potential_double(Workload *workload, int scale) {
    int charge_count = 1024, n = 16384 * scale;
    add_input(workload, DOUBLE, 4 * charge_count, 0, 1);
    add_output(workload, DOUBLE, n);
    add_integer(workload, charge_count);
    add_integer(workload, n);
    cover_line(workload, n);
    workload->plain = potential;
    // Ten operations, each worth two in single precision.
    workload->operations = 20.0 * charge_count * n;
    workload->tolerance = 1e-12;
}
