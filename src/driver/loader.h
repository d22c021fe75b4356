// Finds and loads a driver: NVIDIA's, or Heddle's for the CPU.
#ifndef HEDDLE_DRIVER_LOADER_H
#define HEDDLE_DRIVER_LOADER_H

#include "base/error.h"

#define CPU_DRIVER_NAME "libheddle-cpu.so"
// A symbol that only the CPU driver has, by which it is known under any file name.
#define CPU_DRIVER_MARK "heddleCpuDriver"

// These return a handle for dlsym, or NULL with the reason.

// NVIDIA's driver, initialised and with a device. `is_present` tells one that fails from none.
void *driver_open_gpu(bool *is_present, Error *error);
void *driver_open_cpu(Error *error);

// The one that HEDDLE_DEVICE asks for. `notice` is left empty unless the user should be told
// something.
void *driver_choose(Error *notice);

#endif
