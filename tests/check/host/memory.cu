// Copies, frees, leaks, and the host at memory that is not its own.
#include "../scenes.h"

#include <csetjmp>
#include <csignal>
#include <cstring>
#include <cuda.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static int host[2 * N];

__global__ void sum(const int *from, int *to) { atomicAdd(to, from[threadIdx.x]); }

SCENE(copy_too_long) {
    int *data;
    OK(cudaMalloc(&data, BYTES));                              // names: overrun
    cudaMemcpy(data, host, BYTES + 4, cudaMemcpyHostToDevice); // finds: overrun
    // Neither the error nor the data that did not arrive is a second finding.
    Managed total;
    sum<<<1, 32>>>(data, total);
    OK(cudaFree(data));
}

SCENE(fill_before_start) {
    Device data;
    cudaMemset(data - 1, 0, 8); // finds: overrun
}

SCENE(rows_too_many) {
    void *image;
    size_t pitch;
    OK(cudaMallocPitch(&image, &pitch, 100, 8));
    OK(cudaMemset2D(image, pitch, 0, 100, 8));
    OK(cudaMemcpy(host, image, pitch * 8, cudaMemcpyDeviceToHost));
    cudaMemcpy2D(host, 100, image, pitch, 100, 9, cudaMemcpyDeviceToHost); // finds: overrun
    OK(cudaFree(image));
}

SCENE(copy_from_freed) {
    int *data, *later;
    OK(cudaMalloc(&data, BYTES)); // names: use-after-free
    OK(cudaFree(data));           // names: use-after-free
    OK(cudaMalloc(&later, BYTES));
    cudaMemcpy(host, data, BYTES, cudaMemcpyDefault); // finds: use-after-free
    OK(cudaFree(later));
}

SCENE(graph_outlives_memory) {
    Stream stream;
    int *data;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    OK(cudaMalloc(&data, BYTES));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaMemsetAsync(data, 0, BYTES, stream)); // finds: use-after-free
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&executable, graph, 0));
    OK(cudaFree(data));
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
}

SCENE(directions) {
    Device data;
    Managed both;
    Pinned near;
    OK(cudaMemcpy(data, host, BYTES, cudaMemcpyHostToDevice));
    OK(cudaMemcpy(both, data, BYTES, cudaMemcpyDeviceToHost));
    OK(cudaMemcpy(near, both, BYTES, cudaMemcpyDeviceToDevice));
    cudaMemcpy(host, data, BYTES, cudaMemcpyHostToDevice); // finds: copy-direction
    cudaMemset(host, 0, BYTES);                            // finds: host-pointer
}

SCENE(bad_frees) {
    int *data, *near;
    OK(cudaMalloc(&data, BYTES));
    OK(cudaMallocHost(&near, BYTES));
    OK(cudaFree(nullptr));
    cudaFree(data + 1);       // finds: bad-free
    cudaFree(host);           // finds: bad-free
    cudaFree(near);           // finds: bad-free
    cudaHostUnregister(host); // finds: bad-free
    OK(cudaFree(data));
    cudaFreeAsync(data, 0); // finds: bad-free
}

SCENE(leaks) {
    int *data;
    for (int i = 0; i < 3; i++) OK(cudaMalloc(&data, BYTES)); // finds: leak
    OK(cudaMallocHost(&data, BYTES));                         // finds: leak
    OK(cudaMallocAsync(&data, BYTES, 0));                     // finds: leak
    OK(cudaHostRegister(host, BYTES, 0));
}

__global__ void lose_two(void **kept);

SCENE(leaks_in_a_kernel) {
    Device kept;
    lose_two<<<1, 1>>>((void **)kept.at);
}

__global__ void lose_two(void **kept) {
    kept[0] = malloc(8);  // finds: leak
    kept[1] = malloc(16); // finds: leak
}

// Known by the name that CUB gives it.
struct CachingDeviceAllocator {
    static void grow(int **block) { OK(cudaMalloc(block, BYTES)); }
};

SCENE(kept_by_a_pool) {
    int *block;
    CachingDeviceAllocator::grow(&block);
}

SCENE(freed_at_exit) {
    static Device data;
    static int *other;
    OK(cudaMalloc(&other, BYTES));
    atexit([] { OK(cudaFree(other)); });
}

SCENE(leak_at_reset) {
    int *data;
    OK(cudaMalloc(&data, BYTES)); // finds: leak
    OK(cudaDeviceReset());
}

SCENE(free_after_reset) {
    int *data;
    OK(cudaMalloc(&data, BYTES));
    OK(cudaDeviceReset()); // names: bad-free
    cudaFree(data);        // finds: bad-free
}

