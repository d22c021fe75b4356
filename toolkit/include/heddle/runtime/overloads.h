// Part of cuda_runtime.h: C++ forms that take typed pointers, kernels, and variables themselves.

inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
    return cudaEventCreateWithFlags(event, flags);
}

// Allocation

inline cudaError_t cudaMallocHost(void **pointer, size_t size, unsigned flags) {
    return cudaHostAlloc(pointer, size, flags);
}
inline cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaMemPool_t pool,
                                   cudaStream_t stream) {
    return cudaMallocFromPoolAsync(pointer, size, pool, stream);
}
template <class __T> inline __HEDDLE_DEVICE_TOO cudaError_t cudaMalloc(__T **pointer, size_t size) {
    return ::cudaMalloc((void **)pointer, size);
}
template <class __T>
inline cudaError_t cudaMallocManaged(__T **pointer, size_t size,
                                     unsigned flags = cudaMemAttachGlobal) {
    return ::cudaMallocManaged((void **)pointer, size, flags);
}
template <class __T>
inline cudaError_t cudaMallocPitch(__T **pointer, size_t *pitch, size_t width, size_t height) {
    return ::cudaMallocPitch((void **)pointer, pitch, width, height);
}
template <class __T>
inline cudaError_t cudaMallocHost(__T **pointer, size_t size, unsigned flags = 0) {
    return ::cudaHostAlloc((void **)pointer, size, flags);
}
template <class __T> inline cudaError_t cudaHostAlloc(__T **pointer, size_t size, unsigned flags) {
    return ::cudaHostAlloc((void **)pointer, size, flags);
}
template <class __T>
inline cudaError_t cudaHostGetDevicePointer(__T **devicePointer, void *pointer, unsigned flags) {
    return ::cudaHostGetDevicePointer((void **)devicePointer, pointer, flags);
}
template <class __T>
inline cudaError_t cudaMallocAsync(__T **pointer, size_t size, cudaStream_t stream) {
    return ::cudaMallocAsync((void **)pointer, size, stream);
}
template <class __T>
inline cudaError_t cudaMallocAsync(__T **pointer, size_t size, cudaMemPool_t pool,
                                   cudaStream_t stream) {
    return ::cudaMallocFromPoolAsync((void **)pointer, size, pool, stream);
}
template <class __T>
inline cudaError_t cudaMallocFromPoolAsync(__T **pointer, size_t size, cudaMemPool_t pool,
                                           cudaStream_t stream) {
    return ::cudaMallocFromPoolAsync((void **)pointer, size, pool, stream);
}
template <class __T>
inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, __T *pointer, size_t size = 0,
                                            unsigned flags = cudaMemAttachSingle) {
    return ::cudaStreamAttachMemAsync(stream, (void *)pointer, size, flags);
}

// Variables

#define __HEDDLE_SYMBOL (const void *)__builtin_addressof(symbol)

template <class __T> inline cudaError_t cudaGetSymbolAddress(void **pointer, const __T &symbol) {
    return ::cudaGetSymbolAddress(pointer, __HEDDLE_SYMBOL);
}
template <class __T> inline cudaError_t cudaGetSymbolSize(size_t *size, const __T &symbol) {
    return ::cudaGetSymbolSize(size, __HEDDLE_SYMBOL);
}
template <class __T>
inline cudaError_t cudaMemcpyToSymbol(const __T &symbol, const void *from, size_t size,
                                      size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return ::cudaMemcpyToSymbol(__HEDDLE_SYMBOL, from, size, offset, kind);
}
template <class __T>
inline cudaError_t
cudaMemcpyToSymbolAsync(const __T &symbol, const void *from, size_t size, size_t offset = 0,
                        cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
    return ::cudaMemcpyToSymbolAsync(__HEDDLE_SYMBOL, from, size, offset, kind, stream);
}
template <class __T>
inline cudaError_t cudaMemcpyFromSymbol(void *to, const __T &symbol, size_t size, size_t offset = 0,
                                        cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return ::cudaMemcpyFromSymbol(to, __HEDDLE_SYMBOL, size, offset, kind);
}
template <class __T>
inline cudaError_t
cudaMemcpyFromSymbolAsync(void *to, const __T &symbol, size_t size, size_t offset = 0,
                          cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
    return ::cudaMemcpyFromSymbolAsync(to, __HEDDLE_SYMBOL, size, offset, kind, stream);
}
template <class __T>
inline cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                                  const cudaGraphNode_t *after, size_t count,
                                                  const __T &symbol, const void *from, size_t size,
                                                  size_t offset, cudaMemcpyKind kind) {
    return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, after, count, __HEDDLE_SYMBOL, from, size,
                                            offset, kind);
}
template <class __T>
inline cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                                    const cudaGraphNode_t *after, size_t count,
                                                    void *to, const __T &symbol, size_t size,
                                                    size_t offset, cudaMemcpyKind kind) {
    return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, after, count, to, __HEDDLE_SYMBOL, size,
                                              offset, kind);
}
template <class __T>
inline cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const __T &symbol,
                                                        const void *from, size_t size,
                                                        size_t offset, cudaMemcpyKind kind) {
    return ::cudaGraphMemcpyNodeSetParamsToSymbol(node, __HEDDLE_SYMBOL, from, size, offset, kind);
}
template <class __T>
inline cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to,
                                                          const __T &symbol, size_t size,
                                                          size_t offset, cudaMemcpyKind kind) {
    return ::cudaGraphMemcpyNodeSetParamsFromSymbol(node, to, __HEDDLE_SYMBOL, size, offset, kind);
}
template <class __T>
inline cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable,
                                                            cudaGraphNode_t node, const __T &symbol,
                                                            const void *from, size_t size,
                                                            size_t offset, cudaMemcpyKind kind) {
    return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, node, __HEDDLE_SYMBOL, from, size,
                                                      offset, kind);
}
template <class __T>
inline cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable,
                                                              cudaGraphNode_t node, void *to,
                                                              const __T &symbol, size_t size,
                                                              size_t offset, cudaMemcpyKind kind) {
    return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, node, to, __HEDDLE_SYMBOL, size,
                                                        offset, kind);
}

