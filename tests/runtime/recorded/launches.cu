// Every way to launch a kernel, bad launches, and what can be asked of a kernel.
#include "show.cuh"

struct Pair {
    char small;
    double large;
};

__global__ void add(int *total, int amount) { atomicAdd(total, amount); }
__global__ void mixed(char first, Pair pair, short last, int *total) {
    *total = first + pair.small + pair.large + last;
}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void empty() {}
__global__ void staged(int *result) {
    __shared__ int fixed[100];
    extern __shared__ int sized[];
    fixed[threadIdx.x] = sized[threadIdx.x] = threadIdx.x;
    __syncthreads();
    *result = fixed[1] + sized[1];
}
static void on_host() {}

static int launch_meanwhile(int *total) {
    add<<<1, 2>>>(total, 100);
    return 1;
}

static void forms() {
    int *total = device_array<int>(1), amount = 2;
    void *arguments[] = {&total, &amount};
    SHOW_LAUNCH(add<<<dim3(2, 3, 2), dim3(3, 2, 2)>>>(total, 1));
    SHOW(cudaLaunchKernel(add, 2, 5, arguments));
    SHOW(cudaLaunchCooperativeKernel(add, 1, 5, arguments));
    SHOW_LAUNCH(add<<<1, 7>>>(total, launch_meanwhile(total)));
    print_array("total", total, 1);
    cudaLaunchAttribute attributes[2] = {};
    attributes[0].id = cudaLaunchAttributeCooperative;
    attributes[0].val.cooperative = 1;
    attributes[1].id = cudaLaunchAttributePriority;
    cudaLaunchConfig_t launch = {};
    launch.attrs = attributes;
    launch.numAttrs = 2;
    SHOW(cudaLaunchKernelEx(&launch, mixed, 1, Pair{2, 30}, 400.5, total));
    print_array("total", total, 1);
    SHOW(cudaLaunchKernelEx(&launch, empty));
    launch.blockDim.x = 2000;
    SHOW(cudaLaunchKernelEx(&launch, empty));
    SHOW(cudaLaunchKernel(empty, 1, 1, NULL));
    SHOW(cudaLaunchKernel(add, 1, 1, NULL));
    SHOW(cudaLaunchKernel((void *)NULL, 1, 1, NULL));
    SHOW(cudaLaunchCooperativeKernel(empty, 1 << 20, 1024, NULL));
}

static void shapes() {
    int *result = device_array<int>(1);
    SHOW_LAUNCH(empty<<<0, 1>>>());
    SHOW_LAUNCH(empty<<<1, 0>>>());
    SHOW_LAUNCH(empty<<<1, 1025>>>());
    SHOW_LAUNCH(empty<<<1, dim3(32, 33)>>>());
    SHOW_LAUNCH(empty<<<1, dim3(1, 1, 65)>>>());
    SHOW_LAUNCH(empty<<<dim3(1, 65536), 1>>>());
    SHOW_LAUNCH(empty<<<0x80000000u, 1>>>());
    SHOW_LAUNCH(bounded<<<1, 64>>>());
    SHOW_LAUNCH(bounded<<<1, 65>>>());
    SHOW_LAUNCH(empty<<<1, 1, 48 << 10>>>());
    SHOW_LAUNCH(staged<<<1, 2, 48 << 10>>>(result));
    SHOW_LAUNCH(empty<<<1, 1, (size_t)1 << 32>>>());
    SHOW(cudaFuncSetAttribute(staged, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    SHOW(cudaFuncSetAttribute(staged, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10));
    SHOW_LAUNCH(staged<<<1, 2, 64 << 10>>>(result));
    SHOW(cudaDeviceSynchronize());
    print_array("result", result, 1);
}

static void attributes() {
    cudaFuncAttributes found;
    SHOW(cudaFuncGetAttributes(&found, staged));
    VALUE(found.sharedSizeBytes);
    VALUE(found.maxThreadsPerBlock);
    VALUE(found.maxDynamicSharedSizeBytes);
    VALUE(found.preferredShmemCarveout);
    SHOW(cudaFuncGetAttributes(&found, bounded));
    VALUE(found.maxThreadsPerBlock);
    SHOW(cudaFuncGetAttributes(NULL, bounded));
    SHOW(cudaFuncGetAttributes(&found, (void *)NULL));
    SHOW(cudaFuncSetAttribute(staged, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
    SHOW(cudaFuncSetAttribute(staged, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    SHOW(cudaFuncSetAttribute(staged, (cudaFuncAttribute)0, 1));
    SHOW(cudaFuncSetCacheConfig(staged, cudaFuncCachePreferShared));
    const char *name = "";
    SHOW(cudaFuncGetName(&name, (const void *)add));
    puts(name);
    size_t offset, size;
    SHOW(cudaFuncGetParamInfo((const void *)mixed, 1, &offset, &size));
    VALUE(offset * 100 + size);
    SHOW(cudaFuncGetParamInfo((const void *)mixed, 4, &offset, &size));
    cudaFunction_t function = NULL;
    SHOW(cudaGetFuncBySymbol(&function, (const void *)add));
    VALUE(function != NULL);
}

static void occupancy() {
    int blocks, grid, block;
    size_t shared;
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, empty, 256, 0));
    VALUE(blocks > 0);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, empty, 2048, 0));
    VALUE(blocks);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, empty, 32, 1 << 20));
    VALUE(blocks);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, empty, 0, 0));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(NULL, empty, 32, 0));
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &block, empty));
    VALUE(block);
    VALUE(grid > 0);
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
    VALUE(block);
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &block, empty, 0, 128));
    VALUE(block);
    auto only_small = [](int threads) { return threads > 96 ? 1 << 20 : 0; };
    SHOW(cudaOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &block, empty, only_small));
    VALUE(block > 0 && block <= 96);
    SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&shared, empty, 1, 256));
    VALUE(shared);
}

static void not_a_kernel() {
    cudaFuncAttributes found;
    SHOW(cudaLaunchKernel(on_host, 1, 1, NULL));
    SHOW(cudaFuncGetAttributes(&found, on_host));
}

int main() {
    PART(forms);
    PART(shapes);
    PART(attributes);
    PART(occupancy);
    PART(not_a_kernel);
}
