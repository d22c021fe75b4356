// cuBLASXt's matrix product, which takes host or device memory and returns when it is done.
#ifndef CUBLAS_XT_H_
#define CUBLAS_XT_H_

#include "cublas_v2.h"

typedef struct cublasXtContext *cublasXtHandle_t;

__HEDDLE_LIBRARY_BEGIN

cublasStatus_t cublasXtCreate(cublasXtHandle_t *handle);
cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int *devices);
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int size);

#define __HEDDLE_XT_GEMM(P, Element)                                                               \
    cublasStatus_t cublasXt##P##gemm(                                                              \
        cublasXtHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, size_t m,     \
        size_t n, size_t k, const Element *alpha, const Element *a, size_t lda, const Element *b,  \
        size_t ldb, const Element *beta, Element *c, size_t ldc)
__HEDDLE_XT_GEMM(S, float);
__HEDDLE_XT_GEMM(D, double);
__HEDDLE_XT_GEMM(C, cuComplex);
__HEDDLE_XT_GEMM(Z, cuDoubleComplex);

__HEDDLE_LIBRARY_END

#endif
