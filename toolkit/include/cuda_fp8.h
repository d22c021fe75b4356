// Eight-bit floating-point formats, alone and packed by two and by four. They only convert.
//
// E5M2 is the top half of a binary16. E4M3 has no infinity and one NaN of each sign. E8M0 is an
// unsigned power of two, which serves as the scale of a block.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include <cuda_bf16.h>
#include <cuda_fp16.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
extern "C++" {
namespace __heddle {

// Each source as a float that rounds to eight bits as the source would.
__HEDDLE_BOTH float round_to_odd(__half_raw x) { return binary16::widen(x.x); }
__HEDDLE_BOTH float round_to_odd(__nv_bfloat16_raw x) { return brain16::widen(x.x); }

__HEDDLE_BOTH __nv_fp8_storage_t encode_fp8(float x, __nv_saturation_t saturation,
                                            __nv_fp8_interpretation_t format) {
    unsigned largest = format == __NV_E4M3 ? 0x7e : 0x7b;
    unsigned magnitude = format == __NV_E4M3
                             ? binary_format<4, 3>::round_magnitude(x, cudaRoundNearest)
                             : binary_format<5, 2>::round_magnitude(x, cudaRoundNearest);
    if (magnitude > largest) magnitude = largest + (saturation == __NV_NOSAT);
    if (x != x) return 0x7f;
    return __nv_fp8_storage_t(magnitude | (bit_cast<unsigned>(x) >> 24 & 0x80));
}

// Rounds up, or else towards zero.
__HEDDLE_BOTH __nv_fp8_storage_t encode_scale(float x, __nv_saturation_t saturation,
                                              cudaRoundMode mode) {
    unsigned magnitude = bit_cast<unsigned>(x) & 0x7fffffff;
    if (x != x) return 0xff;
    if (magnitude <= 0x400000) return 0;
    unsigned exponent = (magnitude + (mode == cudaRoundPosInf ? 0x7fffff : 0)) >> 23;
    return __nv_fp8_storage_t(exponent == 0xff && saturation == __NV_SATFINITE ? 0xfe : exponent);
}

} // namespace __heddle

#define __HEDDLE_TO_FP8(kind, encode, Choice, one, One, two, Two)                                  \
    __HEDDLE_BOTH __nv_fp8_storage_t __nv_cvt_##one##_to_##kind(                                   \
        One x, __nv_saturation_t saturation, Choice choice) {                                      \
        return __heddle::encode(__heddle::round_to_odd(x), saturation, choice);                    \
    }                                                                                              \
    __HEDDLE_BOTH __nv_fp8x2_storage_t __nv_cvt_##two##_to_##kind##x2(                             \
        Two pair, __nv_saturation_t saturation, Choice choice) {                                   \
        return __nv_fp8x2_storage_t(__nv_cvt_##one##_to_##kind(One{pair.x}, saturation, choice) |  \
                                    __nv_cvt_##one##_to_##kind(One{pair.y}, saturation, choice)    \
                                        << 8);                                                     \
    }
#define __HEDDLE_TO_NUMBER(...)                                                                    \
    __HEDDLE_TO_FP8(fp8, encode_fp8, __nv_fp8_interpretation_t, __VA_ARGS__)
#define __HEDDLE_TO_SCALE(...) __HEDDLE_TO_FP8(e8m0, encode_scale, cudaRoundMode, __VA_ARGS__)
__HEDDLE_TO_NUMBER(float, float, float2, float2)
__HEDDLE_TO_NUMBER(double, double, double2, double2)
__HEDDLE_TO_NUMBER(halfraw, __half_raw, halfraw2, __half2_raw)
__HEDDLE_TO_NUMBER(bfloat16raw, __nv_bfloat16_raw, bfloat16raw2, __nv_bfloat162_raw)
__HEDDLE_TO_SCALE(float, float, float2, float2)
__HEDDLE_TO_SCALE(double, double, double2, double2)
__HEDDLE_TO_SCALE(bfloat16raw, __nv_bfloat16_raw, bfloat162raw, __nv_bfloat162_raw)
#undef __HEDDLE_TO_SCALE
#undef __HEDDLE_TO_NUMBER
#undef __HEDDLE_TO_FP8

