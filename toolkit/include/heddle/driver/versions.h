/* The symbols behind the documented names of functions. Part of cuda.h. */
#ifndef HEDDLE_DRIVER_VERSIONS_H
#define HEDDLE_DRIVER_VERSIONS_H

#define cuArray3DCreate cuArray3DCreate_v2
#define cuArray3DGetDescriptor cuArray3DGetDescriptor_v2
#define cuArrayCreate cuArrayCreate_v2
#define cuArrayGetDescriptor cuArrayGetDescriptor_v2
#define cuCtxDestroy cuCtxDestroy_v2
#define cuCtxPopCurrent cuCtxPopCurrent_v2
#define cuCtxPushCurrent cuCtxPushCurrent_v2
#define cuDevicePrimaryCtxRelease cuDevicePrimaryCtxRelease_v2
#define cuDevicePrimaryCtxReset cuDevicePrimaryCtxReset_v2
#define cuDevicePrimaryCtxSetFlags cuDevicePrimaryCtxSetFlags_v2
#define cuDeviceTotalMem cuDeviceTotalMem_v2
#define cuEventDestroy cuEventDestroy_v2
#define cuGetProcAddress cuGetProcAddress_v2
#define cuGraphAddKernelNode cuGraphAddKernelNode_v2
#define cuGraphExecKernelNodeSetParams cuGraphExecKernelNodeSetParams_v2
#define cuGraphExecUpdate cuGraphExecUpdate_v2
#define cuGraphKernelNodeGetParams cuGraphKernelNodeGetParams_v2
#define cuGraphKernelNodeSetParams cuGraphKernelNodeSetParams_v2
#define cuIpcOpenMemHandle cuIpcOpenMemHandle_v2
#define cuLinkAddData cuLinkAddData_v2
#define cuLinkAddFile cuLinkAddFile_v2
#define cuLinkCreate cuLinkCreate_v2
#define cuMemAlloc cuMemAlloc_v2
#define cuMemAllocHost cuMemAllocHost_v2
#define cuMemAllocPitch cuMemAllocPitch_v2
#define cuMemFree cuMemFree_v2
#define cuMemGetAddressRange cuMemGetAddressRange_v2
#define cuMemGetInfo cuMemGetInfo_v2
#define cuMemHostGetDevicePointer cuMemHostGetDevicePointer_v2
#define cuMemHostRegister cuMemHostRegister_v2
#define cuMemcpy2D cuMemcpy2D_v2
#define cuMemcpy2DAsync cuMemcpy2DAsync_v2
#define cuMemcpy2DUnaligned cuMemcpy2DUnaligned_v2
#define cuMemcpy3D cuMemcpy3D_v2
#define cuMemcpy3DAsync cuMemcpy3DAsync_v2
#define cuMemcpyAtoA cuMemcpyAtoA_v2
#define cuMemcpyAtoD cuMemcpyAtoD_v2
#define cuMemcpyAtoH cuMemcpyAtoH_v2
#define cuMemcpyAtoHAsync cuMemcpyAtoHAsync_v2
#define cuMemcpyDtoA cuMemcpyDtoA_v2
#define cuMemcpyDtoD cuMemcpyDtoD_v2
#define cuMemcpyDtoDAsync cuMemcpyDtoDAsync_v2
#define cuMemcpyDtoH cuMemcpyDtoH_v2
#define cuMemcpyDtoHAsync cuMemcpyDtoHAsync_v2
#define cuMemcpyHtoA cuMemcpyHtoA_v2
#define cuMemcpyHtoAAsync cuMemcpyHtoAAsync_v2
#define cuMemcpyHtoD cuMemcpyHtoD_v2
#define cuMemcpyHtoDAsync cuMemcpyHtoDAsync_v2
#define cuMemsetD16 cuMemsetD16_v2
#define cuMemsetD2D16 cuMemsetD2D16_v2
#define cuMemsetD2D32 cuMemsetD2D32_v2
#define cuMemsetD2D8 cuMemsetD2D8_v2
#define cuMemsetD32 cuMemsetD32_v2
#define cuMemsetD8 cuMemsetD8_v2
#define cuModuleGetGlobal cuModuleGetGlobal_v2
#define cuStreamBeginCapture cuStreamBeginCapture_v2
#define cuStreamDestroy cuStreamDestroy_v2
#define cuStreamWaitValue32 cuStreamWaitValue32_v2
#define cuStreamWaitValue64 cuStreamWaitValue64_v2
#define cuStreamWriteValue32 cuStreamWriteValue32_v2
#define cuStreamWriteValue64 cuStreamWriteValue64_v2
#define cuTexRefGetAddress cuTexRefGetAddress_v2
#define cuTexRefSetAddress cuTexRefSetAddress_v2
#define cuTexRefSetAddress2D cuTexRefSetAddress2D_v3

