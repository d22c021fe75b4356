// cudaCreateChannelDesc<Type>(), which describes an element type to arrays and textures.
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus

namespace __heddle {
// The bits of a channel, and their kind and count. No texture holds a type that is not listed.
template <class __Type> struct __channels {
    enum { __bits = 0, __kind = cudaChannelFormatKindNone, __count = 0 };
};

#define __HEDDLE_CHANNELS(Type, bits, kind, count)                                                 \
    template <> struct __channels<Type> {                                                          \
        enum { __bits = bits, __kind = cudaChannelFormatKind##kind, __count = count };             \
    };
#define __HEDDLE_CHANNEL_FAMILY(Scalar, vector, kind)                                              \
    __HEDDLE_CHANNELS(Scalar, 8 * sizeof(Scalar), kind, 1)                                         \
    __HEDDLE_CHANNELS(vector##1, 8 * sizeof(Scalar), kind, 1)                                      \
    __HEDDLE_CHANNELS(vector##2, 8 * sizeof(Scalar), kind, 2)                                      \
    __HEDDLE_CHANNELS(vector##4, 8 * sizeof(Scalar), kind, 4)

#ifdef __CHAR_UNSIGNED__
__HEDDLE_CHANNELS(char, 8, Unsigned, 1)
#else
__HEDDLE_CHANNELS(char, 8, Signed, 1)
#endif
__HEDDLE_CHANNEL_FAMILY(signed char, char, Signed)
__HEDDLE_CHANNEL_FAMILY(unsigned char, uchar, Unsigned)
__HEDDLE_CHANNEL_FAMILY(short, short, Signed)
__HEDDLE_CHANNEL_FAMILY(unsigned short, ushort, Unsigned)
__HEDDLE_CHANNEL_FAMILY(int, int, Signed)
__HEDDLE_CHANNEL_FAMILY(unsigned, uint, Unsigned)
__HEDDLE_CHANNEL_FAMILY(float, float, Float)

#undef __HEDDLE_CHANNELS
#undef __HEDDLE_CHANNEL_FAMILY

inline cudaChannelFormatDesc __format(int __bits, int __kind, int __count) {
    cudaChannelFormatDesc __made = {__bits, __count > 1 ? __bits : 0, __count > 2 ? __bits : 0,
                                    __count > 3 ? __bits : 0,
                                    static_cast<cudaChannelFormatKind>(__kind)};
    return __made;
}
} // namespace __heddle

template <class __Type> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
    typedef __heddle::__channels<__Type> __Channels;
    return __heddle::__format(__Channels::__bits, __Channels::__kind, __Channels::__count);
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
    return __heddle::__format(16, cudaChannelFormatKindFloat, 1);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
    return __heddle::__format(16, cudaChannelFormatKindFloat, 2);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
    return __heddle::__format(16, cudaChannelFormatKindFloat, 4);
}

#endif

#endif
