// Texture and surface objects, and the references of modules, are all one structure. A kernel's
// handle is its address.
#ifndef HEDDLE_CPU_TEXTURE_TEXTURE_H
#define HEDDLE_CPU_TEXTURE_TEXTURE_H

#include "abi/texture.h"
#include "cpu/texture/array.h"

typedef struct CUtexref_st {
    Object object;
    ReferenceKind kind;
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC sampling;
    CUDA_RESOURCE_VIEW_DESC view;
    bool has_view;
    bool is_standalone; // a reference that no module owns

    // Set when the program has destroyed it, while earlier tasks may still use it.
    uint64_t retired_at; // a number from device_new_id
    Link among_retired;

    TexelFormat format;
    unsigned level_count; // 0 for a reference that is not bound
    Level levels[MAX_LEVELS];
} Texture;

// Belongs to no context. NULL if memory runs out.
Texture *texture_create_reference(ReferenceKind kind);

// Of any value. Needs the lock.
ReferenceKind texture_reference_kind(uint64_t handle);

// For services: abandons the kernel if the handle is not a texture's.
const Texture *texture_of_handle(uint64_t handle);

// An element of a level, which must be inside it.
static inline char *texel_address(const Level *level, size_t byte, size_t y, size_t z) {
    return level->start + byte + y * level->row_pitch + z * level->slice_pitch;
}

#endif
