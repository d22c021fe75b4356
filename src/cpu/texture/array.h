// CUDA arrays, which here are plain rows of texels.
#ifndef HEDDLE_CPU_TEXTURE_ARRAY_H
#define HEDDLE_CPU_TEXTURE_ARRAY_H

#include "cpu/context.h"
#include "cpu/memory/heap.h"

enum { MAX_LEVELS = 18, CUBE_FACES = 6 };

typedef enum ChannelKind { CHANNEL_UNSIGNED, CHANNEL_SIGNED, CHANNEL_FLOAT } ChannelKind;

typedef struct TexelFormat {
    ChannelKind kind;
    unsigned channel_size, channel_count;
    bool is_normalized; // by the format itself, whatever the texture asks
    CUarray_format name;
} TexelFormat;

CUresult texel_format(CUarray_format format, unsigned channel_count, TexelFormat *texel);

static inline size_t texel_size(TexelFormat format) {
    return format.channel_size * format.channel_count;
}

// A box of texels. Layers and the faces of a cube are its slices.
typedef struct Level {
    char *start;
    size_t size[3], row_pitch, slice_pitch;
} Level;

typedef struct CUarray_st {
    Object object;
    CUDA_ARRAY3D_DESCRIPTOR descriptor;
    TexelFormat format;
    Level level;
    Piece *piece;
} Array;

typedef struct CUmipmappedArray_st {
    Object object;
    unsigned level_count;
    Array *levels[MAX_LEVELS];
} Mipmap;

bool array_exists(CUarray array);
bool mipmap_exists(CUmipmappedArray mipmap);

#endif
