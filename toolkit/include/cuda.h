#pragma GCC system_header /* also lets C89 take the comments below */
/* The CUDA driver API. Names, values and layouts equal those of CUDA 12.8. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <stdint.h>
#include <stdlib.h>

#include "heddle/origin.h"

#define CUDA_VERSION 12080
#define CUDAAPI
#define CUDA_CB

typedef enum cudaError_enum {
#define HEDDLE_RESULT(name, value, text) name = value,
#include "heddle/driver/results.def"
} CUresult;

#include "heddle/driver/device_enums.h"
#include "heddle/driver/launch_enums.h"
#include "heddle/driver/memory_enums.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "heddle/driver/types.h"

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "heddle/driver/per_thread.h"
#endif

#pragma GCC visibility push(default)
#include "heddle/driver/functions.h"
#include "heddle/driver/versions.h"
#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
