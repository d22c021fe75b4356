// The forms of driver functions for which the default stream is the thread's own.
#ifndef HEDDLE_CPU_PER_THREAD_H
#define HEDDLE_CPU_PER_THREAD_H

#include "cpu/device.h"
#include "driver/twins.h"

// CU_STREAM_LEGACY or CU_STREAM_PER_THREAD: what a null stream means in the call being made.
CUstream null_stream(void);

#endif