#undef __HEDDLE_SYMBOL

// Kernels

template <class __T>
inline cudaError_t cudaLaunchKernel(__T *kernel, dim3 grid, dim3 block, void **arguments,
                                    size_t sharedSize = 0, cudaStream_t stream = 0) {
    return ::cudaLaunchKernel((const void *)kernel, grid, block, arguments, sharedSize, stream);
}
template <class __T>
inline cudaError_t cudaLaunchCooperativeKernel(__T *kernel, dim3 grid, dim3 block, void **arguments,
                                               size_t sharedSize = 0, cudaStream_t stream = 0) {
    return ::cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, sharedSize,
                                         stream);
}
template <class __T> inline cudaError_t cudaLaunch(__T *kernel) {
    return ::cudaLaunch((const void *)kernel);
}
template <class __T> inline cudaError_t cudaSetupArgument(__T argument, size_t offset) {
    return ::cudaSetupArgument(&argument, sizeof argument, offset);
}

#if __cplusplus >= 201103L
template <class... __Parameters, class... __Arguments>
inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *launch,
                                      void (*kernel)(__Parameters...), __Arguments &&...arguments) {
    // The inner call converts each argument to its parameter's type.
    return [=](__Parameters... __converted) {
        void *__addresses[] = {(void *)__builtin_addressof(__converted)..., nullptr};
        return ::cudaLaunchKernelExC(launch, (const void *)kernel, __addresses);
    }(static_cast<__Arguments &&>(arguments)...);
}
#endif

template <class __T>
inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, __T *kernel) {
    return ::cudaFuncGetAttributes(attributes, (const void *)kernel);
}
template <class __T>
inline cudaError_t cudaFuncSetAttribute(__T *kernel, cudaFuncAttribute attribute, int value) {
    return ::cudaFuncSetAttribute((const void *)kernel, attribute, value);
}
template <class __T>
inline cudaError_t cudaFuncSetCacheConfig(__T *kernel, cudaFuncCache preference) {
    return ::cudaFuncSetCacheConfig((const void *)kernel, preference);
}
template <class __T>
inline cudaError_t cudaFuncSetSharedMemConfig(__T *kernel, cudaSharedMemConfig bankSize) {
    return ::cudaFuncSetSharedMemConfig((const void *)kernel, bankSize);
}
template <class __T> inline cudaError_t cudaFuncGetName(const char **name, __T *kernel) {
    return ::cudaFuncGetName(name, (const void *)kernel);
}

// Occupancy

template <class __T>
inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, __T kernel,
                                                                 int blockSize, size_t sharedSize) {
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize,
                                                           sharedSize);
}
template <class __T>
inline cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, __T kernel, int blockSize,
                                                       size_t sharedSize, unsigned flags) {
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                    blockSize, sharedSize, flags);
}
template <class __T>
inline cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedSize, __T kernel,
                                                             int blocks, int blockSize) {
    return ::cudaOccupancyAvailableDynamicSMemPerBlock(sharedSize, (const void *)kernel, blocks,
                                                       blockSize);
}

// `measure` gives the shared memory for a block size. Without it, `data` points at a fixed size.
extern "C" __attribute__((visibility("default"))) cudaError_t __cudaOccupancyBestBlockSize(
    int *gridSize, int *blockSize, const void *kernel, size_t (*measure)(void *data, int blockSize),
    void *data, int limit, unsigned flags);

namespace __heddle {
template <class __Measure> size_t __measure_shared(void *__measure, int __blockSize) {
    return (*static_cast<__Measure *>(__measure))(__blockSize);
}
} // namespace __heddle

template <class __Measure, class __T>
inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *gridSize, int *blockSize, __T kernel,
                                                        __Measure measure, int limit = 0,
                                                        unsigned flags = 0) {
    return __cudaOccupancyBestBlockSize(gridSize, blockSize, (const void *)kernel,
                                        __heddle::__measure_shared<__Measure>, &measure, limit,
                                        flags);
}
template <class __Measure, class __T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *gridSize, int *blockSize,
                                                                  __T kernel, __Measure measure,
                                                                  int limit = 0) {
    return ::cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize, blockSize, kernel,
                                                                     measure, limit);
}
template <class __T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize,
                                                               __T kernel, size_t sharedSize = 0,
                                                               int limit = 0, unsigned flags = 0) {
    return __cudaOccupancyBestBlockSize(gridSize, blockSize, (const void *)kernel, 0, &sharedSize,
                                        limit, flags);
}
template <class __T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, __T kernel,
                                                      size_t sharedSize = 0, int limit = 0) {
    return ::cudaOccupancyMaxPotentialBlockSizeWithFlags(gridSize, blockSize, kernel, sharedSize,
                                                         limit);
}

// Objects that graphs own

namespace __heddle {
template <class __T> void __delete_object(void *__object) { delete static_cast<__T *>(__object); }
} // namespace __heddle

template <class __T>
inline cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, __T *owned, unsigned references,
                                        unsigned flags) {
    return ::cudaUserObjectCreate(object, owned, __heddle::__delete_object<__T>, references, flags);
}
