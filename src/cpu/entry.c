// The library's edge: its functions by name, and the names that other versions of CUDA give them.
#include "cpu/context.h"
#include "driver/results.h"

#include <string.h>

// The loader's CPU_DRIVER_MARK.
__attribute__((visibility("default"))) const char heddleCpuDriver[] = HEDDLE_VERSION;

CUresult cuGetErrorName(CUresult result, const char **name) {
    return result_give_string(name, result_name(result));
}

CUresult cuGetErrorString(CUresult result, const char **text) {
    return result_give_string(text, result_text(result));
}
