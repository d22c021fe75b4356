// The qualifiers and small templates that all device-side headers share. Also compiles under g++.
#ifndef HEDDLE_COMMON_H
#define HEDDLE_COMMON_H

#include <host_defines.h>

// With `nodebug`, line tables attribute an intrinsic to the user's line that calls it.
#ifdef __CUDACC__
#define __HEDDLE_TRANSPARENT inline __attribute__((always_inline, nodebug))
#else
#define __HEDDLE_TRANSPARENT inline
#endif

#define __HEDDLE_DEVICE_MEMBER __device__ __HEDDLE_TRANSPARENT
#define __HEDDLE_BOTH_MEMBER __host__ __device__ __HEDDLE_TRANSPARENT
#define __HEDDLE_DEVICE static __HEDDLE_DEVICE_MEMBER
#define __HEDDLE_BOTH static __HEDDLE_BOTH_MEMBER

// For names that programs often define themselves, such as `max` or the `atomicAdd` of doubles.
// Overload resolution prefers their plain function to this template, and neither redefines the
// other.
#define __HEDDLE_YIELDING template <int = 0>

// Opens a function whose sums the compiler must not fuse with a product, the caller's included.
// Otherwise an argument could have two values within one call.
#ifdef __clang__
#define __HEDDLE_UNFUSED _Pragma("clang fp contract(off)")
#else
#define __HEDDLE_UNFUSED
#endif

// The architecture whose instructions may be used: none in the host pass.
#ifdef __CUDA_ARCH__
#define __HEDDLE_ARCH __CUDA_ARCH__
#else
#define __HEDDLE_ARCH 0
#endif

// The single-precision form of an NVVM builtin, which follows -ftz.
#if defined(__CUDA_FTZ) && __CUDA_FTZ
#define __HEDDLE_SINGLE(operation) __nvvm_##operation##_ftz_f
#else
#define __HEDDLE_SINGLE(operation) __nvvm_##operation##_f
#endif

// Takes the parentheses off a macro argument that has commas.
#define __HEDDLE_LIST(...) __VA_ARGS__

namespace __heddle {

using size_t = decltype(sizeof 0);

template <bool Condition, class Type = void> struct enable_if {};
template <class Type> struct enable_if<true, Type> {
    using type = Type;
};

template <bool Condition, class IfTrue, class IfFalse> struct choose : enable_if<true, IfTrue> {};
template <class IfTrue, class IfFalse>
struct choose<false, IfTrue, IfFalse> : enable_if<true, IfFalse> {};

template <class Left, class Right> struct is_same {
    static constexpr bool value = false;
};
template <class Type> struct is_same<Type, Type> {
    static constexpr bool value = true;
};

template <class To, class From> __HEDDLE_BOTH To bit_cast(const From &value) {
    return __builtin_bit_cast(To, value);
}

} // namespace __heddle

#endif
