// The graph nodes whose parameters differ from the driver's: a kernel is named by its stub, and a
// copy or a fill belongs to the current context.
#include "runtime/copy.h"
#include "runtime/registry.h"

#include <string.h>

SAME_LAYOUT(struct cudaGraphNodeParams, CUgraphNodeParams);
SAME_LAYOUT(struct cudaMemsetParams, CUDA_MEMSET_NODE_PARAMS);

static cudaError_t kernel_to_driver(const struct cudaKernelNodeParams *launch,
                                    CUDA_KERNEL_NODE_PARAMS *described) {
    REQUIRE(launch, cudaErrorInvalidValue);
    *described = (CUDA_KERNEL_NODE_PARAMS){
        .gridDimX = launch->gridDim.x,
        .gridDimY = launch->gridDim.y,
        .gridDimZ = launch->gridDim.z,
        .blockDimX = launch->blockDim.x,
        .blockDimY = launch->blockDim.y,
        .blockDimZ = launch->blockDim.z,
        .sharedMemBytes = launch->sharedMemBytes,
        .kernelParams = launch->kernelParams,
        .extra = launch->extra,
    };
    return registry_kernel(launch->func, &described->func);
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const struct cudaKernelNodeParams *launch) {
    CUDA_KERNEL_NODE_PARAMS described;
    TRY(kernel_to_driver(launch, &described));
    return outcome(cuGraphAddKernelNode(node, graph, after, count, &described));
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaKernelNodeParams *launch) {
    CUDA_KERNEL_NODE_PARAMS described;
    TRY(kernel_to_driver(launch, &described));
    return outcome(cuGraphKernelNodeSetParams(node, &described));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *launch) {
    CUDA_KERNEL_NODE_PARAMS described;
    TRY(kernel_to_driver(launch, &described));
    return outcome(cuGraphExecKernelNodeSetParams(executable, node, &described));
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
                                         struct cudaKernelNodeParams *launch) {
    CUDA_KERNEL_NODE_PARAMS described;
    TRY(context_enter());
    REQUIRE(launch, cudaErrorInvalidValue);
    TRY(cuGraphKernelNodeGetParams(node, &described));
    *launch = (struct cudaKernelNodeParams){
        .func = (void *)registry_stub(described.func),
        .gridDim = {described.gridDimX, described.gridDimY, described.gridDimZ},
        .blockDim = {described.blockDimX, described.blockDimY, described.blockDimZ},
        .sharedMemBytes = described.sharedMemBytes,
        .kernelParams = described.kernelParams,
        .extra = described.extra,
    };
    REQUIRE(launch->func, cudaErrorInvalidDeviceFunction);
    return cudaSuccess;
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const struct cudaMemsetParams *fill) {
    CUcontext context;
    TRY(context_current(&context));
    return outcome(cuGraphAddMemsetNode(node, graph, after, count, (const void *)fill, context));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const struct cudaMemsetParams *fill) {
    CUcontext context;
    TRY(context_current(&context));
    return outcome(cuGraphExecMemsetNodeSetParams(executable, node, (const void *)fill, context));
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, struct cudaMemcpy3DParms *copy) {
    CUDA_MEMCPY3D described;
    TRY(context_enter());
    REQUIRE(copy, cudaErrorInvalidValue);
    TRY(cuGraphMemcpyNodeGetParams(node, &described));
    return copy_read_3d(&described, copy);
}

static cudaError_t describe_1d(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                               CUDA_MEMCPY3D *described) {
    return copy_describe((CopyEnd){.pointer = to}, (CopyEnd){.pointer = from},
                         (struct cudaExtent){size, 1, 1}, kind, described);
}

static cudaError_t describe_to_symbol(const void *symbol, const void *from, size_t size,
                                      size_t offset, enum cudaMemcpyKind kind,
                                      CUDA_MEMCPY3D *described) {
    void *to;
    TRY(copy_locate(symbol, size, offset, kind, cudaMemcpyHostToDevice, &to));
    return describe_1d(to, from, size, kind, described);
}

static cudaError_t describe_from_symbol(void *to, const void *symbol, size_t size, size_t offset,
                                        enum cudaMemcpyKind kind, CUDA_MEMCPY3D *described) {
    void *from;
    TRY(copy_locate(symbol, size, offset, kind, cudaMemcpyDeviceToHost, &from));
    return describe_1d(to, from, size, kind, described);
}

