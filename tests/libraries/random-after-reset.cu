// flags: -lcurand
// A generator that outlives a reset must not use or free what has taken the place of its memory.
#include "../runtime/recorded/show.cuh"

#include <curand.h>

int main() {
    enum { STATE_SIZE = 128 << 10 };
    curandGenerator_t generator;
    unsigned *numbers;
    CHECK(!curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_XORWOW));
    SUCCEEDS(cudaDeviceReset());
    SUCCEEDS(cudaMalloc(&numbers, STATE_SIZE));
    CHECK(curandGenerate(generator, numbers, 1) == CURAND_STATUS_LAUNCH_FAILURE);
    CHECK(!curandDestroyGenerator(generator));
    SUCCEEDS(cudaFree(numbers));
}
