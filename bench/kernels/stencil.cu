// A five-point stencil on a shared tile, whose halo the edge threads load.
#include "dialect.h"

KERNEL stencil(IN(float) input, OUT(float) output, int width, int height) {
    __shared__ float tile[TILE + 2][TILE + 2];
    index_t x = GLOBAL_THREAD(x), y = GLOBAL_THREAD(y), i = y * width + x;
    index_t tx = THREAD(x) + 1, ty = THREAD(y) + 1;
    tile[ty][tx] = input[i];
    if (tx == 1) tile[ty][0] = x > 0 ? input[i - 1] : 0;
    if (tx == TILE) tile[ty][TILE + 1] = x < width - 1 ? input[i + 1] : 0;
    if (ty == 1) tile[0][tx] = y > 0 ? input[i - width] : 0;
    if (ty == TILE) tile[TILE + 1][tx] = y < height - 1 ? input[i + width] : 0;
    __syncthreads();
    output[i] = 0.2f * (tile[ty][tx] + tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] +
                        tile[ty + 1][tx]);
}
