// Arrays and their element formats. A cudaArray_t is the driver's CUarray.
#ifndef HEDDLE_RUNTIME_ARRAY_H
#define HEDDLE_RUNTIME_ARRAY_H

#include "runtime/runtime.h"

typedef struct ArrayShape {
    struct cudaChannelFormatDesc format;
    size_t element_size;
    struct cudaExtent extent;
    unsigned flags;
} ArrayShape;

cudaError_t array_shape(cudaArray_const_t array, ArrayShape *shape);

cudaError_t format_to_driver(const struct cudaChannelFormatDesc *format, CUarray_format *channel,
                             unsigned *count);
cudaError_t format_from_driver(CUarray_format channel, unsigned count,
                               struct cudaChannelFormatDesc *format);

#endif
