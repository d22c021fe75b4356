// The texture<> and surface<> variables that CUDA 12 removed. On the device each is a 64-bit
// variable, and binding it stores a texture or surface object there.
#ifndef HEDDLE_RUNTIME_REFERENCES_H
#define HEDDLE_RUNTIME_REFERENCES_H

#include "runtime/runtime.h"

// Programs change a bound texture's modes between launches, without binding it again.
cudaError_t references_refresh(void);

// For a variable whose library is being unloaded.
void references_forget(const void *reference);

#endif
