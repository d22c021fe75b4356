// Copies of vectors and matrices, which the runtime can do on either device.
#include "libraries/blas/backend.h"

// With no stream, the copy is synchronous. A vector is a matrix of one row.
static cublasStatus_t copy(int64_t rows, int64_t columns, int64_t element_size, const void *from,
                           int64_t from_step, void *to, int64_t to_step,
                           const cudaStream_t *stream) {
    if (rows < 0 || columns < 0 || element_size <= 0 || from_step <= 0 || to_step <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (!rows || !columns) return CUBLAS_STATUS_SUCCESS;
    if (columns == 1 || (from_step == rows && to_step == rows)) {
        from_step = to_step = rows *= columns;
        columns = 1;
    }
    size_t size = (size_t)element_size;
    size_t width = rows * size, from_pitch = from_step * size, to_pitch = to_step * size;
    cudaError_t error;
    if (columns == 1)
        error = stream ? cudaMemcpyAsync(to, from, width, cudaMemcpyDefault, *stream)
                       : cudaMemcpy(to, from, width, cudaMemcpyDefault);
    else if (stream)
        error = cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, columns, cudaMemcpyDefault,
                                  *stream);
    else
        error = cudaMemcpy2D(to, to_pitch, from, from_pitch, width, columns, cudaMemcpyDefault);
    return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

#define COPIES(verb, suffix, Index, order, ...)                                                    \
    cublasStatus_t cublas##verb##Vector##suffix(Index count, Index element_size, const void *from, \
                                                Index from_step, void *to, Index to_step,          \
                                                ##__VA_ARGS__) {                                   \
        return copy(1, count, element_size, from, from_step, to, to_step, order);                  \
    }                                                                                              \
    cublasStatus_t cublas##verb##Matrix##suffix(Index rows, Index columns, Index element_size,     \
                                                const void *from, Index from_step, void *to,       \
                                                Index to_step, ##__VA_ARGS__) {                    \
        return copy(rows, columns, element_size, from, from_step, to, to_step, order);             \
    }

#define DIRECTION(verb)                                                                            \
    COPIES(verb, , int, NULL)                                                                      \
    COPIES(verb, _64, int64_t, NULL)                                                               \
    COPIES(verb, Async, int, &stream, cudaStream_t stream)                                         \
    COPIES(verb, Async_64, int64_t, &stream, cudaStream_t stream)

DIRECTION(Set)
DIRECTION(Get)
