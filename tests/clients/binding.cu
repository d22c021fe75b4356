// One rank of an MPI job. Prints its device's workers, and the processors that any of its threads
// may run on, once kernels and cuBLAS have started theirs.
#include "expect.h"

#include <cublas_v2.h>
#include <dirent.h>
#include <sched.h>
#include <string>

__global__ void fill(float *values) { values[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

int main() {
    constexpr int SIDE = 512;
    const float one = 1, zero = 0;
    float *ones, *product;
    cublasHandle_t handle;
    cudaMalloc(&ones, SIDE * SIDE * sizeof(float));
    cudaMallocManaged(&product, SIDE * SIDE * sizeof(float));
    fill<<<SIDE, SIDE>>>(ones);
    cublasCreate(&handle);
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, SIDE, SIDE, SIDE, &one, ones, SIDE, ones, SIDE,
                &zero, product, SIDE);
    EXPECT(!cudaDeviceSynchronize() && *product == SIDE);

    cpu_set_t used = {}, allowed;
    DIR *threads = opendir("/proc/self/task");
    while (const dirent *thread = readdir(threads))
        if (!sched_getaffinity(atoi(thread->d_name), sizeof allowed, &allowed))
            CPU_OR(&used, &used, &allowed);
    closedir(threads);
    cublasDestroy(handle);
    std::string list;
    for (int i = 0; i < CPU_SETSIZE; i++)
        if (CPU_ISSET(i, &used)) list += " " + std::to_string(i);
    int workers;
    cudaDeviceGetAttribute(&workers, cudaDevAttrMultiProcessorCount, 0);
    printf("workers %d, processors%s\n", workers, list.c_str());
    return failed;
}
