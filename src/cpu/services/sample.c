// Texture fetches. As on the GPU, a coordinate becomes a fixed-point number with 8 bits of
// fraction, and those bits weigh the neighbouring texels.
#include "abi/texture.h"
#include "cpu/services/services.h"
#include "cpu/texture/texture.h"

#include <math.h>
#include <string.h>

enum { WEIGHT_BITS = 8, WEIGHT_ONE = 1 << WEIGHT_BITS, OUTSIDE = -1 };
enum {
    HANDLE,
    REQUEST,
    LAYER,
    COORDINATES,
    LEVEL = COORDINATES + 3,
    OFFSETS,
    GRADIENTS = OFFSETS + 3
};

typedef union Word {
    uint32_t bits;
    int32_t integer;
    float real;
} Word;

typedef struct Texel {
    Word channels[4];
} Texel;

typedef struct Fetch {
    const Texture *texture;
    uint32_t request;
    unsigned dimensions;
    Word coordinates[3];
    int32_t offsets[3];
    size_t slice; // of a layer or a cube's face
    bool is_normalized, gives_floats;
} Fetch;

// Two neighbouring texels along one axis, and the weight of the second.
typedef struct Taps {
    int64_t indices[2];
    unsigned weight;
} Taps;

static float half_to_float(uint32_t half) {
    const Word rescale = {.real = 0x1p112F};
    Word magnitude = {.bits = (half & 0x7fff) << 13};
    if ((half & 0x7c00) == 0x7c00)
        magnitude.bits |= 0x7f800000;
    else
        magnitude.real *= rescale.real;
    magnitude.bits |= (half & 0x8000) << 16;
    return magnitude.real;
}

