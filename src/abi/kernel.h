// The contract between the CPU driver and the native code that the assembler makes.
//
// The driver runs
//     heddle-assembler --kernel NAME --block X,Y,Z --stack BYTES --mode MODE -o OUTPUT.so INPUT.ptx
// and loads OUTPUT.so, which exports one NativeKernel under NATIVE_KERNEL_SYMBOL. An extent of 0
// in --block is read from the launch at run time. The code is disposable, so this contract may
// change freely; the assembler's identity is part of the cache key.
//
// Addresses. Generic, global and constant addresses are the host's. A shared address is an offset
// from NativeBlock.shared. The address of a function is native_function_address() of its index in
// the module.
#ifndef HEDDLE_ABI_KERNEL_H
#define HEDDLE_ABI_KERNEL_H

#include <stdint.h>

#define NATIVE_KERNEL_SYMBOL "heddle_kernel"

enum {
    WARP_SIZE = 32,
    MAX_BLOCK_THREADS = 1024,
    MAX_BLOCK_WARPS = MAX_BLOCK_THREADS / WARP_SIZE,
    BARRIER_COUNT = 16,
    // Code may read and write back up to this many bytes before and after a block's shared memory
    // and its frame, for lanes that are switched off.
    NATIVE_PADDING = 16 << 10,
    // Of shared memory and the frame.
    NATIVE_ALIGNMENT = 1024,
    // Bounds of --stack, the bytes that each thread has for recursion and alloca.
    NATIVE_MIN_STACK = 32 << 10,
    NATIVE_MAX_STACK = 1 << 20,
};

static inline uint64_t native_function_address(uint32_t index) {
    return 16 * ((uint64_t)index + 1);
}

typedef struct NativeBlock NativeBlock;

// Work that code hands to the driver, a warp at a time. Row r of `rows` holds operand r of every
// lane, zero-extended; the results replace the first rows. Only the lanes in `mask` take part.
// `first_thread` is lane 0's linear index in the block.
typedef void NativeService(NativeBlock *block, uint32_t first_thread, uint32_t mask,
                           uint64_t (*rows)[WARP_SIZE]);

typedef enum NativeServiceId {
#define SERVICE(NAME, name) SERVICE_##NAME,
#include "abi/services.def"
    SERVICE_COUNT
} NativeServiceId;

// Operand of SERVICE_FAULT.
typedef enum NativeFault {
    FAULT_TRAP,
    FAULT_STACK_OVERFLOW,
    FAULT_BAD_FUNCTION,
    FAULT_MISALIGNED,
} NativeFault;

// Why threads stand at a resume point.
typedef enum NativeWait {
    // They can go on: the kernel's entry, or a loop that polls memory and let others run.
    WAIT_NONE,
    // For the lanes named by operand 0 to reach a WAIT_WARP point or exit.
    WAIT_WARP,
    // For barrier operand 0 to have operand 1 arrivals, where 0 means all live threads.
    WAIT_BARRIER,
    // They count as arrivals at such a barrier, and go on.
    WAIT_ARRIVE,
} NativeWait;

// The start of the frame of a kernel whose threads can stand at different points.
typedef struct NativeWaiting {
    uint32_t operands[2][MAX_BLOCK_THREADS];
    // Threads that have come to each point since the scheduler last cleared it.
    uint32_t arrived[][MAX_BLOCK_WARPS];
} NativeWaiting;

typedef struct NativePoint {
    // Runs the threads in `masks`, one word for each warp, until each has exited or has set its
    // operands and its bit in NativeWaiting.arrived.
    void (*resume)(NativeBlock *block, const uint32_t *masks);
    uint64_t wait; // NativeWait
} NativePoint;

struct NativeBlock {
    uint32_t block_index[3], block_size[3], grid_size[3];
    uint32_t dynamic_shared_size;
    uint32_t worker, worker_count;
    uint64_t launch_id;
    // Eight zeroed bytes that the blocks of a cooperative launch share, else NULL. PTX finds the
    // halves of this address in %envreg1 and %envreg2, and keeps the grid's barrier in the last
    // four.
    void *grid_workspace;
    // The kernel's parameters, laid out as PTX declares them.
    const void *parameters;
    // Addresses of the module's .global and .const variables, and the handles of its texture and
    // surface references, by index among the module's variables.
    const uint64_t *variables;
    // NativeKernel.static_shared_size bytes, then the launch's dynamic ones.
    char *shared;
    // NativeKernel.frame_size bytes for local memory and for values that outlive a wait. The code
    // needs nothing in it at the start but a zeroed NativeWaiting.arrived, if it has points.
    char *frame;
    NativeService *const *services;
};

typedef struct NativeKernel {
    // Runs a whole block. NULL if the driver must schedule the block's threads, from points[0].
    void (*run)(NativeBlock *block);
    const NativePoint *points;
    uint64_t point_count;
    uint64_t static_shared_size, frame_size;
    // If not 0, the processor must take subnormal operands and results for zero while it runs.
    uint64_t flushes_subnormals;
    // What a tool needs to know of the code, such as a CheckKernel; else NULL.
    const void *description;
} NativeKernel;

#endif
