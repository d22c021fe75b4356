// Brackets the declarations of a library's functions.
#ifndef __HEDDLE_LIBRARY_H__
#define __HEDDLE_LIBRARY_H__

#ifdef __cplusplus
#define __HEDDLE_LIBRARY_BEGIN                                                                     \
    extern "C" {                                                                                   \
    _Pragma("GCC visibility push(default)")
#define __HEDDLE_LIBRARY_END                                                                       \
    _Pragma("GCC visibility pop")                                                                  \
    }
#else
#define __HEDDLE_LIBRARY_BEGIN _Pragma("GCC visibility push(default)")
#define __HEDDLE_LIBRARY_END _Pragma("GCC visibility pop")
#endif

#endif
