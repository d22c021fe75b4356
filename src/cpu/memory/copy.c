// The API's copies and fills, each put in the most general form.
#include "cpu/memory/transfer.h"

#include "cpu/graph/capture.h"

#include <string.h>

#define HOST(side, pointer) .side##MemoryType = CU_MEMORYTYPE_HOST, .side##Host = (pointer)
#define DEVICE(side, pointer) .side##MemoryType = CU_MEMORYTYPE_DEVICE, .side##Device = (pointer)
#define UNIFIED(side, pointer) .side##MemoryType = CU_MEMORYTYPE_UNIFIED, .side##Device = (pointer)
#define ARRAY(side, array, offset)                                                                 \
    .side##MemoryType = CU_MEMORYTYPE_ARRAY, .side##Array = (array), .side##XInBytes = (offset)
#define ROW(size, ...)                                                                             \
    &(CUDA_MEMCPY3D){__VA_ARGS__, .WidthInBytes = (size), .Height = 1, .Depth = 1}

// Defines a function and its twin that takes a stream; both call `submit` with `description`.
#define WITH_ASYNC(name, async_name, submit, description, ...)                                     \
    CUresult name(__VA_ARGS__) { return submit(description, NULL, false); }                        \
    CUresult async_name(__VA_ARGS__, CUstream stream) { return submit(description, stream, true); }

WITH_ASYNC(cuMemcpy, cuMemcpyAsync, transfer_copy,
           (ROW(size, UNIFIED(dst, to), UNIFIED(src, from))), CUdeviceptr to, CUdeviceptr from,
           size_t size)
WITH_ASYNC(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2, transfer_copy,
           (ROW(size, DEVICE(dst, to), HOST(src, from))), CUdeviceptr to, const void *from,
           size_t size)
WITH_ASYNC(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2, transfer_copy,
           (ROW(size, HOST(dst, to), DEVICE(src, from))), void *to, CUdeviceptr from, size_t size)
WITH_ASYNC(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, transfer_copy,
           (ROW(size, DEVICE(dst, to), DEVICE(src, from))), CUdeviceptr to, CUdeviceptr from,
           size_t size)
WITH_ASYNC(cuMemcpyHtoA_v2, cuMemcpyHtoAAsync_v2, transfer_copy,
           (ROW(size, ARRAY(dst, to, offset), HOST(src, from))), CUarray to, size_t offset,
           const void *from, size_t size)
WITH_ASYNC(cuMemcpyAtoH_v2, cuMemcpyAtoHAsync_v2, transfer_copy,
           (ROW(size, HOST(dst, to), ARRAY(src, from, offset))), void *to, CUarray from,
           size_t offset, size_t size)

CUresult cuMemcpyDtoA_v2(CUarray to, size_t offset, CUdeviceptr from, size_t size) {
    return cuMemcpy3D_v2(ROW(size, ARRAY(dst, to, offset), DEVICE(src, from)));
}

CUresult cuMemcpyAtoD_v2(CUdeviceptr to, CUarray from, size_t offset, size_t size) {
    return cuMemcpy3D_v2(ROW(size, DEVICE(dst, to), ARRAY(src, from, offset)));
}

CUresult cuMemcpyAtoA_v2(CUarray to, size_t to_offset, CUarray from, size_t from_offset,
                         size_t size) {
    return cuMemcpy3D_v2(ROW(size, ARRAY(dst, to, to_offset), ARRAY(src, from, from_offset)));
}

static CUresult check_not_capturing(CUstream stream) {
    ENTER_STREAM(stream);
    return capture_forbid_on_stream(stream);
}

// All contexts share one address space.
CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                      CUcontext from_context, size_t size) {
    REQUIRE_OR(to_context && from_context, CUDA_ERROR_INVALID_CONTEXT);
    return cuMemcpyDtoD_v2(to, from, size);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                           CUcontext from_context, size_t size, CUstream stream) {
    REQUIRE_OR(to_context && from_context, CUDA_ERROR_INVALID_CONTEXT);
    TRY(check_not_capturing(stream));
    return cuMemcpyDtoDAsync_v2(to, from, size, stream);
}

static CUresult copy_plane(const CUDA_MEMCPY2D *plane, CUstream stream, bool is_async) {
    REQUIRE(plane);
#define SAME(field) .field = plane->field
#define SAME_END(side)                                                                             \
    SAME(side##XInBytes), SAME(side##Y), SAME(side##MemoryType), SAME(side##Host),                 \
        SAME(side##Device), SAME(side##Array), SAME(side##Pitch)
    CUDA_MEMCPY3D box = {SAME_END(src), SAME_END(dst), SAME(WidthInBytes), SAME(Height),
                         .Depth = 1};
    return transfer_copy(&box, stream, is_async);
}

static CUresult copy_between_peers(const CUDA_MEMCPY3D_PEER *copy, CUstream stream, bool is_async) {
    REQUIRE(copy);
    CUDA_MEMCPY3D box;
    memcpy(&box, copy, sizeof box);
    box.reserved0 = box.reserved1 = NULL;
    return transfer_copy(&box, stream, is_async);
}

WITH_ASYNC(cuMemcpy2D_v2, cuMemcpy2DAsync_v2, copy_plane, copy, const CUDA_MEMCPY2D *copy)
WITH_ASYNC(cuMemcpy3D_v2, cuMemcpy3DAsync_v2, transfer_copy, copy, const CUDA_MEMCPY3D *copy)
WITH_ASYNC(cuMemcpy3DPeer, cuMemcpy3DPeerAsync, copy_between_peers, copy,
           const CUDA_MEMCPY3D_PEER *copy)

CUresult cuMemcpy2DUnaligned_v2(const CUDA_MEMCPY2D *copy) { return cuMemcpy2D_v2(copy); }

#define FILLS(bits, Element)                                                                       \
    WITH_ASYNC(cuMemsetD##bits##_v2, cuMemsetD##bits##Async, transfer_fill,                        \
               (&(CUDA_MEMSET_NODE_PARAMS){to, 0, value, sizeof value, count, 1}), CUdeviceptr to, \
               Element value, size_t count)                                                        \
    WITH_ASYNC(cuMemsetD2D##bits##_v2, cuMemsetD2D##bits##Async, transfer_fill,                    \
               (&(CUDA_MEMSET_NODE_PARAMS){to, pitch, value, sizeof value, width, height}),        \
               CUdeviceptr to, size_t pitch, Element value, size_t width, size_t height)

FILLS(8, unsigned char)
FILLS(16, unsigned short)
FILLS(32, unsigned)
