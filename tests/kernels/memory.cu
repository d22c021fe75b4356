// Addresses of every pattern, in every kind of memory.
#include "cases.h"

THREAD_CASE(local_sort) {
    unsigned values[12], count = 1 + t % 12;
    for (unsigned i = 0; i < count; i++) {
        unsigned value = noise(x + i), j = i;
        for (; j > 0 && values[j - 1] > value; j--) values[j] = values[j - 1];
        values[j] = value;
    }
    return values[count / 2] - values[0];
}

THREAD_CASE(local_bytes_of_words) {
    union {
        uint64_t longs[4];
        uint16_t halves[16];
        uint8_t bytes[32];
    } local;
    for (unsigned i = 0; i < 4; i++) local.longs[i] = (uint64_t)noise(x + i) * x;
    local.bytes[t % 32] = t;
    local.halves[x % 16] ^= 0x1234;
    return (local.longs[t % 4] >> x % 32) + local.bytes[x / 7 % 32];
}

THREAD_CASE(large_local_array) {
    uint16_t table[3000];
    for (unsigned i = 0; i < 3000; i++) table[i] = noise(i + t) % 3000;
    for (unsigned i = 0; i < 20; i++) x = x / 2 + table[x % 3000];
    return x;
}

THREAD_CASE(local_linked_list) {
    struct Node {
        const Node *next;
        unsigned value;
    } nodes[7];
    for (unsigned i = 0; i < 7; i++) nodes[i] = {&nodes[noise(x + i) % 7], i * t};
    const Node *node = nodes;
    for (unsigned i = 0; i < t % 10; i++, node = node->next) x = x * 3 + node->value;
    return x;
}

static __device__ __noinline__ unsigned bump(unsigned *place, unsigned by) { return *place += by; }

__constant__ unsigned constants[4] = {11, 22, 33, 44};

__global__ void mix_spaces(unsigned *global, unsigned *output) {
    __shared__ unsigned shared[96];
    unsigned t = threadIdx.x, local[2] = {200, 300};
    shared[t] = 100;
    unsigned *places[] = {&global[t], &shared[t], &local[t / 4 % 2]}, *place = places[t % 3];
    const unsigned *source = t % 5 ? &constants[t % 4] : place;
    unsigned before = *source;
    bump(place, t);
    unsigned space = __isGlobal(place) + 2 * __isShared(place) + 4 * __isLocal(place);
    output[t] = global[t] + shared[t] + local[0] + local[1] + 1000 * before + 1000000 * space;
}

CASE(generic_pointers) {
    Array<> global(96), output(96);
    mix_spaces<<<1, 96>>>(global, output);
    output.check([](unsigned t) {
        unsigned own[] = {0, 100, 200 + t / 4 % 2 * 100};
        return 600 + t + 1000 * (t % 5 ? 11 + t % 4 * 11 : own[t % 3]) + (1000000 << t % 3);
    });
}

// Neighbouring lanes' indices are consecutive only in the arithmetic of their narrow type.
template <class Index>
__global__ void gather_wrapped(const unsigned *middle, unsigned *output, Index start) {
    output[threadIdx.x] = middle[(Index)(start + threadIdx.x)];
}

template <class Index> static void check_wrapping(Index start) {
    Array<> input(1 << 17, noise), output(64);
    gather_wrapped<Index><<<1, 64>>>(input + 65536, output, start);
    output.check([=](unsigned t) { return noise(65536 + (Index)(start + t)); });
}

CASE(narrow_indices_wrap) {
    check_wrapping<uint8_t>(251);
    check_wrapping<int8_t>(100);
    check_wrapping<uint16_t>(65500);
    check_wrapping<int>(-13);
}

__global__ void shift_right(const unsigned *input, unsigned *output, unsigned by, unsigned n) {
    unsigned i = threadIdx.x - by;
    if (i < n) output[i] = input[i] + threadIdx.x;
}

// The first lanes' indices are near 2^32, and they are switched off.
CASE(first_lanes_wrap) {
    for (unsigned by : {0u, 1u, 5u, 37u}) {
        Array<> input(90, noise), output(90);
        shift_right<<<1, 128>>>(input, output, by, 90);
        output.check([=](unsigned i) { return noise(i) + i + by; });
    }
}

