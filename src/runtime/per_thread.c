// The twins that a program compiled for the per-thread default stream calls.
#include "runtime/runtime.h"

#define TWIN(name, suffix) EXPORTED __typeof__(name) name##suffix

static cudaStream_t own_default(cudaStream_t stream) {
    return stream ? stream : cudaStreamPerThread;
}

#define TAKES_STREAM(name, parameters, arguments)                                                  \
    TWIN(name, _ptsz);                                                                             \
    cudaError_t name##_ptsz parameters {                                                           \
        stream = own_default(stream);                                                              \
        return name arguments;                                                                     \
    }

#define BLOCKS(name, parameters, arguments)                                                        \
    TWIN(name, _ptds);                                                                             \
    cudaError_t name##_ptds parameters {                                                           \
        this_thread.per_thread = true;                                                             \
        cudaError_t error = name arguments;                                                        \
        this_thread.per_thread = false;                                                            \
        return error;                                                                              \
    }

#include "runtime/per_thread.def"

TWIN(__cudaPushCallConfiguration, _ptsz);
TWIN(cudaLaunchKernelExC, _ptsz);
TWIN(cudaGraphInstantiateWithParams, _ptsz);
TWIN(cudaGetDriverEntryPoint, _ptsz);
TWIN(cudaGetDriverEntryPointByVersion, _ptsz);

unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t sharedSize,
                                          cudaStream_t stream) {
    return __cudaPushCallConfiguration(grid, block, sharedSize, own_default(stream));
}

cudaError_t cudaLaunchKernelExC_ptsz(const cudaLaunchConfig_t *launch, const void *kernel,
                                     void **arguments) {
    REQUIRE(launch, cudaErrorInvalidValue);
    cudaLaunchConfig_t changed = *launch;
    changed.stream = own_default(launch->stream);
    return cudaLaunchKernelExC(&changed, kernel, arguments);
}

cudaError_t cudaGraphInstantiateWithParams_ptsz(cudaGraphExec_t *executable, cudaGraph_t graph,
                                                cudaGraphInstantiateParams *parameters) {
    REQUIRE(parameters, cudaErrorInvalidValue);
    cudaStream_t given = parameters->uploadStream;
    parameters->uploadStream = own_default(given);
    cudaError_t error = cudaGraphInstantiateWithParams(executable, graph, parameters);
    parameters->uploadStream = given;
    return error;
}

static unsigned long long own_search(unsigned long long flags) {
    return flags == cudaEnableDefault ? cudaEnablePerThreadDefaultStream : flags;
}

cudaError_t cudaGetDriverEntryPoint_ptsz(const char *name, void **function,
                                         unsigned long long flags,
                                         enum cudaDriverEntryPointQueryResult *status) {
    return cudaGetDriverEntryPoint(name, function, own_search(flags), status);
}

cudaError_t cudaGetDriverEntryPointByVersion_ptsz(const char *name, void **function,
                                                  unsigned version, unsigned long long flags,
                                                  enum cudaDriverEntryPointQueryResult *status) {
    return cudaGetDriverEntryPointByVersion(name, function, version, own_search(flags), status);
}
