// cuRAND's device interface, for the XORWOW and Philox generators. The states have NVIDIA's
// layouts.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include "curand.h"
#include "heddle/common.h"
#include "heddle/random/engines.h"

// Normal numbers come in pairs. The `boxmuller` fields keep the second for the next call.
typedef struct curandStateXORWOW {
    unsigned d, v[5];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
} curandStateXORWOW_t, curandState, curandState_t;

// `output` is the block of the counter `ctr`, and STATE is its next word.
typedef struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned STATE;
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

__HEDDLE_BOTH unsigned curand(curandState *state) {
    return __heddle_xorwow_next(state->v, &state->d);
}

__HEDDLE_BOTH void skipahead(unsigned long long count, curandState *state) {
    __heddle_xorwow_skip(state->v, &state->d, count);
}

__HEDDLE_BOTH void skipahead_sequence(unsigned long long count, curandState *state) {
    __heddle_xorwow_jump(state->v, count, 1);
}

__HEDDLE_BOTH void curand_init(unsigned long long seed, unsigned long long subsequence,
                               unsigned long long offset, curandState *state) {
    curandState fresh = {};
    __heddle_xorwow_seed(fresh.v, &fresh.d, seed);
    skipahead_sequence(subsequence, &fresh);
    skipahead(offset, &fresh);
    *state = fresh;
}

namespace __heddle {

// The counter's upper half is the subsequence.
__HEDDLE_BOTH void philox_advance(curandStatePhilox4_32_10_t *state, unsigned long long blocks,
                                  unsigned long long subsequences) {
    uint4 counter = state->ctr;
    unsigned long long low = ((unsigned long long)counter.y << 32 | counter.x) + blocks;
    unsigned long long high =
        ((unsigned long long)counter.w << 32 | counter.z) + subsequences + (low < blocks);
    state->ctr = uint4{unsigned(low), unsigned(low >> 32), unsigned(high), unsigned(high >> 32)};
    state->output = __heddle_philox(state->ctr, state->key);
}

// Moves the words of two blocks down by `count` places, and gives the first four.
__HEDDLE_BOTH uint4 words_from(uint4 first, uint4 second, unsigned count) {
    if (count & 2) first = uint4{first.z, first.w, second.x, second.y}, second.x = second.z;
    if (count & 1) first = uint4{first.y, first.z, first.w, second.x};
    return first;
}

} // namespace __heddle

__HEDDLE_BOTH unsigned curand(curandStatePhilox4_32_10_t *state) {
    unsigned word = __heddle::words_from(state->output, state->output, state->STATE).x;
    state->STATE = (state->STATE + 1) % 4;
    if (!state->STATE) __heddle::philox_advance(state, 1, 0);
    return word;
}

__HEDDLE_BOTH uint4 curand4(curandStatePhilox4_32_10_t *state) {
    uint4 before = state->output;
    __heddle::philox_advance(state, 1, 0);
    return __heddle::words_from(before, state->output, state->STATE);
}

__HEDDLE_BOTH void skipahead(unsigned long long count, curandStatePhilox4_32_10_t *state) {
    unsigned place = state->STATE + unsigned(count % 4);
    state->STATE = place % 4;
    __heddle::philox_advance(state, count / 4 + place / 4, 0);
}

__HEDDLE_BOTH void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10_t *state) {
    __heddle::philox_advance(state, 0, count);
}

__HEDDLE_BOTH void curand_init(unsigned long long seed, unsigned long long subsequence,
                               unsigned long long offset, curandStatePhilox4_32_10_t *state) {
    curandStatePhilox4_32_10_t fresh = {};
    fresh.key = uint2{unsigned(seed), unsigned(seed >> 32)};
    fresh.STATE = unsigned(offset % 4);
    __heddle::philox_advance(&fresh, offset / 4, subsequence);
    *state = fresh;
}

namespace __heddle {

__HEDDLE_BOTH uint4 four_words(curandStatePhilox4_32_10_t *state) { return curand4(state); }
// Braces fix the order of the calls.
__HEDDLE_BOTH uint4 four_words(curandState *state) {
    return uint4{curand(state), curand(state), curand(state), curand(state)};
}

enum Spare { spare_none, spare_normal, spare_log_normal };

template <class Real, class Draw>
__HEDDLE_BOTH Real one_of_pair(int &kept, Real &spare, Spare wanted, Draw draw) {
    if (kept == wanted) {
        kept = spare_none;
        return spare;
    }
    auto pair = draw();
    kept = wanted;
    spare = pair.y;
    return pair.x;
}

} // namespace __heddle

