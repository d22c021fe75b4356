// One thread for each element.
#include "dialect.h"

KERNEL vector_add(IN(float) a, IN(float) b, OUT(float) c, int n) {
    index_t i = GLOBAL_THREAD(x);
    if (i < n) c[i] = a[i] + b[i];
}
