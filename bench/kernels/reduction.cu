// Each block sums its elements by a tree in shared memory.
#include "dialect.h"

KERNEL reduction(IN(float) input, OUT(float) sums, int n) {
    __shared__ float partial[THREADS];
    index_t thread = THREAD(x), i = GLOBAL_THREAD(x);
    partial[thread] = i < n ? input[i] : 0;
    __syncthreads();
    for (index_t stride = BLOCK_SIZE(x) / 2; stride > 0; stride >>= 1) {
        if (thread < stride) partial[thread] += partial[thread + stride];
        __syncthreads();
    }
    if (thread == 0) sums[BLOCK(x)] = partial[0];
}
