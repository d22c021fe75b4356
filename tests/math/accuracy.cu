// Measures each math function on the device against MPFR, and fails if one exceeds CUDA's bound.
//
// Usage: accuracy [SAMPLES [FUNCTION]]
// Prints the largest error of each function in ulps from the true value. The bounds count from the
// correctly rounded value, so an error of up to half an ulp more is within them.
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "reference.h"

template <class Real> struct Sample {
    Real x, y, result;
};

struct Test {
    std::string name;
    int arity, bound;
    double low, high;
    Exact (*reference)(const Exact &x, const Exact &y);
};

template <class Real, class Function> __global__ void evaluate(Sample<Real> *samples, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) samples[i].result = Function::at(samples[i].x, samples[i].y);
}

template <class Real> std::vector<Real> special_values() {
    using Limits = std::numeric_limits<Real>;
    std::vector<Real> values = {Limits::quiet_NaN()};
    for (Real x : {Real(0), Limits::denorm_min(), Limits::min(), Real(0.5), Real(1), Real(1.5),
                   Real(2), Real(3), 1 / Limits::epsilon(), Limits::max(), Limits::infinity()})
        values.insert(values.end(), {x, -x});
    return values;
}

// Where reductions cancel most: beside multiples of pi/2, at the double nearest of all to one, and
// beside integers and halves.
template <class Real> std::vector<Real> hard_values() {
    std::vector<Real> values = {Real(0x1.6ac5b262ca1ffp849), Real(0x1.f37c8ap95), Real(252.898209)};
    for (double multiple : {1., 2., 3., 4., 29., 355., 52174., 83000., 1e6, 1e9})
        for (double unit : {M_PI / 2, 0.5, -1.0})
            for (Real towards : {-INFINITY, INFINITY})
                values.insert(values.end(), {Real(multiple * unit),
                                             std::nextafter(Real(multiple * unit), towards)});
    return values;
}

template <class Real> Real draw(const Test &test, std::mt19937_64 &random) {
    auto uniform = [&](double low, double high) {
        return std::uniform_real_distribution<double>(low, high)(random);
    };
    uint64_t bits = random();
    Real any;
    memcpy(&any, &bits, sizeof any);
    switch (bits >> 40 & 7) {
    case 0: return any;
    case 1: return Real(uniform(-2, 2));
    case 2: return Real(trunc(uniform(-9, 9)));
    case 3: return Real(1 + uniform(-1, 1) * exp2(uniform(-7.0 * sizeof(Real), 0)));
    case 4:
    case 5: return Real(uniform(test.low, test.high) * exp2(uniform(-12, 0)));
    default: return Real(uniform(test.low, test.high));
    }
}

template <class Real> std::vector<Sample<Real>> choose_samples(const Test &test, int count) {
    std::vector<Sample<Real>> samples;
    for (Real x : special_values<Real>())
        for (Real y : test.arity == 2 ? special_values<Real>() : std::vector<Real>{1})
            samples.push_back({x, y, 0});
    for (Real x : hard_values<Real>()) samples.push_back({x, Real(0.5), 0});
    std::mt19937_64 random;
    for (int i = 0; i < count; i++)
        samples.push_back({draw<Real>(test, random), draw<Real>(test, random), 0});
    return samples;
}

template <class Real> long long ordinal(Real x) {
    long long bits = 0;
    Real size = std::fabs(x);
    memcpy(&bits, &size, sizeof size);
    return x < 0 ? -bits : bits;
}

// Where a function oscillates, CUDA bounds the absolute error instead. Zero elsewhere.
template <class Real> double absolute_bound(const Test &test, Real x, Real truth) {
    bool single = sizeof x == sizeof(float);
    double bessel = single ? 2.2e-6 : 5e-12;
    if (test.name == "jn" || test.name == "yn") return bessel * fmax(1, fabs(truth));
    if (test.name.size() == 2) return fabs(x) >= 8 ? bessel : 0;
    if (test.name == "lgamma" && x < -2.2637 && x > (single ? -10.001 : -23.0001))
        return 200 * std::numeric_limits<Real>::epsilon();
    return 0;
}

struct Verdict {
    bool passes;
    double ulps;
};

