// The C and C++ libraries in device code: overloads, promotions, and names that programs redefine.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cuComplex.h>
#include <math.h>
#include <new>
#include <type_traits>

#include "record.h"

// What older programs define for themselves, and today's nvcc refuses.
#ifdef __clang__
int max(int a, int b) { return a > b ? a : b; }
__device__ double atomicAdd(double *address, double value) { return *address + value; }
#endif

// Approximate results agree to this many bits.
__device__ long coarse(double x) { return lrint(x * 64); }

#define TYPED(Type, ...)                                                                           \
    static_assert(std::is_same<decltype(__VA_ARGS__), Type>::value, #__VA_ARGS__);                 \
    RECORD(coarse(__VA_ARGS__))

template <class Function> __device__ float call(Function function, float x) { return function(x); }

RECORDING(overloads) {
    START;
    int n = recorder.thread % 7 + 1, exponent;
    float x = n * 0.3f, whole, sine, cosine;
    TYPED(float, sin(x));
    TYPED(float, std::exp(x));
    TYPED(double, std::log(n));
    TYPED(double, sqrt(n));
    TYPED(float, pow(x, x));
    TYPED(double, pow(x, 1.5));
    TYPED(double, std::pow(n, 2));
    TYPED(double, atan2(n, x));
    TYPED(float, std::fma(x, x, x));
    TYPED(double, fmax(x, n));
    TYPED(float, abs(-x));
    TYPED(long, std::abs(-long(n)));
    TYPED(float, std::frexp(x, &exponent));
    TYPED(float, modf(x, &whole));
    TYPED(float, rsqrt(x));
    TYPED(double, rsqrt(double(n)));
    TYPED(float, std::ldexp(x, n));
    TYPED(float, erfinv(x / 3));
    TYPED(float, exp10(x));
    TYPED(float, std::tgamma(x));
    TYPED(long, std::lround(x));
    TYPED(double, min(x, 1.0));
    TYPED(float, std::hypot(x, x));
    TYPED(float, fdividef(x, 3));
    sincos(x, &sine, &cosine), RECORD(coarse(sine + 2 * cosine));
    RECORD(coarse(pow(x, 2) + pow(2, n) + powf(-2, n))), RECORD(coarse(call(cosf, x)));
    RECORD(std::isnan(x) || std::signbit(-x)), RECORD(max(n, 3));
    float values[] = {x, 1, 2};
    RECORD(coarse(normf(3, values) + rnormf(2, values)));
    RECORD(coarse(__expf(x) + __exp10f(x) + __logf(x) + __log2f(x) + __log10f(x) + __powf(x, 3)));
    RECORD(coarse(__sinf(x) + __cosf(x) + __tanf(x) + __tanhf(x) + __fdividef(x, 3)));
}

namespace with_std {
using namespace std;
RECORDING(directive) {
    START;
    int n = recorder.thread % 7 + 1;
    RECORD(min(n, 3)), RECORD(max(n, 3u)), RECORD(min(0.5f * n, 1.0f)), RECORD(abs(3 - n));
    RECORD(coarse(sqrt(n) + sqrtf(n) + exp(0.5f * n) + floor(n / 2.0)));
}
} // namespace with_std

RECORDING(complex_numbers) {
    START;
    int n = recorder.thread % 7;
    cuComplex a = make_cuComplex(n, 2), b = make_cuFloatComplex(3, -n);
    cuDoubleComplex c = cuComplexFloatToDouble(cuCfmaf(a, cuConjf(b), cuCsubf(a, b)));
    RECORD(cuCmulf(a, b)), RECORD(cuCadd(c, c)), RECORD(coarse(cuCabs(c)));
    RECORD(coarse(cuCimagf(cuCdivf(a, b))));
    RECORD(coarse(
        cuCreal(cuCdiv(make_cuDoubleComplex(n * 1e300, 1), make_cuDoubleComplex(1e300, 0)))));
}

struct alignas(256) Aligned {
    int value;
};

RECORDING(heap) {
    START;
    int *numbers = new int[3]{1, 2, int(recorder.thread)};
    int *copy = static_cast<int *>(malloc(3 * sizeof(int)));
    memset(copy, 1, 3 * sizeof(int));
    memcpy(copy + 1, numbers + 2, sizeof(int));
    RECORD(copy[0] + copy[1]), RECORD(*new (copy) short(7));
    free(copy);
    delete[] numbers;
    Aligned *aligned = new Aligned{5};
    RECORD(aligned->value);
    delete aligned;
    long long start = clock64();
    __nanosleep(10);
    RECORD(clock64() >= start);
}

int main(int argc, char **argv) {
    Report report(argc, argv);
    report.run("overloads", overloads);
    report.run("using namespace std", with_std::directive);
    report.run("complex numbers", complex_numbers);
    report.run("heap", heap);
    printf("on the host: %.5f %.5f %.5f %.5f %.5f %.5f %.5f\n", rsqrt(2.0), rcbrtf(5), sinpi(0.3),
           erfinv(0.4), erfcxf(3), normcdf(1.0), normcdfinv(0.1));
}
