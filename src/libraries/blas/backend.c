#include "libraries/blas/backend.h"

#include "base/text.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *nvidia, *openblas;

static void *open_first(const char *const *names, size_t count) {
    void *library = NULL;
    for (size_t i = 0; !library && i < count; i++) library = dlopen(names[i], RTLD_NOW);
    return library;
}

static void load_nvidia(void) {
    static const char *const names[] = {"libcublas.so.13", "libcublas.so.12", "libcublas.so.11",
                                        "/usr/local/cuda/lib64/libcublas.so"};
    if ((nvidia = open_first(names, COUNT_OF(names)))) return;
    fputs("heddle: on a GPU, cuBLAS calls need NVIDIA's libcublas.so.13, .12 or .11, and none "
          "could be loaded; put its folder on LD_LIBRARY_PATH, or set HEDDLE_DEVICE=cpu\n",
          stderr);
}

void *nvidia_function(const char *name, void *_Atomic *known) {
    void *function = *known;
    if (function) return function;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_nvidia);
    if (!nvidia) return NULL;
    // This also searches cuBLASLt, on which cuBLAS depends.
    function = dlsym(nvidia, name);
    if (!function) fprintf(stderr, "heddle: the installed cuBLAS has no %s\n", name);
    return *known = function;
}

// OpenBLAS knows neither HEDDLE_THREADS nor the control group's quota.
static void limit_threads(void) {
    int (*get_count)(void) = dlsym(openblas, "openblas_get_num_threads");
    void (*set_count)(int) = dlsym(openblas, "openblas_set_num_threads");
    int workers;
    if (!get_count || !set_count || getenv("OPENBLAS_NUM_THREADS")) return;
    if (cudaDeviceGetAttribute(&workers, cudaDevAttrMultiProcessorCount, 0)) return;
    if (workers < get_count()) set_count(workers);
}

static void load_openblas(void) {
    static const char *const names[] = {"libopenblasp.so.0", "libopenblas.so.0"};
    if ((openblas = open_first(names, COUNT_OF(names))))
        limit_threads();
    else
        fprintf(stderr,
                "heddle: on the CPU, cuBLAS calls need OpenBLAS (%s); on Debian, install "
                "libopenblas0-pthread\n",
                dlerror());
}

bool openblas_is_ready(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (device_kind() != DEVICE_CPU) return false;
    pthread_once(&once, load_openblas);
    return openblas;
}

enum { NAME_SIZE = 32 };

void *openblas_function(const char *name) {
    char symbol[NAME_SIZE + 1];
    snprintf(symbol, sizeof symbol, "%s_", name);
    void *function = dlsym(openblas, symbol);
    if (!function) fprintf(stderr, "heddle: the installed OpenBLAS has no %s\n", name);
    return function;
}

void *openblas_typed_function(cudaDataType type, const char *stem) {
    static const char letters[] = {
        [CUDA_R_32F] = 's', [CUDA_R_64F] = 'd', [CUDA_C_32F] = 'c', [CUDA_C_64F] = 'z'};
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%c%s", letters[type], stem);
    return openblas_function(name);
}

void fortran_call(void *function, const FortranArguments arguments) {
    typedef const void *P;
    void (*routine)(P, P, P, P, P, P, P, P, P, P, P, P, P, P, P, P, P, P) = function;
    const P *a = arguments;
    routine(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13],
            a[14], a[15], a[16], a[17]);
}

cublasStatus_t not_supported(const char *function, const char *what) {
    fprintf(stderr, "heddle: %s on the CPU does not support %s\n", function, what);
    return CUBLAS_STATUS_NOT_SUPPORTED;
}
