// Where the lanes of a gang go when they access memory.
#ifndef HEDDLE_ASSEMBLER_ANALYSIS_ADDRESS_H
#define HEDDLE_ASSEMBLER_ANALYSIS_ADDRESS_H

#include "assembler/analysis/lanes.h"

enum { MAX_ADDRESS_TERMS = 8 };

typedef struct AddressTerm {
    const IrValue *value;
    int64_t scale;
    bool is_signed; // how a 32-bit value is extended
} AddressTerm;

typedef struct Address {
    // Each lane's address is exactly the displacement plus the sum of these. Private memory is
    // small, so there the sum is taken in 32 bits and extended once, if it `wraps` at all.
    AddressTerm terms[MAX_ADDRESS_TERMS];
    unsigned term_count;
    int64_t displacement;
    bool is_private, wraps;

    // The likely pattern: within each segment, the lanes are at known distances from the first. It
    // is certain unless a 32-bit term wraps in the segment or there is a guess, both of which the
    // emitter tests. A segment of 1 means that no pattern is likely.
    unsigned segment;
    // Segments are cut into runs where that makes each run contiguous, or one address.
    unsigned run;
    int64_t run_starts[MAX_LANES]; // bytes from the segment's first lane to that of the lane's run
    int64_t offsets[MAX_LANES];    // bytes from there to the lane
    // The value of a varying term that probably grows by `slope` from lane to lane, or NULL.
    const IrValue *guess;
    int64_t slope;
} Address;

void analyse_address(const Lanes *lanes, const IrValue *access, Address *address);

// How far the term's value is from that of the first lane in its segment, if the pattern holds.
int64_t term_distance(const Lanes *lanes, const Address *address, const AddressTerm *term,
                      unsigned lane);

// Whether each lane is `step` bytes behind the one before it in its run.
bool address_steps_by(const Lanes *lanes, const Address *address, int64_t step);

// Whether the two differ only in their displacements.
bool same_terms(const Address *a, const Address *b);

#endif
