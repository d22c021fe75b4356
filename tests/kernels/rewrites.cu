// Kernels that the assembler rearranges for speed must still give the plain answer.
#include "cases.h"

enum { SIDE = 16, DEPTH = 4, STEPS = 3 };

BOTH int left(unsigned row, unsigned k) { return noise(row * 64 + k) % 7; }
BOTH int right(unsigned k, unsigned column) { return noise(~(column * 64 + k)) % 5; }

// Each thread sums ROWS x COLUMNS products, in columns that are adjacent or SIDE apart.
template <class T, int ROWS, int COLUMNS, bool ADJACENT, int LIVE_ROWS>
__global__ void tile_product(T *out, unsigned steps) {
    __shared__ T a[DEPTH][SIDE * ROWS], b[DEPTH][SIDE * COLUMNS];
    unsigned t = threadIdx.x, x = t % SIDE, y = t / SIDE;
    if (LIVE_ROWS < SIDE && y >= LIVE_ROWS) return;
    auto column = [=](int j) { return ADJACENT ? x * COLUMNS + j : j * SIDE + x; };
    T sums[ROWS][COLUMNS];
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            sums[i][j] = out[(y * ROWS + i) * SIDE * COLUMNS + column(j)];
    for (unsigned step = 0; step < steps; step++) {
        for (unsigned k = 0; k < DEPTH; k++) {
            if (t < SIDE * ROWS) a[k][t] = left(t, step * DEPTH + k);
            if (t < SIDE * COLUMNS) b[k][t] = right(step * DEPTH + k, t);
        }
        __syncthreads();
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < ROWS; i++)
                for (int j = 0; j < COLUMNS; j++)
                    sums[i][j] += a[k][y * ROWS + i] * b[k][column(j)];
        __syncthreads();
    }
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            out[(y * ROWS + i) * SIDE * COLUMNS + column(j)] = sums[i][j];
}

template <class T, int ROWS, int COLUMNS, bool ADJACENT, int LIVE_ROWS = SIDE> void check_tile() {
    const unsigned width = SIDE * COLUMNS;
    Array<T> out(SIDE * ROWS * width, [](unsigned i) { return T(i); });
    tile_product<T, ROWS, COLUMNS, ADJACENT, LIVE_ROWS><<<1, SIDE * SIDE>>>(out, STEPS);
    out.check([=](unsigned i) {
        auto term = [=](unsigned k) { return left(i / width, k) * right(k, i % width); };
        return T(i + (i / width < LIVE_ROWS * ROWS ? sum_of(0, STEPS * DEPTH, term) : 0));
    });
}

CASE(register_tiles) {
    check_tile<float, 4, 4, true>();
    check_tile<float, 4, 4, false>();
    check_tile<float, 3, 8, true>();
    check_tile<double, 2, 2, true>();
    check_tile<unsigned, 5, 4, true>();
}

CASE(register_tile_after_early_exit) { check_tile<float, 4, 4, false, 9>(); }

template <int COUNT> struct Record {
    unsigned fields[COUNT];
};

// Reverses the fields of a record, which is the thread's own or anywhere.
template <int COUNT>
__global__ void reverse_fields(const Record<COUNT> *in, Record<COUNT> *out, unsigned count,
                               bool far) {
    unsigned t = thread_in_grid();
    if (t >= count) return;
    Record<COUNT> record = far ? in[noise(t) % count] : in[t];
    for (int i = 0; i < COUNT; i++) out[t].fields[i] = record.fields[COUNT - 1 - i];
}

template <int COUNT> void check_records() {
    const unsigned count = 150;
    for (bool far : {false, true}) {
        Array<> in(count * COUNT, noise), out(count * COUNT);
        reverse_fields<<<3, 64>>>((Record<COUNT> *)in.data, (Record<COUNT> *)out.data, count, far);
        out.check([=](unsigned i) {
            unsigned source = far ? noise(i / COUNT) % count : i / COUNT;
            return noise(source * COUNT + COUNT - 1 - i % COUNT);
        });
    }
}

CASE(joined_fields) {
    check_records<2>();
    check_records<3>();
    check_records<7>();
}

template <class T> __global__ void divide_all(const T *in, T *out, T divisor) {
    unsigned t = thread_in_grid();
    out[t] = in[t] / divisor * 3 + in[t] % divisor;
}

template <class T> void check_division(T divisor) {
    // Multiples of the divisor and their neighbours are where a product would go wrong.
    auto dividend = [=](unsigned i) {
        return T(unsigned(T(noise(i / 3) | 1) / divisor * divisor) + i % 3 - 1);
    };
    Array<T> in(192, dividend), out(192);
    divide_all<<<3, 64>>>(in.data, out.data, divisor);
    out.check(
        [=](unsigned i) { return T(unsigned(dividend(i) / divisor) * 3 + dividend(i) % divisor); });
}

CASE(common_divisors) {
    for (int divisor : {1, -1, 3, -7, 49, 65537, INT32_MAX, INT32_MIN}) {
        check_division<int>(divisor);
        check_division<unsigned>(divisor);
    }
}

__global__ void add_in_every_row(unsigned *values) { values[threadIdx.x] += threadIdx.x; }

