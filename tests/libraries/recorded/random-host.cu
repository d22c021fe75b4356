// flags: -lcurand
// cuRAND's host API: the order of results, offsets, calls in a row and bad arguments.
#include <curand.h>
#include <initializer_list>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STATUS(...) printf("%s -> %d\n", #__VA_ARGS__, int(__VA_ARGS__))

enum { CAPACITY = 300000 };
static curandGenerator_t generator;
static bool is_on_host;
static void *device, *host;

template <class T, class... Rest>
static const T *generate(const char *name,
                         curandStatus_t (*function)(curandGenerator_t, T *, size_t, Rest...),
                         size_t count, Rest... rest) {
    printf("%s %zu -> %d:", name, count,
           function(generator, (T *)(is_on_host ? host : device), count, rest...));
    if (!is_on_host) cudaMemcpy(host, device, count * sizeof(T), cudaMemcpyDeviceToHost);
    return (const T *)host;
}

template <class T> static void show_bits(const T *values, size_t count) {
    unsigned hash = 0;
    for (size_t i = 0; i < count * sizeof(T); i++)
        hash = hash * 31 + ((const unsigned char *)values)[i];
    printf(" %.10g %08x\n", double(values[0]), hash);
}

template <class T> static void show_roughly(const T *values, size_t count) {
    printf(" %.3f %.3f %.3f %.3f\n", values[0], values[1], values[count / 2], values[count - 1]);
}

#define EXACTLY(function, count) show_bits(generate(#function, function, count), count)
#define ROUGHLY(function, count, ...)                                                              \
    show_roughly(generate(#function, function, count, __VA_ARGS__), count)

static void restart(unsigned long long offset) {
    curandSetPseudoRandomGeneratorSeed(generator, 0x1234567890);
    curandSetGeneratorOffset(generator, offset);
}

static void sequences(curandRngType_t type) {
    printf("== type %d on the %s\n", type, is_on_host ? "host" : "device");
    (is_on_host ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, type);
    EXACTLY(curandGenerate, 5);
    EXACTLY(curandGenerate, CAPACITY);
    EXACTLY(curandGenerateUniform, 5001);
    curandSetPseudoRandomGeneratorSeed(generator, 7);
    EXACTLY(curandGenerateUniform, 100);
    for (unsigned long long offset : {0ull, 7ull, 1000000000002ull}) {
        restart(offset);
        EXACTLY(curandGenerateUniform, 10001);
        EXACTLY(curandGenerate, 7);
        restart(offset);
        EXACTLY(curandGenerateUniformDouble, 10001);
        EXACTLY(curandGenerateUniformDouble, 7);
        restart(offset);
        ROUGHLY(curandGenerateNormal, 10002, 1.f, 2.f);
        ROUGHLY(curandGenerateLogNormal, 10, 0.f, 0.5f);
        restart(offset);
        ROUGHLY(curandGenerateNormalDouble, 10002, 1., 2.);
        ROUGHLY(curandGenerateLogNormalDouble, 10, 0., 0.5);
    }
    // Calls that take different numbers of words, in a row.
    restart(0);
    EXACTLY(curandGenerateUniform, 1000);
    ROUGHLY(curandGenerateNormal, 10000, 0.f, 1.f);
    EXACTLY(curandGenerateUniformDouble, 5000);
    ROUGHLY(curandGenerateNormalDouble, 1000, 0., 1.);
    EXACTLY(curandGenerate, CAPACITY);
    EXACTLY(curandGenerateUniformDouble, 100);
    STATUS(curandDestroyGenerator(generator));
}

int main() {
    host = malloc(CAPACITY * sizeof(double));
    cudaMalloc(&device, CAPACITY * sizeof(double));
    for (bool place : {false, true}) {
        is_on_host = place;
        sequences(CURAND_RNG_PSEUDO_DEFAULT);
        sequences(CURAND_RNG_PSEUDO_PHILOX4_32_10);
    }
    STATUS(curandCreateGenerator(&generator, curandRngType_t(7)));
    STATUS(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_XORWOW));
    STATUS(curandGenerateNormal(generator, (float *)device, 5, 0, 1));
    STATUS(curandGenerateUniform(generator, (float *)device, 0));
    STATUS(curandGenerateLongLong(generator, (unsigned long long *)device, 4));
    STATUS(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT));
    STATUS(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_BEST));
    STATUS(curandSetQuasiRandomGeneratorDimensions(generator, 2));
    STATUS(curandGenerateSeeds(generator));
    STATUS(curandSetStream(generator, nullptr));
    STATUS(curandGenerateUniform(nullptr, (float *)device, 4));
    STATUS(curandDestroyGenerator(generator));
}
