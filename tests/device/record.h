// Runs kernels that RECORD expressions in every thread, and prints a digest of each expression's
// values. With the argument "values", a program prints them all, to show where a digest differs.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

constexpr int block_count = 2, block_size = 256, thread_count = block_count * block_size;
constexpr int most_records = 512, longest_name = 160;

struct Records {
    uint64_t values[most_records][thread_count];
    const char *expressions[most_records];
    char names[most_records][longest_name];
};

template <class To, class From> __host__ __device__ To bits_as(From from) {
    static_assert(sizeof(To) <= sizeof(From), "too few bits");
    To to;
    memcpy((void *)&to, &from, sizeof to);
    return to;
}

// A NaN's payload is unspecified.
template <class Value> __host__ __device__ uint64_t comparable(Value value) {
    uint64_t words[2] = {};
    static_assert(sizeof value <= sizeof words, "too many bits");
    memcpy(words, &value, sizeof value);
    return words[0] + 3 * words[1];
}
__host__ __device__ inline uint64_t comparable(float x) {
    return x != x ? ~0ull : bits_as<uint32_t>(x);
}
__host__ __device__ inline uint64_t comparable(double x) {
    return x != x ? ~0ull : bits_as<uint64_t>(x);
}

struct Recorder {
    Records *records;
    unsigned thread;
    int count;

    __host__ __device__ void add(const char *expression, uint64_t value) {
        records->expressions[count] = expression;
        records->values[count++][thread] = value;
    }

    __host__ __device__ uint64_t random(int operand) const {
        uint64_t bits = (thread * 4 + operand + 1) * 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 29) * 0xd1342543de82ef95;
        return bits ^ bits >> 32;
    }

    // The first block pairs every special value with every other; the second takes `ordinary`.
    template <class Value>
    __host__ __device__ Value operand(int index, const Value (&special)[16], Value ordinary) const {
        return thread < 256 ? special[(index < 2 ? thread >> 4 * index : random(index)) % 16]
                            : ordinary;
    }
    __host__ __device__ uint64_t integer(int index) const {
        const uint64_t special[] = {0,          1,          31,         32,
                                    0x7f80ff01, 0x80007fff, 0x7fffffff, 0x80000000,
                                    0xffffffff, 0x1010001,  0x808080,   65520,
                                    1ull << 63, ~0ull >> 1, ~0ull,      0x100000100000001};
        return operand(index, special, random(index) >> (thread % 4 ? 0 : thread % 61));
    }
    __host__ __device__ double real(int index) const {
        const double special[] = {0,     -0.0,  1,   -1,    0.5,    -2.5,     1e-40,     -6e-8,
                                  65520, 448.5, 3e9, -1e19, 3.4e38, INFINITY, -INFINITY, NAN};
        return operand(index, special,
                       int64_t(random(index)) * 0x1p-83 * double(1ull << thread % 41));
    }
};

#define RECORD(...) recorder.add(#__VA_ARGS__, comparable(__VA_ARGS__))
#define RECORDING(name) __global__ void name(Recorder recorder)
#define START recorder.thread = blockIdx.x * block_size + threadIdx.y * blockDim.x + threadIdx.x

__global__ void fetch_names(Records *records) {
    const char *expression = records->expressions[threadIdx.x];
    for (int i = 0; expression && i < longest_name - 1 && expression[i]; i++)
        records->names[threadIdx.x][i] = expression[i];
}

inline void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    printf("%s\n", cudaGetErrorString(error));
    exit(1);
}

class Report {
public:
    Report(int argc, char **argv) : shows_values(argc > 1 && strcmp(argv[1], "values") == 0) {
        check(cudaMalloc(&device, sizeof *device));
    }
    ~Report() { cudaFree(device); }

    // Launches cooperatively, so that any kernel may synchronise its grid.
    void run(const char *title, void (*kernel)(Recorder), dim3 block = block_size) {
        Recorder recorder = {device, 0, 0};
        void *arguments[] = {&recorder};
        check(cudaMemset(device, 0, sizeof *device));
        check(cudaLaunchCooperativeKernel((void *)kernel, block_count, block, arguments, 0, 0));
        fetch_names<<<1, most_records>>>(device);
        check(cudaMemcpy(host.data(), device, sizeof *device, cudaMemcpyDeviceToHost));
        printf("%s\n", title);
        for (int i = 0; i < most_records && host[0].names[i][0]; i++) print(i);
    }

    // Compares what a function records on the host with the kernel that ran last.
    void compare_host(void (*function)(Recorder)) {
        std::vector<Records> own(1);
        for (unsigned thread = 0; thread < thread_count; thread++)
            function({own.data(), thread, 0});
        for (int i = 0; i < most_records && own[0].expressions[i]; i++)
            if (memcmp(own[0].values[i], host[0].values[i], sizeof own[0].values[i]) != 0)
                printf("the host differs in %s\n", own[0].expressions[i]);
    }

private:
    void print(int index) const {
        uint64_t digest = 0;
        for (uint64_t value : host[0].values[index]) {
            digest = (digest + value + 1) * 0xd1342543de82ef95;
            digest ^= digest >> 32;
            if (shows_values) printf("%llx ", (unsigned long long)value);
        }
        printf("  %08x %s\n", unsigned(digest), host[0].names[index]);
    }

    bool shows_values;
    Records *device;
    std::vector<Records> host{1};
};
