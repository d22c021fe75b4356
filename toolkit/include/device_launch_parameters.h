#pragma GCC system_header /* also lets C89 take the comments below */
// threadIdx and its kin. CUDA files have them already; editors that read such a file as plain C++
// get these declarations.
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#ifndef __CUDA__
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;
#endif

#endif
