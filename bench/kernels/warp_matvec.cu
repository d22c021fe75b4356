// A matrix times a vector, with one warp for each row and a sum by shuffles.
#include "dialect.h"

WARP_KERNEL warp_matvec(IN(float) matrix, IN(float) x, OUT(float) y, int rows, int n) {
    index_t row = GLOBAL_THREAD(x) / 32, lane = THREAD(x) % 32;
    float sum = 0;
    for (index_t j = lane; j < n; j += 32) sum += matrix[row * n + j] * x[j];
    sum = warp_sum(sum);
    if (lane == 0) y[row] = sum;
}
