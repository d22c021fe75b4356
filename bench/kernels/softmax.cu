// One block for each row; warps reduce by shuffles, and meet in shared memory.
#include "dialect.h"

WARP_KERNEL softmax(IN(float) input, OUT(float) output, int rows, int n) {
    __shared__ float largest_of_warp[THREADS / 32];
    __shared__ float sum_of_warp[THREADS / 32];
    index_t thread = THREAD(x), warp = thread / 32, lane = thread % 32;
    input += BLOCK(x) * n;
    output += BLOCK(x) * n;

    float largest = -1e30f;
    for (index_t j = thread; j < n; j += THREADS) largest = fmaxf(largest, input[j]);
    largest = warp_max(largest);
    if (lane == 0) largest_of_warp[warp] = largest;
    __syncthreads();
    largest = warp_max(lane < THREADS / 32 ? largest_of_warp[lane] : -1e30f);

    float sum = 0;
    for (index_t j = thread; j < n; j += THREADS) {
        float weight = expf(input[j] - largest);
        output[j] = weight;
        sum += weight;
    }
    sum = warp_sum(sum);
    if (lane == 0) sum_of_warp[warp] = sum;
    __syncthreads();
    float scale = 1 / warp_sum(lane < THREADS / 32 ? sum_of_warp[lane] : 0.0f);

    for (index_t j = thread; j < n; j += THREADS) output[j] *= scale;
}
