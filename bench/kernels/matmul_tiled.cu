// C = A B through square tiles in shared memory.
#include "dialect.h"

KERNEL matmul_tiled(IN(float) a, IN(float) b, OUT(float) c, int rows, int n) {
    __shared__ float a_tile[TILE][TILE];
    __shared__ float b_tile[TILE][TILE];
    index_t tx = THREAD(x), ty = THREAD(y);
    index_t row = BLOCK(y) * TILE + ty, column = BLOCK(x) * TILE + tx;
    float sum = 0;
    for (index_t start = 0; start < n; start += TILE) {
        a_tile[ty][tx] = a[row * n + start + tx];
        b_tile[ty][tx] = b[(start + ty) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += a_tile[ty][k] * b_tile[k][tx];
        __syncthreads();
    }
    c[row * n + column] = sum;
}