template <class Real> Verdict judge(const Test &test, const Sample<Real> &sample) {
    using Limits = std::numeric_limits<Real>;
    Exact truth = test.reference(sample.x, sample.y);
    Real rounded = truth.rounded(Real()), result = sample.result;
    if (std::isnan(rounded) || std::isnan(result))
        return {std::isnan(rounded) == std::isnan(result), 0};
    Exact error = magnitude(result - truth);
    double allowed = absolute_bound(test, sample.x, rounded);
    if (allowed > 0 && std::isfinite(rounded)) return {!(error > allowed), 0};
    if (rounded == 0 && std::signbit(rounded) != std::signbit(result)) return {false, 0};

    // A zero or infinite argument has a result that C specifies, not an approximation.
    bool special = test.arity == 1 && (sample.x == 0 || std::isinf(sample.x));
    double distance = std::fabs((long double)ordinal(result) - ordinal(rounded));
    bool passes = distance <= (special ? 0 : test.bound);
    if (std::isinf(rounded) || std::isinf(result)) return {passes, distance};
    int exponent = std::max(int(std::ilogb(rounded)), Limits::min_exponent - 1);
    return {passes, (error / std::ldexp(double(Limits::epsilon()), exponent)).rounded()};
}

template <class Real, class Function> bool measure(const Test &test, int count) {
    std::vector<Sample<Real>> samples = choose_samples<Real>(test, count);
    Sample<Real> *device;
    size_t bytes = samples.size() * sizeof *device;
    cudaMalloc(&device, bytes);
    cudaMemcpy(device, samples.data(), bytes, cudaMemcpyHostToDevice);
    evaluate<Real, Function><<<(samples.size() + 31) / 32, 32>>>(device, samples.size());
    cudaMemcpy(samples.data(), device, bytes, cudaMemcpyDeviceToHost);
    cudaFree(device);
    std::string name = test.name + (sizeof(Real) == sizeof(float) ? "f" : "");
    if (cudaError_t error = cudaGetLastError()) {
        printf("%s: %s\n", name.c_str(), cudaGetErrorString(error));
        return false;
    }

    int failures = 0;
    double worst = 0;
    for (const Sample<Real> &sample : samples) {
        Verdict verdict = judge(test, sample);
        worst = fmax(worst, verdict.ulps);
        if (!verdict.passes && failures++ < 3)
            printf("FAILED: %s(%a, %a) = %a, not %a\n", name.c_str(), sample.x, sample.y,
                   sample.result, test.reference(sample.x, sample.y).rounded(Real()));
    }
    printf("%-15s %5.2f ulps, bound %d\n", name.c_str(), worst, test.bound);
    return failures == 0;
}

#define FUNCTION(name, single, full)                                                               \
    struct Tested_##name {                                                                         \
        __device__ static float at(float x, float y) { return single; }                            \
        __device__ static double at(double x, double y) { return full; }                           \
    };
#define UNARY(name, ...) FUNCTION(name, name##f(x), name(x))
#define BINARY(name, ...) FUNCTION(name, name##f(x, y), name(x, y))
#define WRAPPED(name, ...) FUNCTION(name, wrapped::name(x, y), wrapped::name(x, y))
#include "functions.def"

int main(int argc, char **argv) {
    int count = argc > 1 ? atoi(argv[1]) : 1000, failures = 0;
    std::string only = argc > 2 ? argv[2] : "";
#define MEASURE(arity, name, single_bound, full_bound, low, high, ...)                             \
    if (only.empty() || only == #name) {                                                           \
        auto truth = [](const Exact &x, const Exact &y) -> Exact { return __VA_ARGS__; };          \
        failures +=                                                                                \
            !measure<float, Tested_##name>({#name, arity, single_bound, low, high, truth}, count); \
        failures +=                                                                                \
            !measure<double, Tested_##name>({#name, arity, full_bound, low, high, truth}, count);  \
    }
#define UNARY(...) MEASURE(1, __VA_ARGS__)
#define BINARY(...) MEASURE(2, __VA_ARGS__)
#define WRAPPED BINARY
#include "functions.def"
    return failures != 0;
}
