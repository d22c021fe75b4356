// The threads of a block share a small, fast memory. Here they fill it with a tile of each matrix,
// wait for each other, and then all use both tiles.
#include "check.h"

constexpr int N = 512, TILE = 16;

__global__ void multiply(const float *a, const float *b, float *product) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < N; start += TILE) {
        a_tile[y][x] = a[row * N + start + x];
        b_tile[y][x] = b[(start + y) * N + column];
        __syncthreads(); // the tiles are full
        for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads(); // nobody needs them any more
    }
    product[row * N + column] = sum;
}

int main() {
    // Both the host and the device can use managed memory.
    float *a, *b, *product;
    for (float **matrix : {&a, &b, &product})
        CHECK(cudaMallocManaged(matrix, N * N * sizeof(float)));
    for (int i = 0; i < N * N; i++) a[i] = i % 7, b[i] = i % 11;

    auto launch = [=] { multiply<<<dim3(N / TILE, N / TILE), dim3(TILE, TILE)>>>(a, b, product); };
    launch(); // the first one also translates the kernel and moves the data
    float time = milliseconds(launch);

    int right = 0;
    for (int i = 0; i < N * N; i++) {
        float sum = 0;
        for (int k = 0; k < N; k++) sum += a[i / N * N + k] * b[k * N + i % N];
        right += product[i] == sum;
    }
    printf("%d of %d elements are right; %.1f GFLOP/s\n", right, N * N, 2e-6 * N * N * N / time);
    for (float *matrix : {a, b, product}) CHECK(cudaFree(matrix));
    return right != N * N;
}
