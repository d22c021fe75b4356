// The CPU device: the driver API, for one device of compute capability 8.0.
//
// One lock guards all of its state. Each API function takes it with ENTER or ENTER_CONTEXT and
// holds it until it returns. Every other function expects it to be held, unless its comment says
// otherwise. It is given up only to wait, to run blocks and copies, and to parse and translate PTX.
#ifndef HEDDLE_CPU_DEVICE_H
#define HEDDLE_CPU_DEVICE_H

#include "base/arena.h"
#include "base/machine.h"
#include "base/text.h"
#include "cpu/chain.h"
#include "driver/results.h"

#include <cuda.h>

// The limits of compute capability 8.0.
enum {
    ARCHITECTURE = 80,
    MAX_BLOCK_DEPTH = 64,
    MAX_GRID_HEIGHT = 65535,
    DEFAULT_SHARED_LIMIT = 48 << 10,
    MAX_BLOCK_SHARED = 163 << 10,
    RESERVED_BLOCK_SHARED = 1 << 10,
    MULTIPROCESSOR_SHARED = MAX_BLOCK_SHARED + RESERVED_BLOCK_SHARED,
    MULTIPROCESSOR_THREADS = 2048,
    MULTIPROCESSOR_BLOCKS = 32,
    MULTIPROCESSOR_REGISTERS = 64 << 10,
    MAX_THREAD_LOCAL = 512 << 10,
    ALLOCATION_ALIGNMENT = 512,
    TEXTURE_PITCH_ALIGNMENT = 32,
    MAX_TEXTURE_WIDTH = 131072,
    MAX_TEXTURE_HEIGHT = 65536,
    MAX_TEXTURE_3D = 16384,
    MAX_TEXTURE_LAYERED = 32768,
    MAX_TEXTURE_LAYERS = 2048,
    MAX_LINEAR_TEXTURE = 1 << 28,
    HIGHEST_PRIORITY = -5,
};

typedef struct CUctx_st Context;

typedef struct Device {
    pthread_mutex_t lock;
    // False before cuInit, and in the child of a fork, which has lost the workers.
    bool is_ready;
    unsigned worker_count, processor_count;
    uint64_t memory_size;
    uint64_t last_id;
} Device;

extern Device the_device;

void device_lock(void);
void device_unlock(void);

// Numbers contexts, streams, tasks and the like, in rising order.
static inline uint64_t device_new_id(void) { return ++the_device.last_id; }

CUresult device_check(CUdevice device);
// Whether a location names this device, or the host.
bool location_is_device(CUmemLocation location);
bool location_is_host(CUmemLocation location);

// Tells the user what an error code cannot, on standard error; a message is not repeated.
void device_report(const char *format, ...) PRINTF_LIKE(1);
// Reports that the CPU device lacks a feature, and returns CUDA_ERROR_NOT_SUPPORTED.
CUresult device_lacks(const char *feature);

#define REQUIRE_OR(condition, result)                                                              \
    do {                                                                                           \
        if (!(condition)) return (result);                                                         \
    } while (0)

#define REQUIRE(condition) REQUIRE_OR(condition, CUDA_ERROR_INVALID_VALUE)
#define REQUIRE_MEMORY(condition) REQUIRE_OR(condition, CUDA_ERROR_OUT_OF_MEMORY)

CUresult device_enter(void);
void device_leave(const CUresult *entered);

// Holds the lock to the end of the scope; returns from the function if the driver may not be used.
#define ENTER()                                                                                    \
    __attribute__((cleanup(device_leave))) const CUresult entered_ = device_enter();               \
    TRY(entered_)

// Stores through an optional result pointer.
#define GIVE(place, value)                                                                         \
    do {                                                                                           \
        if (place) *(place) = (value);                                                             \
    } while (0)

#define MINIMUM(a, b) ((a) < (b) ? (a) : (b))
#define MAXIMUM(a, b) ((a) > (b) ? (a) : (b))

#endif
