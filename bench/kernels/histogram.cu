// Each block counts bytes with atomics on shared memory, then adds its counts to the total.
#include "dialect.h"

KERNEL histogram(IN(unsigned char) input, OUT(int) totals, int n) {
    __shared__ int counts[BINS];
    for (index_t bin = THREAD(x); bin < BINS; bin += BLOCK_SIZE(x)) counts[bin] = 0;
    __syncthreads();
    for (index_t i = GLOBAL_THREAD(x); i < n; i += GLOBAL_SIZE(x)) atomicAdd(&counts[input[i]], 1);
    __syncthreads();
    for (index_t bin = THREAD(x); bin < BINS; bin += BLOCK_SIZE(x))
        atomicAdd(&totals[bin], counts[bin]);
}
