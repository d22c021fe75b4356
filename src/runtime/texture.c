// Texture and surface objects.
#include "runtime/array.h"

#include <string.h>

static cudaError_t resource_to_driver(const struct cudaResourceDesc *resource,
                                      CUDA_RESOURCE_DESC *described) {
    REQUIRE(resource, cudaErrorInvalidValue);
    // The driver wants the unused bytes of the union to be zero.
    memset(described, 0, sizeof *described);
    described->resType = (CUresourcetype)resource->resType;
    __auto_type from = &resource->res;
    __auto_type to = &described->res;
    switch (resource->resType) {
    case cudaResourceTypeArray: to->array.hArray = (CUarray)from->array.array; return cudaSuccess;
    case cudaResourceTypeMipmappedArray:
        to->mipmap.hMipmappedArray = (CUmipmappedArray)from->mipmap.mipmap;
        return cudaSuccess;
    case cudaResourceTypeLinear:
        to->linear.devPtr = to_address(from->linear.devPtr);
        to->linear.sizeInBytes = from->linear.sizeInBytes;
        return format_to_driver(&from->linear.desc, &to->linear.format, &to->linear.numChannels);
    case cudaResourceTypePitch2D:
        to->pitch2D.devPtr = to_address(from->pitch2D.devPtr);
        to->pitch2D.width = from->pitch2D.width;
        to->pitch2D.height = from->pitch2D.height;
        to->pitch2D.pitchInBytes = from->pitch2D.pitchInBytes;
        return format_to_driver(&from->pitch2D.desc, &to->pitch2D.format, &to->pitch2D.numChannels);
    }
    return outcome(cudaErrorInvalidValue);
}

static cudaError_t resource_from_driver(const CUDA_RESOURCE_DESC *described,
                                        struct cudaResourceDesc *resource) {
    REQUIRE(resource, cudaErrorInvalidValue);
    memset(resource, 0, sizeof *resource);
    resource->resType = (enum cudaResourceType)described->resType;
    __auto_type from = &described->res;
    __auto_type to = &resource->res;
    switch (resource->resType) {
    case cudaResourceTypeArray:
        to->array.array = (cudaArray_t)from->array.hArray;
        return cudaSuccess;
    case cudaResourceTypeMipmappedArray:
        to->mipmap.mipmap = (cudaMipmappedArray_t)from->mipmap.hMipmappedArray;
        return cudaSuccess;
    case cudaResourceTypeLinear:
        to->linear.devPtr = to_pointer(from->linear.devPtr);
        to->linear.sizeInBytes = from->linear.sizeInBytes;
        return format_from_driver(from->linear.format, from->linear.numChannels, &to->linear.desc);
    case cudaResourceTypePitch2D:
        to->pitch2D.devPtr = to_pointer(from->pitch2D.devPtr);
        to->pitch2D.width = from->pitch2D.width;
        to->pitch2D.height = from->pitch2D.height;
        to->pitch2D.pitchInBytes = from->pitch2D.pitchInBytes;
        return format_from_driver(from->pitch2D.format, from->pitch2D.numChannels,
                                  &to->pitch2D.desc);
    }
    return outcome(cudaErrorInvalidValue);
}

static cudaError_t resource_format(const struct cudaResourceDesc *resource,
                                   struct cudaChannelFormatDesc *format) {
    cudaArray_t array = resource->res.array.array;
    switch (resource->resType) {
    case cudaResourceTypeLinear: *format = resource->res.linear.desc; return cudaSuccess;
    case cudaResourceTypePitch2D: *format = resource->res.pitch2D.desc; return cudaSuccess;
    case cudaResourceTypeMipmappedArray:
        TRY(cudaGetMipmappedArrayLevel(&array, resource->res.mipmap.mipmap, 0));
        break;
    case cudaResourceTypeArray: break;
    }
    return cudaGetChannelDesc(format, array);
}

static bool can_normalize(struct cudaChannelFormatDesc format) {
    return format.f != cudaChannelFormatKindFloat && format.x <= 16;
}

