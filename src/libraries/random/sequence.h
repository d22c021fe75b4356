// The order in which cuRAND's host interface gives its numbers.
//
// XORWOW has 4096 subsequences, and takes one draw from each in turn. A draw is one uniform number
// or a pair of normal ones, and positions count draws. Philox has 65536, takes four numbers from
// each in turn, and counts numbers.
//
// Each subsequence goes on from the words that it has given, however many a number took. An offset
// skips only one word for each position.
#ifndef HEDDLE_LIBRARIES_RANDOM_SEQUENCE_H
#define HEDDLE_LIBRARIES_RANDOM_SEQUENCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { XORWOW_LANES = 4096, PHILOX_LANES = 65536 };

typedef struct Xorwow {
    unsigned words[5], counter;
} Xorwow;

typedef union Lanes {
    Xorwow xorwow[XORWOW_LANES];
    uint64_t philox[PHILOX_LANES]; // the block with which the next turn starts
} Lanes;

typedef enum Shape { SHAPE_BITS, SHAPE_UNIFORM, SHAPE_NORMAL, SHAPE_LOG_NORMAL } Shape;

typedef struct Request {
    Shape shape;
    bool is_double;
    double mean, deviation;
    void *output;
    size_t count; // even for the normal shapes

    uint64_t seed, position;
    Lanes *lanes;
    bool is_philox, must_seed;
} Request;

static inline size_t request_element_size(const Request *request) {
    return request->is_double ? sizeof(double) : sizeof(float);
}

// The position that follows the request.
uint64_t request_end(const Request *request);
void request_fill(const Request *request);

#endif
