// Each block sorts a tile of keys in shared memory, with one thread for each pair.
#include "dialect.h"

KERNEL bitonic_sort(IN(int) input, OUT(int) output, int n) {
    __shared__ int keys[SORT_TILE];
    index_t thread = THREAD(x), i = BLOCK(x) * SORT_TILE + thread;
    keys[thread] = input[i];
    keys[thread + THREADS] = input[i + THREADS];
    for (index_t size = 2; size <= SORT_TILE; size *= 2) {
        for (index_t stride = size / 2; stride > 0; stride /= 2) {
            __syncthreads();
            index_t low = 2 * thread - (thread & (stride - 1));
            int first = keys[low], second = keys[low + stride];
            bool ascending = (low & size) == 0;
            if ((first > second) == ascending) {
                keys[low] = second;
                keys[low + stride] = first;
            }
        }
    }
    __syncthreads();
    output[i] = keys[thread];
    output[i + THREADS] = keys[thread + THREADS];
}
