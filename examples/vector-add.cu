// The usual steps: copy the data to the device, give each element a thread, and copy the result
// back.
#include "check.h"

#include <vector>

__global__ void add(const float *a, const float *b, float *sum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // The last block has more threads than there are elements left.
    if (i < n) sum[i] = a[i] + b[i];
}

int main() {
    const int n = 1000000, threads = 256;
    const size_t size = n * sizeof(float);
    std::vector<float> a(n), b(n), sum(n);
    for (int i = 0; i < n; i++) a[i] = i, b[i] = 2 * i;

    float *device_a, *device_b, *device_sum;
    CHECK(cudaMalloc(&device_a, size));
    CHECK(cudaMalloc(&device_b, size));
    CHECK(cudaMalloc(&device_sum, size));
    CHECK(cudaMemcpy(device_a, a.data(), size, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(device_b, b.data(), size, cudaMemcpyHostToDevice));
    add<<<(n + threads - 1) / threads, threads>>>(device_a, device_b, device_sum, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(sum.data(), device_sum, size, cudaMemcpyDeviceToHost));
    for (float *memory : {device_a, device_b, device_sum}) CHECK(cudaFree(memory));

    int right = 0;
    for (int i = 0; i < n; i++) right += sum[i] == 3 * i;
    printf("%d of %d sums are right\n", right, n);
    return right != n;
}