#define __HEDDLE_DISTRIBUTIONS(State)                                                              \
    __HEDDLE_BOTH float curand_uniform(State *state) { return __heddle_uniform(curand(state)); }   \
    __HEDDLE_BOTH float2 curand_normal2(State *state) {                                            \
        unsigned first = curand(state);                                                            \
        return __heddle_normals(first, curand(state));                                             \
    }                                                                                              \
    __HEDDLE_BOTH double2 curand_normal2_double(State *state) {                                    \
        return __heddle_normals_double(__heddle::four_words(state));                               \
    }                                                                                              \
    __HEDDLE_FROM_PAIRS(State, float, , expf)                                                      \
    __HEDDLE_FROM_PAIRS(State, double, _double, exp)

#define __HEDDLE_FROM_PAIRS(State, Real, suffix, exponential)                                      \
    __HEDDLE_BOTH Real##2 curand_log_normal2##suffix(State *state, Real mean, Real deviation) {    \
        Real##2 pair = curand_normal2##suffix(state);                                              \
        return Real##2 {exponential(mean + deviation * pair.x),                                    \
                        exponential(mean + deviation * pair.y)};                                   \
    }                                                                                              \
    __HEDDLE_BOTH Real curand_normal##suffix(State *state) {                                       \
        return __heddle::one_of_pair(state->boxmuller_flag##suffix,                                \
                                     state->boxmuller_extra##suffix, __heddle::spare_normal,       \
                                     [=] { return curand_normal2##suffix(state); });               \
    }                                                                                              \
    __HEDDLE_BOTH Real curand_log_normal##suffix(State *state, Real mean, Real deviation) {        \
        return __heddle::one_of_pair(                                                              \
            state->boxmuller_flag##suffix, state->boxmuller_extra##suffix,                         \
            __heddle::spare_log_normal,                                                            \
            [=] { return curand_log_normal2##suffix(state, mean, deviation); });                   \
    }

__HEDDLE_DISTRIBUTIONS(curandState)
__HEDDLE_DISTRIBUTIONS(curandStatePhilox4_32_10_t)
#undef __HEDDLE_DISTRIBUTIONS
#undef __HEDDLE_FROM_PAIRS

__HEDDLE_BOTH double curand_uniform_double(curandState *state) {
    unsigned low = curand(state);
    return __heddle_uniform_double(low, curand(state));
}

// Unlike the rest, this takes only one word.
__HEDDLE_BOTH double curand_uniform_double(curandStatePhilox4_32_10_t *state) {
    return (curand(state) + 1.0) * (1 / 4294967296.0);
}

__HEDDLE_BOTH double2 curand_uniform2_double(curandStatePhilox4_32_10_t *state) {
    uint4 words = curand4(state);
    return double2{__heddle_uniform_double(words.x, words.y),
                   __heddle_uniform_double(words.z, words.w)};
}

__HEDDLE_BOTH float4 curand_uniform4(curandStatePhilox4_32_10_t *state) {
    uint4 words = curand4(state);
    return float4{__heddle_uniform(words.x), __heddle_uniform(words.y), __heddle_uniform(words.z),
                  __heddle_uniform(words.w)};
}

__HEDDLE_BOTH float4 curand_normal4(curandStatePhilox4_32_10_t *state) {
    uint4 words = curand4(state);
    float2 first = __heddle_normals(words.x, words.y), second = __heddle_normals(words.z, words.w);
    return float4{first.x, first.y, second.x, second.y};
}

__HEDDLE_BOTH float4 curand_log_normal4(curandStatePhilox4_32_10_t *state, float mean,
                                        float deviation) {
    float4 normal = curand_normal4(state);
    return float4{expf(mean + deviation * normal.x), expf(mean + deviation * normal.y),
                  expf(mean + deviation * normal.z), expf(mean + deviation * normal.w)};
}

#endif
