// Copies of one run of bytes, and fills.
#include "runtime/copy.h"

#include "runtime/registry.h"

static cudaError_t copy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                        Order order) {
    TRY(context_enter());
    if (size == 0) return cudaSuccess;
    switch (kind) {
    case cudaMemcpyHostToDevice: return IN_ORDER(order, cuMemcpyHtoD, to_address(to), from, size);
    case cudaMemcpyDeviceToHost: return IN_ORDER(order, cuMemcpyDtoH, to, to_address(from), size);
    case cudaMemcpyDeviceToDevice:
        return IN_ORDER(order, cuMemcpyDtoD, to_address(to), to_address(from), size);
    case cudaMemcpyHostToHost:
    case cudaMemcpyDefault:
        return IN_ORDER(order, cuMemcpy, to_address(to), to_address(from), size);
    }
    return outcome(cudaErrorInvalidMemcpyDirection);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind) {
    return copy(to, from, size, kind, blocking());
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return copy(to, from, size, kind, in_stream(stream));
}

// A plain copy would move the same bytes, but would not wait for the work of both devices.
static cudaError_t copy_between(void *to, int to_device, const void *from, int from_device,
                                size_t size, Order order) {
    CUcontext to_context, from_context;
    TRY(context_enter());
    TRY(context_primary(to_device, &to_context));
    TRY(context_primary(from_device, &from_context));
    if (size == 0) return cudaSuccess;
    return IN_ORDER(order, cuMemcpyPeer, to_address(to), to_context, to_address(from), from_context,
                    size);
}

cudaError_t cudaMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t size) {
    return copy_between(to, toDevice, from, fromDevice, size, blocking());
}

cudaError_t cudaMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice,
                                size_t size, cudaStream_t stream) {
    return copy_between(to, toDevice, from, fromDevice, size, in_stream(stream));
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
    Variable variable;
    TRY(registry_variable(symbol, SYMBOL_VARIABLE, &variable));
    REQUIRE(pointer, cudaErrorInvalidValue);
    *pointer = to_pointer(variable.address);
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
    Variable variable;
    TRY(registry_variable(symbol, SYMBOL_VARIABLE, &variable));
    REQUIRE(size, cudaErrorInvalidValue);
    *size = variable.size;
    return cudaSuccess;
}

cudaError_t copy_locate(const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind,
                        enum cudaMemcpyKind with_host, void **pointer) {
    Variable variable;
    TRY(registry_variable(symbol, SYMBOL_VARIABLE, &variable));
    REQUIRE(offset <= variable.size && size <= variable.size - offset, cudaErrorInvalidValue);
    REQUIRE(kind == with_host || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
    *pointer = to_pointer(variable.address + offset);
    return cudaSuccess;
}

static cudaError_t copy_to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                                  enum cudaMemcpyKind kind, Order order) {
    void *to = NULL;
    if (size) TRY(copy_locate(symbol, size, offset, kind, cudaMemcpyHostToDevice, &to));
    return copy(to, from, size, kind, order);
}

static cudaError_t copy_from_symbol(void *to, const void *symbol, size_t size, size_t offset,
                                    enum cudaMemcpyKind kind, Order order) {
    void *from = NULL;
    if (size) TRY(copy_locate(symbol, size, offset, kind, cudaMemcpyDeviceToHost, &from));
    return copy(to, from, size, kind, order);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               enum cudaMemcpyKind kind) {
    return copy_to_symbol(symbol, from, size, offset, kind, blocking());
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_to_symbol(symbol, from, size, offset, kind, in_stream(stream));
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 enum cudaMemcpyKind kind) {
    return copy_from_symbol(to, symbol, size, offset, kind, blocking());
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_from_symbol(to, symbol, size, offset, kind, in_stream(stream));
}

static cudaError_t fill(void *to, int value, size_t size, Order order) {
    TRY(context_enter());
    return size ? IN_ORDER(order, cuMemsetD8, to_address(to), value, size) : cudaSuccess;
}

static cudaError_t fill_2d(void *to, size_t pitch, int value, size_t width, size_t height,
                           Order order) {
    TRY(context_enter());
    if (width == 0 || height == 0) return cudaSuccess;
    return IN_ORDER(order, cuMemsetD2D8, to_address(to), pitch, value, width, height);
}

static cudaError_t fill_3d(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                           Order order) {
    if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return context_enter();
    REQUIRE(extent.depth == 1 || extent.height <= to.ysize, cudaErrorInvalidValue);
    if (extent.height == to.ysize)
        return fill_2d(to.ptr, to.pitch, value, extent.width, extent.height * extent.depth, order);
    for (size_t z = 0; z < extent.depth; z++)
        TRY(fill_2d((char *)to.ptr + z * to.ysize * to.pitch, to.pitch, value, extent.width,
                    extent.height, order));
    return cudaSuccess;
}

cudaError_t cudaMemset(void *to, int value, size_t size) {
    return fill(to, value, size, blocking());
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t size, cudaStream_t stream) {
    return fill(to, value, size, in_stream(stream));
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height) {
    return fill_2d(to, pitch, value, width, height, blocking());
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return fill_2d(to, pitch, value, width, height, in_stream(stream));
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value, struct cudaExtent extent) {
    return fill_3d(to, value, extent, blocking());
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                              cudaStream_t stream) {
    return fill_3d(to, value, extent, in_stream(stream));
}
