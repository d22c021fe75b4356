// The arithmetic of linear filtering, for a warp at a time. It follows a GPU's recorded answers.
//
// A fetch shares 256 units of weight among the texels around its point: first between two levels
// or slices, then along x, then along y, rounding at each step. The weighted sum is exact, and is
// then rounded to the precision that the GPU uses for the format.
#ifndef HEDDLE_CPU_SERVICES_FILTER_H
#define HEDDLE_CPU_SERVICES_FILTER_H

#include "abi/kernel.h"
#include "cpu/texture/array.h"

enum { WEIGHT_BITS = 8, WEIGHT_ONE = 1 << WEIGHT_BITS, MAX_CORNERS = 16 };

#define ALL_LANES(lane) for (unsigned lane = 0; lane < WARP_SIZE; lane++)

typedef union Word {
    uint32_t bits;
    int32_t integer;
    float real;
} Word;

typedef struct Texels {
    Word channels[4][WARP_SIZE];
} Texels;

typedef int32_t Weights[WARP_SIZE];

// The texels to be mixed, as floats or, in an integer format, as they are stored.
typedef struct Corners {
    unsigned count;
    Weights weights[MAX_CORNERS];
    Texels texels[MAX_CORNERS];
} Corners;

// Shares `total` among the corners of a box, in which bit n of a corner's number is its side along
// axis n. `fractions` are the weights of the far side along each axis.
void filter_share(const Weights total, const int32_t *const fractions[3], unsigned dimensions,
                  Weights *shares);

// Fills the channels that the format has, with floats. May change the corners.
void filter_mix(TexelFormat format, bool is_srgb, Corners *corners, Texels *result);

// The integer that stands for 1.
static inline int32_t largest_channel(TexelFormat format) {
    return (1 << (8 * format.channel_size - (format.kind == CHANNEL_SIGNED))) - 1;
}

// Turns the integers of unfiltered texels into floats.
void filter_normalize(TexelFormat format, bool is_srgb, Texels *texels);

#endif
