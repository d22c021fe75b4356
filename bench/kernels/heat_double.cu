// A step of diffusion on a three-dimensional grid of doubles.
#include "dialect.h"

KERNEL heat_double(IN(double) input, OUT(double) output, int side, int depth) {
    index_t x = GLOBAL_THREAD(x), y = GLOBAL_THREAD(y), z = GLOBAL_THREAD(z);
    if (x < 1 || y < 1 || z < 1 || x >= side - 1 || y >= side - 1 || z >= depth - 1) return;
    index_t plane = side * side, i = z * plane + y * side + x;
    double around = input[i - 1] + input[i + 1] + input[i - side] + input[i + side] +
                    input[i - plane] + input[i + plane];
    output[i] = input[i] + 0.1 * (around - 6 * input[i]);
}
