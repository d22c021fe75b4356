// The symbols that cuda.h uses under CUDA_API_PER_THREAD_DEFAULT_STREAM.
#ifndef HEDDLE_DRIVER_TWINS_H
#define HEDDLE_DRIVER_TWINS_H

#include <cuda.h>

#define TWIN(twin, name, parameters, arguments)                                                    \
    __attribute__((visibility("default"))) CUresult twin parameters;
#include "driver/twins.def"

#endif
