// The kernels that the driver's tests launch.
#include <assert.h>
#include <stdio.h>

__device__ int counter = 7;
__device__ int *counter_address = &counter;
__constant__ int table[4] = {1, 2, 3, 4};
__managed__ int managed = 5;

extern "C" {

__global__ void nothing() {}

// Shows the order of work as the digits of a number.
__global__ void append(volatile unsigned *number, unsigned digit) {
    *number = *number * 10 + digit;
}

// Holds up its stream until the flag is set.
__global__ void await(volatile unsigned *flag) {
    while (!*flag) continue;
}

__global__ void add_index(unsigned *values, unsigned count) {
    unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    unsigned index = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * block);
    if (index < count) values[index] += index;
}

__global__ void read_variables(int *sum) {
    *sum = *counter_address * 100 + table[2] * 10 + managed;
}

__global__ void __launch_bounds__(128) bounded(unsigned *out, unsigned index) {
    __shared__ unsigned fixed[256];
    extern __shared__ unsigned dynamic[];
    fixed[threadIdx.x] = 1;
    dynamic[index] = 41;
    __syncthreads();
    *out = fixed[0] + ((volatile unsigned *)dynamic)[index];
}

__global__ void mixed(double *out, char a, double b, short c) { *out = a + b + c; }

// Every block waits for all the others, `rounds` times.
__global__ void meet(unsigned *arrivals, unsigned rounds) {
    for (unsigned round = 1; round <= rounds; round++) {
        if (threadIdx.x == 0) {
            atomicAdd(arrivals, 1);
            while (*(volatile unsigned *)arrivals < round * gridDim.x) continue;
        }
        __syncthreads();
    }
}

// Each block waits for the one before it.
__global__ void relay(volatile unsigned *baton) {
    if (threadIdx.x) return;
    while (*baton != blockIdx.x) continue;
    *baton = blockIdx.x + 1;
}

__global__ void divide(float *value, float divisor) { *value /= divisor; }

__global__ void store(int *pointer) { *pointer = 1; }

__global__ void trap() { __trap(); }

__global__ void check(int value) { assert(value); }

__device__ __noinline__ int descend(int depth) {
    volatile int frame[64];
    frame[depth & 63] = depth;
    return depth ? descend(depth - 1) * frame[depth & 63] + 1 : 0;
}

__global__ void recurse(int *out, int depth) { *out = descend(depth); }

__global__ void print(const char *nothing) {
    printf("%d %5u %-4x| %03o %c %%\n", -1, 2U, 255U, 8U, 'c');
    printf("%lld %llu %lx %hd %hu\n", -(1LL << 40), ~0ULL, 1UL << 36, (short)-2, (unsigned short)9);
    printf("%f %.2e %g %+8.3f %a\n", 1.5F, 12345.678, 1e-5, -2.0, 0.75);
    printf("[%s] [%.2s] [%8s] %p %p\n", "text", "text", "text", (void *)0x1234, nothing);
    printf("[%*d] [%s]\n", 5, 42, nothing);
    printf("%d, %d\n", printf("none "), printf("%d %d ", 1, 2));
}

__global__ void allocate(void **pointer, size_t size) {
    free(*pointer);
    *pointer = size ? malloc(size) : nullptr;
}

__global__ void count_down(unsigned *left, cudaGraphConditionalHandle handle) {
    cudaGraphSetConditional(handle, --*left);
}

// Each point is x, y, z and a level or layer; it is replaced with the texel.
__global__ void sample(float4 *points, cudaTextureObject_t texture, int form) {
    float4 *point = &points[blockIdx.x * blockDim.x + threadIdx.x], p = *point;
    switch (form) {
    case 0: *point = tex1D<float4>(texture, p.x); break;
    case 1: *point = tex2D<float4>(texture, p.x, p.y); break;
    case 2: *point = tex3D<float4>(texture, p.x, p.y, p.z); break;
    case 3: *point = tex2DLayered<float4>(texture, p.x, p.y, (int)p.w); break;
    case 4: *point = texCubemap<float4>(texture, p.x, p.y, p.z); break;
    case 5: *point = tex2DLod<float4>(texture, p.x, p.y, p.w); break;
    case 6: *point = tex2Dgather<float4>(texture, p.x, p.y, 0); break;
    default: *point = tex1Dfetch<float4>(texture, (int)p.x); break;
    }
}

__global__ void touch_surface(int *out, cudaSurfaceObject_t surface, int x, int y, int mode) {
    surf2Dwrite(77, surface, x, y, (cudaSurfaceBoundaryMode)mode);
    *out = surf2Dread<int>(surface, 0, 0) + 1000 * surf2Dread<int>(surface, 28, 3);
}
}
