// A shared library with its own kernel, variable and copy of the runtime.
static __device__ int calls;

template <int amount> __global__ void add(int *total) { *total += amount + calls++; }

// Adds AMOUNT and the number of earlier calls.
extern "C" int entry(int *total) {
    add<AMOUNT><<<1, 1>>>(total);
    return cudaDeviceSynchronize();
}
