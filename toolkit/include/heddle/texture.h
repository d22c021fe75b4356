// Fetches through texture objects. Each function returns its texel, or stores it through a pointer.
#ifndef HEDDLE_TEXTURE_H
#define HEDDLE_TEXTURE_H

#include <texture_types.h>

namespace __heddle {

// The instruction gives four 32-bit components, of a type that follows the texel's.
template <class Component> struct fetched {
    using type = typename choose<(Component(-1) < 0), int4, uint4>::type;
};
template <> struct fetched<float> {
    using type = float4;
};

template <class Texel, class = void> struct texel {
    using Component = Texel;
};
template <class Texel> struct texel<Texel, decltype(void(Texel::x))> {
    using Component = decltype(Texel::x);
};

template <class Texel> using fetched_for = typename fetched<typename texel<Texel>::Component>::type;

template <class Texel> __HEDDLE_DEVICE Texel narrow_texel(fetched_for<Texel> wide) {
    using Component = typename texel<Texel>::Component;
    static_assert(sizeof(Component) <= 4, "a texel's components have at most 32 bits");
    Component components[] = {Component(wide.x), Component(wide.y), Component(wide.z),
                              Component(wide.w)};
    Texel result;
    __builtin_memcpy(&result, components, sizeof result);
    return result;
}

} // namespace __heddle

// In `operands`, %4 is the texture and the inputs follow it.
#define __HEDDLE_FETCH_AS(Wide, type, class, name, opcode, index, operands, parameters, inputs)    \
    __HEDDLE_YIELDING __HEDDLE_DEVICE void fetch_##name(Wide &to, cudaTextureObject_t texture,     \
                                                        __HEDDLE_LIST parameters) {                \
        asm(opcode ".v4." type "." index " {%0, %1, %2, %3}, " operands ";"                        \
            : class(to.x), class(to.y), class(to.z), class(to.w)                                   \
            : "l"(texture), __HEDDLE_LIST inputs);                                                 \
    }
#define __HEDDLE_FETCH(name, ...)                                                                  \
    namespace __heddle {                                                                           \
    __HEDDLE_FETCH_AS(float4, "f32", "=f", name, __VA_ARGS__)                                      \
    __HEDDLE_FETCH_AS(int4, "s32", "=r", name, __VA_ARGS__)                                        \
    __HEDDLE_FETCH_AS(uint4, "u32", "=r", name, __VA_ARGS__)                                       \
    }
#define __HEDDLE_TEXTURE_WITH(name, opcode, index, operands, parameters, arguments, inputs)        \
    __HEDDLE_FETCH(name, opcode, index, operands, parameters, inputs)                              \
    template <class Texel>                                                                         \
    __HEDDLE_DEVICE Texel name(cudaTextureObject_t texture, __HEDDLE_LIST parameters) {            \
        __heddle::fetched_for<Texel> wide;                                                         \
        __heddle::fetch_##name(wide, texture, __HEDDLE_LIST arguments);                            \
        return __heddle::narrow_texel<Texel>(wide);                                                \
    }                                                                                              \
    template <class Texel>                                                                         \
    __HEDDLE_DEVICE void name(Texel *to, cudaTextureObject_t texture, __HEDDLE_LIST parameters) {  \
        *to = name<Texel>(texture, __HEDDLE_LIST arguments);                                       \
    }

// A geometry's plain fetch, and those that choose a mipmap level directly and by gradients.
#define __HEDDLE_GEOMETRY(name, geometry, place, parameters, arguments, inputs, Slope, slopes)     \
    __HEDDLE_TEXTURE_WITH(name, "tex." geometry, "f32", "[%4, {" place "}]", parameters,           \
                          arguments, inputs)                                                       \
    __HEDDLE_TEXTURE_WITH(name##Lod, "tex.level." geometry, "f32", "[%4, {" place "}], %[level]",  \
                          (__HEDDLE_LIST parameters, float level),                                 \
                          (__HEDDLE_LIST arguments, level),                                        \
                          (__HEDDLE_LIST inputs, [level] "f"(level)))                              \
    __HEDDLE_TEXTURE_WITH(name##Grad, "tex.grad." geometry, "f32",                                 \
                          "[%4, {" place "}], " slopes##_TEXT(dx) ", " slopes##_TEXT(dy),          \
                          (__HEDDLE_LIST parameters, Slope dx, Slope dy),                          \
                          (__HEDDLE_LIST arguments, dx, dy),                                       \
                          (__HEDDLE_LIST inputs, slopes(dx), slopes(dy)))
