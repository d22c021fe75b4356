// Makes the host's module tell the runtime about its kernels and variables.
#ifndef HEDDLE_COMPILER_HOST_H
#define HEDDLE_COMPILER_HOST_H

#include "compiler/clang/module.h"

typedef struct HostSettings {
    bool is_relocatable;
    // As in DeviceSettings; the two must agree.
    bool is_whole;
} HostSettings;

// The id and the sections of unit.h are left with placeholders, so the device pass can run
// meanwhile.
bool host_register(Arena *arena, LLVMModuleRef module, const HostSettings *settings, Error *error);

#endif
