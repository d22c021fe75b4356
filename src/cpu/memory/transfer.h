// Copies and fills of a box of bytes. The API's many forms all come down to these.
#ifndef HEDDLE_CPU_MEMORY_TRANSFER_H
#define HEDDLE_CPU_MEMORY_TRANSFER_H

#include "cpu/stream/stream.h"

typedef enum Residence { RESIDES_ON_DEVICE, RESIDES_PINNED, RESIDES_PAGEABLE } Residence;

typedef struct Side {
    char *start;
    size_t row_pitch, slice_pitch;
    Residence residence;
    bool is_kernel_heap;
} Side;

typedef struct Transfer {
    Work work;
    Side to, from; // a fill has no `from`
    size_t width, height, depth;
    char *staged;    // a copy of pageable memory that `from` now names
    bool is_awaited; // by the call that issued it
    // As they were given.
    union {
        CUDA_MEMCPY3D copy;
        CUDA_MEMSET_NODE_PARAMS fill;
    };
} Transfer;

// Rows are numbered through all slices.
char *transfer_row(const Transfer *transfer, const Side *side, size_t row);

// These check the bounds.
CUresult transfer_create_copy(const CUDA_MEMCPY3D *copy, Work **work);
CUresult transfer_create_fill(const CUDA_MEMSET_NODE_PARAMS *fill, Work **work);

// These take the lock, and wait where CUDA's rules for each kind of memory say so.
CUresult transfer_copy(const CUDA_MEMCPY3D *copy, CUstream stream, bool is_async);
CUresult transfer_fill(const CUDA_MEMSET_NODE_PARAMS *fill, CUstream stream, bool is_async);

#endif
