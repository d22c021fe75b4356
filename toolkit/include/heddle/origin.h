// Leaves this file's own path in each host object that includes a CUDA header. The program finds
// Heddle's CPU driver from it, even if gcc alone compiled and linked it.
#ifndef __HEDDLE_ORIGIN_H__
#define __HEDDLE_ORIGIN_H__

#if !defined(__CUDA_ARCH__) && !defined(HEDDLE_NO_ORIGIN)
#ifdef __cplusplus
extern "C"
#else
extern const char *const __heddle_origin;
#endif
    __attribute__((weak, visibility("hidden"))) const char *const __heddle_origin = __FILE__;
#endif

#endif
