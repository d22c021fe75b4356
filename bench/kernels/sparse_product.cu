// A matrix in compressed rows times a vector, with one thread for each row.
#include "dialect.h"

KERNEL sparse_product(IN(int) starts, IN(int) columns, IN(float) values, IN(float) x, OUT(float) y,
                      int rows) {
    index_t row = GLOBAL_THREAD(x);
    if (row >= rows) return;
    float sum = 0;
    for (index_t i = starts[row]; i < starts[row + 1]; i++) sum += values[i] * x[columns[i]];
    y[row] = sum;
}
