// The frame of a program of cases that check themselves, on any device and with any compiler.
// It runs the cases that its arguments name, or all; --list names them.
#include <initializer_list>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BOTH static __host__ __device__
#define FULL 0xffffffffu

struct Case {
    const char *name;
    void (*run)();
    const Case *previous;
    static inline const Case *last;

    Case(const char *name, void (*run)()) : name(name), run(run), previous(last) { last = this; }
};

#define CASE(name)                                                                                 \
    static void case_##name();                                                                     \
    static const Case entry_##name(#name, case_##name);                                            \
    static void case_##name()

#define EXPECT(found, expected) expect(found, expected, #found, __LINE__)

static void expect(long long found, long long expected, const char *what, int line) {
    if (found == expected) return;
    printf("line %d: %s is %lld, but expected %lld\n", line, what, found, expected);
    exit(1);
}

// The same on the host and the device, and without a pattern.
BOTH unsigned noise(unsigned i) {
    i = (i + 1) * 0x9e3779b1u;
    i = (i ^ i >> 15) * 0x2c1b3c6du;
    return i ^ i >> 13;
}

// Device memory, zeroed or filled by a function of the index.
template <class T = unsigned> struct Array {
    T *data = nullptr;
    unsigned count;

    explicit Array(unsigned count) : Array(count, [](unsigned) { return T(); }) {}
    Array(const Array &) = delete;
    ~Array() { cudaFree(data); }
    operator T *() const { return data; }

    template <class Fill> Array(unsigned count, Fill fill) : count(count) {
        T *values = new T[count];
        for (unsigned i = 0; i < count; i++) values[i] = fill(i);
        EXPECT(cudaMalloc(&data, count * sizeof(T)), cudaSuccess);
        EXPECT(cudaMemcpy(data, values, count * sizeof(T), cudaMemcpyHostToDevice), cudaSuccess);
        delete[] values;
    }

    // Asks `expected` for the elements in rising order.
    template <class Expected> void check(Expected expected) const {
        T *values = new T[count];
        EXPECT(cudaGetLastError(), cudaSuccess);
        EXPECT(cudaMemcpy(values, data, count * sizeof(T), cudaMemcpyDeviceToHost), cudaSuccess);
        for (unsigned i = 0; i < count; i++) {
            T wanted = expected(i);
            if (values[i] == wanted) continue;
            printf("element %u of %u is %#llx, but expected %#llx\n", i, count,
                   (unsigned long long)values[i], (unsigned long long)wanted);
            exit(1);
        }
        delete[] values;
    }

    void check_all(T expected) const {
        check([=](unsigned) { return expected; });
    }
};

inline unsigned volume(dim3 shape) { return shape.x * shape.y * shape.z; }

inline __device__ unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }

inline __device__ unsigned thread_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

inline __device__ unsigned thread_in_grid() {
    unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    return block * block_threads() + thread_in_block();
}

// The sum of `term` over the numbers from `first` up to `end`.
template <class Term> unsigned sum_of(unsigned first, unsigned end, Term term) {
    unsigned sum = 0;
    for (unsigned i = first; i < end; i++) sum += term(i);
    return sum;
}

template <unsigned function(unsigned, unsigned)>
__global__ void apply(const unsigned *input, unsigned *output) {
    unsigned t = thread_in_grid();
    output[t] = function(t, input[t]);
}

// A function of a thread's number `t` and a random word `x`, which must give on the device what it
// gives on the host.
#define THREAD_CASE(name)                                                                          \
    BOTH unsigned name(unsigned t, unsigned x);                                                    \
    CASE(name) {                                                                                   \
        Array<> input(300, noise), output(300);                                                    \
        apply<name><<<3, 100>>>(input, output);                                                    \
        output.check([](unsigned t) { return name(t, noise(t)); });                                \
    }                                                                                              \
    BOTH unsigned name(unsigned t, unsigned x)

static bool run_case(const char *name, const Case *entry) {
    bool found = entry->previous && run_case(name, entry->previous);
    if (name && strcmp(name, "--list") == 0) return puts(entry->name) >= 0;
    if (name && strcmp(name, entry->name) != 0) return found;
    entry->run();
    printf("ok %s\n", entry->name);
    return true;
}

int main(int argc, char **argv) {
    if (argc == 1) return !run_case(nullptr, Case::last);
    for (int i = 1; i < argc; i++)
        if (!run_case(argv[i], Case::last)) return printf("no case %s\n", argv[i]), 1;
    return 0;
}
