// The electric potential of point charges along a line, with roots and divisions in doubles.
#include "dialect.h"

KERNEL potential_double(IN(double) charges, OUT(double) potentials, int charge_count, int n) {
    index_t i = GLOBAL_THREAD(x);
    if (i >= n) return;
    double x = (double)(int)i / n, sum = 0;
    for (index_t j = 0; j < charge_count; j++) {
        double dx = charges[4 * j] - x, dy = charges[4 * j + 1], dz = charges[4 * j + 2];
        sum += charges[4 * j + 3] / sqrt(dx * dx + dy * dy + dz * dz);
    }
    potentials[i] = sum;
}
