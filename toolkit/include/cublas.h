// The common calls of cuBLAS's first interface, which has no handle, takes letters for options and
// keeps the last error. They are written on the current one, and serve floats and doubles.
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give different functions the same names; include only one"
#endif

#include "cublas_api.h"
#include "cuda_runtime.h"

#define cublasStatus cublasStatus_t

__HEDDLE_LIBRARY_BEGIN
cublasStatus_t cublasInit(void);
cublasStatus_t cublasShutdown(void);
cublasStatus_t cublasGetError(void);
cublasStatus_t cublasAlloc(int count, int element_size, void **pointer);
cublasStatus_t cublasFree(void *pointer);
cublasStatus_t cublasSetKernelStream(cudaStream_t stream);

#define __HEDDLE_BLAS_FIRST(X, P, p, Real)                                                         \
    X(int, I##p##amax, (int n, const Real *x, int incx), n, x, incx, &result)                      \
    X(int, I##p##amin, (int n, const Real *x, int incx), n, x, incx, &result)                      \
    X(Real, P##asum, (int n, const Real *x, int incx), n, x, incx, &result)                        \
    X(Real, P##nrm2, (int n, const Real *x, int incx), n, x, incx, &result)                        \
    X(Real, P##dot, (int n, const Real *x, int incx, const Real *y, int incy), n, x, incx, y,      \
      incy, &result)                                                                               \
    X(void, P##axpy, (int n, Real alpha, const Real *x, int incx, Real *y, int incy), n, &alpha,   \
      x, incx, y, incy)                                                                            \
    X(void, P##copy, (int n, const Real *x, int incx, Real *y, int incy), n, x, incx, y, incy)     \
    X(void, P##scal, (int n, Real alpha, Real *x, int incx), n, &alpha, x, incx)                   \
    X(void, P##swap, (int n, Real *x, int incx, Real *y, int incy), n, x, incx, y, incy)           \
    X(void, P##gemv,                                                                               \
      (char transa, int m, int n, Real alpha, const Real *a, int lda, const Real *x, int incx,     \
       Real beta, Real *y, int incy),                                                              \
      OPERATION(transa), m, n, &alpha, a, lda, x, incx, &beta, y, incy)                            \
    X(void, P##ger,                                                                                \
      (int m, int n, Real alpha, const Real *x, int incx, const Real *y, int incy, Real *a,        \
       int lda),                                                                                   \
      m, n, &alpha, x, incx, y, incy, a, lda)                                                      \
    X(void, P##gemm,                                                                               \
      (char transa, char transb, int m, int n, int k, Real alpha, const Real *a, int lda,          \
       const Real *b, int ldb, Real beta, Real *c, int ldc),                                       \
      OPERATION(transa), OPERATION(transb), m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc)        \
    X(void, P##syrk,                                                                               \
      (char uplo, char transa, int n, int k, Real alpha, const Real *a, int lda, Real beta,        \
       Real *c, int ldc),                                                                          \
      FILL(uplo), OPERATION(transa), n, k, &alpha, a, lda, &beta, c, ldc)                          \
    X(void, P##trsm,                                                                               \
      (char side, char uplo, char transa, char diag, int m, int n, Real alpha, const Real *a,      \
       int lda, Real *b, int ldb),                                                                 \
      SIDE(side), FILL(uplo), OPERATION(transa), DIAGONAL(diag), m, n, &alpha, a, lda, b, ldb)

#define __HEDDLE_DECLARE(Result, name, parameters, ...) Result cublas##name parameters;
__HEDDLE_BLAS_FIRST(__HEDDLE_DECLARE, S, s, float)
__HEDDLE_BLAS_FIRST(__HEDDLE_DECLARE, D, d, double)
#undef __HEDDLE_DECLARE
__HEDDLE_LIBRARY_END

#endif