static float from_srgb(float value) {
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

static Word decode_channel(const Fetch *fetch, const char *bytes, unsigned channel) {
    TexelFormat format = fetch->texture->format;
    Word word = {0};
    if (format.channel_size == sizeof word) {
        memcpy(&word, bytes, sizeof word);
        return word;
    }
    word.bits = (uint8_t)bytes[0] | (format.channel_size == 2 ? (uint8_t)bytes[1] << 8 : 0);
    if (format.kind == CHANNEL_FLOAT) return (Word){.real = half_to_float(word.bits)};
    bool is_signed = format.kind == CHANNEL_SIGNED;
    int32_t largest = (1 << (8 * format.channel_size - is_signed)) - 1;
    if (word.integer > largest) word.integer -= 2 * (largest + 1);
    if (!fetch->gives_floats) return word;
    float value = (float)MAXIMUM(word.integer, -largest) / (float)largest;
    bool is_srgb =
        (fetch->texture->sampling.flags & CU_TRSF_SRGB) && largest == UINT8_MAX && channel < 3;
    return (Word){.real = is_srgb ? from_srgb(value) : value};
}

static Texel read_texel(const Fetch *fetch, const Level *level, int64_t x, int64_t y, int64_t z) {
    const Texture *texture = fetch->texture;
    TexelFormat format = texture->format;
    Texel texel = {0};
    if (x == OUTSIDE || y == OUTSIDE || z == OUTSIDE) {
        if (texture->resource.resType != CU_RESOURCE_TYPE_LINEAR)
            memcpy(&texel, texture->sampling.borderColor, format.channel_count * sizeof(Word));
        return texel;
    }
    const char *bytes = texel_address(level, x * texel_size(format), y,
                                      z + MINIMUM(fetch->slice, level->size[2] - 1));
    for (unsigned i = 0; i < format.channel_count; i++)
        texel.channels[i] = decode_channel(fetch, bytes + i * format.channel_size, i);
    return texel;
}

static CUaddress_mode address_mode(const Fetch *fetch, unsigned axis) {
    if (fetch->texture->resource.resType == CU_RESOURCE_TYPE_LINEAR)
        return CU_TR_ADDRESS_MODE_BORDER;
    CUaddress_mode mode = fetch->texture->sampling.addressMode[axis];
    return fetch->is_normalized || mode == CU_TR_ADDRESS_MODE_BORDER ? mode
                                                                     : CU_TR_ADDRESS_MODE_CLAMP;
}

static int64_t address(int64_t index, int64_t size, CUaddress_mode mode) {
    if (index >= 0 && index < size) return index;
    if (mode == CU_TR_ADDRESS_MODE_BORDER) return OUTSIDE;
    if (mode == CU_TR_ADDRESS_MODE_CLAMP) return index < 0 ? 0 : size - 1;
    int64_t period = mode == CU_TR_ADDRESS_MODE_WRAP ? size : 2 * size;
    index = (index % period + period) % period;
    return index < size ? index : period - 1 - index;
}

static int64_t floor_to_integer(double value) {
    const double limit = 0x1p62;
    if (!(fabs(value) < limit)) return isnan(value) ? 0 : (int64_t)copysign(limit, value);
    int64_t whole = (int64_t)value;
    return whole - (value < (double)whole);
}

static Taps find_taps(const Fetch *fetch, const Level *level, unsigned axis, bool is_linear) {
    if (axis >= fetch->dimensions) return (Taps){0};
    int64_t size = (int64_t)level->size[axis], index = fetch->coordinates[axis].integer;
    Taps taps = {0};
    if (!(fetch->request & TEXTURE_INTEGER_COORDINATES)) {
        double position =
            (double)fetch->coordinates[axis].real * (fetch->is_normalized ? (double)size : 1);
        if (is_linear) {
            int64_t fixed = floor_to_integer((position - 0.5) * WEIGHT_ONE + 0.5);
            index = fixed >> WEIGHT_BITS;
            taps.weight = fixed & (WEIGHT_ONE - 1);
        } else {
            index = floor_to_integer(position);
        }
    }
    for (int i = 0; i <= is_linear; i++)
        taps.indices[i] =
            address(index + fetch->offsets[axis] + i, size, address_mode(fetch, axis));
    return taps;
}

static Texel blend(const Fetch *fetch, const Level *level, const Taps taps[3]) {
    double sums[4] = {0};
    for (unsigned corner = 0; corner < 1U << fetch->dimensions; corner++) {
        double weight = 1;
        int64_t at[3];
        for (unsigned axis = 0; axis < 3; axis++) {
            unsigned side = corner >> axis & 1;
            at[axis] = taps[axis].indices[side];
            weight *=
                (side ? taps[axis].weight : WEIGHT_ONE - taps[axis].weight) * (1.0 / WEIGHT_ONE);
        }
        if (weight == 0) continue;
        Texel texel = read_texel(fetch, level, at[0], at[1], at[2]);
        for (int i = 0; i < 4; i++) sums[i] += weight * texel.channels[i].real;
    }
    Texel result;
    for (int i = 0; i < 4; i++) result.channels[i].real = (float)sums[i];
    return result;
}

static Texel gather(const Fetch *fetch, const Level *level, const Taps taps[3]) {
    static const int corners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    Texel result;
    for (int i = 0; i < 4; i++) {
        Texel texel = read_texel(fetch, level, taps[0].indices[corners[i][0]],
                                 taps[1].indices[corners[i][1]], 0);
        result.channels[i] = texel.channels[fetch->request >> TEXTURE_COMPONENT_SHIFT & 3];
    }
    return result;
}

static Texel sample_level(const Fetch *fetch, unsigned level_index) {
    const Texture *texture = fetch->texture;
    const Level *level = &texture->levels[level_index];
    bool is_gather = fetch->request & TEXTURE_GATHER;
    bool is_linear = texture->sampling.filterMode == CU_TR_FILTER_MODE_LINEAR &&
                     fetch->gives_floats && !(fetch->request & TEXTURE_INTEGER_COORDINATES) &&
                     texture->resource.resType != CU_RESOURCE_TYPE_LINEAR;
    Taps taps[3];
    for (unsigned axis = 0; axis < 3; axis++)
        taps[axis] = find_taps(fetch, level, axis, is_linear || is_gather);
    if (is_gather) return gather(fetch, level, taps);
    return is_linear ? blend(fetch, level, taps)
                     : read_texel(fetch, level, taps[0].indices[0], taps[1].indices[0],
                                  taps[2].indices[0]);
}

static Texel sample(const Fetch *fetch, float level) {
    const Texture *texture = fetch->texture;
    const CUDA_TEXTURE_DESC *sampling = &texture->sampling;
    if (texture->level_count == 1) return sample_level(fetch, 0);
    level = fminf(fmaxf(level + sampling->mipmapLevelBias, sampling->minMipmapLevelClamp),
                  sampling->maxMipmapLevelClamp);
    unsigned fixed =
        (unsigned)(fminf(fmaxf(level, 0), (float)texture->level_count - 1) * WEIGHT_ONE);
    if (sampling->mipmapFilterMode == CU_TR_FILTER_MODE_POINT || !fetch->gives_floats)
        return sample_level(fetch, (fixed + WEIGHT_ONE / 2) / WEIGHT_ONE);

    Texel result = sample_level(fetch, fixed / WEIGHT_ONE);
    if (fixed % WEIGHT_ONE == 0) return result;
    Texel coarser = sample_level(fetch, fixed / WEIGHT_ONE + 1);
    double weight = fixed % WEIGHT_ONE * (1.0 / WEIGHT_ONE);
    for (int i = 0; i < 4; i++)
        result.channels[i].real =
            (float)((1 - weight) * result.channels[i].real + weight * coarser.channels[i].real);
    return result;
}

// Turns a direction into a face, and a place on it.
static void project_on_cube(Fetch *fetch) {
    float x = fetch->coordinates[0].real, y = fetch->coordinates[1].real,
          z = fetch->coordinates[2].real;
    unsigned axis = fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y) ? 2 : fabsf(y) >= fabsf(x);
    float major = fetch->coordinates[axis].real;
    unsigned face = 2 * axis + (major < 0);
    const float places[CUBE_FACES][2] = {{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}};
    for (int i = 0; i < 2; i++)
        fetch->coordinates[i].real = (places[face][i] / fabsf(major) + 1) / 2;
    fetch->slice = fetch->slice * CUBE_FACES + face;
    fetch->dimensions = 2;
    fetch->is_normalized = true;
}

