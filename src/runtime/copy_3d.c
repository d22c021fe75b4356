// Copies of rectangles and boxes, and all copies that touch an array. Each becomes the driver's
// 3-D copy.
#include "runtime/array.h"
#include "runtime/copy.h"

// Where each kind of copy takes linear memory to be.
static const struct {
    CUmemorytype from, to;
} memory_types[] = {
    [cudaMemcpyHostToHost] = {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_HOST},
    [cudaMemcpyHostToDevice] = {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE},
    [cudaMemcpyDeviceToHost] = {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST},
    [cudaMemcpyDeviceToDevice] = {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_DEVICE},
    [cudaMemcpyDefault] = {CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED},
};

static cudaError_t check_end(CopyEnd end, struct cudaExtent extent) {
    if (end.is_array) return end.array ? cudaSuccess : outcome(cudaErrorInvalidResourceHandle);
    if (extent.height > 1 || extent.depth > 1)
        REQUIRE(extent.width <= end.pitch, cudaErrorInvalidPitchValue);
    if (extent.depth > 1) REQUIRE(extent.height <= end.height, cudaErrorInvalidPitchValue);
    return cudaSuccess;
}

// The driver's structure has each field twice, as srcPitch and dstPitch.
#define DESCRIBE_END(side, end, type)                                                              \
    .side##MemoryType = (end).is_array ? CU_MEMORYTYPE_ARRAY : (type),                             \
    .side##Array = (CUarray)(end).array,                                                           \
    .side##Host = (type) == CU_MEMORYTYPE_HOST ? (void *)(end).pointer : NULL,                     \
    .side##Device = (type) == CU_MEMORYTYPE_HOST ? 0 : to_address((end).pointer),                  \
    .side##Pitch = (end).pitch, .side##Height = (end).height, .side##XInBytes = (end).position.x,  \
    .side##Y = (end).position.y, .side##Z = (end).position.z

