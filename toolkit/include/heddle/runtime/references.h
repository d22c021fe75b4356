// Part of cuda_runtime.h in a CUDA file: the texture<> and surface<> variables of CUDA 11.
//
// The host sees a description that the program fills in. The device sees a texture or surface
// object, which binding stores. Newer programs may have a `texture` or `surface` of their own, so
// the compiler looks in __heddle::references for a name only when it finds that name nowhere else.
#pragma clang system_header

namespace __heddle {
namespace references {

template <class Texel, int Shape = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type, aligned(8))) texture : textureReference {
#ifndef __CUDA_ARCH__
    texture(int is_normalized = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
            cudaTextureAddressMode address = cudaAddressModeClamp,
            cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>())
        : textureReference{is_normalized, filter, {address, address, address}, format} {
        __cudaReserved[0] = Mode;
    }
#else
    template <class... Settings>
    __host__ __device__ constexpr texture(Settings...) : textureReference{} {}
#endif
};

template <class Unused, int Shape = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type, aligned(8))) surface : surfaceReference {};

} // namespace references

template <class Reference>
__HEDDLE_DEVICE unsigned long long object_of(const Reference &reference) {
    return *reinterpret_cast<const unsigned long long *>(&reference);
}

template <int count> struct floats;
template <> struct floats<1> : enable_if<true, float1> {};
template <> struct floats<2> : enable_if<true, float2> {};
template <> struct floats<4> : enable_if<true, float4> {};

// What a fetch returns.
template <class Texel, cudaTextureReadMode, class Component = typename texel<Texel>::Component>
struct read_as : enable_if<true, Texel> {};
template <class Texel, class Component>
struct read_as<Texel, cudaReadModeNormalizedFloat, Component>
    : floats<sizeof(Texel) / sizeof(Component)> {};
template <class Texel>
struct read_as<Texel, cudaReadModeNormalizedFloat, Texel> : enable_if<true, float> {};

// What a gather returns.
template <class Component> struct four_of;
template <> struct four_of<char> : enable_if<true, char4> {};
template <> struct four_of<signed char> : enable_if<true, char4> {};
template <> struct four_of<unsigned char> : enable_if<true, uchar4> {};
template <> struct four_of<short> : enable_if<true, short4> {};
template <> struct four_of<unsigned short> : enable_if<true, ushort4> {};
template <> struct four_of<int> : enable_if<true, int4> {};
template <> struct four_of<unsigned> : enable_if<true, uint4> {};
template <> struct four_of<float> : enable_if<true, float4> {};

template <class Texel, cudaTextureReadMode Mode>
using gathered =
    typename four_of<typename texel<typename read_as<Texel, Mode>::type>::Component>::type;

} // namespace __heddle

#define __HEDDLE_TEXTURE_TEMPLATE template <class Texel, int Shape, cudaTextureReadMode Mode>
#define __HEDDLE_TEXTURE const __heddle::references::texture<Texel, Shape, Mode> &reference
#define __HEDDLE_SURFACE const __heddle::references::surface<void, Shape> &reference

// Binding. Without a format, linear memory has the texture's, and an array has its own.

