// What the generated kernels are written with, and the host code that runs them. Compiled as plain
// C++, they run on the model instead.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef __CUDACC__
#include "model.h"
#endif

// A block's output is SLOTS places for each thread in an array of each width, one more such array
// of words, and each thread's final values.
enum {
    INPUT_WORDS = 1 << 16,
    SLOTS = 4,
    COMMON_OFFSET = SLOTS * (8 + 4 + 2 + 1),
    RESULTS_OFFSET = COMMON_OFFSET + SLOTS * 4,
    BYTES_PER_THREAD = RESULTS_OFFSET + 4,
    TOTALS = 64,
};

// The last two are what their names say, but the compiler cannot know.
#define PARAMETERS const unsigned *input, char *output, unsigned three, unsigned minus_three

#define INPUT(type) ((const type *)input)
// The widest comes first, which keeps all of them aligned.
#define OUTPUT(type) ((type *)(mine + threads * SLOTS * (16 - 2 * sizeof(type))))

#define BEGIN(count, size_x, size_y)                                                               \
    const unsigned threads = count;                                                                \
    const unsigned t = (threadIdx.z * size_y + threadIdx.y) * size_x + threadIdx.x;                \
    const unsigned b = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;             \
    const unsigned g = b * threads + t;                                                            \
    __shared__ unsigned mailboxes[threads];                                                        \
    unsigned *const totals = (unsigned *)output;                                                   \
    char *const mine = output + 4 * TOTALS + b * threads * BYTES_PER_THREAD;                       \
    unsigned v0 = input[g], v1 = t, v2 = b, v3 = 1, u0 = three, u1 = input[b], walker = t;         \
    unsigned sum = 0, local[6] = {1, 2, t, 4, v0, 6}

#define BEGIN_COMMON()                                                                             \
    __shared__ unsigned s0[SLOTS * threads], s1[SLOTS * threads];                                  \
    unsigned *const common = (unsigned *)(mine + threads * COMMON_OFFSET);                         \
    for (unsigned i = t; i < SLOTS * threads; i += threads) s0[i] = input[i], s1[i] = i;           \
    __syncthreads()

#define FINISH_COMMON()                                                                            \
    __syncthreads();                                                                               \
    for (unsigned i = t; i < SLOTS * threads; i += threads) sum = sum * 31 + s0[i] * 3 + s1[i]

#define FINISH()                                                                                   \
    ((unsigned *)(mine + threads * RESULTS_OFFSET))[t] =                                           \
        sum + 3 * v0 + 5 * v1 + 7 * v2 + 11 * v3 + 13 * u0 + 17 * u1 + 19 * walker + local[t % 6]

// What a shuffle reads from an absent lane is undefined, and counts as 0.
#define SHUFFLE(shuffle, mask, value, operand, width)                                              \
    ([&](unsigned sent, int chosen) {                                                              \
        unsigned present = __ballot_sync(mask, true),                                              \
                 received = shuffle(mask, sent, chosen, width);                                    \
        return present >> source_of##shuffle(t % 32, chosen, width) & 1 ? received : 0;            \
    }(value, operand))

#define DEVICE_FUNCTION [[maybe_unused]] static __device__

DEVICE_FUNCTION unsigned source_of__shfl_sync(unsigned lane, unsigned source, unsigned width) {
    return lane / width * width + source % width;
}

DEVICE_FUNCTION unsigned source_of__shfl_up_sync(unsigned lane, unsigned distance, unsigned width) {
    return lane % width >= distance ? lane - distance : lane;
}

DEVICE_FUNCTION unsigned source_of__shfl_down_sync(unsigned lane, unsigned distance,
                                                   unsigned width) {
    return lane % width + distance < width ? lane + distance : lane;
}

DEVICE_FUNCTION unsigned source_of__shfl_xor_sync(unsigned lane, unsigned bits, unsigned width) {
    return (lane ^ bits) / width <= lane / width ? lane ^ bits : lane;
}

DEVICE_FUNCTION unsigned pass_through(unsigned *mailboxes, unsigned t, unsigned mask,
                                      unsigned value, unsigned bits) {
    unsigned present = __ballot_sync(mask, true);
    mailboxes[t] = value;
    __syncwarp(mask);
    unsigned received = present >> (t % 32 ^ bits) & 1 ? mailboxes[t ^ bits] : 0;
    __syncwarp(mask);
    return received;
}

DEVICE_FUNCTION unsigned fold(uint64_t value) { return value ^ value >> 32; }
DEVICE_FUNCTION unsigned fold(uint4 value) {
    return value.x + 3 * value.y + 5 * value.z + 7 * value.w;
}
DEVICE_FUNCTION unsigned wide(unsigned a, unsigned b) { return fold((uint64_t)a * b + a); }

// Exact, so fusing makes no difference.
DEVICE_FUNCTION unsigned in_floats(unsigned a, unsigned b) {
    return (float)(a & 1023) * (float)(b & 1023) + 0.5f;
}
DEVICE_FUNCTION unsigned in_doubles(unsigned a, unsigned b) {
    return (double)a * 0.25 + (double)b * 0.5;
}

DEVICE_FUNCTION __noinline__ unsigned exchange(unsigned *place, unsigned value) {
    unsigned old = *place;
    if (value & 1) *place = value;
    return old;
}

DEVICE_FUNCTION __noinline__ unsigned descend(unsigned value, unsigned depth) {
    if (depth == 0 || value % 5 == 0) return value;
    return value ^ 3 * descend(value / 3 + depth, depth - 1);
}

struct Launch {
    void (*kernel)(PARAMETERS);
    dim3 grid, block;
};

#ifdef __CUDACC__
static bool run_kernel(const Launch &launch, const unsigned *input, char *output, size_t size) {
    unsigned *device_input = nullptr;
    char *device_output = nullptr;
    cudaMalloc(&device_input, 4 * INPUT_WORDS);
    cudaMalloc(&device_output, size);
    cudaMemcpy(device_input, input, 4 * INPUT_WORDS, cudaMemcpyHostToDevice);
    cudaMemset(device_output, 0, size);
    launch.kernel<<<launch.grid, launch.block>>>(device_input, device_output, 3, -3u);
    cudaMemcpy(output, device_output, size, cudaMemcpyDeviceToHost);
    cudaFree(device_input);
    cudaFree(device_output);
    cudaError_t error = cudaGetLastError();
    if (error) puts(cudaGetErrorName(error));
    return !error;
}
#else
static bool run_kernel(const Launch &launch, const unsigned *input, char *output, size_t) {
    run_grid(launch.grid, launch.block, [&] { launch.kernel(input, output, 3, -3u); });
    return true;
}
#endif

static bool print_digest(const Launch &launch) {
    static unsigned input[INPUT_WORDS];
    uint64_t state = 1;
    for (unsigned &word : input) word = (state = state * 6364136223846793005u + 1) >> 32;

    size_t blocks = launch.grid.x * launch.grid.y * launch.grid.z;
    size_t size =
        4 * TOTALS + blocks * launch.block.x * launch.block.y * launch.block.z * BYTES_PER_THREAD;
    char *output = (char *)calloc(size, 1);
    bool ran = run_kernel(launch, input, output, size);
    uint64_t digest = 14695981039346656037u;
    for (size_t i = 0; i < size; i++) digest = (digest ^ (uint8_t)output[i]) * 1099511628211u;
    if (ran) printf("%016llx\n", (unsigned long long)digest);
    free(output);
    return ran;
}

// Runs the kernels at the positions that the arguments give.
static int run_chosen(const Launch *launches, int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (!print_digest(launches[atoi(argv[i])])) return 1;
    return 0;
}
