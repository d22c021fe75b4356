// Memory that the driver did not lay out: what is registered, and what cuMemMap maps.
#include "kernels.h"

#include <cuda.h>
#include <sys/mman.h>

__global__ void increment(int *data) { data[blockIdx.x * blockDim.x + TID]++; }

inline void increment_registered(int *data) {
    OK(cudaHostRegister(data, BYTES, 0));
    increment<<<N / 64, 64>>>(data);
    OK(cudaDeviceSynchronize());
    OK(cudaHostUnregister(data));
}

inline int *map_near(size_t address) {
    return (int *)mmap((void *)address, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                       -1, 0);
}

SCENE(registered_again) {
    int *data = map_near(0);
    for (int round = 0; round < 3; round++) increment_registered(data);
    EXPECT(data[N - 1] == 3);
}

// There lies the heap of a program that is not position-independent.
SCENE(registered_at_a_low_address) {
    int *data = map_near(1 << 28);
    increment_registered(data);
    EXPECT(data[N - 1] == 1);
}

__global__ void meet_and_write(unsigned *arrivals, int *to) {
    atomicAdd(arrivals, 1);
    while (atomicAdd(arrivals, 0) < gridDim.x) continue;
    to[blockIdx.x] = 1;
}

// The first fault must not leave the other workers waiting for the page.
SCENE(all_write_where_there_is_no_access) {
    unsigned *arrivals;
    OK(cudaMalloc(&arrivals, sizeof *arrivals));
    OK(cudaMemset(arrivals, 0, sizeof *arrivals));
    CUmemAllocationProp properties = {};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    size_t size;
    CUdeviceptr start;
    CUmemGenericAllocationHandle handle;
    OK(cuMemGetAllocationGranularity(&size, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    OK(cuMemAddressReserve(&start, size, 0, 0, 0));
    OK(cuMemCreate(&handle, size, &properties, 0));
    OK(cuMemMap(start, size, 0, handle, 0));
    meet_and_write<<<1024, 1>>>(arrivals, (int *)start); // finds: crash
    EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
}