__HEDDLE_TEXTURE_TEMPLATE cudaError_t cudaBindTexture(size_t *offset, __HEDDLE_TEXTURE,
                                                      const void *pointer,
                                                      const cudaChannelFormatDesc &format,
                                                      size_t size = UINT_MAX) {
    return ::cudaBindTexture(offset, &reference, pointer, &format, size);
}
__HEDDLE_TEXTURE_TEMPLATE cudaError_t cudaBindTexture(size_t *offset, __HEDDLE_TEXTURE,
                                                      const void *pointer, size_t size = UINT_MAX) {
    return ::cudaBindTexture(offset, &reference, pointer, &reference.channelDesc, size);
}
__HEDDLE_TEXTURE_TEMPLATE cudaError_t cudaBindTexture2D(size_t *offset, __HEDDLE_TEXTURE,
                                                        const void *pointer,
                                                        const cudaChannelFormatDesc &format,
                                                        size_t width, size_t height, size_t pitch) {
    return ::cudaBindTexture2D(offset, &reference, pointer, &format, width, height, pitch);
}
__HEDDLE_TEXTURE_TEMPLATE cudaError_t cudaBindTexture2D(size_t *offset, __HEDDLE_TEXTURE,
                                                        const void *pointer, size_t width,
                                                        size_t height, size_t pitch) {
    return ::cudaBindTexture2D(offset, &reference, pointer, &reference.channelDesc, width, height,
                               pitch);
}
__HEDDLE_TEXTURE_TEMPLATE cudaError_t cudaBindTextureToArray(__HEDDLE_TEXTURE,
                                                             cudaArray_const_t array,
                                                             const cudaChannelFormatDesc &format) {
    return ::cudaBindTextureToArray(&reference, array, &format);
}
__HEDDLE_TEXTURE_TEMPLATE cudaError_t cudaBindTextureToArray(__HEDDLE_TEXTURE,
                                                             cudaArray_const_t array) {
    return ::cudaBindTextureToArray(&reference, array, nullptr);
}
__HEDDLE_TEXTURE_TEMPLATE cudaError_t cudaBindTextureToMipmappedArray(
    __HEDDLE_TEXTURE, cudaMipmappedArray_const_t mipmap, const cudaChannelFormatDesc &format) {
    return ::cudaBindTextureToMipmappedArray(&reference, mipmap, &format);
}
__HEDDLE_TEXTURE_TEMPLATE cudaError_t
cudaBindTextureToMipmappedArray(__HEDDLE_TEXTURE, cudaMipmappedArray_const_t mipmap) {
    return ::cudaBindTextureToMipmappedArray(&reference, mipmap, nullptr);
}
__HEDDLE_TEXTURE_TEMPLATE cudaError_t cudaUnbindTexture(__HEDDLE_TEXTURE) {
    return ::cudaUnbindTexture(&reference);
}
__HEDDLE_TEXTURE_TEMPLATE cudaError_t cudaGetTextureAlignmentOffset(size_t *offset,
                                                                    __HEDDLE_TEXTURE) {
    return ::cudaGetTextureAlignmentOffset(offset, &reference);
}
template <int Shape>
cudaError_t cudaBindSurfaceToArray(__HEDDLE_SURFACE, cudaArray_const_t array,
                                   const cudaChannelFormatDesc &format) {
    return ::cudaBindSurfaceToArray(&reference, array, &format);
}
template <int Shape> cudaError_t cudaBindSurfaceToArray(__HEDDLE_SURFACE, cudaArray_const_t array) {
    return ::cudaBindSurfaceToArray(&reference, array, nullptr);
}

// Each access is the one of that name on an object.

#define __HEDDLE_FETCH(name)                                                                       \
    template <class Texel, int Shape, cudaTextureReadMode Mode, class... Place>                    \
    __HEDDLE_DEVICE typename __heddle::read_as<Texel, Mode>::type name(__HEDDLE_TEXTURE,           \
                                                                       Place... place) {           \
        return name<typename __heddle::read_as<Texel, Mode>::type>(__heddle::object_of(reference), \
                                                                   place...);                      \
    }
#define __HEDDLE_FETCHES(name)                                                                     \
    __HEDDLE_FETCH(name) __HEDDLE_FETCH(name##Lod) __HEDDLE_FETCH(name##Grad)

__HEDDLE_TEXTURE_TEMPLATE __HEDDLE_DEVICE __heddle::gathered<Texel, Mode>
tex2Dgather(__HEDDLE_TEXTURE, float x, float y, int component = 0) {
    return tex2Dgather<__heddle::gathered<Texel, Mode>>(__heddle::object_of(reference), x, y,
                                                        component);
}

#define __HEDDLE_ACCESSES(name)                                                                    \
    template <class Element, int Shape, class... Place>                                            \
    __HEDDLE_DEVICE Element name##read(__HEDDLE_SURFACE, Place... place) {                         \
        return name##read<Element>(__heddle::object_of(reference), place...);                      \
    }                                                                                              \
    template <class Element, int Shape, class... Place>                                            \
    __HEDDLE_DEVICE void name##read(Element *to, __HEDDLE_SURFACE, Place... place) {               \
        *to = name##read<Element>(__heddle::object_of(reference), place...);                       \
    }                                                                                              \
    template <class Element, int Shape, class... Place>                                            \
    __HEDDLE_DEVICE void name##write(Element element, __HEDDLE_SURFACE, Place... place) {          \
        name##write(element, __heddle::object_of(reference), place...);                            \
    }

// clang-format off
__HEDDLE_FETCH(tex1Dfetch)
__HEDDLE_FETCHES(tex1D)
__HEDDLE_FETCHES(tex2D)
__HEDDLE_FETCHES(tex3D)
__HEDDLE_FETCHES(tex1DLayered)
__HEDDLE_FETCHES(tex2DLayered)
__HEDDLE_FETCHES(texCubemap)
__HEDDLE_FETCHES(texCubemapLayered)
__HEDDLE_ACCESSES(surf1D)
__HEDDLE_ACCESSES(surf2D)
__HEDDLE_ACCESSES(surf3D)
__HEDDLE_ACCESSES(surf1DLayered)
__HEDDLE_ACCESSES(surf2DLayered)
__HEDDLE_ACCESSES(surfCubemap)
__HEDDLE_ACCESSES(surfCubemapLayered)
// clang-format on

#undef __HEDDLE_ACCESSES
#undef __HEDDLE_FETCHES
#undef __HEDDLE_FETCH
#undef __HEDDLE_SURFACE
#undef __HEDDLE_TEXTURE
#undef __HEDDLE_TEXTURE_TEMPLATE
