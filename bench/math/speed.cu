// Times math functions on the device, and prints picoseconds for each call. It builds with nvcc
// too.
//
// The threads of a warp start at scattered arguments, so a function's branches diverge as they
// would on real data. The loop adds two additions to each call.
#include <algorithm>
#include <cstdio>

// FUNCTION(name, low, high, arguments), most used first. Each is timed in both precisions.
#define FUNCTIONS(FUNCTION)                                                                        \
    FUNCTION(sqrt, 0.01, 100, x)                                                                   \
    FUNCTION(exp, -20, 20, x)                                                                      \
    FUNCTION(fabs, -10, 10, x)                                                                     \
    FUNCTION(sin, -10, 10, x)                                                                      \
    FUNCTION(cos, -10, 10, x)                                                                      \
    FUNCTION(fmax, -10, 10, x, y)                                                                  \
    FUNCTION(pow, 0.01, 100, x, y)                                                                 \
    FUNCTION(tanh, -3, 3, x)                                                                       \
    FUNCTION(rsqrt, 0.01, 100, x)                                                                  \
    FUNCTION(fmin, -10, 10, x, y)                                                                  \
    FUNCTION(ceil, -10, 10, x)                                                                     \
    FUNCTION(log, 0.01, 100, x)                                                                    \
    FUNCTION(tan, -10, 10, x)                                                                      \
    FUNCTION(atan, -5, 5, x)                                                                       \
    FUNCTION(floor, -10, 10, x)                                                                    \
    FUNCTION(fmod, -100, 100, x, y)                                                                \
    FUNCTION(cosh, -10, 10, x)                                                                     \
    FUNCTION(log10, 0.01, 100, x)                                                                  \
    FUNCTION(round, -10, 10, x)                                                                    \
    FUNCTION(atan2, -10, 10, x, y)                                                                 \
    FUNCTION(log2, 0.01, 100, x)                                                                   \
    FUNCTION(acos, -0.99, 0.99, x)                                                                 \
    FUNCTION(exp2, -20, 20, x)                                                                     \
    FUNCTION(hypot, -10, 10, x, y)                                                                 \
    FUNCTION(sinh, -5, 5, x)                                                                       \
    FUNCTION(asin, -0.99, 0.99, x)                                                                 \
    FUNCTION(cbrt, -100, 100, x)                                                                   \
    FUNCTION(erf, -3, 3, x)                                                                        \
    FUNCTION(erfc, -3, 9, x)                                                                       \
    FUNCTION(expm1, -3, 3, x)                                                                      \
    FUNCTION(log1p, -0.9, 9, x)                                                                    \
    FUNCTION(sinpi, -10, 10, x)                                                                    \
    FUNCTION(erfinv, -0.99, 0.99, x)                                                               \
    FUNCTION(normcdf, -5, 5, x)                                                                    \
    FUNCTION(lgamma, 0.1, 20, x)                                                                   \
    FUNCTION(tgamma, 0.1, 20, x)

constexpr int block_size = 256, calls = 512;

// Both arguments change, so that no part of a function can leave the loop.
template <class Real, class Function> __global__ void repeat(Real *sums, Real low, Real width) {
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    Real scatter = Real(thread * 2654435761u >> 8) / (1 << 24), step = width / 8 / calls;
    Real x = low + scatter * width * Real(0.875), y = 1 + scatter, sum = 0;
#pragma unroll 4
    for (int i = 0; i < calls; i++, x += step, y += Real(0.5) / calls) sum += Function::at(x, y);
    sums[thread] = sum;
}

template <class Real, class Function>
void measure(const char *name, int blocks, Real low, Real high) {
    Real *sums;
    cudaMalloc(&sums, sizeof *sums * blocks * block_size);
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    float best = INFINITY;
    for (int run = 0; run < 7; run++) {
        cudaEventRecord(start);
        repeat<Real, Function><<<blocks, block_size>>>(sums, low, high - low);
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        float milliseconds;
        cudaEventElapsedTime(&milliseconds, start, end);
        best = std::min(best, milliseconds);
    }
    printf("%s %.4f\n", name, best * 1e9 / blocks / block_size / calls);
    cudaEventDestroy(start);
    cudaEventDestroy(end);
    cudaFree(sums);
}

#define DEFINE(name, low, high, ...)                                                               \
    struct Timed_##name {                                                                          \
        __device__ static float at(float x, float y) { return name##f(__VA_ARGS__); }              \
        __device__ static double at(double x, double y) { return name(__VA_ARGS__); }              \
    };
FUNCTIONS(DEFINE)

int main() {
    int processors = 0;
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
#define MEASURE(name, low, high, ...)                                                              \
    measure<float, Timed_##name>(#name "f", 64 * processors, low, high);                           \
    measure<double, Timed_##name>(#name, 64 * processors, low, high);
    FUNCTIONS(MEASURE)
    cudaError_t error = cudaGetLastError();
    if (error) fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return error != cudaSuccess;
}
