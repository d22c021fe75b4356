// Surface loads, stores and reductions, and questions about a texture or surface.
#include "abi/texture.h"
#include "base/guard.h"
#include "cpu/services/services.h"
#include "cpu/texture/texture.h"

#include <math.h>
#include <stdatomic.h>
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

static TexelFormat format_of(uint64_t (*rows)[WARP_SIZE], unsigned lane) {
    return texture_of_handle(rows[HANDLE][lane])->format;
}

// NULL for an access that is to be ignored.
static char *locate(uint64_t (*rows)[WARP_SIZE], unsigned lane, size_t bytes) {
    const Texture *surface = texture_of_handle(rows[HANDLE][lane]);
    const Level *level = &surface->levels[0];
    uint64_t request = rows[REQUEST][lane];
    int64_t size = (int64_t)bytes, at[3];
    for (int axis = 0; axis < 3; axis++) at[axis] = (int32_t)rows[COORDINATES + axis][lane];
    if (request & TEXTURE_LAYERED) at[2] = (uint32_t)rows[LAYER][lane];
    if (request & SURFACE_FORMATTED) at[0] *= size;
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
        const char *from = locate(rows, lane, access_size(rows, lane));
        if (from) memcpy(value, from, access_size(rows, lane));
        rows[0][lane] = value[0];
        rows[1][lane] = value[1];
    }
}

// Toward zero, so nothing finite becomes infinite.
static uint32_t cut_to_half(uint32_t bits) {
    uint32_t sign = bits >> 16 & 0x8000, exponent = bits >> 23 & 0xff, fraction = bits & 0x7fffff;
    if (exponent == 0xff) return sign | 0x7c00 | MAXIMUM(fraction >> 13, fraction != 0);
    if (exponent > 127 + 15) return sign | 0x7bff;
    if (exponent > 127 - 15) return sign | (exponent - (127 - 15)) << 10 | fraction >> 13;
    return sign | (1 << 23 | fraction) >> MINIMUM(126 - exponent, 24);
}

static uint32_t to_channel(TexelFormat format, uint32_t bits) {
    if (format.channel_size == sizeof bits) return bits;
    if (format.kind == CHANNEL_FLOAT) return cut_to_half(bits);
    bool is_signed = format.kind == CHANNEL_SIGNED;
    int64_t most = (1 << (8 * format.channel_size - is_signed)) - 1;
    int64_t value = is_signed ? (int32_t)bits : (int64_t)bits;
    if (format.is_normalized) {
        float number;
        memcpy(&number, &bits, sizeof number);
        value = isnan(number) ? 0 : lround(fmin(fmax(number, -is_signed), 1) * (double)most);
    }
    return (uint32_t)MINIMUM(MAXIMUM(value, -most - 1), most);
}

// Turns 32-bit components into a texel, in place. Those that were not given are zero.
static size_t pack_texel(TexelFormat format, void *data) {
    uint32_t components[4];
    memcpy(components, data, sizeof components);
    for (size_t i = 0; i < format.channel_count; i++)
        memcpy((char *)data + i * format.channel_size,
               &(uint32_t){to_channel(format, components[i])}, format.channel_size);
    return texel_size(format);
}

DEFINE_SERVICE(surface_store) {
    EACH_LANE (lane, mask) {
        uint64_t value[] = {rows[VALUE][lane], rows[VALUE + 1][lane]};
        size_t size = rows[REQUEST][lane] & SURFACE_FORMATTED
                          ? pack_texel(format_of(rows, lane), value)
                          : access_size(rows, lane);
        char *to = locate(rows, lane, size);
        if (to) memcpy(to, value, size);
    }
}

// Flipping `sign` puts signed values in unsigned order.
static uint64_t combine(SurfaceReduction reduction, uint64_t sign, uint64_t x, uint64_t y) {
    switch (reduction) {
    case SURFACE_ADD: return x + y;
    case SURFACE_MIN: return MINIMUM(x ^ sign, y ^ sign) ^ sign;
    case SURFACE_MAX: return MAXIMUM(x ^ sign, y ^ sign) ^ sign;
    case SURFACE_AND: return x & y;
    case SURFACE_OR: break;
    }
    return x | y;
}

DEFINE_SERVICE(surface_reduce) {
    EACH_LANE (lane, mask) {
        uint64_t request = rows[REQUEST][lane], value = rows[VALUE][lane];
        size_t size = access_size(rows, lane);
        void *place = locate(rows, lane, size);
        if (!place) continue;
        SurfaceReduction reduction = request >> SURFACE_REDUCTION_SHIFT & 7;
        bool is_signed = request & SURFACE_FORMATTED ? format_of(rows, lane).kind == CHANNEL_SIGNED
                                                     : request & SURFACE_SIGNED;
        uint64_t sign = (uint64_t)is_signed << (8 * size - 1);
#define REDUCE(Word)                                                                               \
    for (Word old = atomic_load((_Atomic(Word) *)place); !atomic_compare_exchange_weak(            \
             (_Atomic(Word) *)place, &old, combine(reduction, sign, old, value));)                 \
    continue
        if (size == sizeof(uint32_t))
            REDUCE(uint32_t);
        else
            REDUCE(uint64_t);
    }
}

DEFINE_SERVICE(handle_kind) {
    device_lock();
    EACH_LANE (lane, mask) rows[0][lane] = texture_reference_kind(rows[0][lane]);
    device_unlock();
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
