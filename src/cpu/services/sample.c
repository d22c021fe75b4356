// Texture fetches. As on the GPU, a coordinate becomes a fixed-point number with 8 bits of
// fraction, and those bits weigh the neighbouring texels.
//
// Each step handles all the lanes that use one texture, so a texture's modes are tested once for a
// warp and the loops over lanes become vector code.
#include "abi/texture.h"
#include "cpu/services/filter.h"
#include "cpu/services/services.h"
#include "cpu/texture/texture.h"

#include <math.h>
#include <string.h>

enum { OUTSIDE = -1 };
enum {
    HANDLE,
    REQUEST,
    LAYER,
    COORDINATES,
    LEVEL = COORDINATES + 3,
    OFFSETS,
    GRADIENTS = OFFSETS + 3
};

typedef uint64_t (*Rows)[WARP_SIZE];

typedef struct Fetch {
    const Texture *texture;
    uint32_t request;
    unsigned dimensions;
    bool is_normalized, gives_floats, is_srgb, is_linear;
    Rows rows;
    Word coordinates[3][WARP_SIZE];
    uint32_t slices[WARP_SIZE]; // of a layer or a cube's face
} Fetch;

// Two neighbouring texels along one axis, and the weight of the second.
typedef struct Taps {
    int32_t indices[2][WARP_SIZE];
    Weights weights;
} Taps;

// No step may meet a subnormal float, which the processor takes for zero in a kernel with .ftz.
static float half_to_float(uint32_t half) {
    const uint32_t exponent_gap = (127 - 15) << 23, exponent = half & 0x7c00;
    Word magnitude = {.bits = ((half & 0x7fff) << 13) + exponent_gap};
    if (exponent == 0x7c00) magnitude.bits += exponent_gap;
    if (exponent == 0) magnitude.real = (float)(int32_t)(half & 0x3ff) * 0x1p-24F;
    magnitude.bits |= (half & 0x8000) << 16;
    return magnitude.real;
}

// Turns the bits of an 8-bit or 16-bit channel into a float or a 32-bit integer.
static void widen(TexelFormat format, Word words[WARP_SIZE]) {
    if (format.kind == CHANNEL_FLOAT) {
        ALL_LANES (lane) words[lane].real = half_to_float(words[lane].bits);
    } else if (format.kind == CHANNEL_SIGNED) {
        int32_t sign = largest_channel(format) + 1;
        ALL_LANES (lane) words[lane].integer = (words[lane].integer ^ sign) - sign;
    }
}

static bool reads_as_fractions(const Fetch *fetch) {
    return fetch->gives_floats && fetch->texture->format.kind != CHANNEL_FLOAT;
}

// Like any texel, it has only the format's precision.
static Word border_color(const Fetch *fetch, size_t channel) {
    TexelFormat format = fetch->texture->format;
    Word color = {.real = fetch->texture->sampling.borderColor[channel]};
    if (!reads_as_fractions(fetch)) return color;
    float value = fminf(fmaxf(color.real, format.kind == CHANNEL_SIGNED ? -1 : 0), 1);
    return (Word){.integer = (int32_t)ceilf(value * (float)largest_channel(format) - 0.5F)};
}

