#include "cpu/memory/transfer.h"

#include "cpu/check/check.h"
#include "cpu/check/ranges.h"
#include "cpu/graph/capture.h"
#include "cpu/memory/allocation.h"
#include "cpu/profile/profile.h"
#include "cpu/texture/array.h"

#include <string.h>

enum {
    // Up to this many bytes take less time than handing them to a worker.
    IMMEDIATE_SIZE = 32 << 10,
    UNIT_SIZE = 128 << 10,
    MAX_UNITS_PER_CLAIM = 256,
    MAX_STAGED_SIZE = 1 << 20,
};

static size_t total_size(const Transfer *transfer) {
    return transfer->width * transfer->height * transfer->depth;
}

char *transfer_row(const Transfer *transfer, const Side *side, size_t row) {
    return side->start + row % transfer->height * side->row_pitch +
           row / transfer->height * side->slice_pitch;
}

static void fill_bytes(char *to, size_t size, const CUDA_MEMSET_NODE_PARAMS *fill) {
    uint32_t word = fill->elementSize == 4   ? fill->value
                    : fill->elementSize == 2 ? (uint16_t)fill->value * 0x10001U
                                             : (uint8_t)fill->value * 0x1010101U;
    if (word == (uint8_t)word * 0x1010101U) {
        memset(to, (uint8_t)word, size);
        return;
    }
    uint32_t line[CACHE_LINE_SIZE / sizeof word];
    for (size_t i = 0; i < COUNT_OF(line); i++) line[i] = word;
    for (; size >= sizeof line; size -= sizeof line, to += sizeof line)
        memcpy(to, line, sizeof line);
    memcpy(to, line, size);
}

// The C library uses an instruction which on AMD processors is eight times slower when `to` is just
// past `from` within a page, as memory from malloc often is past that of the device.
static void copy_bytes(char *to, const char *from, size_t size) {
    enum { PAGE = 4096 };
    uintptr_t distance = (uintptr_t)to - (uintptr_t)from;
    if (distance >= size && distance % PAGE && distance % PAGE < CACHE_LINE_SIZE) {
        for (char line[CACHE_LINE_SIZE]; size >= sizeof line;
             size -= sizeof line, to += sizeof line, from += sizeof line) {
            memcpy(line, from, sizeof line);
            memcpy(to, line, sizeof line);
        }
    }
    memmove(to, from, size);
}

// The bytes are numbered row by row.
static void move_bytes(const Transfer *transfer, size_t first, size_t end) {
    if (first == end) return;
    for (size_t row = first / transfer->width, x = first % transfer->width; first < end;
         row++, x = 0) {
        size_t size = MINIMUM(transfer->width - x, end - first);
        char *to = transfer_row(transfer, &transfer->to, row) + x;
        if (transfer->from.start)
            copy_bytes(to, transfer_row(transfer, &transfer->from, row) + x, size);
        else
            fill_bytes(to, size, &transfer->fill);
        first += size;
    }
}

static Next advance(Task *task) {
    if (task->step) return NEXT_DONE;
    const Transfer *transfer = (const Transfer *)task->work;
    size_t size = total_size(transfer);
    profile_note_copy(transfer);
    task->unit_count = (size + UNIT_SIZE - 1) / UNIT_SIZE;
    if (size > IMMEDIATE_SIZE) return NEXT_WORKERS;
    move_bytes(transfer, 0, size);
    return NEXT_DONE;
}

static void run(Task *task, Worker *worker) {
    (void)worker;
    const Transfer *transfer = (const Transfer *)task->work;
    for (uint64_t first, end; task_claim(task, MAX_UNITS_PER_CLAIM, &first, &end);)
        move_bytes(transfer, first * UNIT_SIZE, MINIMUM(end * UNIT_SIZE, total_size(transfer)));
}

static void finish(Work *work) { free(((Transfer *)work)->staged); }

static const WorkType copy_type = {
    .node_type = CU_GRAPH_NODE_TYPE_MEMCPY, .advance = advance, .run = run, .finish = finish};
static const WorkType fill_type = {
    .node_type = CU_GRAPH_NODE_TYPE_MEMSET, .advance = advance, .run = run};

// One end of a copy, as the API describes it.
typedef struct End {
    CUmemorytype type;
    const void *host;
    CUdeviceptr device;
    CUarray array;
    size_t x, y, z, pitch, height;
} End;

