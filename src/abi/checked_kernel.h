// The contract between a kernel that was translated for `heddle check` and the CPU driver.
//
// Such a kernel leaves most loads and stores of shared and global memory to the driver, and tells
// it of each atomic, fence, barrier and warp operation. Row 0 of each CHECK_ service holds the
// index of a CheckSite; abi/services.def lists the other rows.
//
// Pieces. Data travels in pieces of at most four bytes, one in the low half of each row. The high
// half holds the piece's origin.
//
// Origins. A value that was computed from something undefined has a nonzero origin, which says what
// that was. It is a finding only once the value decides a branch or an address, or is stored as a
// result: compilers and libraries read much that they then discard.
//
// Sources. With an address goes its source, the pointer that it was computed from, so that an
// overrun is seen wherever it lands. A source is 0 if unknown, a global address, or has a tag.
#ifndef HEDDLE_ABI_CHECKED_KERNEL_H
#define HEDDLE_ABI_CHECKED_KERNEL_H

#include <stdint.h>

enum { CHECK_SITE_ROW, CHECK_ADDRESS_ROW, CHECK_SOURCE_ROW, CHECK_DATA_ROW };
enum { CHECK_PIECE_SIZE = 4, CHECK_MAX_PIECES = 16 };

// A hole in a struct is shorter than the widest alignment.
enum { MAX_PADDING = 15 };

// In the padding before shared memory lies a byte for each of the first variables, which the driver
// sets once all of the variable is defined.
enum { CHECK_MAX_FLAGS = 64, CHECK_FLAGS_OFFSET = -2 * CHECK_MAX_FLAGS };

// Hardly any address is lower, and hardly any offset is higher.
static const uint64_t LEAST_SOURCE = (uint64_t)1 << 40;
enum { SOURCE_TAG_SHIFT = 61, SOURCE_SIZE_SHIFT = 32, SOURCE_SIZE_MASK = (1 << 24) - 1 };
// With the index of a CheckVariable.
static const uint64_t SOURCE_SHARED = (uint64_t)2 << SOURCE_TAG_SHIFT;
// With an array's size in bits 32 to 55, and its local address below them.
static const uint64_t SOURCE_LOCAL = (uint64_t)1 << SOURCE_TAG_SHIFT;
// For any other address in the thread's own local memory: an array that no access can leave.
#define SOURCE_SOME_LOCAL (SOURCE_LOCAL | (uint64_t)SOURCE_SIZE_MASK << SOURCE_SIZE_SHIFT)

// With the site of a shuffle that read a lane which took no part. The driver gives out the others.
static const uint32_t ORIGIN_ABSENT_LANE = (uint32_t)1 << 31;

typedef enum CheckSpace { CHECK_GENERIC, CHECK_GLOBAL, CHECK_SHARED, CHECK_LOCAL } CheckSpace;

// The threads for which an access is atomic, or a fence orders memory.
typedef enum CheckScope { SCOPE_NONE, SCOPE_BLOCK, SCOPE_DEVICE, SCOPE_SYSTEM } CheckScope;

typedef enum CheckFlag {
    SITE_READS = 1 << 0,
    SITE_WRITES = 1 << 1,
    SITE_RELEASES = 1 << 2,    // needs no fence before it
    SITE_IS_OBSERVED = 1 << 3, // an atomic that a CHECK_OBSERVE follows
    SITE_REPLACES = 1 << 4,    // an atomic whose new value does not depend on the old
    SITE_IS_VOLATILE = 1 << 5,
    SITE_IS_ASYNC = 1 << 6,    // the store of a cp.async
    SITE_MAY_DIVERGE = 1 << 7, // a barrier that threads may reach by different instructions
    SITE_ARRIVES = 1 << 8,     // a barrier that does not wait
    SITE_COMMITS = 1 << 9,     // a CHECK_COPIES that closes a group of copies
    SITE_AWAITS = 1 << 10,     // a CHECK_COPIES that waits for them
    SITE_UPDATES = 1 << 11,    // a store of what was computed from the same place
    SITE_IS_RELAXED = 1 << 12, // a load that says so, and acquires only with a later fence
    // A load that is not judged for races in shared memory: no write to that lies between the same
    // barriers, or the source may not have the load at all.
    SITE_IS_UNDISTURBED = 1 << 13,
    SITE_READS_ONCE = 1 << 14, // a volatile load that is no wait for another thread
    SITE_IS_UPDATED = 1 << 15, // a load of a place that the thread also stores to
} CheckFlag;

// Names are offsets from the CheckKernel.
typedef struct CheckSite {
    uint32_t ptx_line, file, line; // `file` is a name; it and `line` are 0 if unknown
    uint16_t flags;                // CheckFlag
    uint8_t space, scope;          // CheckSpace, CheckScope
    uint8_t size, piece_size;      // of an access, in bytes
    // Of a load: the pieces that are only stored elsewhere, and the bytes before it that the code
    // reads along with it. Together they tell the padding of a struct that is being copied.
    uint16_t copied, bytes_before;
} CheckSite;

typedef struct CheckVariable {
    uint32_t name, offset;
    uint32_t size; // 0 for dynamic shared memory
} CheckVariable;

// A source of the kernel's writes to global memory.
typedef struct CheckRoot {
    uint32_t is_variable;
    uint32_t index; // of the module's variable, or else the offset of a parameter
} CheckRoot;

// NativeKernel.description. Followed by the sites, the shared variables, the roots and the names.
typedef struct CheckKernel {
    uint32_t name, site_count, variable_count, root_count;
    uint32_t writes_anywhere; // and not only by way of the roots
} CheckKernel;

static inline const CheckSite *check_sites(const CheckKernel *kernel) {
    return (const CheckSite *)(kernel + 1);
}

static inline const CheckVariable *check_variables(const CheckKernel *kernel) {
    return (const CheckVariable *)(check_sites(kernel) + kernel->site_count);
}

static inline const CheckRoot *check_roots(const CheckKernel *kernel) {
    return (const CheckRoot *)(check_variables(kernel) + kernel->variable_count);
}

static inline const char *check_name(const CheckKernel *kernel, uint32_t name) {
    return name ? (const char *)kernel + name : 0;
}

#endif