// Bit n of `corner` picks the tap along axis n. Fills only the channels that the format has.
static void read_corner(const Fetch *fetch, const Level *level, uint32_t mask, const Taps taps[3],
                        unsigned corner, Texels *texels) {
    static const char nothing[4 * sizeof(Word)];
    const Texture *texture = fetch->texture;
    TexelFormat format = texture->format;
    const int32_t *x = taps[0].indices[corner & 1], *y = taps[1].indices[corner >> 1 & 1],
                  *z = taps[2].indices[corner >> 2];
    const char *places[WARP_SIZE];
    int32_t any_outside = 0;
    uint32_t last_slice = level->size[2] - 1, outside = 0;
    size_t size = texel_size(format);
    ALL_LANES (lane) any_outside |= x[lane] | y[lane] | z[lane];
    if (fetch->dimensions < 3 && last_slice == 0)
        ALL_LANES (lane)
            places[lane] = texel_address(level, (uint32_t)x[lane] * size, (uint32_t)y[lane], 0);
    else
        ALL_LANES (lane)
            places[lane] = texel_address(level, (uint32_t)x[lane] * size, (uint32_t)y[lane],
                                         z[lane] + MINIMUM(fetch->slices[lane], last_slice));
    if (any_outside < 0)
        ALL_LANES (lane) outside |= (uint32_t)((x[lane] | y[lane] | z[lane]) < 0) << lane;
    EACH_LANE (lane, outside | ~mask) places[lane] = nothing;
    uint32_t on_border = texture->resource.resType == CU_RESOURCE_TYPE_LINEAR ? 0 : outside;
    for (size_t i = 0; i < format.channel_count; i++) {
        Word *words = texels->channels[i];
        if (format.channel_size == sizeof(Word)) {
            ALL_LANES (lane) memcpy(&words[lane], places[lane] + i * sizeof(Word), sizeof(Word));
        } else {
            if (format.channel_size == 1)
                ALL_LANES (lane) words[lane].bits = (uint8_t)places[lane][i];
            else
                ALL_LANES (lane) words[lane].bits = ((const uint16_t *)places[lane])[i];
            widen(format, words);
        }
        if (!on_border) continue;
        Word color = border_color(fetch, i);
        EACH_LANE (lane, on_border) words[lane] = color;
    }
}

static CUaddress_mode address_mode(const Fetch *fetch, unsigned axis) {
    if (fetch->texture->resource.resType == CU_RESOURCE_TYPE_LINEAR)
        return CU_TR_ADDRESS_MODE_BORDER;
    CUaddress_mode mode = fetch->texture->sampling.addressMode[axis];
    return fetch->is_normalized || mode == CU_TR_ADDRESS_MODE_BORDER ? mode
                                                                     : CU_TR_ADDRESS_MODE_CLAMP;
}

static int32_t address(int32_t index, int32_t size, CUaddress_mode mode) {
    if (index >= 0 && index < size) return index;
    if (mode == CU_TR_ADDRESS_MODE_BORDER) return OUTSIDE;
    if (mode == CU_TR_ADDRESS_MODE_CLAMP) return index < 0 ? 0 : size - 1;
    int32_t period = mode == CU_TR_ADDRESS_MODE_WRAP ? size : 2 * size;
    index = (index % period + period) % period;
    return index < size ? index : period - 1 - index;
}

// Keeps a position's index well inside 32 bits. A NaN counts as 0.
// Written on the bits, since comparisons of floats make poor vector code.
static float limit(Word coordinate, Word most) {
    const Word infinity = {.real = INFINITY};
    int32_t magnitude = coordinate.integer & INT32_MAX, sign = coordinate.integer & INT32_MIN;
    int32_t limited = magnitude < most.integer ? magnitude : most.integer;
    limited = (limited | sign) & -(magnitude <= infinity.integer);
    float result;
    memcpy(&result, &limited, sizeof result);
    return result;
}

static int32_t floor_to_integer(double value) {
    int32_t whole = (int32_t)value;
    return (int32_t)(whole - (value < whole ? 1.0 : 0.0));
}

// The GPU cuts a normalised coordinate's fraction short.
static double to_fixed_point(double coordinate) {
    const double one = 0x1p21;
    double whole = floor_to_integer(coordinate);
    return whole + (int32_t)((coordinate - whole) * one) / one;
}

