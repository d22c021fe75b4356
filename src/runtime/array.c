#include "runtime/array.h"

#include "base/arena.h"

static const struct {
    enum cudaChannelFormatKind kind;
    int bits;
    CUarray_format channel;
} channels[] = {
    {cudaChannelFormatKindUnsigned, 8, CU_AD_FORMAT_UNSIGNED_INT8},
    {cudaChannelFormatKindUnsigned, 16, CU_AD_FORMAT_UNSIGNED_INT16},
    {cudaChannelFormatKindUnsigned, 32, CU_AD_FORMAT_UNSIGNED_INT32},
    {cudaChannelFormatKindSigned, 8, CU_AD_FORMAT_SIGNED_INT8},
    {cudaChannelFormatKindSigned, 16, CU_AD_FORMAT_SIGNED_INT16},
    {cudaChannelFormatKindSigned, 32, CU_AD_FORMAT_SIGNED_INT32},
    {cudaChannelFormatKindFloat, 16, CU_AD_FORMAT_HALF},
    {cudaChannelFormatKindFloat, 32, CU_AD_FORMAT_FLOAT},
};

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind) {
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

cudaError_t format_to_driver(const struct cudaChannelFormatDesc *format, CUarray_format *channel,
                             unsigned *count) {
    REQUIRE(format, cudaErrorInvalidValue);
    // One, two or four channels of one size.
    int bits = format->x;
    *count = format->w ? 4 : format->y ? 2 : 1;
    REQUIRE(format->y == (*count > 1 ? bits : 0) && format->z == (*count > 2 ? bits : 0) &&
                format->w == format->z,
            cudaErrorInvalidChannelDescriptor);
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        *channel = channels[i].channel;
        if (channels[i].kind == format->f && channels[i].bits == bits) return cudaSuccess;
    }
    return outcome(cudaErrorInvalidChannelDescriptor);
}

cudaError_t format_from_driver(CUarray_format channel, unsigned count,
                               struct cudaChannelFormatDesc *format) {
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        if (channels[i].channel != channel) continue;
        int bits = channels[i].bits, second = count > 1 ? bits : 0, others = count > 2 ? bits : 0;
        *format = (struct cudaChannelFormatDesc){bits, second, others, others, channels[i].kind};
        return cudaSuccess;
    }
    return outcome(cudaErrorInvalidChannelDescriptor);
}

cudaError_t array_shape(cudaArray_const_t array, ArrayShape *shape) {
    CUDA_ARRAY3D_DESCRIPTOR described;
    TRY(context_enter());
    TRY(cuArray3DGetDescriptor(&described, (CUarray)array));
    TRY(format_from_driver(described.Format, described.NumChannels, &shape->format));
    shape->element_size = shape->format.x / CHAR_BIT * described.NumChannels;
    shape->extent = (struct cudaExtent){described.Width, described.Height, described.Depth};
    shape->flags = described.Flags;
    return cudaSuccess;
}

cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *format, struct cudaExtent *extent,
                             unsigned *flags, cudaArray_t array) {
    ArrayShape shape;
    TRY(array_shape(array, &shape));
    if (format) *format = shape.format;
    if (extent) *extent = shape.extent;
    if (flags) *flags = shape.flags;
    return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *format, cudaArray_const_t array) {
    REQUIRE(format, cudaErrorInvalidValue);
    return cudaArrayGetInfo(format, NULL, NULL, (cudaArray_t)array);
}

static cudaError_t describe(const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
                            unsigned flags, CUDA_ARRAY3D_DESCRIPTOR *described) {
    TRY(context_enter());
    CUarray_format channel;
    unsigned count;
    TRY(format_to_driver(format, &channel, &count));
    *described =
        (CUDA_ARRAY3D_DESCRIPTOR){extent.width, extent.height, extent.depth, channel, count, flags};
    return cudaSuccess;
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                              struct cudaExtent extent, unsigned flags) {
    CUDA_ARRAY3D_DESCRIPTOR described;
    TRY(describe(format, extent, flags, &described));
    return outcome(cuArray3DCreate((CUarray *)array, &described));
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                            size_t width, size_t height, unsigned flags) {
    REQUIRE(!(flags & (cudaArrayLayered | cudaArrayCubemap)), cudaErrorInvalidValue);
    return cudaMalloc3DArray(array, format, (struct cudaExtent){width, height, 0}, flags);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                     const struct cudaChannelFormatDesc *format,
                                     struct cudaExtent extent, unsigned levels, unsigned flags) {
    CUDA_ARRAY3D_DESCRIPTOR described;
    TRY(describe(format, extent, flags, &described));
    return outcome(cuMipmappedArrayCreate((CUmipmappedArray *)mipmap, &described, levels));
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    TRY(context_enter());
    return array ? outcome(cuArrayDestroy((CUarray)array)) : cudaSuccess;
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
    TRY(context_enter());
    return mipmap ? outcome(cuMipmappedArrayDestroy((CUmipmappedArray)mipmap)) : cudaSuccess;
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *width,
                                                 const struct cudaChannelFormatDesc *format,
                                                 int device) {
    CUarray_format channel;
    unsigned count;
    TRY(device_check(device));
    TRY(format_to_driver(format, &channel, &count));
    return outcome(cuDeviceGetTexture1DLinearMaxWidth(width, channel, count, device));
}