static Word word_at(uint64_t (*rows)[WARP_SIZE], unsigned row, unsigned lane) {
    return (Word){.bits = (uint32_t)rows[row][lane]};
}

static float level_of_detail(const Fetch *fetch, uint64_t (*rows)[WARP_SIZE], unsigned lane) {
    if (fetch->request & TEXTURE_LEVEL) {
        Word level = word_at(rows, LEVEL, lane);
        return fetch->request & TEXTURE_INTEGER_COORDINATES ? (float)level.integer : level.real;
    }
    if (!(fetch->request & TEXTURE_GRADIENT)) return 0;
    float squares[2] = {0};
    for (unsigned direction = 0; direction < 2; direction++) {
        for (unsigned axis = 0; axis < fetch->dimensions; axis++) {
            float step = word_at(rows, GRADIENTS + 3 * direction + axis, lane).real *
                         (float)fetch->texture->levels[0].size[axis];
            squares[direction] += step * step;
        }
    }
    return log2f(fmaxf(squares[0], squares[1])) / 2;
}

static Texel fetch_for_lane(uint64_t (*rows)[WARP_SIZE], unsigned lane) {
    const Texture *texture = texture_of_handle(rows[HANDLE][lane]);
    if (!texture->level_count) return (Texel){0};
    TexelFormat format = texture->format;
    unsigned flags = texture->sampling.flags;
    uint32_t request = (uint32_t)rows[REQUEST][lane];
    Fetch fetch = {
        .texture = texture,
        .request = request,
        .dimensions = request & TEXTURE_DIMENSIONS,
        .slice = request & TEXTURE_LAYERED ? word_at(rows, LAYER, lane).bits : 0,
        .is_normalized = (flags & CU_TRSF_NORMALIZED_COORDINATES) ||
                         texture->resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY,
        .gives_floats = format.kind == CHANNEL_FLOAT || format.is_normalized ||
                        (format.channel_size < sizeof(Word) && !(flags & CU_TRSF_READ_AS_INTEGER)),
    };
    for (unsigned axis = 0; axis < 3; axis++) {
        fetch.coordinates[axis] = word_at(rows, COORDINATES + axis, lane);
        if (request & TEXTURE_OFFSET)
            fetch.offsets[axis] = word_at(rows, OFFSETS + axis, lane).integer;
    }
    if (request & TEXTURE_CUBE) project_on_cube(&fetch);
    return sample(&fetch, level_of_detail(&fetch, rows, lane));
}

DEFINE_SERVICE(texture) {
    EACH_LANE (lane, mask) {
        Texel texel = fetch_for_lane(rows, lane);
        for (int i = 0; i < 4; i++) rows[i][lane] = texel.channels[i].bits;
    }
}
