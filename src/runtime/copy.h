// Copies as the driver describes them, for streams and for graphs.
#ifndef HEDDLE_RUNTIME_COPY_H
#define HEDDLE_RUNTIME_COPY_H

#include "runtime/order.h"

// One end of a copy: linear memory or an array. Its x counts bytes.
typedef struct CopyEnd {
    const void *pointer;
    size_t pitch, height;
    bool is_array;
    cudaArray_const_t array;
    struct cudaPos position;
} CopyEnd;

// The extent's width counts bytes.
cudaError_t copy_describe(CopyEnd to, CopyEnd from, struct cudaExtent extent,
                          enum cudaMemcpyKind kind, CUDA_MEMCPY3D *described);
cudaError_t copy_describe_3d(const struct cudaMemcpy3DParms *copy, CUDA_MEMCPY3D *described);
cudaError_t copy_read_3d(const CUDA_MEMCPY3D *described, struct cudaMemcpy3DParms *copy);

// Checks a copy of `size` bytes to or from a variable, and finds where in it they start.
// `with_host` is the kind that joins the variable with the host in the copy's direction.
cudaError_t copy_locate(const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind,
                        enum cudaMemcpyKind with_host, void **pointer);

#endif