// A race by the book, but the warps of so small a block go in step on a GPU.
CASE(twin_rows_add_once) {
    Array<> values(32, noise);
    add_in_every_row<<<1, dim3(32, 2)>>>(values);
    values.check([](unsigned t) { return noise(t) + t; });
}

// The loop's barrier depends on data, so the driver schedules the threads.
__global__ void mark_columns(const unsigned *turns, unsigned *marks) {
    for (unsigned turn = 0; turn < turns[threadIdx.x]; turn++) __syncthreads();
    __syncthreads();
    marks[threadIdx.x] = 1;
}

CASE(short_twin_rows_with_barriers) {
    Array<> turns(32, [](unsigned) { return 2; }), marks(32);
    mark_columns<<<1, dim3(4, 16)>>>(turns, marks);
    marks.check([](unsigned i) { return i < 4; });
}

__global__ void visit_lists(const unsigned *__restrict__ starts, const unsigned *__restrict__ items,
                            const unsigned *__restrict__ weights, unsigned *visits, unsigned *sums,
                            unsigned count) {
    unsigned t = thread_in_grid(), sum = 0;
    if (t >= count) return;
    for (unsigned i = starts[t]; i < starts[t + 1]; i++) sum += weights[items[i]];
    // The old value cannot exceed the total, whatever the order.
    sums[t] = sum + (atomicAdd(&visits[t % 3], 1) >= count);
}

CASE(ragged_lists) {
    auto start = [](unsigned t) { return 9 * t + noise(t) % 9; };
    auto item = [](unsigned i) { return noise(i) % 500; };
    Array<> starts(301, start), items(2800, item), weights(500, noise), visits(3), sums(300);
    visit_lists<<<7, dim3(9, 5)>>>(starts, items, weights, visits, sums, 300);
    visits.check_all(100);
    sums.check([=](unsigned t) {
        return sum_of(start(t), start(t + 1), [=](unsigned i) { return noise(item(i)); });
    });
}

__global__ void total_in_step(const unsigned *__restrict__ starts,
                              const unsigned *__restrict__ items, unsigned *total, unsigned *seen) {
    unsigned t = threadIdx.x, sum = 0;
    for (unsigned i = starts[t]; i < starts[t + 1]; i++) sum += items[items[i]];
    atomicAdd(total, sum);
    seen[t] = *total;
}

// A race by the book, which old code wins because a warp goes in step.
CASE(warp_reads_its_atomic_total) {
    auto start = [](unsigned t) { return 3 * t + noise(t) % 3; };
    Array<> starts(33, start), items(100, [](unsigned) { return 1; }), total(1), seen(32);
    total_in_step<<<1, 32>>>(starts, items, total, seen);
    seen.check_all(start(32) - start(0));
}

__global__ void give_sign(unsigned *out, float infinity, float sign) {
    asm("{ .reg .f32 n; sub.f32 n, %1, %1; copysign.f32 %0, %2, n; }"
        : "=r"(*out)
        : "f"(infinity), "f"(sign));
}

CASE(copysign_keeps_a_nan) {
    Array<> out(1);
    give_sign<<<1, 32>>>(out, __builtin_inff(), -1);
    out.check_all(0xffffffff);
}

// Every operation here flushes, so the CPU does that itself. The operands become known constants
// only in the assembler, and must not be folded as if there were subnormals.
__global__ void flush_constants(const unsigned *in, unsigned *out) {
    asm("{ .reg .f32 small, tiny, one, zero; .reg .pred p;\n"
        "mov.f32 small, 1e-20; mov.f32 tiny, 1e-40; mov.f32 one, 1.0; mov.f32 zero, 0f80000000;\n"
        "mul.ftz.f32 %0, small, small; fma.rn.ftz.f32 %1, small, small, tiny;\n"
        "mul.ftz.f32 %2, %6, one; add.ftz.f32 %3, %6, zero;\n"
        "setp.gt.ftz.f32 p, tiny, zero; selp.u32 %4, 1, 0, p;\n"
        "mov.u32 %5, %%ntid.y; cvt.rn.f32.u32 one, %5; mul.ftz.f32 %5, %6, one; }"
        : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3]), "=r"(out[4]), "=r"(out[5])
        : "r"(*in));
}

CASE(constants_are_flushed) {
    Array<> subnormal(1, [](unsigned) { return 77; }), out(6, noise);
    flush_constants<<<1, 32>>>(subnormal, out);
    out.check_all(0);
}

__global__ void copy_quads(const uint4 *in, uint4 *out, unsigned count) {
    if (threadIdx.x < count) out[threadIdx.x] = in[threadIdx.x];
}

CASE(misaligned_access) {
    Array<> in(260), out(256);
    copy_quads<<<1, 64>>>((const uint4 *)(in.data + 1), (uint4 *)out.data, 0);
    EXPECT(cudaDeviceSynchronize(), cudaSuccess);
    copy_quads<<<1, 64>>>((const uint4 *)(in.data + 1), (uint4 *)out.data, 64);
    EXPECT(cudaDeviceSynchronize(), cudaErrorMisalignedAddress);
}
