// Blocks and grids of every shape.
#include "cases.h"

// Threads form warps in the order x, y, z, and the last warp may be short.
__global__ void describe_thread(unsigned *coordinates, unsigned *warps) {
    unsigned thread = threadIdx.x | threadIdx.y << 10 | threadIdx.z << 20, lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    coordinates[thread_in_grid()] = thread | blockIdx.x << 26 | blockIdx.y << 28 | blockIdx.z << 30;
    warps[thread_in_grid()] = __shfl_sync(FULL, thread_in_block(), 0) << 16 |
                              __popc(__ballot_sync(FULL, true)) << 8 | lane;
}

static unsigned pack(dim3 shape, unsigned index, unsigned bits) {
    return index % shape.x | index / shape.x % shape.y << bits |
           index / shape.x / shape.y << 2 * bits;
}

static void check_coordinates(dim3 grid, dim3 block) {
    unsigned n = volume(block);
    Array<> coordinates(volume(grid) * n), warps(volume(grid) * n);
    describe_thread<<<grid, block>>>(coordinates, warps);
    coordinates.check(
        [=](unsigned i) { return pack(block, i % n, 10) | pack(grid, i / n, 2) << 26; });
    warps.check([=](unsigned i) {
        unsigned first = i % n / 32 * 32;
        return first << 16 | (n - first < 32 ? n - first : 32) << 8 | i % n % 32;
    });
}

CASE(odd_blocks) {
    for (dim3 block : {dim3(1), dim3(33), dim3(1023)}) check_coordinates(3, block);
}

CASE(three_dimensions) {
    for (dim3 block : {dim3(3, 5, 7), dim3(8, 8, 16), dim3(1, 1, 64), dim3(12, 9)})
        check_coordinates(dim3(2, 3, 4), block);
}

__global__ void transpose_block(const unsigned *input, unsigned *output) {
    extern __shared__ unsigned tile[];
    unsigned first = blockIdx.x * blockDim.x * blockDim.y;
    tile[threadIdx.x * blockDim.y + threadIdx.y] = input[first + thread_in_block()];
    __syncthreads();
    output[first + thread_in_block()] = tile[thread_in_block()];
}

// More shapes than it is worth translating a kernel for, one by one.
CASE(many_shapes_of_one_kernel) {
    for (unsigned width = 1; width <= 40; width += 3) {
        for (unsigned height = 1; height <= 25; height += 4) {
            unsigned n = width * height;
            Array<> input(2 * n, noise), output(2 * n);
            transpose_block<<<2, dim3(width, height), 4 * n>>>(input, output);
            output.check([=](unsigned i) {
                return noise(i / n * n + i % n % height * width + i % n / height);
            });
        }
    }
}

__global__ void mark_block(unsigned *marks) { marks[thread_in_grid()] += thread_in_grid(); }

CASE(long_grids) {
    for (dim3 grid : {dim3(100003), dim3(1, 65535), dim3(2, 1, 65535)}) {
        Array<> marks(volume(grid));
        mark_block<<<grid, 1>>>(marks);
        marks.check([](unsigned i) { return i; });
    }
}