// Shifted into a binary16's fields, an E4M3 is 2^-8 of its value, subnormals included.
__HEDDLE_BOTH __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x,
                                                 __nv_fp8_interpretation_t format) {
    unsigned magnitude = x & 0x7fu;
    if (magnitude > (format == __NV_E4M3 ? 0x7e : 0x7c)) return CUDART_NAN_FP16;
    if (format == __NV_E5M2) return {(unsigned short)(x << 8)};
    __half shifted = __ushort_as_half((unsigned short)((x & 0x80) << 8 | magnitude << 7));
    return __hmul_rn(shifted, __float2half(256));
}
__HEDDLE_BOTH __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t pair,
                                                     __nv_fp8_interpretation_t format) {
    return {__nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t(pair), format).x,
            __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t(pair >> 8), format).x};
}
__HEDDLE_BOTH __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
    return {(unsigned short)(x == 0xff ? 0x7fff : x == 0 ? 0x40 : x << 7)};
}
__HEDDLE_BOTH __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t pair) {
    return {__nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t(pair)).x,
            __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t(pair >> 8)).x};
}

namespace __heddle {

// How the classes below convert. They all saturate.
template <__nv_fp8_interpretation_t Format> struct fp8_number {
    __HEDDLE_BOTH __nv_fp8_storage_t encode(float x) {
        return encode_fp8(x, __NV_SATFINITE, Format);
    }
    __HEDDLE_BOTH float decode(__nv_fp8_storage_t x) {
        return binary16::widen(__nv_cvt_fp8_to_halfraw(x, Format).x);
    }
};
using e4m3 = fp8_number<__NV_E4M3>;
using e5m2 = fp8_number<__NV_E5M2>;
struct e8m0 {
    __HEDDLE_BOTH __nv_fp8_storage_t encode(float x) {
        return encode_scale(x, __NV_SATFINITE, cudaRoundPosInf);
    }
    __HEDDLE_BOTH float decode(__nv_fp8_storage_t x) {
        return brain16::widen(__nv_cvt_e8m0_to_bf16raw(x).x);
    }
};

__HEDDLE_BOTH float round_to_odd(__half x) { return __half2float(x); }
__HEDDLE_BOTH float round_to_odd(__nv_bfloat16 x) { return __bfloat162float(x); }

template <class Format> __HEDDLE_BOTH unsigned pack_fp8() { return 0; }
template <class Format, class Value, class... Rest>
__HEDDLE_BOTH unsigned pack_fp8(Value first, Rest... rest) {
    return Format::encode(round_to_odd(first)) | pack_fp8<Format>(rest...) << 8;
}

} // namespace __heddle

#define __HEDDLE_PACKS(Type, parameters, ...)                                                      \
    __HEDDLE_BOTH_MEMBER explicit Type parameters                                                  \
        : __x(decltype(__x)(__heddle::pack_fp8<__coding>(__VA_ARGS__))) {}
#define __HEDDLE_UNPACKS(Value, ...)                                                               \
    __HEDDLE_BOTH_MEMBER explicit operator Value() const { return __VA_ARGS__; }
#define __HEDDLE_BYTE(index) __coding::decode(__nv_fp8_storage_t(__x >> 8 * index))
#define __HEDDLE_UNPACKS_INTEGER(Integer)                                                          \
    __HEDDLE_UNPACKS(Integer, __heddle::to_integer<Integer>(__HEDDLE_BYTE(0), cudaRoundZero))
#define __HEDDLE_WITH_INTEGERS(Type, Signed)                                                       \
    __HEDDLE_PACKS(Type, (Signed x), x)                                                            \
    __HEDDLE_PACKS(Type, (unsigned Signed x), x)                                                   \
    __HEDDLE_UNPACKS_INTEGER(Signed)                                                               \
    __HEDDLE_UNPACKS_INTEGER(unsigned Signed)

