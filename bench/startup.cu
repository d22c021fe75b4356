// A small program, to time how long one takes to start, run a kernel and end.
__global__ void square(int *values) { values[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
    int *values = nullptr, results[64] = {};
    cudaMalloc(&values, sizeof results);
    square<<<1, 64>>>(values);
    cudaMemcpy(results, values, sizeof results, cudaMemcpyDeviceToHost);
    cudaFree(values);
    return results[63] == 63 * 63 ? 0 : 1;
}
