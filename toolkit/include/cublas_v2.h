// cuBLAS. The routines are listed in heddle/blas/routines.h.
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#ifdef CUBLAS_H_
#error "cublas.h and cublas_v2.h give different functions the same names; include only one"
#endif

#include "cublas_api.h"

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasGetVersion cublasGetVersion_v2
#define cublasSetWorkspace cublasSetWorkspace_v2
#define cublasSetStream cublasSetStream_v2
#define cublasGetStream cublasGetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasGetPointerMode cublasGetPointerMode_v2

// Declares each routine whose symbol has a version under its name without it, too.
#define __HEDDLE_ALIAS(types, precision, width, name, version, ...)                                \
    __HEDDLE_ALIAS_OF##version(cublas##name##width, cublas##name##version##width)
#define __HEDDLE_ALIAS_OF(name, symbol)
#define __HEDDLE_ALIAS_OF_v2(name, symbol) __typeof__(symbol) name __asm__(#symbol);
__HEDDLE_LIBRARY_BEGIN
__HEDDLE_BLAS_ROUTINES(__HEDDLE_ALIAS)
__HEDDLE_LIBRARY_END
#undef __HEDDLE_ALIAS
#undef __HEDDLE_ALIAS_OF
#undef __HEDDLE_ALIAS_OF_v2

#endif
