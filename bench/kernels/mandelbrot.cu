// A loop that neighbouring threads leave at different times.
#include "dialect.h"

KERNEL mandelbrot(OUT(int) image, int width, int height, int limit) {
    index_t column = GLOBAL_THREAD(x), row = GLOBAL_THREAD(y);
    if (column >= width || row >= height) return;
    float cx = -2.0f + 3.0f * (int)column / width, cy = -1.5f + 3.0f * (int)row / height;
    float x = 0, y = 0;
    int turns = 0;
    while (turns < limit && x * x + y * y < 4.0f) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
        turns++;
    }
    image[row * width + column] = turns;
}
