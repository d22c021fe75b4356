// Warp matrix products of each element type, on small integers, whose products are exact.
#include <cuda_bf16.h>
#include <mma.h>

#include "record.h"

using namespace nvcuda::wmma;
namespace packed = experimental::precision;

template <class Element, class Stored, class Sum, int M, int N, int K, class LayoutA, class LayoutB>
RECORDING(product) {
    START;
    __shared__ __align__(32) Stored factors[1024];
    __shared__ __align__(32) Sum sums[1024];
    for (int i = 0; i < 4; i++) {
        factors[4 * threadIdx.x + i] = Stored(int(recorder.random(i) % 7));
        sums[4 * threadIdx.x + i] = Sum(int(recorder.random(i) % 11));
    }
    __syncthreads();
    fragment<matrix_a, M, N, K, Element, LayoutA> a;
    fragment<matrix_b, M, N, K, Element, LayoutB> b;
    fragment<accumulator, M, N, K, Sum> c, d;
    if (threadIdx.x < 32) {
        load_matrix_sync(a, factors, 32);
        load_matrix_sync(b, factors, 32);
        load_matrix_sync(c, sums, 32, mem_col_major);
        fill_fragment(d, Sum(2));
        mma_sync(d, a, b, d);
        mma_sync(c, a, b, c);
        for (int i = 0; i < d.num_elements; i++) d.x[i] = d.x[i] - c.x[i] - c.x[i];
        __syncwarp();
        store_matrix_sync(sums, d, 32, mem_row_major);
    }
    __syncthreads();
    RECORD(a.num_elements * 10000 + b.num_elements * 100 + c.num_elements);
    RECORD(double(sums[threadIdx.x]) * 1000 + double(sums[threadIdx.x + 768]));
}

RECORDING(bit_product) {
    START;
    __shared__ __align__(32) int cells[block_size];
    cells[threadIdx.x] = recorder.random(0);
    __syncthreads();
    fragment<matrix_a, 8, 8, 128, packed::b1, row_major> a;
    fragment<matrix_b, 8, 8, 128, packed::b1, col_major> b;
    fragment<accumulator, 8, 8, 128, int> c;
    if (threadIdx.x < 32) {
        load_matrix_sync(a, cells + 64, 128);
        load_matrix_sync(b, cells + 128, 128);
        fill_fragment(c, 1);
        bmma_sync(c, a, b, c, experimental::bmmaBitOpAND);
        store_matrix_sync(cells, c, 8, mem_row_major);
    }
    __syncthreads();
    RECORD(cells[threadIdx.x]), RECORD(__float_to_tf32(recorder.real(0)));
}

#define RUN(...) report.run(#__VA_ARGS__, product<__VA_ARGS__>)

int main(int argc, char **argv) {
    Report report(argc, argv);
    RUN(half, half, float, 16, 16, 16, row_major, col_major);
    RUN(half, half, half, 32, 8, 16, col_major, row_major);
    RUN(nv_bfloat16, nv_bfloat16, float, 8, 32, 16, row_major, row_major);
    RUN(signed char, signed char, int, 32, 8, 16, col_major, col_major);
    RUN(unsigned char, unsigned char, int, 16, 16, 16, row_major, col_major);
    RUN(precision::tf32, float, float, 16, 16, 8, row_major, row_major);
    RUN(double, double, double, 8, 8, 4, col_major, row_major);
    RUN(packed::s4, int, int, 8, 8, 32, row_major, col_major);
    report.run("bits", bit_product);
}