#define UNWRAP(...) __VA_ARGS__

#define COPY_CALL(name, target, parameters, describe, arguments, call)                             \
    cudaError_t name(UNWRAP target, UNWRAP parameters) {                                           \
        CUcontext context;                                                                         \
        CUDA_MEMCPY3D described;                                                                   \
        TRY(context_current(&context));                                                            \
        TRY(describe(UNWRAP arguments, &described));                                               \
        return outcome(call);                                                                      \
    }

// Each way to describe a copy can add a node, change one, or change one in an executable graph.
#define COPY_CALLS(form, ...)                                                                      \
    COPY_CALL(                                                                                     \
        cudaGraphAddMemcpyNode##form,                                                              \
        (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count),   \
        __VA_ARGS__, cuGraphAddMemcpyNode(node, graph, after, count, &described, context))         \
    COPY_CALL(cudaGraphMemcpyNodeSetParams##form, (cudaGraphNode_t node), __VA_ARGS__,             \
              cuGraphMemcpyNodeSetParams(node, &described))                                        \
    COPY_CALL(cudaGraphExecMemcpyNodeSetParams##form,                                              \
              (cudaGraphExec_t executable, cudaGraphNode_t node), __VA_ARGS__,                     \
              cuGraphExecMemcpyNodeSetParams(executable, node, &described, context))

COPY_CALLS(, (const struct cudaMemcpy3DParms *copy), copy_describe_3d, (copy))
COPY_CALLS(1D, (void *to, const void *from, size_t size, enum cudaMemcpyKind kind), describe_1d,
           (to, from, size, kind))
COPY_CALLS(ToSymbol,
           (const void *symbol, const void *from, size_t size, size_t offset,
            enum cudaMemcpyKind kind),
           describe_to_symbol, (symbol, from, size, offset, kind))
COPY_CALLS(FromSymbol,
           (void *to, const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind),
           describe_from_symbol, (to, symbol, size, offset, kind))

static cudaError_t node_to_driver(const struct cudaGraphNodeParams *node,
                                  CUgraphNodeParams *described) {
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(node, cudaErrorInvalidValue);
    memcpy(described, node, sizeof *described);
    switch (node->type) {
    case cudaGraphNodeTypeKernel:
        return registry_kernel(node->kernel.func, &described->kernel.func);
    case cudaGraphNodeTypeMemcpy:
        described->memcpy.copyCtx = context;
        return copy_describe_3d(&node->memcpy.copyParams, &described->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: described->memset.ctx = context; return cudaSuccess;
    case cudaGraphNodeTypeConditional: described->conditional.ctx = context; return cudaSuccess;
    default: return cudaSuccess;
    }
}

cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t *node, cudaGraph_t graph,
                                const cudaGraphNode_t *after, const cudaGraphEdgeData *edges,
                                size_t count, struct cudaGraphNodeParams *parameters) {
    CUgraphNodeParams described;
    TRY(node_to_driver(parameters, &described));
    // Driver 535 has only the form without edge data.
    TRY(edges ? cuGraphAddNode_v2(node, graph, after, (const void *)edges, count, &described)
              : cuGraphAddNode(node, graph, after, count, &described));
    if (parameters->type == cudaGraphNodeTypeMemAlloc)
        parameters->alloc.dptr = to_pointer(described.alloc.dptr);
    if (parameters->type == cudaGraphNodeTypeConditional)
        parameters->conditional.phGraph_out = described.conditional.phGraph_out;
    return cudaSuccess;
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *parameters) {
    CUgraphNodeParams described;
    TRY(node_to_driver(parameters, &described));
    return outcome(cuGraphNodeSetParams(node, &described));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       struct cudaGraphNodeParams *parameters) {
    CUgraphNodeParams described;
    TRY(node_to_driver(parameters, &described));
    return outcome(cuGraphExecNodeSetParams(executable, node, &described));
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned initial, unsigned flags) {
    CUcontext context;
    TRY(context_current(&context));
    return outcome(cuGraphConditionalHandleCreate((CUgraphConditionalHandle *)handle, graph,
                                                  context, initial, flags));
}
