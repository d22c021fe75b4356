// What the device's headers must not disturb in host code. It is built with -DReal=float -DN=4.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <complex>
#include <cooperative_groups/reduce.h>
#include <functional>
#include <mma.h>

static const Real root = sqrtf(N);
double (*const cosine)(double) = cos;

// Names that other versions of CUDA define, or that programs define on the host.
inline float rsqrtf(float) { return -1; }
template <class Value> __host__ __device__ Value saturate(Value x, Value limit) {
    return min(x, limit);
}

__host__ __device__ float on_both(float x) {
    float sine, unused;
    sincos(x, &sine, &unused);
    std::complex<float> z = std::complex<float>(x, 1) * std::complex<float>(2, x) / (1.0f + x);
    return exp10(x) + j0(x) + sine + std::cbrt(x) + abs(z) + saturate(x, 2.0f) + sinpi(x);
}

__global__ void probe(float *x) { *x = on_both(*x); }

int main() {
    float values[] = {4, 9}, *shared;
    std::transform(values, values + 2, values, sqrtf);
    std::function<float(float)> logarithm = logf;
    assert(values[1] == 3 && root == 2 && cosine(0) == 1 && logarithm(1) == 0 && rsqrtf(4) == -1);
    dim3 blockDim(1), gridDim(1);
    cudaMallocManaged(&shared, sizeof *shared);
    *shared = 0.5f;
    probe<<<gridDim, blockDim>>>(shared);
    assert(cudaDeviceSynchronize() == cudaSuccess && fabsf(*shared - on_both(0.5f)) < 1e-5f);
}
