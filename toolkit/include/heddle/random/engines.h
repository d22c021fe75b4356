// The generators and distributions behind both of cuRAND's interfaces, in C, for host and device.
// XORWOW is Marsaglia's ("Xorshift RNGs", 2003), and Philox 4x32-10 is from Salmon and others
// ("Parallel random numbers: as easy as 1, 2, 3", 2011).
#ifndef __HEDDLE_RANDOM_ENGINES_H__
#define __HEDDLE_RANDOM_ENGINES_H__

#include <math.h>
#include <vector_types.h>

#define __HEDDLE_XORWOW_INCREMENT 362437u

// The state is five words of shift register and a counter.
__HEDDLE_INLINE void __heddle_xorwow_shift(unsigned words[5]) {
    unsigned mixed = words[0] ^ words[0] >> 2;
    for (int i = 0; i < 4; i++) words[i] = words[i + 1];
    words[4] ^= words[4] << 4 ^ mixed ^ mixed << 1;
}

__HEDDLE_INLINE unsigned __heddle_xorwow_next(unsigned words[5], unsigned *counter) {
    __heddle_xorwow_shift(words);
    return words[4] + (*counter += __HEDDLE_XORWOW_INCREMENT);
}

// Disturbs the paper's first state with the seed, by the constants that give cuRAND's sequences.
__HEDDLE_INLINE void __heddle_xorwow_seed(unsigned words[5], unsigned *counter,
                                          unsigned long long seed) {
    unsigned low = ((unsigned)seed ^ 0xaad26b49u) * 1099087573u;
    unsigned high = ((unsigned)(seed >> 32) ^ 0xf7dcefddu) * 2591861531u;
    words[0] = 123456789u + low;
    words[1] = 362436069u ^ low;
    words[2] = 521288629u + high;
    words[3] = 88675123u ^ high;
    words[4] = 5783321u + low;
    *counter = 6615241u + low + high;
}

// Moves the register by `count` steps, or subsequences of 2^67 steps, one hexadecimal digit at a
// time. Threads differ only in the row that they read, so a warp stays together.
__HEDDLE_INLINE void __heddle_xorwow_jump(unsigned words[5], unsigned long long count,
                                          int by_subsequences) {
    static const unsigned polynomials[2 * 16 * 15][5] = {
#include "jumps.def"
    };
    for (int row = by_subsequences * 16 * 15; count; count >>= 4, row += 15) {
        if (!(count & 15)) continue;
        const unsigned *polynomial = polynomials[row + (int)(count & 15) - 1];
        unsigned sum[5] = {0};
        for (int part = 0; part < 5; part++) {
            unsigned terms = polynomial[part];
            for (int bit = 0; bit < 32; bit++, terms >>= 1) {
                for (int i = 0; i < 5; i++) sum[i] ^= words[i] & (0u - (terms & 1));
                __heddle_xorwow_shift(words);
            }
        }
        for (int i = 0; i < 5; i++) words[i] = sum[i];
    }
}

// A whole subsequence leaves the counter as it was.
__HEDDLE_INLINE void __heddle_xorwow_skip(unsigned words[5], unsigned *counter,
                                          unsigned long long count) {
    // So few steps cost less than a jump.
    for (unsigned i = 0; i < (count & 255); i++) __heddle_xorwow_shift(words);
    __heddle_xorwow_jump(words, count & ~255ull, 0);
    *counter += (unsigned)count * __HEDDLE_XORWOW_INCREMENT;
}

__HEDDLE_INLINE uint4 __heddle_philox(uint4 block, uint2 key) {
#ifdef __clang__
#pragma unroll
#endif
    for (int i = 0; i < 10; i++, key.x += 0x9e3779b9u, key.y += 0xbb67ae85u) {
        unsigned long long first = 0xd2511f53ull * block.x, second = 0xcd9e8d57ull * block.z;
        block.x = (unsigned)(second >> 32) ^ block.y ^ key.x;
        block.y = (unsigned)second;
        block.z = (unsigned)(first >> 32) ^ block.w ^ key.y;
        block.w = (unsigned)first;
    }
    return block;
}

// These two give a number in (0, 1]. Scaling by a power of two is exact, so fusing changes nothing.
__HEDDLE_INLINE float __heddle_uniform(unsigned word) {
    return ((float)word + 0.5f) * (1 / 4294967296.0f);
}

__HEDDLE_INLINE double __heddle_uniform_double(unsigned low, unsigned high) {
    return ((double)(long long)(low ^ (unsigned long long)high << 21) + 0.5) *
           (1 / 9007199254740992.0);
}

// Box and Muller's transform.
__HEDDLE_INLINE float2 __heddle_normals(unsigned first, unsigned second) {
    float radius = sqrtf(-2 * logf(__heddle_uniform(first)));
    float angle = 6.2831855f * __heddle_uniform(second);
#ifdef __CUDA_ARCH__
    float2 pair = {radius * __sinf(angle), radius * __cosf(angle)};
#else
    float2 pair = {radius * sinf(angle), radius * cosf(angle)};
#endif
    return pair;
}

__HEDDLE_INLINE double2 __heddle_normals_double(uint4 words) {
    double radius = sqrt(-2 * log(__heddle_uniform_double(words.x, words.y)));
    double half_turns = 2 * __heddle_uniform_double(words.z, words.w);
#ifdef __CUDA_ARCH__
    double2 pair = {radius * sinpi(half_turns), radius * cospi(half_turns)};
#else
    double angle = 3.141592653589793 * half_turns;
    double2 pair = {radius * sin(angle), radius * cos(angle)};
#endif
    return pair;
}

#endif
