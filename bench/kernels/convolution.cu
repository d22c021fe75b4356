// A 5 x 5 filter over an image, with zeros beyond its edges.
#include "dialect.h"

KERNEL convolution(IN(float) input, IN(float) filter, OUT(float) output, int width, int height) {
    signed_index_t x = GLOBAL_THREAD(x), y = GLOBAL_THREAD(y);
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int j = 0; j < FILTER_WIDTH; j++) {
        for (int i = 0; i < FILTER_WIDTH; i++) {
            signed_index_t row = y + j - FILTER_RADIUS, column = x + i - FILTER_RADIUS;
            if (row >= 0 && row < height && column >= 0 && column < width)
                sum += filter[j * FILTER_WIDTH + i] * input[row * width + column];
        }
    }
    output[y * width + x] = sum;
}
