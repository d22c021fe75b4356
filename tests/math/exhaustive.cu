// Compares each float function of one argument with its double-precision version, which accuracy.cu
// checks against MPFR. A GPU tries every float in seconds.
//
// Usage: exhaustive [STRIDE]   tries every STRIDE-th bit pattern
#include <cstdio>

// The error is in the top word, so that the largest is the worst and brings its argument along.
struct Worst {
    unsigned long long ulps, distance;
};

__device__ long long ordinal(float x) { return __float_as_int(fabsf(x)) * (x < 0 ? -1LL : 1LL); }

__device__ unsigned long long with_argument(float error, unsigned bits) {
    return (unsigned long long)__float_as_uint(error) << 32 | bits;
}

template <class Function> __global__ void sweep(Worst *worst, unsigned stride) {
    Worst mine = {};
    for (long bits = (blockIdx.x * blockDim.x + threadIdx.x) * long(stride); bits >> 32 == 0;
         bits += gridDim.x * blockDim.x * long(stride)) {
        float x = __uint_as_float(bits), result = Function::at(x);
        double truth = Function::at(double(x));
        float rounded = float(truth), distance = llabs(ordinal(result) - ordinal(rounded));
        if (isnan(result) || isnan(rounded)) distance = isnan(result) == isnan(rounded) ? 0 : 1e9f;
        float ulps = ldexp(fabs(result - truth), 23 - max(ilogbf(rounded), -126));
        mine.distance = max(mine.distance, with_argument(distance, bits));
        if (isfinite(result) && isfinite(rounded))
            mine.ulps = max(mine.ulps, with_argument(ulps, bits));
    }
    atomicMax(&worst->ulps, mine.ulps);
    atomicMax(&worst->distance, mine.distance);
}

template <class Function> bool measure(const char *name, int bound, unsigned stride) {
    Worst *device, worst = {};
    cudaMalloc(&device, sizeof worst);
    cudaMemset(device, 0, sizeof worst);
    sweep<Function><<<2048, 256>>>(device, stride);
    cudaError_t error = cudaMemcpy(&worst, device, sizeof worst, cudaMemcpyDeviceToHost);
    cudaFree(device);
    float words[4];
    memcpy(words, &worst, sizeof words);
    bool passes = error == cudaSuccess && words[3] <= bound;
    printf("%-15s %5.2f ulps at %-16a %g from the rounded value at %a, bound %d%s\n", name,
           words[1], words[0], words[3], words[2], bound, passes ? "" : ": FAILED");
    return passes;
}

#define BINARY(...)
#define WRAPPED(...)
#define UNARY(name, ...)                                                                           \
    struct Swept_##name {                                                                          \
        __device__ static float at(float x) { return name##f(x); }                                 \
        __device__ static double at(double x) { return name(x); }                                  \
    };
#include "functions.def"

struct RoundedRsqrt {
    __device__ static float at(float x) { return __frsqrt_rn(x); }
    __device__ static double at(double x) { return 1 / sqrt(x); }
};

int main(int argc, char **argv) {
    unsigned stride = argc > 1 ? max(atoi(argv[1]), 1) : 1;
    int failures = !measure<RoundedRsqrt>("__frsqrt_rn", 0, stride);
#define BINARY(...)
#define WRAPPED(...)
#define UNARY(name, bound, ...) failures += !measure<Swept_##name>(#name "f", bound, stride);
#include "functions.def"
    return failures != 0;
}