template <class Index> __global__ void write_across(uint8_t *base, unsigned start) {
    base[(Index)(start + threadIdx.x)] = threadIdx.x + 1;
}

template <class Index>
__global__ void read_across(const uint8_t *base, unsigned *output, unsigned start) {
    output[threadIdx.x] = base[(Index)(start + threadIdx.x)];
}

// All lanes are on, and a warp touches both ends of 4 GiB. No other page is touched.
template <class Index> static void check_far_wrapping(size_t offset, unsigned start) {
    uint8_t *memory = nullptr, ends[64];
    EXPECT(cudaMalloc(&memory, 1ull << 32), cudaSuccess);
    write_across<Index><<<1, 64>>>(memory + offset, start);
    cudaMemcpy(ends, memory + (1ull << 32) - 13, 13, cudaMemcpyDeviceToHost);
    EXPECT(cudaMemcpy(ends + 13, memory, 51, cudaMemcpyDeviceToHost), cudaSuccess);
    for (int i = 0; i < 64; i++) EXPECT(ends[i], i + 1);
    Array<> output(64);
    read_across<Index><<<1, 64>>>(memory + offset, output, start);
    output.check([](unsigned t) { return t + 1; });
    cudaFree(memory);
}

CASE(unsigned_index_wraps) { check_far_wrapping<unsigned>(0, -13u); }
CASE(signed_index_wraps) { check_far_wrapping<int>(1ull << 31, (1u << 31) - 13); }

__global__ void follow_unless_null(const unsigned *const *pointers, const unsigned *never,
                                   unsigned *output) {
    const unsigned *pointer = pointers[threadIdx.x];
    if (pointer) output[threadIdx.x] = *pointer;
    if (pointer == output) output[threadIdx.x] = *never + never[threadIdx.x];
}

CASE(idle_lanes_do_not_load) {
    Array<> input(64, noise), output(64);
    Array<const unsigned *> pointers(64, [&](unsigned i) { return i % 3 ? nullptr : input + i; });
    follow_unless_null<<<1, 64>>>(pointers, nullptr, output);
    output.check([](unsigned i) { return i % 3 ? 0 : noise(i); });
}

// Blocks on different cores own alternate elements, so a store must not rewrite its neighbours.
template <class T> __global__ void count_own(volatile T *counts, unsigned turns) {
    for (unsigned turn = 0; turn < turns; turn++)
        if (threadIdx.x % gridDim.x == blockIdx.x) counts[threadIdx.x] = counts[threadIdx.x] + 1;
}

template <class T> static void check_neighbours() {
    Array<T> counts(64);
    count_own<T><<<4, 64>>>(counts, 5001);
    counts.check_all((T)5001);
}

CASE(idle_lanes_do_not_store) {
    check_neighbours<uint8_t>();
    check_neighbours<unsigned>();
}

struct Triple {
    unsigned a, b, c;
};

__global__ void rotate_structs(const Triple *input, Triple *output, const uint4 *quads,
                               unsigned n) {
    unsigned i = thread_in_grid();
    if (i >= n) return;
    uint4 quad = quads[n - 1 - i];
    output[i].a = input[i].b + quad.x;
    if (i % 4) output[i].c = input[i].a + quad.w;
}

CASE(arrays_of_structs) {
    const unsigned n = 77;
    Array<> input(3 * n, noise), quads(4 * n, noise), output(3 * n, [](unsigned) { return 5; });
    rotate_structs<<<2, 64>>>((Triple *)input.data, (Triple *)output.data, (uint4 *)quads.data, n);
    output.check([](unsigned word) {
        unsigned i = word / 3, quad = 4 * (n - 1 - i);
        if (word % 3 == 0) return noise(3 * i + 1) + noise(quad);
        return word % 3 == 2 && i % 4 ? noise(3 * i) + noise(quad + 3) : 5;
    });
}

// Each turn reads what the same thread wrote in the turn before.
__global__ void carry_along_stride(unsigned *values, unsigned n) {
    unsigned stride = gridDim.x * blockDim.x;
    for (unsigned i = thread_in_grid() + stride; i < n; i += stride)
        values[i] += values[i - stride];
}

