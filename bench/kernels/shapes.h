// Sizes and layouts on which the kernels and the host agree.
#ifndef HEDDLE_BENCH_SHAPES_H
#define HEDDLE_BENCH_SHAPES_H

enum {
    THREADS = 256, // of a one-dimensional block
    TILE = 16,     // each side of a square block
    BLOCKED_TILE = 64,
    BLOCKED_DEPTH = 8,
    PER_THREAD = BLOCKED_TILE / TILE,
    TRANSPOSE_TILE = 32,
    TRANSPOSE_ROWS = 8,
    BINS = 256,
    FILTER_RADIUS = 2,
    FILTER_WIDTH = 2 * FILTER_RADIUS + 1,
    HEAD_SIZE = 32,
    KEY_TILE = 64,
    SORT_TILE = 2 * THREADS,
};

typedef struct Particle {
    float x, y, z;
    float vx, vy, vz;
} Particle;

#endif
