// cuBLAS's functions, under the names of their symbols. Programs include cublas_v2.h.
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include "cuComplex.h"
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "driver_types.h"
#include "heddle/blas/routines.h"
#include "heddle/blas/types.h"
#include "heddle/library.h"

#include <stdint.h>

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 8
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VER_BUILD 0
#define CUBLAS_VERSION 120800

#define CUBLASWINAPI

__HEDDLE_LIBRARY_BEGIN

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version);
cublasStatus_t cublasGetProperty(libraryPropertyType property, int *value);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t size);
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t value);
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t *value);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t value);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t *value);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t value);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *value);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t value);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *value);
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int value);
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int *value);

// Set copies to the device, and Get from it.
#define __HEDDLE_BLAS_COPIES(verb, suffix, Index, ...)                                             \
    cublasStatus_t cublas##verb##Vector##suffix(Index count, Index element_size, const void *from, \
                                                Index from_step, void *to, Index to_step,          \
                                                ##__VA_ARGS__);                                    \
    cublasStatus_t cublas##verb##Matrix##suffix(Index rows, Index columns, Index element_size,     \
                                                const void *from, Index from_step, void *to,       \
                                                Index to_step, ##__VA_ARGS__)
__HEDDLE_BLAS_COPIES(Set, , int);
__HEDDLE_BLAS_COPIES(Get, , int);
__HEDDLE_BLAS_COPIES(Set, _64, int64_t);
__HEDDLE_BLAS_COPIES(Get, _64, int64_t);
__HEDDLE_BLAS_COPIES(Set, Async, int, cudaStream_t stream);
__HEDDLE_BLAS_COPIES(Get, Async, int, cudaStream_t stream);
__HEDDLE_BLAS_COPIES(Set, Async_64, int64_t, cudaStream_t stream);
__HEDDLE_BLAS_COPIES(Get, Async_64, int64_t, cudaStream_t stream);
#undef __HEDDLE_BLAS_COPIES

#define __HEDDLE_DECLARE(types, precision, width, name, version, method, ...)                      \
    cublasStatus_t cublas##name##version##width __HEDDLE_BLAS_PARAMETERS(types, __VA_ARGS__);
__HEDDLE_BLAS_ROUTINES(__HEDDLE_DECLARE)
#undef __HEDDLE_DECLARE

__HEDDLE_LIBRARY_END

#ifdef __cplusplus
extern "C++" {
// Before version 11, the type to compute in was given as a data type.
static inline cublasStatus_t cublasMigrateComputeType(cublasHandle_t, cudaDataType type,
                                                      cublasComputeType_t *compute_type) {
    switch (type) {
    case CUDA_R_16F: *compute_type = CUBLAS_COMPUTE_16F; break;
    case CUDA_R_32I: *compute_type = CUBLAS_COMPUTE_32I; break;
    case CUDA_R_32F:
    case CUDA_C_32F: *compute_type = CUBLAS_COMPUTE_32F; break;
    case CUDA_R_64F:
    case CUDA_C_64F: *compute_type = CUBLAS_COMPUTE_64F; break;
    default: return CUBLAS_STATUS_NOT_SUPPORTED;
    }
    return CUBLAS_STATUS_SUCCESS;
}

#define __HEDDLE_OLDER_FORM(name, ...)                                                             \
    static inline cublasStatus_t name __HEDDLE_BLAS_PARAMETERS(                                    \
        (void, , int), transa, transb, m, n, k, alpha, __VA_ARGS__, execution_type, algorithm) {   \
        cublasComputeType_t compute_type = CUBLAS_COMPUTE_32F;                                     \
        if (cublasMigrateComputeType(handle, execution_type, &compute_type))                       \
            return CUBLAS_STATUS_NOT_SUPPORTED;                                                    \
        return name(handle, transa, transb, m, n, k, alpha, __VA_ARGS__, compute_type, algorithm); \
    }
__HEDDLE_OLDER_FORM(cublasGemmEx, a, a_type, lda, b, b_type, ldb, beta, c_out, c_type, ldc)
__HEDDLE_OLDER_FORM(cublasGemmBatchedEx, a_list, a_type, lda, b_list, b_type, ldb, beta, c_list_out,
                    c_type, ldc, batch_count)
__HEDDLE_OLDER_FORM(cublasGemmStridedBatchedEx, a, a_type, lda, stride_a, b, b_type, ldb, stride_b,
                    beta, c_out, c_type, ldc, stride_c, batch_count)
#undef __HEDDLE_OLDER_FORM
}
#endif

#endif