CASE(grid_stride_loop_keeps_order) {
    Array<> values(5000, noise);
    carry_along_stride<<<5, 64>>>(values, 5000);
    values.check([](unsigned i) {
        return sum_of(0, i / 320 + 1, [=](unsigned turn) { return noise(i - 320 * turn); });
    });
}

// Every thread must draw a different ticket, though many lanes name the same counter.
__global__ void draw_tickets(unsigned *global_count, unsigned *seen) {
    __shared__ unsigned counts[3];
    if (threadIdx.x < 3) counts[threadIdx.x] = 0;
    __syncthreads();
    unsigned group = threadIdx.x % 3, ticket = atomicAdd(&counts[group], 1);
    atomicAdd(&seen[blockIdx.x * 96 + group * 32 + ticket], 1);
    atomicAdd(&seen[atomicAdd(global_count, 1)], 16);
}

CASE(colliding_atomics) {
    Array<> count(1), seen(20 * 96);
    draw_tickets<<<20, 96>>>(count, seen);
    seen.check_all(17);
}

__global__ void reverse_in_dynamic(unsigned *values) {
    __shared__ uint8_t marks[3];
    extern __shared__ uint64_t dynamic[];
    unsigned *words = (unsigned *)(dynamic + 1), t = threadIdx.x;
    if (t < 3) marks[t] = t;
    if (t == 0) dynamic[0] = 1000;
    words[t] = values[thread_in_grid()];
    __syncthreads();
    values[thread_in_grid()] = words[blockDim.x - 1 - t] + marks[t % 3] + dynamic[0];
}

CASE(static_beside_dynamic_shared) {
    Array<> values(4 * 70, noise);
    reverse_in_dynamic<<<4, 70, 8 + 4 * 70>>>(values);
    values.check([](unsigned i) { return noise(i / 70 * 70 + 69 - i % 70) + i % 70 % 3 + 1000; });
}

// `other` is the same array, so no access to a field may move past those through it.
__global__ void update_aliased_fields(unsigned *fields, unsigned *other) {
    unsigned i = 4 * thread_in_grid(), first = fields[i];
    other[i + 1] = first + 1;
    unsigned second = fields[i + 1];
    fields[i + 2] = second * 2;
    fields[i + 3] = other[i + 2] + 3;
    fields[i] = fields[i + 3] ^ first;
}

CASE(fields_behind_an_alias) {
    Array<> fields(4 * 70, noise);
    update_aliased_fields<<<1, 70>>>(fields, fields);
    fields.check([](unsigned word) {
        unsigned x = noise(word / 4 * 4),
                 expected[] = {(2 * x + 5) ^ x, x + 1, 2 * x + 2, 2 * x + 5};
        return expected[word % 4];
    });
}

// The ends of each run of lanes lie as far apart as if it were contiguous, but it is not.
__global__ void gather_nearly_in_order(const unsigned *input, unsigned *output, int width,
                                       int last) {
    int t = threadIdx.x, swapped = t % 8 == 2 || t % 8 == 3 ? t ^ 1 : t;
    output[t] =
        input[swapped] + input[min(max(t - 3, 0), last)] + input[t / width * 40 + t % width];
}

CASE(nearly_contiguous_indices) {
    for (int width : {1, 5, 32, 39}) {
        Array<> input(96 * 40, noise), output(96);
        gather_nearly_in_order<<<1, 96>>>(input, output, width, 50);
        output.check([=](int t) {
            return noise(t % 8 / 2 == 1 ? t ^ 1 : t) +
                   noise(t < 3    ? 0
                         : t > 53 ? 50
                                  : t - 3) +
                   noise(t / width * 40 + t % width);
        });
    }
}

// No thread asks who it is, but each still counts.
__global__ void count_anonymous(unsigned *counts) {
    __shared__ unsigned count;
    count = 0;
    __syncthreads();
    atomicAdd(&count, 1);
    __syncthreads();
    counts[blockIdx.x] = count;
}

CASE(anonymous_threads_all_run) {
    Array<> counts(3);
    count_anonymous<<<3, dim3(16, 5)>>>(counts);
    counts.check_all(80);
}
