// How the libraries that programs link reach what the CPU driver has beyond the driver API.
#ifndef HEDDLE_DRIVER_HOOKS_H
#define HEDDLE_DRIVER_HOOKS_H

#include "abi/check.h"
#include "abi/tool.h"
#include "driver/loader.h"

#include <dlfcn.h>
#include <stdlib.h>

// NULL unless the program has loaded the CPU driver.
static inline void *cpu_driver_symbol(const char *name) {
    void *driver = dlopen(CPU_DRIVER_NAME, RTLD_NOW | RTLD_NOLOAD);
    return driver ? dlsym(driver, name) : NULL;
}

// NULL unless the program runs under `heddle check`, and has loaded the driver.
static inline const CheckHooks *check_hooks(void) {
    static const CheckHooks *_Atomic known;
    if (known || !getenv(TOOL_VARIABLE)) return known;
    const CheckHooks *(*give)(void) = cpu_driver_symbol(CHECK_HOOKS_SYMBOL);
    if (give) known = give();
    return known;
}

#endif
