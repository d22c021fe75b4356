// Reads and writes through surface objects. The x coordinate counts bytes.
#ifndef HEDDLE_SURFACE_H
#define HEDDLE_SURFACE_H

#include <surface_types.h>

namespace __heddle {

// A surface holds plain bytes, so only an element's size picks the instruction.
template <class Element> union surface_bits {
    unsigned short half_word;
    unsigned words[4];
    static_assert(sizeof(Element) <= 16 && (sizeof(Element) & (sizeof(Element) - 1)) == 0,
                  "a surface's element has 1, 2, 4, 8 or 16 bytes");
};

} // namespace __heddle

#define __HEDDLE_SURFACE_LOAD(form, mode, place, registers, inputs, ...)                           \
    asm volatile("suld.b." form mode " {" registers "}, [%[surface], {" place "}];"                \
                 : __VA_ARGS__                                                                     \
                 : __HEDDLE_LIST inputs                                                            \
                 : "memory")
#define __HEDDLE_SURFACE_STORE(form, mode, place, registers, inputs, ...)                          \
    asm volatile("sust.b." form mode " [%[surface], {" place "}], {" registers "};"                \
                 :                                                                                 \
                 : __VA_ARGS__, __HEDDLE_LIST inputs                                               \
                 : "memory")

#define __HEDDLE_BY_SIZE(ACCESS, io, geometry, mode, place, inputs)                                \
    if (sizeof(Element) == 1)                                                                      \
        ACCESS(geometry ".b8", mode, place, "%0", inputs, io "h"(bits.half_word));                 \
    else if (sizeof(Element) == 2)                                                                 \
        ACCESS(geometry ".b16", mode, place, "%0", inputs, io "h"(bits.half_word));                \
    else if (sizeof(Element) == 4)                                                                 \
        ACCESS(geometry ".b32", mode, place, "%0", inputs, io "r"(bits.words[0]));                 \
    else if (sizeof(Element) == 8)                                                                 \
        ACCESS(geometry ".v2.b32", mode, place, "%0, %1", inputs, io "r"(bits.words[0]),           \
               io "r"(bits.words[1]));                                                             \
    else                                                                                           \
        ACCESS(geometry ".v4.b32", mode, place, "%0, %1, %2, %3", inputs, io "r"(bits.words[0]),   \
               io "r"(bits.words[1]), io "r"(bits.words[2]), io "r"(bits.words[3]));
#define __HEDDLE_BY_MODE(ACCESS, io, geometry, ...)                                                \
    switch (mode) {                                                                                \
    case cudaBoundaryModeZero: __HEDDLE_BY_SIZE(ACCESS, io, geometry, ".zero", __VA_ARGS__) break; \
    case cudaBoundaryModeClamp: __HEDDLE_BY_SIZE(ACCESS, io, geometry, ".clamp", __VA_ARGS__)      \
        break;                                                                                     \
    default: __HEDDLE_BY_SIZE(ACCESS, io, geometry, ".trap", __VA_ARGS__)                          \
    }

#define __HEDDLE_SURFACE_PARAMETERS(parameters)                                                    \
    cudaSurfaceObject_t surface, __HEDDLE_LIST parameters,                                         \
        cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define __HEDDLE_READ_THROUGH_POINTER(name, parameters, arguments)                                 \
    template <class Element>                                                                       \
    __HEDDLE_DEVICE void name##read(Element *to, __HEDDLE_SURFACE_PARAMETERS(parameters)) {        \
        *to = name##read<Element>(surface, __HEDDLE_LIST arguments, mode);                         \
    }

#define __HEDDLE_SURFACE(name, geometry, place, parameters, arguments, ...)                        \
    template <class Element>                                                                       \
    __HEDDLE_DEVICE Element name##read(__HEDDLE_SURFACE_PARAMETERS(parameters)) {                  \
        __heddle::surface_bits<Element> bits;                                                      \
        __HEDDLE_BY_MODE(__HEDDLE_SURFACE_LOAD, "=", geometry, place,                              \
                         ([surface] "l"(surface), __VA_ARGS__))                                    \
        Element element;                                                                           \
        __builtin_memcpy(&element, &bits, sizeof element);                                         \
        return element;                                                                            \
    }                                                                                              \
    template <class Element>                                                                       \
    __HEDDLE_DEVICE void name##write(Element element, __HEDDLE_SURFACE_PARAMETERS(parameters)) {   \
        __heddle::surface_bits<Element> bits = {};                                                 \
        __builtin_memcpy(&bits, &element, sizeof element);                                         \
        __HEDDLE_BY_MODE(__HEDDLE_SURFACE_STORE, "", geometry, place,                              \
                         ([surface] "l"(surface), __VA_ARGS__))                                    \
    }                                                                                              \
    __HEDDLE_READ_THROUGH_POINTER(name, parameters, arguments)
__HEDDLE_SURFACE(surf1D, "1d", "%[x]", (int x), (x), [x] "r"(x))
__HEDDLE_SURFACE(surf2D, "2d", "%[x], %[y]", (int x, int y), (x, y), [x] "r"(x), [y] "r"(y))
__HEDDLE_SURFACE(surf3D, "3d", "%[x], %[y], %[z], %[z]", (int x, int y, int z),
                 (x, y, z), [x] "r"(x), [y] "r"(y), [z] "r"(z))
__HEDDLE_SURFACE(surf1DLayered, "a1d", "%[layer], %[x]", (int x, int layer),
                 (x, layer), [x] "r"(x), [layer] "r"(layer))
__HEDDLE_SURFACE(surf2DLayered, "a2d", "%[layer], %[x], %[y], %[y]", (int x, int y, int layer),
                 (x, y, layer), [x] "r"(x), [y] "r"(y), [layer] "r"(layer))

// The faces of cubemaps are the layers of a two-dimensional surface.
#define __HEDDLE_CUBEMAP(name, parameters)                                                         \
    template <class Element>                                                                       \
    __HEDDLE_DEVICE Element name##read(__HEDDLE_SURFACE_PARAMETERS(parameters)) {                  \
        return surf2DLayeredread<Element>(surface, x, y, face, mode);                              \
    }                                                                                              \
    template <class Element>                                                                       \
    __HEDDLE_DEVICE void name##write(Element element, __HEDDLE_SURFACE_PARAMETERS(parameters)) {   \
        surf2DLayeredwrite(element, surface, x, y, face, mode);                                    \
    }                                                                                              \
    __HEDDLE_READ_THROUGH_POINTER(name, parameters, (x, y, face))
__HEDDLE_CUBEMAP(surfCubemap, (int x, int y, int face))
__HEDDLE_CUBEMAP(surfCubemapLayered, (int x, int y, int face))

#undef __HEDDLE_CUBEMAP
#undef __HEDDLE_SURFACE
#undef __HEDDLE_READ_THROUGH_POINTER
#undef __HEDDLE_SURFACE_PARAMETERS
#undef __HEDDLE_BY_MODE
#undef __HEDDLE_BY_SIZE
#undef __HEDDLE_SURFACE_STORE
#undef __HEDDLE_SURFACE_LOAD

#endif