#define END_OF(copy, side)                                                                         \
    (End) {                                                                                        \
        (copy)->side##MemoryType, (copy)->side##Host, (copy)->side##Device, (copy)->side##Array,   \
            (copy)->side##XInBytes, (copy)->side##Y, (copy)->side##Z, (copy)->side##Pitch,         \
            (copy)->side##Height                                                                   \
    }

static bool fits(size_t start, size_t count, size_t limit) {
    return start <= limit && count <= limit - start;
}

static CUresult locate_in_array(const Transfer *transfer, End end, Side *side) {
    REQUIRE_OR(array_exists(end.array), CUDA_ERROR_INVALID_HANDLE);
    const Level *level = &end.array->level;
    REQUIRE(fits(end.x, transfer->width, level->row_pitch) &&
            fits(end.y, transfer->height, level->size[1]) &&
            fits(end.z, transfer->depth, level->size[2]));
    *side = (Side){level->start + end.x + end.y * level->row_pitch + end.z * level->slice_pitch,
                   level->row_pitch, level->slice_pitch, .residence = RESIDES_ON_DEVICE};
    return CUDA_SUCCESS;
}

static CUresult locate(const Transfer *transfer, End end, bool is_written, Side *side) {
    if (end.type == CU_MEMORYTYPE_ARRAY) return locate_in_array(transfer, end, side);
    REQUIRE(end.type >= CU_MEMORYTYPE_HOST && end.type <= CU_MEMORYTYPE_UNIFIED);
    CUdeviceptr base = end.type == CU_MEMORYTYPE_HOST ? (uintptr_t)end.host : end.device;
    REQUIRE(base);
    // A pitch or height that is never stepped over may be left at 0.
    if (end.pitch || transfer->height > 1 || transfer->depth > 1)
        REQUIRE(fits(end.x, transfer->width, end.pitch));
    if (transfer->depth > 1) REQUIRE(fits(end.y, transfer->height, end.height));

    typedef unsigned __int128 Wide;
    Wide slice = (Wide)end.pitch * end.height;
    REQUIRE(slice <= PTRDIFF_MAX);
    Wide start = (Wide)base + end.x + (Wide)end.y * end.pitch + end.z * slice;
    Wide span =
        transfer->width + (Wide)(transfer->height - 1) * end.pitch + (transfer->depth - 1) * slice;
    REQUIRE(start <= PTRDIFF_MAX && span <= PTRDIFF_MAX);
    *side =
        (Side){(char *)(uintptr_t)start, end.pitch, (size_t)slice, .residence = RESIDES_PAGEABLE};
    if (check_is_on())
        TRY(ranges_check_claim(&(Claim){end.type, base, (uint64_t)start, (size_t)span, is_written,
                                        .is_fill = transfer->work.type == &fill_type}));

    const Allocation *found = allocation_holding((CUdeviceptr)start, (size_t)span);
    if (!found)
        return end.type == CU_MEMORYTYPE_DEVICE || allocation_at(base) ? CUDA_ERROR_INVALID_VALUE
                                                                       : CUDA_SUCCESS;
    REQUIRE(!is_written || found->access == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    side->is_kernel_heap = found->owner == OWNER_KERNEL;
    side->residence = found->kind == MEMORY_DEVICE ? RESIDES_ON_DEVICE : RESIDES_PINNED;
    return CUDA_SUCCESS;
}

static bool is_empty(const Transfer *transfer) {
    return !transfer->width || !transfer->height || !transfer->depth;
}

static CUresult describe_copy(const CUDA_MEMCPY3D *copy, Transfer *transfer) {
    REQUIRE(copy);
    *transfer = (Transfer){.work.type = &copy_type,
                           .width = copy->WidthInBytes,
                           .height = copy->Height,
                           .depth = copy->Depth,
                           .copy = *copy};
    if (is_empty(transfer)) return CUDA_SUCCESS;
    TRY(locate(transfer, END_OF(copy, src), false, &transfer->from));
    TRY(locate(transfer, END_OF(copy, dst), true, &transfer->to));
    // A copy on the device is let through, since it may be one that a kernel has asked for.
    const Side *to = &transfer->to, *from = &transfer->from;
    if (to->residence == from->residence || !(to->is_kernel_heap || from->is_kernel_heap))
        return CUDA_SUCCESS;
    device_report("the host cannot copy memory that comes from malloc in a kernel");
    return CUDA_ERROR_INVALID_VALUE;
}

static CUresult describe_fill(const CUDA_MEMSET_NODE_PARAMS *fill, Transfer *transfer) {
    REQUIRE(fill && (fill->elementSize == 1 || fill->elementSize == 2 || fill->elementSize == 4));
    *transfer =
        (Transfer){.work.type = &fill_type, .height = fill->height, .depth = 1, .fill = *fill};
    REQUIRE(!__builtin_mul_overflow(fill->width, fill->elementSize, &transfer->width));
    if (is_empty(transfer)) return CUDA_SUCCESS;
    REQUIRE(fill->dst % fill->elementSize == 0 &&
            (fill->height == 1 || fill->pitch % fill->elementSize == 0));
    End end = {.type = CU_MEMORYTYPE_DEVICE,
               .device = fill->dst,
               .pitch = fill->height > 1 ? fill->pitch : 0};
    return locate(transfer, end, true, &transfer->to);
}

static Work *create_work(const Transfer *description) {
    Transfer *transfer = work_create(description->work.type, sizeof *transfer);
    if (!transfer) return NULL;
    Work header = transfer->work;
    *transfer = *description;
    transfer->work = header;
    return &transfer->work;
}

CUresult transfer_create_copy(const CUDA_MEMCPY3D *copy, Work **work) {
    Transfer transfer;
    TRY(describe_copy(copy, &transfer));
    REQUIRE_MEMORY(*work = create_work(&transfer));
    return CUDA_SUCCESS;
}

CUresult transfer_create_fill(const CUDA_MEMSET_NODE_PARAMS *fill, Work **work) {
    Transfer transfer;
    TRY(describe_fill(fill, &transfer));
    REQUIRE_MEMORY(*work = create_work(&transfer));
    return CUDA_SUCCESS;
}

// Once the call returns, the program may change pageable memory. A copy of it saves waiting.
static bool stage(Transfer *transfer) {
    size_t size = total_size(transfer);
    if (size > MAX_STAGED_SIZE || !(transfer->staged = malloc(size))) return false;
    Transfer staging = *transfer;
    staging.to = (Side){transfer->staged, transfer->width, transfer->width * transfer->height,
                        .residence = RESIDES_PINNED};
    move_bytes(&staging, 0, size);
    transfer->from = staging.to;
    return true;
}

static bool is_on_host(const Side *side) {
    if (side->residence == RESIDES_ON_DEVICE) return false;
    const Allocation *found = allocation_at((uintptr_t)side->start);
    return !found || found->kind != MEMORY_MANAGED;
}

// A blocking call waits unless all the memory is the device's. An asynchronous one waits if it
// writes pageable memory or stays within the host's; tests/runtime/recorded/waits.cu has a GPU's
// answers.
static CUresult submit(const Transfer *transfer, Stream *stream, bool is_async) {
    if (is_empty(transfer)) return CUDA_SUCCESS;
    TRY(capture_check_implicit(stream));
    if (stream->capture) return capture_add(stream, create_work(transfer));
    // The checker judges order as if the device were always behind.
    bool is_idle = !check_is_on() && stream_is_idle(stream);
    if (is_idle && total_size(transfer) <= IMMEDIATE_SIZE) {
        profile_note_copy(transfer);
        move_bytes(transfer, 0, total_size(transfer));
        return is_async ? CUDA_SUCCESS : context_flush(stream->object.context);
    }
    Work *work = create_work(transfer);
    REQUIRE_MEMORY(work);
    Residence to = transfer->to.residence, from = transfer->from.residence;
    bool must_wait = is_async ? to == RESIDES_PAGEABLE ||
                                    (is_on_host(&transfer->from) && is_on_host(&transfer->to))
                              : to != RESIDES_ON_DEVICE || from != RESIDES_ON_DEVICE;
    if (!must_wait && from == RESIDES_PAGEABLE) must_wait = is_idle || !stage((Transfer *)work);
    ((Transfer *)work)->is_awaited = must_wait;
    return must_wait ? stream_submit_and_wait(stream, work) : stream_submit(stream, work);
}

CUresult transfer_copy(const CUDA_MEMCPY3D *copy, CUstream stream, bool is_async) {
    ENTER_STREAM(stream);
    Transfer transfer;
    TRY(describe_copy(copy, &transfer));
    return submit(&transfer, stream, is_async);
}

CUresult transfer_fill(const CUDA_MEMSET_NODE_PARAMS *fill, CUstream stream, bool is_async) {
    ENTER_STREAM(stream);
    Transfer transfer;
    TRY(describe_fill(fill, &transfer));
    return submit(&transfer, stream, is_async);
}
