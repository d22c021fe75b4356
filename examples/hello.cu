// A kernel is a function that many threads run at once, in a grid of blocks.
//     heddle run hello.cu
#include "check.h"

__global__ void greet() { printf("Hello from thread %d of block %d\n", threadIdx.x, blockIdx.x); }

int main() {
    greet<<<2, 4>>>();
    CHECK(cudaGetLastError());
    // The kernel's output appears when the host waits for it. The blocks may come in any order.
    CHECK(cudaDeviceSynchronize());
}
