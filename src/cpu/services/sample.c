// Texture fetches. As on the GPU, a coordinate becomes a fixed-point number with 8 bits of
// fraction, and those bits weigh the neighbouring texels.
//
// Each step handles all the lanes that use one texture, so a texture's modes are tested once for a
// warp and the loops over lanes become vector code.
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

#define ALL_LANES(lane) for (unsigned lane = 0; lane < WARP_SIZE; lane++)

typedef uint64_t (*Rows)[WARP_SIZE];

typedef struct Texels {
    Word channels[4][WARP_SIZE];
} Texels;

typedef struct Fetch {
    const Texture *texture;
    uint32_t request;
    unsigned dimensions;
    bool is_normalized, gives_floats;
    Rows rows;
    Word coordinates[3][WARP_SIZE];
    uint32_t slices[WARP_SIZE]; // of a layer or a cube's face
} Fetch;

// Two neighbouring texels along one axis, and the weight of the second.
typedef struct Taps {
    int32_t indices[2][WARP_SIZE];
    int32_t weights[WARP_SIZE];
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

// Turns the bits of an 8-bit or 16-bit channel into what the fetch returns.
static void widen(const Fetch *fetch, unsigned channel, Word words[WARP_SIZE]) {
    TexelFormat format = fetch->texture->format;
    if (format.kind == CHANNEL_FLOAT) {
        ALL_LANES (lane) words[lane].real = half_to_float(words[lane].bits);
        return;
    }
    bool is_signed = format.kind == CHANNEL_SIGNED;
    int32_t largest = (1 << (8 * format.channel_size - is_signed)) - 1;
    int32_t values[WARP_SIZE], sign = is_signed ? largest + 1 : 0;
    ALL_LANES (lane) values[lane] = (words[lane].integer ^ sign) - sign;
    if (!fetch->gives_floats) {
        memcpy(words, values, sizeof values);
        return;
    }
    ALL_LANES (lane)
        words[lane].real =
            (float)(values[lane] < -largest ? -largest : values[lane]) / (float)largest;
    if ((fetch->texture->sampling.flags & CU_TRSF_SRGB) && largest == UINT8_MAX && channel < 3)
        ALL_LANES (lane) words[lane].real = from_srgb(words[lane].real);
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
            widen(fetch, i, words);
        }
        EACH_LANE (lane, on_border)
            memcpy(&words[lane], &texture->sampling.borderColor[i], sizeof(Word));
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

// Leaves room to add an offset and to step to the next tap. A NaN counts as 0.
static double limit(double position) {
    const double most = 0x1p30;
    position = isnan(position) ? 0 : position;
    position = position < most ? position : most;
    return position > -most ? position : -most;
}

static int32_t floor_to_integer(double value) {
    int32_t whole = (int32_t)value;
    return (int32_t)(whole - (value < whole ? 1.0 : 0.0));
}

static void find_taps(const Fetch *fetch, const Level *level, unsigned axis, bool is_linear,
                      Taps *restrict taps) {
    const Word *coordinates = fetch->coordinates[axis];
    int32_t size = (int32_t)level->size[axis], *first = taps->indices[0];
    double scale = fetch->is_normalized ? size : 1;
    if (fetch->request & TEXTURE_INTEGER_COORDINATES) {
        ALL_LANES (lane) first[lane] = coordinates[lane].integer;
    } else if (is_linear) {
        ALL_LANES (lane) {
            double position = limit(coordinates[lane].real * scale - 0.5 + 0.5 / WEIGHT_ONE);
            first[lane] = floor_to_integer(position);
            taps->weights[lane] = (int32_t)((position - first[lane]) * WEIGHT_ONE);
        }
    } else {
        ALL_LANES (lane) first[lane] = floor_to_integer(limit(coordinates[lane].real * scale));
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
}

static void blend(const Fetch *fetch, const Level *level, uint32_t mask, const Taps taps[3],
                  Texels *result) {
    unsigned channel_count = fetch->texture->format.channel_count;
    double sums[4][WARP_SIZE];
    memset(sums, 0, channel_count * sizeof *sums);
    for (unsigned corner = 0; corner < 1U << fetch->dimensions; corner++) {
        // A product of three weights has 24 bits, so it is exact.
        float weights[WARP_SIZE];
        ALL_LANES (lane) weights[lane] = 1;
        for (unsigned axis = 0; axis < fetch->dimensions; axis++) {
            float base = corner >> axis & 1 ? 0 : 1, step = (1 - 2 * base) / WEIGHT_ONE;
            ALL_LANES (lane) weights[lane] *= base + step * (float)taps[axis].weights[lane];
        }
        Texels texels;
        read_corner(fetch, level, mask, taps, corner, &texels);
        for (unsigned i = 0; i < channel_count; i++) {
            // A texel with no weight has no say, even if it is infinite.
            ALL_LANES (lane) texels.channels[i][lane].bits &= -(uint32_t)(weights[lane] != 0);
            ALL_LANES (lane) sums[i][lane] += (double)weights[lane] * texels.channels[i][lane].real;
        }
    }
    for (unsigned i = 0; i < channel_count; i++)
        ALL_LANES (lane) result->channels[i][lane].real = (float)sums[i][lane];
}

static void gather(const Fetch *fetch, const Level *level, uint32_t mask, const Taps taps[3],
                   Texels *result) {
    static const unsigned corners[] = {2, 3, 1, 0};
    for (int i = 0; i < 4; i++) {
        Texels texels = {0};
        read_corner(fetch, level, mask, taps, corners[i], &texels);
        memcpy(result->channels[i], texels.channels[fetch->request >> TEXTURE_COMPONENT_SHIFT & 3],
               sizeof result->channels[i]);
    }
}

static void sample_level(const Fetch *fetch, unsigned level_index, uint32_t mask, Texels *result) {
    const Texture *texture = fetch->texture;
    const Level *level = &texture->levels[level_index];
    bool is_gather = fetch->request & TEXTURE_GATHER;
    bool is_linear = texture->sampling.filterMode == CU_TR_FILTER_MODE_LINEAR &&
                     fetch->gives_floats && !(fetch->request & TEXTURE_INTEGER_COORDINATES) &&
                     texture->resource.resType != CU_RESOURCE_TYPE_LINEAR;
    Taps taps[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        if (axis < fetch->dimensions)
            find_taps(fetch, level, axis, is_linear || is_gather, &taps[axis]);
        else
            ALL_LANES (lane) taps[axis].indices[0][lane] = 0;
    }
    for (unsigned i = texture->format.channel_count; i < 4; i++)
        ALL_LANES (lane) result->channels[i][lane].bits = 0;
    if (is_gather)
        gather(fetch, level, mask, taps, result);
    else if (is_linear)
        blend(fetch, level, mask, taps, result);
    else
        read_corner(fetch, level, mask, taps, 0, result);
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
        fetch->coordinates[i][lane].real = (places[face][i] / fabsf(major) + 1) / 2;
    fetch->slices[lane] = fetch->slices[lane] * CUBE_FACES + face;
}

static Word word_at(Rows rows, unsigned row, unsigned lane) {
    return (Word){.bits = (uint32_t)rows[row][lane]};
}

static float level_of_detail(const Fetch *fetch, unsigned lane) {
    Rows rows = fetch->rows;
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
    unsigned levels[WARP_SIZE];
    uint32_t at_level[MAX_LEVELS] = {0}, between = 0;
    EACH_LANE (lane, mask) {
        levels[lane] = choose_level(fetch, lane);
        at_level[levels[lane] / WEIGHT_ONE] |= 1U << lane;
        between |= (uint32_t)(levels[lane] % WEIGHT_ONE != 0) << lane;
    }
    for (unsigned level = 0; level < MAX_LEVELS; level++) {
        Texels finer, coarser;
        if (at_level[level]) sample_level(fetch, level, at_level[level], &finer);
        if (at_level[level] & between)
            sample_level(fetch, level + 1, at_level[level] & between, &coarser);
        EACH_LANE (lane, at_level[level]) {
            double weight = levels[lane] % WEIGHT_ONE * (1.0 / WEIGHT_ONE);
            for (int i = 0; i < 4; i++) {
                Word *word = &result->channels[i][lane];
                *word = finer.channels[i][lane];
                if (weight != 0)
                    word->real = (float)((1 - weight) * word->real +
                                         weight * coarser.channels[i][lane].real);
            }
        }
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
        sample_level(&fetch, 0, mask, result);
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
