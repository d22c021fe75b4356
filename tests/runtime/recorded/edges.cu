// Uses at the edge of what the documents allow, which programs make all the same.
#include "show.cuh"

__global__ void __launch_bounds__(64) narrow() {}
__global__ void allocate(void **place) { *place = malloc(64); }

int main() {
    char *device = device_array<char>(8), host[4];
    SHOW(cudaMemset2D(device, 4, 1, 8, 1));
    print_array("one row", device, 8);

    int blocks;
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, narrow, 128, 0));
    VALUE(blocks > 0);

    cudaFunction_t function;
    MUST(cudaGetFuncBySymbol(&function, (void *)narrow));
    SHOW(cudaLaunchKernel((void *)function, 1, 1, NULL, 0, 0));

    void **place;
    MUST(cudaMallocManaged(&place, sizeof *place));
    allocate<<<1, 1>>>(place);
    MUST(cudaDeviceSynchronize());
    SHOW(cudaMemcpy(host, *place, sizeof host, cudaMemcpyDeviceToHost));
}
