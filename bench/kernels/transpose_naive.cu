// Reads rows and writes columns.
#include "dialect.h"

KERNEL transpose_naive(IN(float) input, OUT(float) output, int width, int height) {
    index_t x = GLOBAL_THREAD(x), y = GLOBAL_THREAD(y);
    if (x < width && y < height) output[x * height + y] = input[y * width + x];
}
