// The changes to a device module that the runtime relies on.
#ifndef HEDDLE_COMPILER_DEVICE_RUNTIME_H
#define HEDDLE_COMPILER_DEVICE_RUNTIME_H

#include "compiler/clang/module.h"

// Makes each texture<> and surface<> a plain variable, where binding stores an object.
void device_lower_references(Arena *arena, LLVMModuleRef module);

// Makes kernels' addresses stand for their names, and marks the kernels that use the launch queue;
// see heddle/runtime/launch_queue.h.
void device_lower_launches(Arena *arena, LLVMModuleRef module);

#endif
