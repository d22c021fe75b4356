// C = A B with one thread for each element of C, straight from global memory.
#include "dialect.h"

KERNEL matmul_naive(IN(float) a, IN(float) b, OUT(float) c, int rows, int n) {
    index_t row = GLOBAL_THREAD(y), column = GLOBAL_THREAD(x);
    if (row >= rows || column >= n) return;
    float sum = 0;
    for (index_t k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}
