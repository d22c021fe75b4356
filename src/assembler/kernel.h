// A kernel on its way from one thread's program to code for a whole block.
#ifndef HEDDLE_ASSEMBLER_KERNEL_H
#define HEDDLE_ASSEMBLER_KERNEL_H

#include "abi/tool.h"
#include "assembler/analysis/lanes.h"
#include "assembler/machine.h"
#include "base/pages.h"
#include "ptx/ptx.h"

typedef LIST(Lanes *) PieceList;

// The code that threads run from one resume point until they exit or must wait again.
typedef struct Region {
    IrFunction *function;
    NativeWait wait;  // that ends where the region begins
    PieceList pieces; // that run in turn, each for all gangs; usually just the function
} Region;

typedef struct Kernel {
    Arena *arena;
    const char *name;
    ToolMode mode;
    const PtxModule *module;
    // For `heddle check`: see LoweredKernel, and the CheckKernel that is made with them.
    PtxVariableList shared_variables;
    const uint32_t *shared_offsets;
    Text description;
    IrFunction *function; // the whole, until it is split
    uint32_t static_shared_size;
    bool flushes_subnormals;
    const struct SiteTable *profile; // NULL in other modes
    uint64_t frame_size;
    unsigned section_size; // see analysis/sections.h
    // Threads can stand at different resume points, so the driver schedules them. Otherwise all
    // that live come to the same barrier, and the block runs region after region on its own.
    bool scheduled;
    // Not scheduled, but some threads may exit while others go on to a barrier. The frame then
    // holds a bit for each live thread, at this offset.
    bool thins;
    uint64_t alive_offset;
    LIST(Region) regions; // the first is the entry
} Kernel;

// Returns the offset of `size` new bytes of the frame.
static inline uint64_t reserve_frame(Kernel *kernel, uint64_t size) {
    uint64_t offset = kernel->frame_size;
    kernel->frame_size += round_up(size, CACHE_LINE_SIZE);
    return offset;
}

// The most threads that the kernel's gangs can cover.
static inline uint32_t padded_thread_count(const Kernel *kernel) {
    uint32_t count = kernel->function->thread_count;
    return count ? round_up(count, WARP_SIZE) : MAX_BLOCK_THREADS;
}

#endif