/* CUDA 12 and 13 gave these functions new parameters. The count of arguments picks the form. */
#ifndef HEDDLE_DRIVER_EXACT_NAMES
CUresult cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device) __asm__("cuCtxCreate_v2");

#define HEDDLE_NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define HEDDLE_PAST_3(old, recent, ...)                                                            \
    HEDDLE_NINTH(__VA_ARGS__, recent, recent, recent, recent, recent, old, old, old, ~)(__VA_ARGS__)
#define HEDDLE_PAST_4(old, recent, ...)                                                            \
    HEDDLE_NINTH(__VA_ARGS__, recent, recent, recent, recent, old, old, old, old, ~)(__VA_ARGS__)
#define HEDDLE_PAST_5(old, recent, ...)                                                            \
    HEDDLE_NINTH(__VA_ARGS__, recent, recent, recent, old, old, old, old, old, ~)(__VA_ARGS__)
#define HEDDLE_PAST_6(old, recent, ...)                                                            \
    HEDDLE_NINTH(__VA_ARGS__, recent, recent, old, old, old, old, old, old, ~)(__VA_ARGS__)

#define cuCtxCreate(...) HEDDLE_PAST_3(cuCtxCreate_v2, cuCtxCreate_v4, __VA_ARGS__)
#define cuStreamGetCaptureInfo(...)                                                                \
    HEDDLE_PAST_6(cuStreamGetCaptureInfo_v2, cuStreamGetCaptureInfo_v3, __VA_ARGS__)
#define cuMemPrefetchAsync(...)                                                                    \
    HEDDLE_PAST_4(cuMemPrefetchAsync, cuMemPrefetchAsync_v2, __VA_ARGS__)
#define cuGraphAddNode(...) HEDDLE_PAST_5(cuGraphAddNode, cuGraphAddNode_v2, __VA_ARGS__)
#define cuGraphAddDependencies(...)                                                                \
    HEDDLE_PAST_4(cuGraphAddDependencies, cuGraphAddDependencies_v2, __VA_ARGS__)
#define cuGraphRemoveDependencies(...)                                                             \
    HEDDLE_PAST_4(cuGraphRemoveDependencies, cuGraphRemoveDependencies_v2, __VA_ARGS__)
#define cuGraphGetEdges(...) HEDDLE_PAST_4(cuGraphGetEdges, cuGraphGetEdges_v2, __VA_ARGS__)
#define cuGraphNodeGetDependencies(...)                                                            \
    HEDDLE_PAST_3(cuGraphNodeGetDependencies, cuGraphNodeGetDependencies_v2, __VA_ARGS__)
#define cuGraphNodeGetDependentNodes(...)                                                          \
    HEDDLE_PAST_3(cuGraphNodeGetDependentNodes, cuGraphNodeGetDependentNodes_v2, __VA_ARGS__)
#define cuStreamUpdateCaptureDependencies(...)                                                     \
    HEDDLE_PAST_4(cuStreamUpdateCaptureDependencies, cuStreamUpdateCaptureDependencies_v2,         \
                  __VA_ARGS__)

/* What a lookup takes for the default stream follows the rest of the file. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
static __inline__ CUresult __heddle_look_up_per_thread(const char *name, void **function,
                                                       int version, cuuint64_t flags,
                                                       CUdriverProcAddressQueryResult *status) {
    if (flags == CU_GET_PROC_ADDRESS_DEFAULT) flags = CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
    return cuGetProcAddress_v2(name, function, version, flags, status);
}
#undef cuGetProcAddress
#define cuGetProcAddress __heddle_look_up_per_thread
#endif

/* Here only the types differ. */
#ifdef __cplusplus
extern "C++" {
inline CUresult cuMemAdvise(CUdeviceptr pointer, size_t size, CUmem_advise advice,
                            CUmemLocation location) {
    return cuMemAdvise_v2(pointer, size, advice, location);
}
}
#elif defined __STDC_VERSION__ && __STDC_VERSION__ >= 201112L
#define cuMemAdvise(pointer, size, advice, ...)                                                    \
    _Generic((__VA_ARGS__), CUmemLocation: cuMemAdvise_v2, default: cuMemAdvise)(                  \
        pointer, size, advice, __VA_ARGS__)
#endif

#define cuGraphInstantiate(...)                                                                    \
    HEDDLE_PAST_3(cuGraphInstantiateWithFlags, cuGraphInstantiate_v2, __VA_ARGS__)
#endif

#endif
