// `heddle doctor` builds and runs this.
#include <cublas_v2.h>
#include <cuda_runtime.h>

int main(void) {
    cublasHandle_t handle;
    float *values, product = 0;
    if (cublasCreate(&handle) || cudaMallocManaged((void **)&values, 2 * sizeof *values, 1))
        return 1;
    values[0] = 3;
    values[1] = 4;
    return cublasSdot(handle, 2, values, 1, values, 1, &product) || cublasDestroy(handle) ||
           product != 25;
}