#define __HEDDLE_SLOPE_1(d) [d] "f"(d)
#define __HEDDLE_SLOPE_1_TEXT(d) "{%[" #d "]}"
#define __HEDDLE_SLOPE_2(d) [d##x] "f"(d.x), [d##y] "f"(d.y)
#define __HEDDLE_SLOPE_2_TEXT(d) "{%[" #d "x], %[" #d "y]}"
#define __HEDDLE_SLOPE_3(d) __HEDDLE_SLOPE_2(d), [d##z] "f"(d.z)
#define __HEDDLE_SLOPE_3_TEXT(d) "{%[" #d "x], %[" #d "y], %[" #d "z], %[" #d "z]}"

__HEDDLE_TEXTURE_WITH(tex1Dfetch, "tex.1d", "s32", "[%4, {%5}]", (int x), (x), ("r"(x)))
__HEDDLE_GEOMETRY(tex1D, "1d", "%5", (float x), (x), ("f"(x)), float, __HEDDLE_SLOPE_1)
__HEDDLE_GEOMETRY(tex2D, "2d", "%5, %6", (float x, float y), (x, y), ("f"(x), "f"(y)), float2,
                  __HEDDLE_SLOPE_2)
__HEDDLE_GEOMETRY(tex3D, "3d", "%5, %6, %7, %7", (float x, float y, float z), (x, y, z),
                  ("f"(x), "f"(y), "f"(z)), float4, __HEDDLE_SLOPE_3)
__HEDDLE_GEOMETRY(tex1DLayered, "a1d", "%6, %5", (float x, int layer), (x, layer),
                  ("f"(x), "r"(layer)), float, __HEDDLE_SLOPE_1)
__HEDDLE_GEOMETRY(tex2DLayered, "a2d", "%7, %5, %6, %6", (float x, float y, int layer),
                  (x, y, layer), ("f"(x), "f"(y), "r"(layer)), float2, __HEDDLE_SLOPE_2)
__HEDDLE_GEOMETRY(texCubemap, "cube", "%5, %6, %7, %7", (float x, float y, float z), (x, y, z),
                  ("f"(x), "f"(y), "f"(z)), float4, __HEDDLE_SLOPE_3)
__HEDDLE_GEOMETRY(texCubemapLayered, "acube", "%8, %5, %6, %7",
                  (float x, float y, float z, int layer), (x, y, z, layer),
                  ("f"(x), "f"(y), "f"(z), "r"(layer)), float4, __HEDDLE_SLOPE_3)

#define __HEDDLE_GATHER(component)                                                                 \
    __HEDDLE_FETCH(component, "tld4." #component ".2d", "f32", "[%4, {%5, %6}]",                   \
                   (float x, float y), ("f"(x), "f"(y)))
__HEDDLE_GATHER(r)
__HEDDLE_GATHER(g)
__HEDDLE_GATHER(b)
__HEDDLE_GATHER(a)

template <class Texels>
__HEDDLE_DEVICE Texels tex2Dgather(cudaTextureObject_t texture, float x, float y,
                                   int component = 0) {
    __heddle::fetched_for<Texels> wide;
    switch (component) {
    case 1: __heddle::fetch_g(wide, texture, x, y); break;
    case 2: __heddle::fetch_b(wide, texture, x, y); break;
    case 3: __heddle::fetch_a(wide, texture, x, y); break;
    default: __heddle::fetch_r(wide, texture, x, y);
    }
    return __heddle::narrow_texel<Texels>(wide);
}
template <class Texels>
__HEDDLE_DEVICE void tex2Dgather(Texels *to, cudaTextureObject_t texture, float x, float y,
                                 int component = 0) {
    *to = tex2Dgather<Texels>(texture, x, y, component);
}

#undef __HEDDLE_GATHER
#undef __HEDDLE_GEOMETRY
#undef __HEDDLE_TEXTURE_WITH
#undef __HEDDLE_FETCH
#undef __HEDDLE_FETCH_AS

#endif
