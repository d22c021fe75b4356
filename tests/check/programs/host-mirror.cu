// Keeps an array on both sides. Bug: the host's copy, from malloc, is given to cudaFree.
#include "suite.h"

__global__ void negate(int *data) { data[threadIdx.x] = -data[threadIdx.x]; }

int main() {
    const int n = 128;
    static int *device = samples<int>(n), *host = (int *)malloc(n * sizeof(int)); // never a leak
    negate<<<1, n>>>(device);
    CUDA(cudaMemcpy(host, device, n * sizeof(int), cudaMemcpyDeviceToHost));
    for (int i = 0; i < n; i++) EXPECT(host[i] == -sample(i));
#ifdef BUG
    CUDA(cudaFree(host)); // finding: bad-free
#else
    free(host);
#endif
    return finish(device);
}
