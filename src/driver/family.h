// The host's half of launches from device code; see heddle/runtime/launch_queue.h. A parent is a
// kernel that uses the device runtime, and a family is a parent's grid with all its descendants.
#ifndef HEDDLE_DRIVER_FAMILY_H
#define HEDDLE_DRIVER_FAMILY_H

#include <cuda.h>

// `start` puts work in the stream, which ends with one grid of a parent in the module. This then
// runs the descendants, and waits for them.
CUresult family_run(CUmodule module, CUstream stream, CUresult (*start)(const void *data),
                    const void *data);

#endif
