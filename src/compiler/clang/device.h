// From the module that Clang makes for the device to PTX.
#ifndef HEDDLE_COMPILER_DEVICE_H
#define HEDDLE_COMPILER_DEVICE_H

#include "compiler/clang/module.h"
#include "compiler/shared/architecture.h"
#include "compiler/shared/unit.h"

typedef struct DeviceSettings {
    // The oldest that the PTX may name. It is raised if the code uses a later instruction.
    Architecture architecture;
    bool is_unoptimized;
    // No other module will join this one, so only kernels and variables stay visible.
    bool is_whole;
    // NULL if it is whole.
    const char *unit_id;
    bool approximates_division, relaxes_division, approximates_roots;
    bool restricts_pointers;
    bool is_faithful; // see faithful.h
    // A number, or NULL.
    const char *most_registers;
} DeviceSettings;

// Settles all that depends on the file's own options. The module can then be linked with others.
void device_prepare(Arena *arena, LLVMModuleRef module, const DeviceSettings *settings);
bool device_optimize(Arena *arena, LLVMModuleRef module, const DeviceSettings *settings,
                     Error *error);
bool device_write_ptx(Arena *arena, LLVMModuleRef module, const DeviceSettings *settings,
                      Bytes *ptx, Error *error);

// What the module needs from other units, and what it offers them.
StringList device_imports(Arena *arena, LLVMModuleRef module);
StringList device_exports(Arena *arena, LLVMModuleRef module);

// Without -rdc, a file whose kernels need no other must load alone, as it does under nvcc. So this
// takes out the functions that do need another, if no kernel or variable leads to them.
void device_shed_dependents(Arena *arena, LLVMModuleRef module);

typedef struct Interface {
    StringList imports, exports;
} Interface;

// An image for the runtime (abi/image.h). `interface` is NULL if no other image will join it.
Bytes device_image(Arena *arena, Bytes ptx, const Interface *interface);

// Warns of each kernel that NVIDIA's assembler would refuse for its static shared memory.
void device_check_shared_memory(Arena *arena, LLVMModuleRef module, Bytes ptx, const char *source,
                                Text *messages);

// The message for a symbol that `source` uses and no unit defines.
const char *device_describe_missing(Arena *arena, const char *source, const char *symbol);

#endif
