// Built with -use_fast_math: the standard names become the intrinsics, which keep the bounds that
// CUDA documents, and the other functions survive flushing and approximate division.
#include <cstdio>

constexpr int count = 1 << 14;

__device__ double ulps(double truth, double how_many) { return ldexp(how_many, ilogb(truth) - 23); }

// CHECK(name, fast form, low, high, the largest error in x and truth)
#define CHECKS(CHECK)                                                                              \
    CHECK(sin, __sinf(x), -M_PI, M_PI, exp2(-21.41))                                               \
    CHECK(cos, __cosf(x), -M_PI, M_PI, exp2(-21.19))                                               \
    CHECK(tan, __tanf(x), -1, 1, 4e-6)                                                             \
    CHECK(exp, __expf(x), -80, 80, ulps(truth, 2.5 + floor(fabs(1.173 * x))))                      \
    CHECK(exp10, __exp10f(x), -30, 30, ulps(truth, 2.5 + floor(fabs(2.97 * x))))                   \
    CHECK(log, __logf(x), 0.5, 2, exp2(-21.41))                                                    \
    CHECK(log2, __log2f(x), 0.5, 2, exp2(-22.0))                                                   \
    CHECK(log10, __log10f(x), 2, 1e6, ulps(truth, 3.5))                                            \
    CHECK(tanh, __tanhf(x), -9, 9, fabs(truth) * exp2(-11.0))                                      \
    CHECK(asinh, asinhf(x), -9, 9, ulps(truth, 6))                                                 \
    CHECK(erfc, erfcf(x), -4, 9, ulps(truth, 6))                                                   \
    CHECK(lgamma, lgammaf(x), 3, 99, ulps(truth, 6))

__global__ void probe() {
    double share = (blockIdx.x * blockDim.x + threadIdx.x + 0.5) / count;
#define CHECK(name, fast, low, high, bound)                                                        \
    {                                                                                              \
        float x = low + (high - low) * share, result = name##f(x);                                 \
        double truth = name(double(x));                                                            \
        assert(result == fast && result == name(x) && fabs(result - truth) <= bound);              \
    }
    CHECKS(CHECK)
    float x = share;
    assert(powf(x, 3 * x) == __powf(x, 3 * x) && logf(x * 1e-39f) == -INFINITY);
}

int main() {
    probe<<<count / 256, 256>>>();
    cudaError_t error = cudaDeviceSynchronize();
    puts(cudaGetErrorString(error));
    return error != cudaSuccess;
}
