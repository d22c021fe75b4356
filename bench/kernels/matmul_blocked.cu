// C = A B where each thread keeps a 4 x 4 piece of C in registers.
#include "dialect.h"

KERNEL matmul_blocked(IN(float) a, IN(float) b, OUT(float) c, int rows, int n) {
    __shared__ float a_tile[BLOCKED_TILE][BLOCKED_DEPTH];
    __shared__ float b_tile[BLOCKED_DEPTH][BLOCKED_TILE];
    index_t tx = THREAD(x), ty = THREAD(y), thread = ty * TILE + tx;
    index_t top = BLOCK(y) * BLOCKED_TILE, left = BLOCK(x) * BLOCKED_TILE;
    float sums[PER_THREAD][PER_THREAD] = {{0}};

    for (index_t start = 0; start < n; start += BLOCKED_DEPTH) {
#pragma unroll
        for (int pass = 0; pass < BLOCKED_TILE * BLOCKED_DEPTH; pass += TILE * TILE) {
            index_t i = pass + thread;
            a_tile[i / BLOCKED_DEPTH][i % BLOCKED_DEPTH] =
                a[(top + i / BLOCKED_DEPTH) * n + start + i % BLOCKED_DEPTH];
            b_tile[i / BLOCKED_TILE][i % BLOCKED_TILE] =
                b[(start + i / BLOCKED_TILE) * n + left + i % BLOCKED_TILE];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < BLOCKED_DEPTH; k++) {
            float a_values[PER_THREAD], b_values[PER_THREAD];
#pragma unroll
            for (int i = 0; i < PER_THREAD; i++) {
                a_values[i] = a_tile[ty + i * TILE][k];
                b_values[i] = b_tile[k][tx + i * TILE];
            }
#pragma unroll
            for (int i = 0; i < PER_THREAD; i++)
#pragma unroll
                for (int j = 0; j < PER_THREAD; j++) sums[i][j] += a_values[i] * b_values[j];
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
#pragma unroll
        for (int j = 0; j < PER_THREAD; j++)
            c[(top + ty + i * TILE) * n + left + tx + j * TILE] = sums[i][j];
}
