// Numbers in memory whose type is known only at run time.
#ifndef HEDDLE_LIBRARIES_BLAS_ELEMENTS_H
#define HEDDLE_LIBRARIES_BLAS_ELEMENTS_H

#include <library_types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Holds a number of any type.
typedef double _Complex Scalar;

// Zero for a type that the CPU device lacks.
size_t type_size(cudaDataType type);
bool type_is_complex(cudaDataType type);
cudaDataType type_real_part(cudaDataType type);

// Elements `step` apart.
typedef struct Line {
    void *start;
    cudaDataType type;
    int64_t step;
} Line;

void *element_address(const void *start, cudaDataType type, int64_t index);
Scalar element_load(const void *address, cudaDataType type);
void element_store(void *address, cudaDataType type, Scalar value);

// For real types. Storing rounds to nearest, and 8-bit integers saturate.
void line_load(double *restrict values, Line line, int64_t count);
void line_store(Line line, const double *restrict values, int64_t count);
// The types must be equal or both real.
void line_copy(Line to, Line from, int64_t count);

typedef struct Matrix {
    void *start;
    cudaDataType type;
    int64_t row_step, column_step;
} Matrix;

static inline Matrix matrix_by_columns(const void *start, cudaDataType type, int64_t ld) {
    return (Matrix){(void *)start, type, 1, ld};
}

static inline Matrix matrix_transposed(Matrix matrix) {
    return (Matrix){matrix.start, matrix.type, matrix.column_step, matrix.row_step};
}

Line matrix_column(Matrix matrix, int64_t column);
void matrix_copy(Matrix to, Matrix from, int64_t rows, int64_t columns);

#endif