#define __HEDDLE_FP8_CLASSES(One, Two, Four, format)                                               \
    struct One {                                                                                   \
        using __coding = __heddle::format;                                                         \
        __nv_fp8_storage_t __x;                                                                    \
        One() = default;                                                                           \
        __HEDDLE_PACKS(One, (float x), x)                                                          \
        __HEDDLE_PACKS(One, (double x), x)                                                         \
        __HEDDLE_PACKS(One, (__half x), x)                                                         \
        __HEDDLE_PACKS(One, (__nv_bfloat16 x), x)                                                  \
        __HEDDLE_UNPACKS(float, __HEDDLE_BYTE(0))                                                  \
        __HEDDLE_UNPACKS(double, double(__HEDDLE_BYTE(0)))                                         \
        __HEDDLE_UNPACKS(__half, __float2half(__HEDDLE_BYTE(0)))                                   \
        __HEDDLE_UNPACKS(__nv_bfloat16, __float2bfloat16(__HEDDLE_BYTE(0)))                        \
        __HEDDLE_UNPACKS(bool, __HEDDLE_BYTE(0) != 0)                                              \
        __HEDDLE_UNPACKS_INTEGER(char)                                                             \
        __HEDDLE_UNPACKS_INTEGER(signed char)                                                      \
        __HEDDLE_UNPACKS_INTEGER(unsigned char)                                                    \
        __HEDDLE_WITH_INTEGERS(One, short)                                                         \
        __HEDDLE_WITH_INTEGERS(One, int)                                                           \
        __HEDDLE_WITH_INTEGERS(One, long)                                                          \
        __HEDDLE_WITH_INTEGERS(One, long long)                                                     \
    };                                                                                             \
    struct Two {                                                                                   \
        using __coding = __heddle::format;                                                         \
        __nv_fp8x2_storage_t __x;                                                                  \
        Two() = default;                                                                           \
        __HEDDLE_PACKS(Two, (float2 a), a.x, a.y)                                                  \
        __HEDDLE_PACKS(Two, (double2 a), a.x, a.y)                                                 \
        __HEDDLE_PACKS(Two, (__half2 a), a.x, a.y)                                                 \
        __HEDDLE_PACKS(Two, (__nv_bfloat162 a), a.x, a.y)                                          \
        __HEDDLE_UNPACKS(float2, {__HEDDLE_BYTE(0), __HEDDLE_BYTE(1)})                             \
        __HEDDLE_UNPACKS(__half2, __floats2half2_rn(__HEDDLE_BYTE(0), __HEDDLE_BYTE(1)))           \
        __HEDDLE_UNPACKS(__nv_bfloat162,                                                           \
                         __floats2bfloat162_rn(__HEDDLE_BYTE(0), __HEDDLE_BYTE(1)))                \
    };                                                                                             \
    struct Four {                                                                                  \
        using __coding = __heddle::format;                                                         \
        __nv_fp8x4_storage_t __x;                                                                  \
        Four() = default;                                                                          \
        __HEDDLE_PACKS(Four, (float4 a), a.x, a.y, a.z, a.w)                                       \
        __HEDDLE_PACKS(Four, (double4 a), a.x, a.y, a.z, a.w)                                      \
        __HEDDLE_PACKS(Four, (__half2 a, __half2 b), a.x, a.y, b.x, b.y)                           \
        __HEDDLE_PACKS(Four, (__nv_bfloat162 a, __nv_bfloat162 b), a.x, a.y, b.x, b.y)             \
        __HEDDLE_UNPACKS(float4,                                                                   \
                         {__HEDDLE_BYTE(0), __HEDDLE_BYTE(1), __HEDDLE_BYTE(2), __HEDDLE_BYTE(3)}) \
    };
__HEDDLE_FP8_CLASSES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, e4m3)
__HEDDLE_FP8_CLASSES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, e5m2)
__HEDDLE_FP8_CLASSES(__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0, e8m0)
#undef __HEDDLE_FP8_CLASSES
#undef __HEDDLE_WITH_INTEGERS
#undef __HEDDLE_UNPACKS_INTEGER
#undef __HEDDLE_BYTE
#undef __HEDDLE_UNPACKS
#undef __HEDDLE_PACKS
}
#endif

#endif
