// Interleaved red, green and blue bytes become one byte of brightness.
#include "dialect.h"

KERNEL grayscale(IN(unsigned char) colors, OUT(unsigned char) grays, int width, int height) {
    index_t x = GLOBAL_THREAD(x), y = GLOBAL_THREAD(y);
    if (x >= width || y >= height) return;
    index_t i = y * width + x;
    grays[i] = (77 * colors[3 * i] + 150 * colors[3 * i + 1] + 29 * colors[3 * i + 2]) >> 8;
}
