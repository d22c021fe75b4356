// PTX leaves open how narrow products are summed. The recorded answers of an H200 follow this rule.
//
// A tensor core adds a row's products and the old sum in one step. The products are exact and are
// not normalised: the exponent of each is the sum of its factors'. Every term is cut off 25 bits
// below the largest exponent, and the terms are added exactly. The total is cut to binary32, or
// rounded to the nearest half.
//
// 8-bit factors become halves and take two steps from zero, each with alternate pairs of products.
// An ordinary addition then brings in the old sum. wmma takes tf32 in two steps of four.
#include "cpu/services/tensor.h"

#include <math.h>
#include <string.h>

enum {
    KEPT_BITS = 25,
    LOWEST_ALIGNMENT = -133,
    HALF_MIN_EXPONENT = -14,
    HALF_FRACTION_BITS = 10,
    FLOAT_MIN_EXPONENT = -126,
    // Exponents that decide any product that they are part of, each even against those before it.
    OF_ZERO = -1000,
    OF_NOT_FINITE = 3000,
    OF_ABSENT = -5000,
    LANES = 8,
    MAX_CELLS = 16 * 64,
};

// GCC makes vector code of these loops only if it has not unrolled them first.
#define EACH_COLUMN _Pragma("GCC unroll 1") for (unsigned i = 0; i < LANES; i++)
#define INLINE static inline __attribute__((always_inline))

typedef struct Factor {
    const Cell *cells;
    double numbers[MAX_CELLS];
    int32_t exponents[MAX_CELLS];
} Factor;

// One step takes `run` adjacent products of every `period`, from `first` to before `end`.
typedef struct Step {
    unsigned first, end, run, period;
} Step;

#define EACH_PRODUCT(j, step)                                                                      \
    for (unsigned start = (step).first; start < (step).end; start += (step).period)                \
        for (unsigned j = start; j < start + (step).run; j++)

INLINE int32_t exponent_of(Cell cell, int32_t lowest) {
    int32_t exponent = (int32_t)(cell.bits >> 23 & 0xff) - 127;
    if (exponent == 128) exponent = OF_NOT_FINITE;
    if (exponent < lowest) exponent = lowest;
    return cell.bits << 1 ? exponent : OF_ZERO;
}

INLINE double power_of_two(int32_t exponent) {
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

INLINE void prepare(Factor *factor, const Cell *restrict cells, unsigned count, int32_t lowest) {
    factor->cells = cells;
    for (size_t start = 0; start < count; start += LANES) {
        EACH_COLUMN {
            Cell cell = cells[start + i];
            int32_t exponent = cell.bits == ABSENT_CELL ? OF_ABSENT : exponent_of(cell, lowest);
            factor->exponents[start + i] = exponent;
            // So that every term fits an integer; sum_not_finite() reads the cells themselves.
            if (exponent == OF_NOT_FINITE || exponent == OF_ABSENT) cell.bits = 0;
            factor->numbers[start + i] = cell.number;
        }
    }
}

INLINE Cell cut_to_float(double x) {
    Cell cell = {.number = (float)x};
    cell.bits -= (fabsf(cell.number) > fabs(x)) & (fabs(x) < 0x1p128);
    cell.number += 0.0f; // there is no negative zero
    return cell;
}

INLINE Cell round_to_half(double x) {
    int32_t exponent = exponent_of((Cell){.number = (float)x}, HALF_MIN_EXPONENT);
    if (exponent == OF_ZERO || exponent == OF_NOT_FINITE) exponent = 0;
    double shifter = power_of_two(exponent + 52 - HALF_FRACTION_BITS);
    double size = fabs(x) + shifter - shifter;
    return (Cell){.number = (float)copysign(size >= 0x1p16 ? INFINITY : size, x)};
}

static float sum_not_finite(MatrixProduct p, Step step, const Cell *row, const Cell *column,
                            double sum) {
    EACH_PRODUCT(j, step)
    if (row[j].bits != ABSENT_CELL) sum += (double)row[j].number * column[(size_t)j * p.n].number;
    return (float)sum;
}

// For the LANES sums that start at this row and column.
INLINE void take_step(MatrixProduct p, Step step, const Factor *a, const Factor *b, size_t row,
                      size_t column, Cell *restrict sums) {
    size_t n = p.n, k = p.k;
    bool is_half = p.c_is_half && p.d_is_half;
    int32_t top[LANES], lowest = is_half ? HALF_MIN_EXPONENT : FLOAT_MIN_EXPONENT;
    EACH_COLUMN top[i] = exponent_of(sums[i], lowest);
    EACH_PRODUCT(j, step) {
        EACH_COLUMN {
            int32_t exponent = a->exponents[row * k + j] + b->exponents[j * n + column + i];
            top[i] = exponent > top[i] ? exponent : top[i];
        }
    }

    double scales[LANES], totals[LANES];
    EACH_COLUMN {
        bool is_finite = top[i] < OF_NOT_FINITE + OF_ZERO;
        int32_t alignment = top[i] < LOWEST_ALIGNMENT ? LOWEST_ALIGNMENT : top[i];
        scales[i] = power_of_two(is_finite ? KEPT_BITS - alignment : -1022);
        totals[i] = (int32_t)((Cell){is_finite ? sums[i].bits : 0}.number * scales[i]);
    }
    EACH_PRODUCT(j, step) {
        double x = a->numbers[row * k + j];
        EACH_COLUMN totals[i] += (int32_t)(x * b->numbers[j * n + column + i] * scales[i]);
    }

    Cell results[LANES];
    if (is_half)
        EACH_COLUMN results[i] = round_to_half(totals[i] / scales[i]);
    else
        EACH_COLUMN results[i] = cut_to_float(totals[i] / scales[i]);
    EACH_COLUMN if (top[i] >= OF_NOT_FINITE + OF_ZERO) results[i].number =
        sum_not_finite(p, step, a->cells + row * k, b->cells + column + i, sums[i].number);
    memcpy(sums, results, sizeof results);
}

WITH_WIDE_VECTORS static void multiply(MatrixProduct p, const Cell *a, const Cell *b, Cell *sums) {
    bool is_half = p.a == MATRIX_F16 || p.bits == 8;
    int32_t lowest = is_half ? HALF_MIN_EXPONENT : FLOAT_MIN_EXPONENT;
    Factor left, right;
    prepare(&left, a, p.m * p.k, lowest);
    prepare(&right, b, p.k * p.n, lowest);
    Step steps[2] = {{0, p.k, p.k, p.k}};
    unsigned step_count = 1;
    if (p.bits == 8) {
        unsigned run = 2 << p.is_sparse;
        for (step_count = 0; step_count < 2; step_count++)
            steps[step_count] = (Step){step_count * run, p.k, run, 2 * run};
    } else if (p.a == MATRIX_TF32 && p.n == 16) {
        for (step_count = 0; step_count < 2; step_count++)
            steps[step_count] = (Step){4 * step_count, p.k, 4, p.k};
    }
    for (size_t row = 0; row < p.m; row++) {
        for (size_t column = 0; column < p.n; column += LANES) {
            Cell *old = sums + row * p.n + column, fresh[LANES] = {0};
            for (unsigned s = 0; s < step_count; s++)
                take_step(p, steps[s], &left, &right, row, column, p.bits == 8 ? fresh : old);
            if (p.bits == 8) EACH_COLUMN old[i].number += fresh[i].number;
        }
    }
}

void tensor_multiply(MatrixProduct product, const Cell *a, const Cell *b, Cell *sums) {
    multiply(product, a, b, sums);
}
