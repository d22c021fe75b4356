// Turns a padded tile in shared memory, so that both reads and writes follow rows.
#include "dialect.h"

KERNEL transpose_tiled(IN(float) input, OUT(float) output, int width, int height) {
    __shared__ float tile[TRANSPOSE_TILE][TRANSPOSE_TILE + 1];
    index_t tx = THREAD(x), ty = THREAD(y);
    index_t left = BLOCK(x) * TRANSPOSE_TILE, top = BLOCK(y) * TRANSPOSE_TILE;
    for (int j = 0; j < TRANSPOSE_TILE; j += TRANSPOSE_ROWS)
        tile[ty + j][tx] = input[(top + ty + j) * width + left + tx];
    __syncthreads();
    for (int j = 0; j < TRANSPOSE_TILE; j += TRANSPOSE_ROWS)
        output[(left + ty + j) * height + top + tx] = tile[tx][ty + j];
}
