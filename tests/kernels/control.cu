// Control flow in which threads part ways.
#include "cases.h"

THREAD_CASE(nested_branches) {
    if (t % 3 == 0) {
        if (x & 1) return x / (t + 1);
        x = x & 2 ? x % (t | 1) : x * 5;
    } else if (t > 200 && x % 7 < 3) {
        x /= t - 200;
    }
    return x + t;
}

// Lanes that are switched off hold divisors that would trap on a CPU.
THREAD_CASE(guarded_division) {
    int divisor = (int)(t % 3) - 1, dividend = divisor == -1 && x & 1 ? INT32_MIN : (int)x;
    if (divisor == 0 || (divisor == -1 && dividend == INT32_MIN)) return 7;
    return dividend / divisor + (unsigned)(((uint64_t)x << 20) % (unsigned)divisor);
}

THREAD_CASE(collatz) {
    unsigned steps = 0;
    for (uint64_t n = t + x % 1000 + 1; n != 1; steps++) n = n & 1 ? 3 * n + 1 : n / 2;
    return steps;
}

THREAD_CASE(break_continue_return) {
    for (unsigned i = 0; i < t % 7; i++) {
        if ((x >> i) % 5 == 0) continue;
        for (unsigned j = i; j < 9; j++) {
            x = noise(x + j);
            if (x % 4 == 0) break;
            if (x % 4 == 1) continue;
            if (x % 64 == 2) return i * 100 + j;
            x += i;
        }
        if (x % 11 == 0) break;
    }
    return x;
}

// `scale` is equal in all lanes during each turn, but not after the loop.
THREAD_CASE(uniform_until_exit) {
    unsigned scale = 1, turn = 0;
#pragma unroll 1
    do scale = scale * 3 + turn++;
    while (noise(x + turn) % 5);
    return scale + t * turn;
}

THREAD_CASE(swapping_phis) {
    unsigned a = t, b = x, c = 9;
#pragma unroll 1
    for (unsigned i = 0; i < x % 9; i++) {
        unsigned first = a;
        a = b, b = c, c = first;
    }
    return a + 3 * b + 5 * c;
}

THREAD_CASE(leave_three_loops) {
    unsigned i = 0, j = 0, k = 0;
    for (i = 0; i < 4; i++)
        for (j = 0; j <= t % 5; j++)
            for (k = 0; k < (x >> j & 3); k++)
                if (noise(x + i * 64 + j * 8 + k) % 16 == 0) goto found;
    return 0;
found:
    return 1 + i * 64 + j * 8 + k;
}

THREAD_CASE(switch_in_loop) {
    for (unsigned turn = 0; turn < 12; turn++) {
        switch ((x + turn) % 11) {
        case 0: x = x * 7 + t; [[fallthrough]];
        case 1: x ^= x >> 5; break;
        case 2: x /= turn + 1; continue;
        case 3: x = noise(x); break;
        case 4: turn++; break;
        case 5: x -= t * t; break;
        case 6: x %= t + 1000; [[fallthrough]];
        case 7: x += 77; break;
        case 8:
            if (turn > 6) return x;
        }
        x += turn;
    }
    return ~x;
}

THREAD_CASE(irreducible_loop) {
    unsigned turns = t % 9;
    if (x & 16) goto second;
first:
    x = noise(x) / (turns + 1);
    if (x % 13 == 0) return turns;
second:
    x = noise(x + t) % (x | 1);
    if (turns-- > 0) goto first;
    return x;
}

// Three states that can each follow any other, inside an ordinary loop.
THREAD_CASE(irreducible_machine) {
    for (unsigned round = 0; round < t % 4; round++) {
        int fuel = 10;
        if (x % 3 == 1) goto green;
        if (x % 3 == 2) goto blue;
    red:
        x = noise(x + 1) / 3;
        if (--fuel < 0) continue;
        if (x & 4) goto blue;
    green:
        x = noise(x ^ t) % 1000003;
        if (--fuel < 0) break;
        if (x & 8) goto red;
    blue:
        x = noise(x * 5 + round);
        if (--fuel < 0) continue;
        if (x & 2) goto red;
        goto green;
    }
    return x;
}

BOTH unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

THREAD_CASE(recursion) { return fibonacci((t + x) % 11); }

BOTH __noinline__ unsigned odd_step(unsigned x, unsigned depth);

BOTH __noinline__ unsigned even_step(unsigned x, unsigned depth) {
    return depth == 0 ? x : noise(odd_step(x + 1, depth - 1));
}

BOTH __noinline__ unsigned odd_step(unsigned x, unsigned depth) {
    return x % 7 == 0 || depth == 0 ? depth : x ^ even_step(x * 3, depth - 1);
}

THREAD_CASE(mutual_recursion) { return even_step(x, t % 8); }

// Each level hands the next a pointer into its own frame.
BOTH __noinline__ unsigned chain_frames(const unsigned *above, unsigned depth) {
    unsigned here[3];
    for (unsigned i = 0; i < 3; i++) here[(i + depth) % 3] = noise(above[i] + depth);
    return depth == 0 ? here[0] : chain_frames(here, depth - 1) * 3 + here[above[0] % 3];
}

THREAD_CASE(recursion_with_frames) {
    unsigned start[3] = {t, x, t ^ x};
    return chain_frames(start, x % 6);
}

BOTH __noinline__ unsigned add(unsigned a, unsigned b) { return a + b; }
BOTH __noinline__ unsigned scramble(unsigned a, unsigned b) { return noise(a) ^ b; }
BOTH __noinline__ unsigned common_divisor(unsigned a, unsigned b) {
    return b ? common_divisor(b, a % b) : a;
}

THREAD_CASE(function_pointers) {
    unsigned (*const functions[])(unsigned, unsigned) = {add, scramble, common_divisor};
    for (unsigned i = 0; i < t % 4; i++) x += functions[(x >> 3) % 3](x, t);
    return x;
}

struct Mixed {
    uint8_t small;
    double real;
    uint16_t parts[5];
};

BOTH __noinline__ Mixed turn(Mixed mixed, unsigned by) {
    mixed.parts[by % 5] += mixed.small++;
    mixed.real += by;
    return mixed;
}

THREAD_CASE(structs_by_value) {
    Mixed mixed = {(uint8_t)x, 0.5, {1, 2, 3, 4, (uint16_t)t}};
    for (unsigned i = 0; i < x % 4; i++) mixed = turn(mixed, t + i);
    return mixed.small + (unsigned)(2 * mixed.real) + mixed.parts[x % 5] * 1000;
}

struct Rule {
    __host__ __device__ virtual unsigned next(unsigned x) const { return x + 1; }
};

struct Multiplier : Rule {
    unsigned factor;
    __host__ __device__ explicit Multiplier(unsigned factor) : factor(factor) {}
    __host__ __device__ unsigned next(unsigned x) const override { return x * factor; }
};

BOTH __noinline__ unsigned follow(const Rule &rule, unsigned x) { return rule.next(rule.next(x)); }

THREAD_CASE(virtual_calls) {
    Rule plain;
    Multiplier multiplier(t);
    return follow(x & 1 ? plain : multiplier, x);
}
