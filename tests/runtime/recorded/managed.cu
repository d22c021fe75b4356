// __managed__ variables, which the host and kernels both name.
#include "show.cuh"

__managed__ int counts[3] = {1, 2, 3};
__device__ __managed__ double scale = 0.5;

__global__ void grow() { counts[threadIdx.x] /= scale; }

int main() {
    VALUE(counts[2]);
    scale = 0.25;
    grow<<<1, 3>>>();
    SHOW(cudaDeviceSynchronize());
    VALUE(counts[2]);
    int value = 7, *address;
    size_t size;
    SHOW(cudaMemcpyToSymbol(counts, &value, sizeof value, sizeof value));
    SHOW(cudaGetSymbolSize(&size, counts));
    VALUE(size);
    SHOW(cudaGetSymbolAddress((void **)&address, counts));
    VALUE(address == counts);
    print_array("counts", counts, 3);
    cudaPointerAttributes found;
    SHOW(cudaPointerGetAttributes(&found, &scale));
    VALUE(found.type);
}
