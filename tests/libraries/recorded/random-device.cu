// cuRAND's device API: integer sequences, skipping ahead, and the distributions.
#include <curand_kernel.h>
#include <stdio.h>

typedef unsigned long long Count;
enum { THREADS = 40, INTEGERS = 12, REALS = 32 };
struct Sample {
    unsigned integers[INTEGERS];
    double reals[REALS];
};

static __device__ void draw_more(curandState *, double *) {}

static __device__ void draw_more(curandStatePhilox4_32_10_t *state, double *out) {
    uint4 words = curand4(state);
    *out++ = (words.x ^ words.y * 3 ^ words.z * 5 ^ words.w * 7) % 1000;
    for (int i = 0; i < 3; i++) {
        float4 four = i == 0   ? curand_uniform4(state)
                      : i == 1 ? curand_normal4(state)
                               : curand_log_normal4(state, 0, 0.5f);
        *out++ = four.x + 2 * four.y;
        *out++ = four.z + 2 * four.w;
    }
    double2 two = curand_uniform2_double(state);
    *out++ = two.x + 2 * two.y;
    *out++ = curand(state) % 1000;
}

template <class State>
static __global__ void draw(Sample *samples, Count seed, Count first, Count offset) {
    State state;
    curand_init(seed, first + threadIdx.x, offset, &state);
    unsigned *integers = samples[threadIdx.x].integers;
    for (int i = 0; i < 6; i++) *integers++ = curand(&state);
    skipahead(Count(1001 + threadIdx.x), &state);
    for (int i = 0; i < 3; i++) *integers++ = curand(&state);
    skipahead_sequence(Count(3), &state);
    for (int i = 0; i < 3; i++) *integers++ = curand(&state);

    double *out = samples[threadIdx.x].reals;
    *out++ = curand_uniform(&state);
    *out++ = curand_uniform_double(&state);
    for (int i = 0; i < 3; i++) *out++ = curand_normal(&state);
    for (int i = 0; i < 3; i++) *out++ = curand_normal_double(&state);
    for (int i = 0; i < 2; i++) *out++ = curand_log_normal(&state, 1, 0.5f);
    for (int i = 0; i < 2; i++) *out++ = curand_log_normal_double(&state, 1, 0.5);
    for (int i = 0; i < 2; i++) {
        float2 singles = i ? curand_log_normal2(&state, 0, 0.25f) : curand_normal2(&state);
        double2 doubles =
            i ? curand_log_normal2_double(&state, 0, 0.25) : curand_normal2_double(&state);
        *out++ = singles.x + 2 * singles.y;
        *out++ = doubles.x + 2 * doubles.y;
    }
    draw_more(&state, out);
}

template <class State> static void show(Count seed, Count first, Count offset) {
    Sample *device, samples[THREADS];
    cudaMalloc(&device, sizeof samples);
    cudaMemset(device, 0, sizeof samples);
    draw<State><<<1, THREADS>>>(device, seed, first, offset);
    cudaMemcpy(samples, device, sizeof samples, cudaMemcpyDeviceToHost);
    unsigned hash = 0;
    for (const Sample &sample : samples)
        for (unsigned word : sample.integers) hash = hash * 31 + word;
    const Sample &last = samples[THREADS - 1];
    printf("%zu bytes, %llu %llu %llu: %08x %08x %a %a\n", sizeof(State), seed, first, offset,
           samples[0].integers[0], hash, last.reals[0], last.reals[1]);
    // The normal distributions use a GPU's approximate sine and cosine.
    for (int i = 2; i < REALS && last.reals[i]; i++) printf(" %.3f", last.reals[i]);
    puts("");
    cudaFree(device);
}

template <class State> static void show_all() {
    show<State>(0, 0, 0);
    show<State>(1234, 100000, 7);
    show<State>(0xfedcba9876543210, 0xfffffff0, 0x123456789a);
    show<State>(~Count(0), ~Count(0) - 50, ~Count(0));
}

int main() {
    show_all<curandState>();
    show_all<curandStatePhilox4_32_10_t>();
}
