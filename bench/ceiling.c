// Prints what all cores together can do at best: single-precision operations a second, and bytes a
// second to and from memory.
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#ifdef __AVX512F__
enum { LANES = 16 };
#else
enum { LANES = 8 };
#endif

// Enough independent chains to hide the latency of a fused multiply-add, and few enough for the
// registers.
enum { CHAINS = 12, TURNS = 4000000, TRIES = 10 };
enum { HUGE_PAGE = 2 << 20, VECTORS = (128 << 20) / (4 * LANES) };

typedef float Vector __attribute__((vector_size(4 * LANES)));

// Visible outside, so that the compiler can neither foresee the arithmetic nor drop it.
Vector unknown = {0.5f}, results;

static double operations_per_second(void) {
    double start = omp_get_wtime();
#pragma omp parallel
    {
        Vector chains[CHAINS], half = unknown;
        for (int i = 0; i < CHAINS; i++) chains[i] = half * (float)i;
        for (int turn = 0; turn < TURNS; turn++)
#pragma GCC unroll 12
            for (int i = 0; i < CHAINS; i++) chains[i] = chains[i] * half + half;
        for (int i = 1; i < CHAINS; i++) chains[0] += chains[i];
#pragma omp critical
        results += chains[0];
    }
    return 2.0 * LANES * CHAINS * TURNS * omp_get_max_threads() / (omp_get_wtime() - start);
}

// Updating in place moves no byte that is not counted, as a store to a fresh line would.
static double bytes_per_second(Vector *x, Vector *y) {
    double start = omp_get_wtime();
#pragma omp parallel for
    for (int i = 0; i < VECTORS; i++) {
        Vector sum = x[i] + y[i];
        x[i] = sum;
        y[i] = sum;
    }
    return 4.0 * VECTORS * sizeof(Vector) / (omp_get_wtime() - start);
}

int main(void) {
    size_t size = 2 * sizeof(Vector) * VECTORS;
    Vector *memory = aligned_alloc(HUGE_PAGE, size);
    if (!memory) return 1;
    madvise(memory, size, MADV_HUGEPAGE);
    for (int i = 0; i < 2 * VECTORS; i++) memory[i] = (Vector){0};
    double operations = 0, bytes = 0;
    for (int i = 0; i < TRIES; i++) {
        operations = fmax(operations, operations_per_second());
        bytes = fmax(bytes, bytes_per_second(memory, memory + VECTORS));
    }
    printf("%g %g\n", operations, bytes);
    free(memory);
    return 0;
}
