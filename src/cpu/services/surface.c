// Surface loads and stores, and questions about a texture or surface.
#include "abi/texture.h"
#include "base/guard.h"
#include "cpu/services/services.h"
#include "cpu/texture/texture.h"

#include <string.h>

enum { HANDLE, REQUEST, LAYER, COORDINATES, VALUE = COORDINATES + 3 };

// The values of OpenCL's enumerations, which PTX uses.
enum {
    ORDER_R = 0x10b0,
    ORDER_RG = 0x10b2,
    ORDER_RGBA = 0x10b5,
    TYPE_SIGNED_INT8 = 0x10d7,
    TYPE_UNSIGNED_INT8 = 0x10da,
    TYPE_HALF = 0x10dd,
};

static size_t access_size(uint64_t (*rows)[WARP_SIZE], unsigned lane) {
    return rows[REQUEST][lane] >> SURFACE_SIZE_SHIFT;
}

// NULL for an access that is to be ignored.
static char *locate(uint64_t (*rows)[WARP_SIZE], unsigned lane) {
    const Texture *surface = texture_of_handle(rows[HANDLE][lane]);
    const Level *level = &surface->levels[0];
    uint64_t request = rows[REQUEST][lane];
    int64_t size = (int64_t)access_size(rows, lane), at[3];
    for (int axis = 0; axis < 3; axis++) at[axis] = (int32_t)rows[COORDINATES + axis][lane];
    if (request & TEXTURE_LAYERED) at[2] = (uint32_t)rows[LAYER][lane];
    if (at[0] & (size - 1)) guard_abandon(CUDA_ERROR_MISALIGNED_ADDRESS);

    const int64_t last[] = {((int64_t)level->row_pitch & -size) - size, (int64_t)level->size[1] - 1,
                            (int64_t)level->size[2] - 1};
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] >= 0 && at[axis] <= last[axis]) continue;
        if (!(request & (SURFACE_CLAMP | SURFACE_ZERO))) guard_abandon(CUDA_ERROR_ILLEGAL_ADDRESS);
        if ((request & SURFACE_ZERO) || last[axis] < 0) return NULL;
        at[axis] = at[axis] < 0 ? 0 : last[axis];
    }
    return texel_address(level, at[0], at[1], at[2]);
}

DEFINE_SERVICE(surface_load) {
    EACH_LANE (lane, mask) {
        uint64_t value[2] = {0};
        const char *from = locate(rows, lane);
        if (from) memcpy(value, from, access_size(rows, lane));
        rows[0][lane] = value[0];
        rows[1][lane] = value[1];
    }
}

DEFINE_SERVICE(surface_store) {
    EACH_LANE (lane, mask) {
        char *to = locate(rows, lane);
        if (to)
            memcpy(to, (uint64_t[]){rows[VALUE][lane], rows[VALUE + 1][lane]},
                   access_size(rows, lane));
    }
}

static uint64_t channel_type(TexelFormat format) {
    unsigned step = __builtin_ctz(format.channel_size);
    if (format.kind == CHANNEL_FLOAT) return TYPE_HALF + step - 1;
    return (format.kind == CHANNEL_SIGNED ? TYPE_SIGNED_INT8 : TYPE_UNSIGNED_INT8) + step;
}

static uint64_t query(const Texture *texture, TextureProperty property, uint32_t level_index) {
    const Level *level =
        level_index < texture->level_count ? &texture->levels[level_index] : &(Level){0};
    unsigned channels = texture->format.channel_count;
    switch (property) {
    case TEXTURE_WIDTH:
    case TEXTURE_HEIGHT:
    case TEXTURE_DEPTH: return level->size[property - TEXTURE_WIDTH];
    case TEXTURE_LAYERS: return level->size[2];
    case TEXTURE_LEVELS: return texture->level_count;
    case TEXTURE_CHANNEL_TYPE: return channel_type(texture->format);
    case TEXTURE_CHANNEL_ORDER:
        return channels == 1 ? ORDER_R : channels == 2 ? ORDER_RG : ORDER_RGBA;
    case TEXTURE_IS_NORMALIZED:
        return (texture->sampling.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
    case TEXTURE_FILTER: return texture->sampling.filterMode;
    case TEXTURE_ADDRESS_MODE_X:
    case TEXTURE_ADDRESS_MODE_Y:
    case TEXTURE_ADDRESS_MODE_Z:
        return texture->sampling.addressMode[property - TEXTURE_ADDRESS_MODE_X];
    case TEXTURE_SAMPLES:
    case TEXTURE_FORCES_UNNORMALIZED:
    case TEXTURE_MEMORY_LAYOUT: break;
    }
    return 0;
}

DEFINE_SERVICE(texture_query) {
    EACH_LANE (lane, mask)
        rows[0][lane] =
            query(texture_of_handle(rows[0][lane]), rows[1][lane], (uint32_t)rows[2][lane]);
}
