// flags: -rdc=true
// Kernels that launch kernels.
#include "show.cuh"

struct Span {
    short step;
    int *values;
    int count;
};

template <int factor> __global__ void scale(Span span) {
    int i = threadIdx.x * span.step;
    if (i < span.count) span.values[i] *= factor;
}

__global__ void append(int *digits, char digit) { *digits = *digits * 10 + digit; }

__global__ void fan_out(int *values) {
    values[4 * threadIdx.x] += 1;
    scale<3><<<1, 4>>>(Span{2, values + 4 * threadIdx.x, 4});
}

__global__ void descend(int *visits, int depth) {
    atomicAdd(&visits[depth], 1);
    if (depth == 3) return;
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    descend<<<1, 2, 0, stream>>>(visits, depth + 1);
    cudaStreamDestroy(stream);
}

__global__ void middle(int *digits) {
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 4);
    append<<<1, 1>>>(digits, 2);
    append<<<1, 1>>>(digits, 3);
}

__global__ void top(int *digits) {
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 6);
    append<<<1, 1>>>(digits, 1);
    middle<<<1, 1>>>(digits);
    append<<<1, 1>>>(digits, 5);
}

__global__ void reverse(int *values) {
    extern __shared__ int staged[];
    staged[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

__global__ void with_calls(int *results) {
    int *scratch;
    results[0] = cudaMalloc(&scratch, 16);
    results[1] = cudaFree(scratch);
    append<<<1, 2000>>>(results, 1);
    results[2] = cudaPeekAtLastError();
    results[3] = cudaGetLastError();
    results[4] = cudaGetLastError();
    printf("%s\n", cudaGetErrorString(cudaErrorMemoryAllocation));
    cudaEvent_t event;
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    cudaEventRecord(event);
    cudaStreamWaitEvent(0, event, 0);
    cudaEventDestroy(event);
    results[6] = 6;
    reverse<<<1, 2, 8>>>(results + 6);
}

int main() {
    int host[8] = {1, 2, 3, 4, 5, 6, 7, 8}, *values = device_array<int>(8);
    MUST(cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice));
    SHOW_LAUNCH(fan_out<<<1, 2>>>(values));
    print_array("scaled", values, 8);
    int *visits = device_array<int>(4), *digits = device_array<int>(1);
    descend<<<1, 1>>>(visits, 0);
    print_array("visits", visits, 4);
    top<<<1, 1>>>(digits);
    append<<<1, 1>>>(digits, 7);
    MUST(cudaMemcpy(host, digits, sizeof(int), cudaMemcpyDeviceToHost));
    VALUE(host[0]);
    int *results = device_array<int>(8);
    with_calls<<<1, 1>>>(results);
    SHOW(cudaDeviceSynchronize());
    print_array("results", results, 8);
}