static void find_taps(const Fetch *fetch, const Level *level, unsigned axis, bool is_linear,
                      Taps *restrict taps) {
    const Word *coordinates = fetch->coordinates[axis];
    int32_t size = (int32_t)level->size[axis], *first = taps->indices[0];
    double scale = fetch->is_normalized ? size : 1;
    Word most = {.real = (float)(0x1p30 / scale)};
    double positions[WARP_SIZE];
    ALL_LANES (lane) positions[lane] = limit(coordinates[lane], most);
    if (fetch->is_normalized)
        ALL_LANES (lane) positions[lane] = to_fixed_point(positions[lane]) * scale;
    if (fetch->request & TEXTURE_INTEGER_COORDINATES) {
        ALL_LANES (lane) first[lane] = coordinates[lane].integer;
    } else if (is_linear) {
        ALL_LANES (lane) {
            double position = positions[lane] - 0.5 + 0.5 / WEIGHT_ONE;
            first[lane] = floor_to_integer(position);
            taps->weights[lane] = (int32_t)((position - first[lane]) * WEIGHT_ONE);
        }
    } else {
        ALL_LANES (lane) first[lane] = floor_to_integer(positions[lane]);
    }
    if (fetch->request & TEXTURE_OFFSET)
        ALL_LANES (lane) first[lane] = (int32_t)(first[lane] + fetch->rows[OFFSETS + axis][lane]);
    if (is_linear)
        ALL_LANES (lane) taps->indices[1][lane] = (int32_t)(first[lane] + 1U);

    CUaddress_mode mode = address_mode(fetch, axis);
    for (int i = 0; i <= is_linear; i++) {
        int32_t *indices = taps->indices[i], any_outside = 0;
        ALL_LANES (lane) any_outside |= (uint32_t)indices[lane] >= (uint32_t)size;
        if (any_outside)
            ALL_LANES (lane) indices[lane] = address(indices[lane], size, mode);
    }
    // The GPU clamps the coordinate and not the taps, which shows in how the weights round.
    if (is_linear && mode == CU_TR_ADDRESS_MODE_CLAMP)
        ALL_LANES (lane) taps->weights[lane] &= -(first[lane] != taps->indices[1][lane]);
}

static void find_all_taps(const Fetch *fetch, const Level *level, bool are_pairs, Taps taps[3]) {
    for (unsigned axis = 0; axis < 3; axis++) {
        if (axis < fetch->dimensions)
            find_taps(fetch, level, axis, are_pairs, &taps[axis]);
        else
            ALL_LANES (lane) taps[axis].indices[0][lane] = 0;
    }
}

// Adds the texels that a level contributes, with weights that sum to `total`.
static void add_corners(const Fetch *fetch, const Level *level, uint32_t mask, const Weights total,
                        Corners *corners) {
    Taps taps[3];
    find_all_taps(fetch, level, fetch->is_linear, taps);
    Weights *weights = &corners->weights[corners->count];
    if (fetch->is_linear)
        filter_share(total, (const int32_t *[]){taps[0].weights, taps[1].weights, taps[2].weights},
                     fetch->dimensions, weights);
    else
        memcpy(weights, total, sizeof *weights);
    for (unsigned corner = 0; corner < (fetch->is_linear ? 1U << fetch->dimensions : 1); corner++)
        read_corner(fetch, level, mask, taps, corner, &corners->texels[corners->count++]);
}

static void read_unfiltered(const Fetch *fetch, const Level *level, uint32_t mask,
                            const Taps taps[3], unsigned corner, Texels *result) {
    read_corner(fetch, level, mask, taps, corner, result);
    if (reads_as_fractions(fetch)) filter_normalize(fetch->texture->format, fetch->is_srgb, result);
}

static void gather(const Fetch *fetch, const Level *level, uint32_t mask, Texels *result) {
    static const unsigned corners[] = {2, 3, 1, 0};
    Taps taps[3];
    find_all_taps(fetch, level, true, taps);
    for (int i = 0; i < 4; i++) {
        Texels texels = {0};
        read_unfiltered(fetch, level, mask, taps, corners[i], &texels);
        memcpy(result->channels[i], texels.channels[fetch->request >> TEXTURE_COMPONENT_SHIFT & 3],
               sizeof result->channels[i]);
    }
}