static cudaError_t sampling_to_driver(const struct cudaTextureDesc *sampling,
                                      struct cudaChannelFormatDesc format,
                                      CUDA_TEXTURE_DESC *described) {
    bool as_stored = sampling->readMode == cudaReadModeElementType;
    bool as_integer = as_stored && format.f != cudaChannelFormatKindFloat;
    REQUIRE(!as_integer || sampling->filterMode == cudaFilterModePoint,
            cudaErrorInvalidFilterSetting);
    REQUIRE(as_stored || can_normalize(format), cudaErrorInvalidNormSetting);
    *described = (CUDA_TEXTURE_DESC){
        .filterMode = (CUfilter_mode)sampling->filterMode,
        .flags =
            (as_integer ? CU_TRSF_READ_AS_INTEGER : 0) |
            (sampling->normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0) |
            (sampling->sRGB ? CU_TRSF_SRGB : 0) |
            (sampling->disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0) |
            (sampling->seamlessCubemap ? CU_TRSF_SEAMLESS_CUBEMAP : 0),
        .maxAnisotropy = sampling->maxAnisotropy,
        .mipmapFilterMode = (CUfilter_mode)sampling->mipmapFilterMode,
        .mipmapLevelBias = sampling->mipmapLevelBias,
        .minMipmapLevelClamp = sampling->minMipmapLevelClamp,
        .maxMipmapLevelClamp = sampling->maxMipmapLevelClamp,
    };
    memcpy(described->addressMode, sampling->addressMode, sizeof described->addressMode);
    memcpy(described->borderColor, sampling->borderColor, sizeof described->borderColor);
    return cudaSuccess;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *sampling,
                                    const struct cudaResourceViewDesc *view) {
    CUDA_RESOURCE_DESC its_resource;
    CUDA_TEXTURE_DESC its_sampling;
    CUDA_RESOURCE_VIEW_DESC its_view = {0};
    struct cudaChannelFormatDesc format;
    TRY(context_enter());
    REQUIRE(object && sampling, cudaErrorInvalidValue);
    TRY(resource_to_driver(resource, &its_resource));
    TRY(resource_format(resource, &format));
    TRY(sampling_to_driver(sampling, format, &its_sampling));
    // The driver's view only adds reserved words.
    if (view) memcpy(&its_view, view, sizeof *view);
    return outcome(
        cuTexObjectCreate(object, &its_resource, &its_sampling, view ? &its_view : NULL));
}

cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaTextureObject_t object) {
    CUDA_RESOURCE_DESC described;
    TRY(context_enter());
    TRY(cuTexObjectGetResourceDesc(&described, object));
    return resource_from_driver(&described, resource);
}

cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *sampling,
                                            cudaTextureObject_t object) {
    struct cudaResourceDesc resource;
    struct cudaChannelFormatDesc format;
    CUDA_TEXTURE_DESC described;
    REQUIRE(sampling, cudaErrorInvalidValue);
    TRY(cudaGetTextureObjectResourceDesc(&resource, object));
    TRY(resource_format(&resource, &format));
    TRY(cuTexObjectGetTextureDesc(&described, object));
    bool normalized = can_normalize(format) && !(described.flags & CU_TRSF_READ_AS_INTEGER);
    *sampling = (struct cudaTextureDesc){
        .filterMode = (enum cudaTextureFilterMode)described.filterMode,
        .readMode = normalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
        .sRGB = !!(described.flags & CU_TRSF_SRGB),
        .normalizedCoords = !!(described.flags & CU_TRSF_NORMALIZED_COORDINATES),
        .maxAnisotropy = described.maxAnisotropy,
        .mipmapFilterMode = (enum cudaTextureFilterMode)described.mipmapFilterMode,
        .mipmapLevelBias = described.mipmapLevelBias,
        .minMipmapLevelClamp = described.minMipmapLevelClamp,
        .maxMipmapLevelClamp = described.maxMipmapLevelClamp,
        .disableTrilinearOptimization =
            !!(described.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
        .seamlessCubemap = !!(described.flags & CU_TRSF_SEAMLESS_CUBEMAP),
    };
    memcpy(sampling->addressMode, described.addressMode, sizeof sampling->addressMode);
    memcpy(sampling->borderColor, described.borderColor, sizeof sampling->borderColor);
    return cudaSuccess;
}

cudaError_t cudaGetTextureObjectResourceViewDesc(struct cudaResourceViewDesc *view,
                                                 cudaTextureObject_t object) {
    CUDA_RESOURCE_VIEW_DESC described;
    TRY(context_enter());
    REQUIRE(view, cudaErrorInvalidValue);
    TRY(cuTexObjectGetResourceViewDesc(&described, object));
    memcpy(view, &described, sizeof *view);
    return cudaSuccess;
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *object,
                                    const struct cudaResourceDesc *resource) {
    CUDA_RESOURCE_DESC described;
    TRY(context_enter());
    TRY(resource_to_driver(resource, &described));
    return outcome(cuSurfObjectCreate(object, &described));
}

cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaSurfaceObject_t object) {
    CUDA_RESOURCE_DESC described;
    TRY(context_enter());
    TRY(cuSurfObjectGetResourceDesc(&described, object));
    return resource_from_driver(&described, resource);
}
