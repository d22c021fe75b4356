// The interface of cublas.h, on either device. It has one handle for the whole process.
#include <ctype.h>
#include <cublas.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cublasHandle_t shared_handle;
static _Atomic cublasStatus_t last_error;

// Programs often leave cublasInit out. NULL on failure, which the routines then report.
static cublasHandle_t handle(void) {
    pthread_mutex_lock(&lock);
    if (!shared_handle && cublasCreate_v2(&shared_handle)) shared_handle = NULL;
    cublasHandle_t found = shared_handle;
    pthread_mutex_unlock(&lock);
    return found;
}

cublasStatus_t cublasInit(void) {
    return handle() ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasShutdown(void) {
    pthread_mutex_lock(&lock);
    cublasStatus_t status = shared_handle ? cublasDestroy_v2(shared_handle) : CUBLAS_STATUS_SUCCESS;
    shared_handle = NULL;
    pthread_mutex_unlock(&lock);
    return status;
}

cublasStatus_t cublasGetError(void) { return atomic_exchange(&last_error, CUBLAS_STATUS_SUCCESS); }

cublasStatus_t cublasAlloc(int count, int element_size, void **pointer) {
    if (count <= 0 || element_size <= 0 || !pointer) return CUBLAS_STATUS_INVALID_VALUE;
    return cudaMalloc(pointer, (size_t)count * element_size) ? CUBLAS_STATUS_ALLOC_FAILED
                                                             : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasFree(void *pointer) {
    return cudaFree(pointer) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetKernelStream(cudaStream_t stream) {
    return cublasSetStream_v2(handle(), stream);
}

// A letter that is not among them gives a value that every routine refuses.
static int option(const char *letters, char letter) {
    const char *found = letter ? strchr(letters, toupper((unsigned char)letter)) : NULL;
    return found ? (int)(found - letters) : -1;
}

#define OPERATION(letter) option("NTC", letter)
#define FILL(letter) option("LU", letter)
#define SIDE(letter) option("LR", letter)
#define DIAGONAL(letter) option("NU", letter)

static void note(cublasStatus_t status) {
    if (status) last_error = status;
}

#define WITH_RESULT(Result, call)                                                                  \
    Result result = 0;                                                                             \
    note(call);                                                                                    \
    return result
#define BODY_int(call) WITH_RESULT(int, call)
#define BODY_float(call) WITH_RESULT(float, call)
#define BODY_double(call) WITH_RESULT(double, call)
#define BODY_void(call) note(call)

#define DEFINE(Result, name, parameters, ...)                                                      \
    Result cublas##name parameters { BODY_##Result(cublas##name##_v2(handle(), __VA_ARGS__)); }

__HEDDLE_BLAS_FIRST(DEFINE, S, s, float)
__HEDDLE_BLAS_FIRST(DEFINE, D, d, double)
