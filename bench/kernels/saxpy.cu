// A grid-stride loop.
#include "dialect.h"

KERNEL saxpy(IN(float) x, OUT(float) y, float a, int n) {
    for (index_t i = GLOBAL_THREAD(x); i < n; i += GLOBAL_SIZE(x)) y[i] = a * x[i] + y[i];
}
