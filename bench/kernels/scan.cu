// An inclusive prefix sum within each block, by doubling the distance.
#include "dialect.h"

KERNEL scan(IN(int) input, OUT(int) output, int n) {
    __shared__ int sums[THREADS];
    index_t thread = THREAD(x), i = GLOBAL_THREAD(x);
    sums[thread] = i < n ? input[i] : 0;
    __syncthreads();
    for (index_t distance = 1; distance < BLOCK_SIZE(x); distance *= 2) {
        int earlier = thread >= distance ? sums[thread - distance] : 0;
        __syncthreads();
        sums[thread] += earlier;
        __syncthreads();
    }
    if (i < n) output[i] = sums[thread];
}