SCENE(graph_memory) {
    Stream stream;
    int *data;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    Pinned result;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaMallocAsync(&data, BYTES, stream));
    fill_on(stream, data, 3);
    OK(cudaMemcpyAsync(result, data, BYTES, cudaMemcpyDefault, stream));
    OK(cudaFreeAsync(data, stream));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&executable, graph, 0));
    for (int i = 0; i < 3; i++) OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
    EXPECT(result[N - 1] == 3);
}

SCENE(many_small_allocations) {
    static int *all[6000];
    for (int *&each : all) OK(cudaMalloc(&each, 8));
    for (int *&each : all) OK(cudaMemcpy(each, &each, 8, cudaMemcpyHostToDevice));
    // Pages are shared by now, and must outlast the neighbours.
    for (int i = 0; i < 6000; i += 2) OK(cudaFree(all[i]));
    for (int i = 1; i < 6000; i += 2) {
        int *kept;
        OK(cudaMemcpy(&kept, all[i], 8, cudaMemcpyDeviceToHost));
        EXPECT(kept == all[i]);
        OK(cudaFree(all[i]));
    }
}

SCENE(adjoining_mappings) {
    const size_t size = 2 << 20;
    CUmemAllocationProp properties = {};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUdeviceptr start;
    OK(cudaFree(nullptr));
    OK(cuMemAddressReserve(&start, 3 * size, 0, 0, 0));
    for (int i = 0; i < 2; i++) {
        CUmemGenericAllocationHandle handle;
        OK(cuMemCreate(&handle, size, &properties, 0));
        OK(cuMemMap(start + i * size, size, 0, handle, 0));
    }
    OK(cuMemSetAccess(start, 2 * size, &access, 1));
    OK(cuMemsetD8(start, 0, 2 * size));
    fill_on(0, (int *)(start + size) - N / 2, 1);
    cuMemsetD8(start, 0, 2 * size + 1); // finds: overrun
}

SCENE(host_reads_device) {
    int *data;
    OK(cudaMalloc(&data, BYTES)); // names: device-pointer
    fill_on(0, data, 7);
    int total = 0;
    for (int i = 0; i < N; i++) total += data[i]; // finds: device-pointer
    EXPECT(total == 7 * N);
    OK(cudaFree(data));
}

SCENE(library_writes_device) {
    Device data;
    volatile size_t size = BYTES;
    memcpy(data, host, size); // finds: device-pointer
}

SCENE(host_reads_freed) {
    int *data;
    OK(cudaMallocManaged(&data, BYTES));
    OK(cudaFree(data));    // names: use-after-free
    host[0] = data[N - 1]; // finds: use-after-free
    EXPECT(host[0] != 1);
}

static sigjmp_buf landing;

SCENE(own_handler) {
    Device data;
    signal(SIGSEGV, [](int) { siglongjmp(landing, 1); });
    fill_on(0, data, 1);
    auto *page = (volatile int *)mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!sigsetjmp(landing, 1)) EXPECT(*page && false);
    EXPECT(data[0] == 1); // finds: device-pointer
}

SCENE(forks) {
    Device data;
    fflush(stdout);
    if (fork() == 0) exit(0);
    int status;
    EXPECT(wait(&status) > 0 && status == 0);
}

// The child's kernel reads what the parent wrote, and the other way round.
SCENE(shared_with_another_process) {
    int there[2], back[2];
    OK(pipe(there) | pipe(back));
    cudaIpcMemHandle_t handle;
    if (fork() == 0) {
        int *lent;
        EXPECT(read(there[0], &handle, sizeof handle) == sizeof handle);
        OK(cudaIpcOpenMemHandle((void **)&lent, handle, cudaIpcMemLazyEnablePeerAccess));
        fill<<<1, 1>>>(lent + 32, 0);
        sum<<<1, 32>>>(lent, lent + 32);
        OK(cudaIpcCloseMemHandle(lent));
        exit(write(back[1], "", 1) != 1);
    }
    Device data;
    fill<<<1, 32>>>(data, 2);
    OK(cudaIpcGetMemHandle(&handle, data));
    EXPECT(write(there[1], &handle, sizeof handle) == sizeof handle);
    EXPECT(read(back[0], host, 1) == 1);
    sum<<<1, 32>>>(data, data + 32);
    OK(cudaMemcpy(host, data + 32, sizeof(int), cudaMemcpyDeviceToHost));
    EXPECT(host[0] == 128 && wait(nullptr) > 0);
}
