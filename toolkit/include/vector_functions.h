#pragma GCC system_header /* also lets C89 take the comments below */
// make_float4 and its kin.
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __HEDDLE_MAKER(name, parameters, ...)                                                      \
    __HEDDLE_INLINE name make_##name parameters {                                                  \
        name __vector = {__VA_ARGS__};                                                             \
        return __vector;                                                                           \
    }

#define __HEDDLE_MAKER_4(name, Type)                                                               \
    __HEDDLE_MAKER(name, (Type __x, Type __y, Type __z, Type __w), __x, __y, __z, __w)

#define __HEDDLE_MAKERS(name, Type)                                                                \
    __HEDDLE_MAKER(name##1, (Type __x), __x)                                                       \
    __HEDDLE_MAKER(name##2, (Type __x, Type __y), __x, __y)                                        \
    __HEDDLE_MAKER(name##3, (Type __x, Type __y, Type __z), __x, __y, __z)                         \
    __HEDDLE_MAKER_4(name##4, Type)

#define __HEDDLE_WIDE_MAKERS(name, Type)                                                           \
    __HEDDLE_MAKER_4(name##4_16a, Type)                                                            \
    __HEDDLE_MAKER_4(name##4_32a, Type)

__HEDDLE_EACH_ELEMENT(__HEDDLE_MAKERS)
__HEDDLE_EACH_WIDE_ELEMENT(__HEDDLE_WIDE_MAKERS)

#undef __HEDDLE_MAKER
#undef __HEDDLE_MAKER_4
#undef __HEDDLE_MAKERS
#undef __HEDDLE_WIDE_MAKERS

#endif
