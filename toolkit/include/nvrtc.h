// Compiles CUDA C++ to PTX while a program runs. Link with -lnvrtc.
#ifndef __NVRTC_H__
#define __NVRTC_H__

#include <stdlib.h>

#include "heddle/origin.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
#define __HEDDLE_RESULT(name, value) name = value,
#include "heddle/nvrtc_results.def"
#undef __HEDDLE_RESULT
} nvrtcResult;

typedef struct _nvrtcProgram *nvrtcProgram;

#pragma GCC visibility push(default)

const char *nvrtcGetErrorString(nvrtcResult result);
nvrtcResult nvrtcVersion(int *major, int *minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *count);
nvrtcResult nvrtcGetSupportedArchs(int *architectures);

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program);
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options);
// The callback is asked before and after a compilation, which it cancels by returning 1.
nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*callback)(void *, void *),
                                 void *payload);

// An expression names a kernel or the address of a device variable, and instantiates a template.
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression);
nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name);

// Sizes count the NUL at the end.
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *ptx);
// A module that either driver loads; it holds PTX. It is empty unless -arch names an sm_NN.
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *cubin);
// Always empty, because the options that ask for these formats are refused.
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char *code);
nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetOptiXIR(nvrtcProgram program, char *code);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#if defined(NVRTC_GET_TYPE_NAME) && NVRTC_GET_TYPE_NAME
#include <cxxabi.h>
#include <string>
#include <typeinfo>

// Spells a type, for use in a name expression.
inline nvrtcResult nvrtcGetTypeName(const std::type_info &type, std::string *name) {
    char *spelling = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
    if (!spelling) return NVRTC_ERROR_INTERNAL_ERROR;
    name->assign(spelling);
    free(spelling);
    return NVRTC_SUCCESS;
}

// `typeid` drops `const` and `&`, except from a template's argument.
template <class> struct __heddle_exactly {};

template <class __Type> nvrtcResult nvrtcGetTypeName(std::string *name) {
    nvrtcResult result = nvrtcGetTypeName(typeid(__heddle_exactly<__Type>), name);
    if (result != NVRTC_SUCCESS) return result;
    name->pop_back();
    name->erase(0, name->find('<') + 1);
    return result;
}
#endif

#endif