// `coarser` holds the weight of the next level for each lane, or is NULL if none has any.
static void sample_level(const Fetch *fetch, const Level *level, const int32_t *coarser,
                         uint32_t mask, Texels *result) {
    TexelFormat format = fetch->texture->format;
    for (unsigned i = format.channel_count; i < 4; i++)
        ALL_LANES (lane) result->channels[i][lane].bits = 0;
    if (fetch->request & TEXTURE_GATHER) {
        gather(fetch, level, mask, result);
    } else if (fetch->is_linear || coarser) {
        Corners corners;
        Weights own;
        corners.count = 0;
        ALL_LANES (lane) own[lane] = WEIGHT_ONE - (coarser ? coarser[lane] : 0);
        add_corners(fetch, level, mask, own, &corners);
        if (coarser) add_corners(fetch, level + 1, mask, coarser, &corners);
        filter_mix(format, fetch->is_srgb, &corners, result);
    } else {
        Taps taps[3];
        find_all_taps(fetch, level, false, taps);
        read_unfiltered(fetch, level, mask, taps, 0, result);
    }
}

// Turns a direction into a face, and a place on it.
static void project_on_cube(Fetch *fetch, unsigned lane) {
    float x = fetch->coordinates[0][lane].real, y = fetch->coordinates[1][lane].real,
          z = fetch->coordinates[2][lane].real;
    unsigned axis = fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y) ? 2 : fabsf(y) >= fabsf(x);
    float major = fetch->coordinates[axis][lane].real;
    unsigned face = 2 * axis + (major < 0);
    const float places[CUBE_FACES][2] = {{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}};
    for (int i = 0; i < 2; i++)
        fetch->coordinates[i][lane].real = (float)to_fixed_point(
            ((double)limit((Word){.real = places[face][i] * (1 / fabsf(major))},
                           (Word){.real = 2}) +
             1) /
            2);
    fetch->slices[lane] = fetch->slices[lane] * CUBE_FACES + face;
}

static Word word_at(Rows rows, unsigned row, unsigned lane) {
    return (Word){.bits = (uint32_t)rows[row][lane]};
}

// The GPU's stand-ins for 1 / sqrt(2) and for hypot().
static const float DIAGONAL_SCALE = 11.0F / 16;

static float rough_length(float x, float y) {
    return fmaxf(fabsf(x), fabsf(y)) + fminf(fabsf(x), fabsf(y)) * (11.0F / 32);
}

static float level_of_detail(const Fetch *fetch, unsigned lane) {
    Rows rows = fetch->rows;
    if (fetch->request & TEXTURE_LEVEL) {
        Word level = word_at(rows, LEVEL, lane);
        return fetch->request & TEXTURE_INTEGER_COORDINATES ? (float)level.integer : level.real;
    }
    if (!(fetch->request & TEXTURE_GRADIENT)) return 0;
    // A pixel's two sides and its two diagonals, in texels.
    float steps[4][3] = {0};
    for (unsigned axis = 0; axis < fetch->dimensions; axis++) {
        for (unsigned side = 0; side < 2; side++)
            steps[side][axis] = word_at(rows, GRADIENTS + 3 * side + axis, lane).real *
                                (float)fetch->texture->levels[0].size[axis];
        steps[2][axis] = (steps[0][axis] + steps[1][axis]) * DIAGONAL_SCALE;
        steps[3][axis] = (steps[0][axis] - steps[1][axis]) * DIAGONAL_SCALE;
    }
    float longest = 0;
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        longest = fmaxf(longest, rough_length(rough_length(steps[i][0], steps[i][1]), steps[i][2]));
    return log2f(longest);
}

// With WEIGHT_BITS of fraction.
static unsigned choose_level(const Fetch *fetch, unsigned lane) {
    const CUDA_TEXTURE_DESC *sampling = &fetch->texture->sampling;
    float level = fminf(fmaxf(level_of_detail(fetch, lane) + sampling->mipmapLevelBias,
                              sampling->minMipmapLevelClamp),
                        sampling->maxMipmapLevelClamp);
    unsigned fixed =
        (unsigned)(fminf(fmaxf(level, 0), (float)fetch->texture->level_count - 1) * WEIGHT_ONE);
    bool is_nearest = sampling->mipmapFilterMode == CU_TR_FILTER_MODE_POINT || !fetch->gives_floats;
    return is_nearest ? (fixed + WEIGHT_ONE / 2) / WEIGHT_ONE * WEIGHT_ONE : fixed;
}