#define READ_END(side, described, element_size, copy)                                              \
    do {                                                                                           \
        bool is_array_ = (described)->side##MemoryType == CU_MEMORYTYPE_ARRAY;                     \
        bool on_host_ = (described)->side##MemoryType == CU_MEMORYTYPE_HOST;                       \
        (copy)->side##Pos =                                                                        \
            (struct cudaPos){(described)->side##XInBytes / (is_array_ ? (element_size) : 1),       \
                             (described)->side##Y, (described)->side##Z};                          \
        if (is_array_)                                                                             \
            (copy)->side##Array = (cudaArray_t)(described)->side##Array;                           \
        else                                                                                       \
            (copy)->side##Ptr =                                                                    \
                (struct cudaPitchedPtr){on_host_ ? (void *)(described)->side##Host                 \
                                                 : to_pointer((described)->side##Device),          \
                                        (described)->side##Pitch, 0, (described)->side##Height};   \
    } while (0)

cudaError_t copy_describe(CopyEnd to, CopyEnd from, struct cudaExtent extent,
                          enum cudaMemcpyKind kind, CUDA_MEMCPY3D *described) {
    REQUIRE(kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
    CUmemorytype from_type = memory_types[kind].from, to_type = memory_types[kind].to;
    TRY(check_end(from, extent));
    TRY(check_end(to, extent));
    *described = (CUDA_MEMCPY3D){
        DESCRIBE_END(src, from, from_type),
        DESCRIBE_END(dst, to, to_type),
        .WidthInBytes = extent.width,
        .Height = extent.height,
        .Depth = extent.depth,
    };
    return cudaSuccess;
}

// The unit of a 3-D copy's width: the element of its arrays, or a byte if it has none.
static cudaError_t unit_of(cudaArray_const_t to, cudaArray_const_t from, size_t *unit) {
    ArrayShape to_shape = {.element_size = 1}, from_shape = to_shape;
    if (to) TRY(array_shape(to, &to_shape));
    if (from) TRY(array_shape(from, &from_shape));
    REQUIRE(!to || !from || to_shape.element_size == from_shape.element_size,
            cudaErrorInvalidValue);
    *unit = to ? to_shape.element_size : from_shape.element_size;
    return cudaSuccess;
}

static CopyEnd end_of(cudaArray_const_t array, struct cudaPitchedPtr linear,
                      struct cudaPos position, size_t unit) {
    if (!array) return (CopyEnd){linear.ptr, linear.pitch, linear.ysize, .position = position};
    position.x *= unit;
    return (CopyEnd){.is_array = true, .array = array, .position = position};
}

cudaError_t copy_describe_3d(const struct cudaMemcpy3DParms *copy, CUDA_MEMCPY3D *described) {
    REQUIRE(copy, cudaErrorInvalidValue);
    REQUIRE(!copy->srcArray != !copy->srcPtr.ptr && !copy->dstArray != !copy->dstPtr.ptr,
            cudaErrorInvalidValue);
    size_t unit;
    TRY(unit_of(copy->dstArray, copy->srcArray, &unit));
    struct cudaExtent extent = copy->extent;
    extent.width *= unit;
    return copy_describe(end_of(copy->dstArray, copy->dstPtr, copy->dstPos, unit),
                         end_of(copy->srcArray, copy->srcPtr, copy->srcPos, unit), extent,
                         copy->kind, described);
}

static enum cudaMemcpyKind kind_of(CUmemorytype to, CUmemorytype from) {
    if (to == CU_MEMORYTYPE_UNIFIED || from == CU_MEMORYTYPE_UNIFIED) return cudaMemcpyDefault;
    if (from == CU_MEMORYTYPE_HOST)
        return to == CU_MEMORYTYPE_HOST ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice;
    return to == CU_MEMORYTYPE_HOST ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

cudaError_t copy_read_3d(const CUDA_MEMCPY3D *described, struct cudaMemcpy3DParms *copy) {
    CUmemorytype to = described->dstMemoryType, from = described->srcMemoryType;
    size_t unit;
    TRY(unit_of(to == CU_MEMORYTYPE_ARRAY ? (cudaArray_t)described->dstArray : NULL,
                from == CU_MEMORYTYPE_ARRAY ? (cudaArray_t)described->srcArray : NULL, &unit));
    *copy = (struct cudaMemcpy3DParms){
        .extent = {described->WidthInBytes / unit, described->Height, described->Depth},
        .kind = kind_of(to, from),
    };
    READ_END(src, described, unit, copy);
    READ_END(dst, described, unit, copy);
    return cudaSuccess;
}

static bool is_empty(struct cudaExtent extent) {
    return !extent.width || !extent.height || !extent.depth;
}

static cudaError_t copy_3d(const struct cudaMemcpy3DParms *copy, Order order) {
    CUDA_MEMCPY3D described;
    TRY(context_enter());
    REQUIRE(copy, cudaErrorInvalidValue);
    if (is_empty(copy->extent)) return cudaSuccess;
    TRY(copy_describe_3d(copy, &described));
    return IN_ORDER(order, cuMemcpy3D, &described);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy) { return copy_3d(copy, blocking()); }

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream) {
    return copy_3d(copy, in_stream(stream));
}

// The form for peers has each end's context in a word that the plain one reserves.
SAME_LAYOUT(CUDA_MEMCPY3D, CUDA_MEMCPY3D_PEER);

static cudaError_t copy_3d_between(const struct cudaMemcpy3DPeerParms *peers, Order order) {
    REQUIRE(peers, cudaErrorInvalidValue);
    CUcontext to_context, from_context;
    TRY(context_enter());
    TRY(context_primary(peers->srcDevice, &from_context));
    TRY(context_primary(peers->dstDevice, &to_context));
    if (is_empty(peers->extent)) return cudaSuccess;
    struct cudaMemcpy3DParms copy = {peers->srcArray, peers->srcPos,    peers->srcPtr,
                                     peers->dstArray, peers->dstPos,    peers->dstPtr,
                                     peers->extent,   cudaMemcpyDefault};
    union {
        CUDA_MEMCPY3D plain;
        CUDA_MEMCPY3D_PEER between;
    } described;
    TRY(copy_describe_3d(&copy, &described.plain));
    described.between.srcContext = from_context;
    described.between.dstContext = to_context;
    return IN_ORDER(order, cuMemcpy3DPeer, &described.between);
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *copy) {
    return copy_3d_between(copy, blocking());
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *copy, cudaStream_t stream) {
    return copy_3d_between(copy, in_stream(stream));
}

static CopyEnd linear(const void *pointer, size_t pitch) {
    return (CopyEnd){.pointer = pointer, .pitch = pitch};
}

static CopyEnd in_array(cudaArray_const_t array, size_t x, size_t y) {
    return (CopyEnd){.is_array = true, .array = array, .position = {x, y, 0}};
}

static cudaError_t copy_2d(CopyEnd to, CopyEnd from, size_t width, size_t height,
                           enum cudaMemcpyKind kind, Order order) {
    CUDA_MEMCPY3D described;
    TRY(context_enter());
    if (width == 0 || height == 0) return cudaSuccess;
    to.height = from.height = height;
    TRY(copy_describe(to, from, (struct cudaExtent){width, height, 1}, kind, &described));
    REQUIRE(!to.is_array || memory_types[kind].to != CU_MEMORYTYPE_HOST,
            cudaErrorInvalidMemcpyDirection);
    REQUIRE(!from.is_array || memory_types[kind].from != CU_MEMORYTYPE_HOST,
            cudaErrorInvalidMemcpyDirection);
    return IN_ORDER(order, cuMemcpy3D, &described);
}

cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind) {
    return copy_2d(linear(to, toPitch), linear(from, fromPitch), width, height, kind, blocking());
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return copy_2d(linear(to, toPitch), linear(from, fromPitch), width, height, kind,
                   in_stream(stream));
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, enum cudaMemcpyKind kind) {
    return copy_2d(in_array(to, x, y), linear(from, pitch), width, height, kind, blocking());
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height,
                                     enum cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_2d(in_array(to, x, y), linear(from, pitch), width, height, kind, in_stream(stream));
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, enum cudaMemcpyKind kind) {
    return copy_2d(linear(to, pitch), in_array(from, x, y), width, height, kind, blocking());
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height,
                                       enum cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_2d(linear(to, pitch), in_array(from, x, y), width, height, kind, in_stream(stream));
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                     size_t fromX, size_t fromY, size_t width, size_t height,
                                     enum cudaMemcpyKind kind) {
    return copy_2d(in_array(to, toX, toY), in_array(from, fromX, fromY), width, height, kind,
                   blocking());
}

// The oldest copies treat an array as one run of bytes that wraps at the end of each row.
typedef struct Cursor {
    CopyEnd end;
    size_t row_size; // 0 in linear memory, which has no rows of its own
} Cursor;

static cudaError_t cursor_start(Cursor *cursor, CopyEnd end, size_t size) {
    *cursor = (Cursor){.end = end};
    if (!end.is_array) return cudaSuccess;
    ArrayShape shape;
    TRY(array_shape(end.array, &shape));
    size_t row_size = cursor->row_size = shape.extent.width * shape.element_size;
    size_t rows = shape.extent.height ? shape.extent.height : 1;
    REQUIRE(end.position.x < row_size && end.position.y < rows &&
                size <= (rows - end.position.y) * row_size - end.position.x,
            cudaErrorInvalidValue);
    return cudaSuccess;
}

static size_t cursor_limit(const Cursor *cursor, size_t width) {
    size_t rest = cursor->row_size - cursor->end.position.x;
    return cursor->row_size && rest < width ? rest : width;
}

static bool cursor_takes_rows(const Cursor *cursor, size_t width) {
    return !cursor->row_size || cursor->row_size == width;
}

static void cursor_advance(Cursor *cursor, size_t size) {
    CopyEnd *end = &cursor->end;
    if (end->is_array) {
        end->position.y += (end->position.x + size) / cursor->row_size;
        end->position.x = (end->position.x + size) % cursor->row_size;
    } else {
        end->pointer = (const char *)end->pointer + size;
    }
}

static cudaError_t copy_wrapping(CopyEnd to_end, CopyEnd from_end, size_t size,
                                 enum cudaMemcpyKind kind, Order order) {
    Cursor to, from;
    TRY(context_enter());
    if (size == 0) return cudaSuccess;
    TRY(cursor_start(&to, to_end, size));
    TRY(cursor_start(&from, from_end, size));
    while (size) {
        size_t width = cursor_limit(&to, cursor_limit(&from, size));
        size_t height =
            cursor_takes_rows(&to, width) && cursor_takes_rows(&from, width) ? size / width : 1;
        to.end.pitch = from.end.pitch = width;
        TRY(copy_2d(to.end, from.end, width, height, kind, order));
        cursor_advance(&to, width * height);
        cursor_advance(&from, width * height);
        size -= width * height;
    }
    return cudaSuccess;
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
                              enum cudaMemcpyKind kind) {
    return copy_wrapping(in_array(to, x, y), linear(from, 0), size, kind, blocking());
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                   size_t size, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_wrapping(in_array(to, x, y), linear(from, 0), size, kind, in_stream(stream));
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                                enum cudaMemcpyKind kind) {
    return copy_wrapping(linear(to, 0), in_array(from, x, y), size, kind, blocking());
}

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t size, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_wrapping(linear(to, 0), in_array(from, x, y), size, kind, in_stream(stream));
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                   size_t fromX, size_t fromY, size_t size,
                                   enum cudaMemcpyKind kind) {
    return copy_wrapping(in_array(to, toX, toY), in_array(from, fromX, fromY), size, kind,
                         blocking());
}
