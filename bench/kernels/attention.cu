// One thread for each query, with keys and values in shared tiles and a running softmax.
#include "dialect.h"

KERNEL attention(IN(float) queries, IN(float) keys, IN(float) values, OUT(float) output,
                 int query_count, int key_count) {
    __shared__ float key_tile[KEY_TILE * HEAD_SIZE];
    __shared__ float value_tile[KEY_TILE * HEAD_SIZE];
    index_t i = GLOBAL_THREAD(x);
    float query[HEAD_SIZE], mix[HEAD_SIZE], largest = -1e30f, sum = 0;
#pragma unroll
    for (int d = 0; d < HEAD_SIZE; d++) {
        query[d] = queries[i * HEAD_SIZE + d];
        mix[d] = 0;
    }
    for (index_t start = 0; start < key_count; start += KEY_TILE) {
        for (index_t j = THREAD(x); j < KEY_TILE * HEAD_SIZE; j += BLOCK_SIZE(x)) {
            key_tile[j] = keys[start * HEAD_SIZE + j];
            value_tile[j] = values[start * HEAD_SIZE + j];
        }
        __syncthreads();
        for (int j = 0; j < KEY_TILE; j++) {
            float score = 0;
#pragma unroll
            for (int d = 0; d < HEAD_SIZE; d++) score += query[d] * key_tile[j * HEAD_SIZE + d];
            float next = fmaxf(largest, score);
            float fade = expf(largest - next), weight = expf(score - next);
            largest = next;
            sum = sum * fade + weight;
#pragma unroll
            for (int d = 0; d < HEAD_SIZE; d++)
                mix[d] = mix[d] * fade + weight * value_tile[j * HEAD_SIZE + d];
        }
        __syncthreads();
    }
#pragma unroll
    for (int d = 0; d < HEAD_SIZE; d++) output[i * HEAD_SIZE + d] = mix[d] / sum;
}