static void sample_mipmap(const Fetch *fetch, uint32_t mask, Texels *result) {
    Weights coarser = {0};
    uint32_t at_level[MAX_LEVELS] = {0}, between = 0;
    EACH_LANE (lane, mask) {
        unsigned level = choose_level(fetch, lane);
        at_level[level / WEIGHT_ONE] |= 1U << lane;
        coarser[lane] = (int32_t)(level % WEIGHT_ONE);
        between |= (uint32_t)(coarser[lane] != 0) << lane;
    }
    for (unsigned level = 0; level < MAX_LEVELS; level++) {
        uint32_t lanes = at_level[level];
        if (!lanes) continue;
        Texels texels;
        sample_level(fetch, &fetch->texture->levels[level], lanes & between ? coarser : NULL, lanes,
                     &texels);
        EACH_LANE (lane, lanes)
            for (int i = 0; i < 4; i++) result->channels[i][lane] = texels.channels[i][lane];
    }
}

static void sample(const Texture *texture, uint32_t request, Rows rows, uint32_t mask,
                   Texels *result) {
    TexelFormat format = texture->format;
    unsigned flags = texture->sampling.flags;
    // An initialiser would clear the arrays too, which costs as much as a plain fetch.
    Fetch fetch;
    fetch.texture = texture;
    fetch.request = request;
    fetch.rows = rows;
    fetch.dimensions = request & TEXTURE_DIMENSIONS;
    fetch.is_normalized = (flags & CU_TRSF_NORMALIZED_COORDINATES) ||
                          texture->resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
    fetch.gives_floats = format.kind == CHANNEL_FLOAT || format.is_normalized ||
                         (format.channel_size < sizeof(Word) && !(flags & CU_TRSF_READ_AS_INTEGER));
    fetch.is_srgb = flags & CU_TRSF_SRGB;
    fetch.is_linear = texture->sampling.filterMode == CU_TR_FILTER_MODE_LINEAR &&
                      fetch.gives_floats && !(request & TEXTURE_INTEGER_COORDINATES) &&
                      texture->resource.resType != CU_RESOURCE_TYPE_LINEAR;
    // A line is the one row of a plane, sampled at its edge, so half of it mixes with a border.
    if (fetch.dimensions == 1 && fetch.is_linear &&
        address_mode(&fetch, 1) == CU_TR_ADDRESS_MODE_BORDER)
        fetch.dimensions = 2;
    ALL_LANES (lane) fetch.slices[lane] = (uint32_t)rows[LAYER][lane];
    for (unsigned axis = 0; axis < fetch.dimensions; axis++)
        ALL_LANES (lane)
            fetch.coordinates[axis][lane].bits = (uint32_t)rows[COORDINATES + axis][lane];
    if (request & TEXTURE_CUBE) {
        EACH_LANE (lane, mask) project_on_cube(&fetch, lane);
        fetch.dimensions = 2;
        fetch.is_normalized = true;
    }
    if (texture->level_count == 1)
        sample_level(&fetch, texture->levels, NULL, mask, result);
    else if (texture->level_count)
        sample_mipmap(&fetch, mask, result);
    else
        *result = (Texels){0};
}

static uint32_t lanes_with_handle(Rows rows, uint32_t mask, uint64_t handle) {
    uint64_t differences = 0;
    ALL_LANES (lane) differences |= rows[HANDLE][lane] ^ handle;
    if (differences)
        EACH_LANE (lane, mask) mask &= ~((uint32_t)(rows[HANDLE][lane] != handle) << lane);
    return mask;
}

DEFINE_SERVICE(texture) {
    while (mask) {
        unsigned first = __builtin_ctz(mask);
        uint32_t served = lanes_with_handle(rows, mask, rows[HANDLE][first]);
        Texels texels;
        sample(texture_of_handle(rows[HANDLE][first]), (uint32_t)rows[REQUEST][first], rows, served,
               &texels);
        mask &= ~served;
        // The results replace the operands, which the lanes still to be served need.
        for (int i = 0; i < 4; i++) {
            if (served == UINT32_MAX)
                ALL_LANES (lane) rows[i][lane] = texels.channels[i][lane].bits;
            else
                EACH_LANE (lane, served) rows[i][lane] = texels.channels[i][lane].bits;
        }
    }
}
