// Handles and their settings, versions and the words for statuses.
#include "libraries/blas/handle.h"

#include "libraries/context.h"

#include <cublasLt.h>
#include <stdlib.h>

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle) {
    RETURN_ON_GPU(cublasCreate_v2, handle)
    if (!handle) return CUBLAS_STATUS_INVALID_VALUE;
    *handle = NULL;
    if (!openblas_is_ready() || !library_enter_context()) return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = calloc(1, sizeof **handle);
    return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
    RETURN_ON_GPU(cublasDestroy_v2, handle)
    if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
    cudaDeviceSynchronize(); // as the interface promises
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t size) {
    RETURN_ON_GPU(cublasSetWorkspace_v2, handle, workspace, size)
    return handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

static bool is_math_mode(cublasMath_t mode) {
    return (mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) <=
           CUBLAS_FP32_EMULATED_BF16X9_MATH;
}

#define SETTING(Name, Type, field, is_valid)                                                       \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, Type value) {                            \
        RETURN_ON_GPU(cublasSet##Name, handle, value)                                              \
        if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;                                         \
        if (!(is_valid)) return CUBLAS_STATUS_INVALID_VALUE;                                       \
        handle->field = value;                                                                     \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }                                                                                              \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, Type *value) {                           \
        RETURN_ON_GPU(cublasGet##Name, handle, value)                                              \
        if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;                                         \
        if (!value) return CUBLAS_STATUS_INVALID_VALUE;                                            \
        *value = handle->field;                                                                    \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }

SETTING(Stream_v2, cudaStream_t, stream, true)
SETTING(PointerMode_v2, cublasPointerMode_t, pointer_mode, value <= CUBLAS_POINTER_MODE_DEVICE)
SETTING(AtomicsMode, cublasAtomicsMode_t, atomics_mode, value <= CUBLAS_ATOMICS_ALLOWED)
SETTING(MathMode, cublasMath_t, math_mode, is_math_mode(value))
SETTING(SmCountTarget, int, processor_target, value >= 0)

cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version) {
    RETURN_ON_GPU(cublasGetVersion_v2, handle, version)
    if (!version) return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

size_t cublasLtGetVersion(void) {
    int version = 0;
    cublasGetVersion_v2(NULL, &version);
    return (size_t)version;
}

cublasStatus_t cublasGetProperty(libraryPropertyType property, int *value) {
    RETURN_ON_GPU(cublasGetProperty, property, value)
    if (!value || property > PATCH_LEVEL) return CUBLAS_STATUS_INVALID_VALUE;
    *value = (int[]){CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH}[property];
    return CUBLAS_STATUS_SUCCESS;
}

#define STATUSES(X)                                                                                \
    X(SUCCESS, "success")                                                                          \
    X(NOT_INITIALIZED, "the library is not initialized")                                           \
    X(ALLOC_FAILED, "memory could not be allocated")                                               \
    X(INVALID_VALUE, "an argument has an invalid value")                                           \
    X(ARCH_MISMATCH, "the device lacks a feature that the call needs")                             \
    X(MAPPING_ERROR, "the device's memory could not be accessed")                                  \
    X(EXECUTION_FAILED, "the routine could not be run on the device")                              \
    X(INTERNAL_ERROR, "an operation inside the library failed")                                    \
    X(NOT_SUPPORTED, "the operation is not supported")                                             \
    X(LICENSE_ERROR, "the license check failed")

#define NAME(status, text)                                                                         \
    case CUBLAS_STATUS_##status: return "CUBLAS_STATUS_" #status;
#define TEXT(status, text)                                                                         \
    case CUBLAS_STATUS_##status: return text;

const char *cublasGetStatusName(cublasStatus_t status) {
    switch (status) { STATUSES(NAME) }
    return "<unknown>";
}

const char *cublasGetStatusString(cublasStatus_t status) {
    switch (status) { STATUSES(TEXT) }
    return "<unknown>";
}

const char *cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
const char *cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }
