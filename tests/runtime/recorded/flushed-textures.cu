// flags: -use_fast_math
// A subnormal half is a normal float, so a kernel that flushes floats still reads it from a
// texture.
#include "show.cuh"

__global__ void fetch(cudaTextureObject_t texture, float *results, float scale) {
    results[threadIdx.x] = tex1Dfetch<float>(texture, threadIdx.x) * scale;
}

int main() {
    const unsigned short halves[] = {0, 1, 0x83ff, 0x400, 0x3c00, 0xfc00};
    enum { COUNT = sizeof halves / sizeof *halves };
    unsigned short *texels = device_array<unsigned short>(COUNT);
    float *results = device_array<float>(COUNT);
    MUST(cudaMemcpy(texels, halves, sizeof halves, cudaMemcpyDefault));
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {texels, cudaCreateChannelDescHalf(), sizeof halves};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    MUST(cudaCreateTextureObject(&texture, &resource, &sampling, NULL));
    fetch<<<1, COUNT>>>(texture, results, 1 << 24);
    print_array("scaled", results, COUNT);
}
