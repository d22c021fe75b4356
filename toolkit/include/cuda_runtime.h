#pragma GCC system_header /* also lets C89 take the comments below */
// The whole runtime API and, in a CUDA file, the language's built-in variables and functions.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __cplusplus
extern "C++" {
#include "heddle/runtime/overloads.h"
#include "heddle/runtime/versions.h"
}
#endif

#ifdef __CUDACC__
#include <heddle/device.h>

#include "cuda_device_runtime_api.h"
#include "heddle/runtime/references.h"
#endif

#endif
