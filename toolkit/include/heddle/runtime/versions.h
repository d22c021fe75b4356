// Part of cuda_runtime.h: the signatures that other versions of CUDA gave to a name.
//
// Each is a template, so that CUDA 12's form wins where a null pointer would suit both, and so that
// a program which does not use one pays nothing for it.

#if __cplusplus >= 201103L
#define __HEDDLE_OTHER_FORM template <class = void> inline cudaError_t

// CUDA 10 and 11

__HEDDLE_OTHER_FORM cudaStreamBeginCapture(cudaStream_t stream) {
    return ::cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
}

__HEDDLE_OTHER_FORM cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                         cudaGraphNode_t *culprit, char *log, size_t logSize) {
    cudaGraphInstantiateParams __parameters = {};
    cudaError_t __error = ::cudaGraphInstantiateWithParams(executable, graph, &__parameters);
    if (culprit) *culprit = __parameters.errNode_out;
    if (log && logSize) *log = '\0';
    return __error;
}

__HEDDLE_OTHER_FORM cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                        cudaGraphNode_t *culprit,
                                        cudaGraphExecUpdateResult *result) {
    cudaGraphExecUpdateResultInfo __outcome = {};
    cudaError_t __error = ::cudaGraphExecUpdate(executable, graph, &__outcome);
    if (culprit) *culprit = __outcome.errorNode;
    if (result) *result = __outcome.result;
    return __error;
}

// CUDA 13

__HEDDLE_OTHER_FORM cudaMemPrefetchAsync(const void *pointer, size_t size, cudaMemLocation location,
                                         unsigned flags, cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync_v2(pointer, size, location, flags, stream);
}
__HEDDLE_OTHER_FORM cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice,
                                  cudaMemLocation location) {
    return cudaMemAdvise_v2(pointer, size, advice, location);
}
__HEDDLE_OTHER_FORM cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                             unsigned long long *id, cudaGraph_t *graph,
                                             const cudaGraphNode_t **after,
                                             const cudaGraphEdgeData **edges, size_t *count = 0) {
    return cudaStreamGetCaptureInfo_v3(stream, status, id, graph, after, edges, count);
}
__HEDDLE_OTHER_FORM cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *after,
                                                        const cudaGraphEdgeData *edges,
                                                        size_t count, unsigned flags = 0) {
    return cudaStreamUpdateCaptureDependencies_v2(stream, after, edges, count, flags);
}
__HEDDLE_OTHER_FORM cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                      cudaGraphEdgeData *edges, size_t *count) {
    return cudaGraphGetEdges_v2(graph, from, to, edges, count);
}
__HEDDLE_OTHER_FORM cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                 cudaGraphEdgeData *edges, size_t *count) {
    return cudaGraphNodeGetDependencies_v2(node, nodes, edges, count);
}
__HEDDLE_OTHER_FORM cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                   cudaGraphEdgeData *edges, size_t *count) {
    return cudaGraphNodeGetDependentNodes_v2(node, nodes, edges, count);
}
__HEDDLE_OTHER_FORM cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                             const cudaGraphNode_t *to,
                                             const cudaGraphEdgeData *edges, size_t count) {
    return cudaGraphAddDependencies_v2(graph, from, to, edges, count);
}
__HEDDLE_OTHER_FORM cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                const cudaGraphNode_t *to,
                                                const cudaGraphEdgeData *edges, size_t count) {
    return cudaGraphRemoveDependencies_v2(graph, from, to, edges, count);
}
__HEDDLE_OTHER_FORM cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *after, const cudaGraphEdgeData *edges,
                                     size_t count, cudaGraphNodeParams *parameters) {
    return cudaGraphAddNode_v2(node, graph, after, edges, count, parameters);
}

#undef __HEDDLE_OTHER_FORM
#endif
