#pragma GCC system_header /* also lets C89 take the comments below */
// The types and constants of the runtime API. Values and layouts are those of CUDA 12.8; names
// that only earlier or later versions had are kept wherever they clash with nothing.
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

#include "vector_types.h"

#include <limits.h>
#include <stddef.h>

typedef enum cudaError {
#define __HEDDLE_ERROR(name, value, message) name = value,
#include "heddle/runtime/errors.def"
} cudaError_t;

// Handles are the driver API's own, so they pass between the two APIs.
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUfunc_st *cudaFunction_t;
typedef struct CUkern_st *cudaKernel_t;
typedef struct CUlib_st *cudaLibrary_t;
typedef struct CUmemPoolHandle_st *cudaMemPool_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUgraphDeviceUpdatableNode_st *cudaGraphDeviceNode_t;
typedef struct CUuserObject_st *cudaUserObject_t;

// Each of these needs the ones before it.
#include "heddle/runtime/device_types.h"

#include "heddle/runtime/memory_types.h"

#include "heddle/runtime/array_types.h"

#include "heddle/runtime/launch_types.h"

#include "heddle/runtime/interop_types.h"

#include "heddle/runtime/graph_types.h"

#endif
