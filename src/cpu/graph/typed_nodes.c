// The calls for each type of node, as the general calls with CUgraphNodeParams.
#include "cpu/device.h"

// Stands for a missing operand: no node has this type.
static const CUgraphNodeParams invalid = {.type = (CUgraphNodeType)-1};

#define OF_TYPE(TYPE, ...)                                                                         \
    (CUgraphNodeParams) { .type = CU_GRAPH_NODE_TYPE_##TYPE, __VA_ARGS__ }

static CUgraphNodeParams of_kernel(const CUDA_KERNEL_NODE_PARAMS *kernel) {
    return kernel ? OF_TYPE(KERNEL, .kernel = *kernel) : invalid;
}

static CUgraphNodeParams of_host(const CUDA_HOST_NODE_PARAMS *host) {
    return host ? OF_TYPE(HOST, .host = *host) : invalid;
}

static CUgraphNodeParams of_copy(const CUDA_MEMCPY3D *copy, CUcontext context) {
    return copy ? OF_TYPE(MEMCPY, .memcpy = {.copyCtx = context, .copyParams = *copy}) : invalid;
}

static CUgraphNodeParams of_fill(const CUDA_MEMSET_NODE_PARAMS *fill, CUcontext context) {
    return fill ? OF_TYPE(MEMSET, .memset = {fill->dst, fill->pitch, fill->value, fill->elementSize,
                                             fill->width, fill->height, context})
                : invalid;
}

static CUgraphNodeParams of_child(CUgraph child) { return OF_TYPE(GRAPH, .graph.graph = child); }

static CUgraphNodeParams of_record(CUevent event) {
    return OF_TYPE(EVENT_RECORD, .eventRecord = {event});
}

static CUgraphNodeParams of_wait(CUevent event) {
    return OF_TYPE(WAIT_EVENT, .eventWait = {event});
}

#define ADD(name, general, ...)                                                                    \
    CUresult name(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count, \
                  __VA_ARGS__) {                                                                   \
        CUgraphNodeParams parameters = general;                                                    \
        return cuGraphAddNode(node, graph, dependencies, count, &parameters);                      \
    }

#define SET(name, general, ...)                                                                    \
    CUresult name(CUgraphNode node, __VA_ARGS__) {                                                 \
        CUgraphNodeParams parameters = general;                                                    \
        return cuGraphNodeSetParams(node, &parameters);                                            \
    }

#define UPDATE(name, general, ...)                                                                 \
    CUresult name(CUgraphExec executable, CUgraphNode node, __VA_ARGS__) {                         \
        CUgraphNodeParams parameters = general;                                                    \
        return cuGraphExecNodeSetParams(executable, node, &parameters);                            \
    }

ADD(cuGraphAddKernelNode_v2, of_kernel(kernel), const CUDA_KERNEL_NODE_PARAMS *kernel)
ADD(cuGraphAddMemcpyNode, of_copy(copy, context), const CUDA_MEMCPY3D *copy, CUcontext context)
ADD(cuGraphAddMemsetNode, of_fill(fill, context), const CUDA_MEMSET_NODE_PARAMS *fill,
    CUcontext context)
ADD(cuGraphAddHostNode, of_host(host), const CUDA_HOST_NODE_PARAMS *host)
ADD(cuGraphAddChildGraphNode, of_child(child), CUgraph child)
ADD(cuGraphAddEventRecordNode, of_record(event), CUevent event)
ADD(cuGraphAddEventWaitNode, of_wait(event), CUevent event)
ADD(cuGraphAddMemFreeNode, (OF_TYPE(MEM_FREE, .free = {pointer})), CUdeviceptr pointer)

SET(cuGraphKernelNodeSetParams_v2, of_kernel(kernel), const CUDA_KERNEL_NODE_PARAMS *kernel)
SET(cuGraphMemcpyNodeSetParams, of_copy(copy, NULL), const CUDA_MEMCPY3D *copy)
SET(cuGraphMemsetNodeSetParams, of_fill(fill, NULL), const CUDA_MEMSET_NODE_PARAMS *fill)
SET(cuGraphHostNodeSetParams, of_host(host), const CUDA_HOST_NODE_PARAMS *host)
SET(cuGraphEventRecordNodeSetEvent, of_record(event), CUevent event)
SET(cuGraphEventWaitNodeSetEvent, of_wait(event), CUevent event)

UPDATE(cuGraphExecKernelNodeSetParams_v2, of_kernel(kernel), const CUDA_KERNEL_NODE_PARAMS *kernel)
UPDATE(cuGraphExecMemcpyNodeSetParams, of_copy(copy, context), const CUDA_MEMCPY3D *copy,
       CUcontext context)
UPDATE(cuGraphExecMemsetNodeSetParams, of_fill(fill, context), const CUDA_MEMSET_NODE_PARAMS *fill,
       CUcontext context)
UPDATE(cuGraphExecHostNodeSetParams, of_host(host), const CUDA_HOST_NODE_PARAMS *host)
UPDATE(cuGraphExecChildGraphNodeSetParams, of_child(child), CUgraph child)
UPDATE(cuGraphExecEventRecordNodeSetEvent, of_record(event), CUevent event)
UPDATE(cuGraphExecEventWaitNodeSetEvent, of_wait(event), CUevent event)

CUresult cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                             size_t count) {
    return cuGraphAddNode(node, graph, dependencies, count,
                          &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_EMPTY});
}

CUresult cuGraphAddMemAllocNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                size_t count, CUDA_MEM_ALLOC_NODE_PARAMS *allocation) {
    REQUIRE(allocation);
    CUgraphNodeParams parameters = OF_TYPE(MEM_ALLOC, .alloc = *allocation);
    TRY(cuGraphAddNode(node, graph, dependencies, count, &parameters));
    allocation->dptr = parameters.alloc.dptr;
    return CUDA_SUCCESS;
}
