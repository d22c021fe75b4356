// What a function's values and branches do across a gang: `width` threads with consecutive
// indices, which run side by side on vector lanes.
#ifndef HEDDLE_ASSEMBLER_ANALYSIS_LANES_H
#define HEDDLE_ASSEMBLER_ANALYSIS_LANES_H

#include "assembler/ir/ir.h"

enum {
    MIN_LANES = 8,
    MAX_LANES = 64,
    MAX_SEGMENTS = 8,
    // As a width: asks only which values and branches are the same for all threads of a block.
    WHOLE_BLOCK = 0,
    // As a width: a narrow gang with only its first lane on, in which all is uniform and so scalar.
    ONE_THREAD = 1,
};

// The gang is cut into segments of equal length, and in each the lanes hold
//     base + pattern[lane]
// where the pattern is known now, and the segment's base is some multiple of 2^known.
// That covers a uniform value (one segment, a flat pattern), the thread index (0, 1, 2...), its x
// and y in a block with short rows, and their products with a row's pitch (a segment for each row).
// The emitter keeps one scalar for each segment instead of a vector.
typedef struct Shape {
    uint8_t segment; // lanes in each; 1 if nothing is known, and 0 before the analysis
    uint8_t known;   // the type's width if the pattern is the value itself
    uint64_t *pattern;
} Shape;

// Block indices, rising; NULL is the empty set. The index behind the last block stands for the
// function's end. Sets mostly change at the front, so they share their tails.
typedef struct BlockSet {
    uint32_t first;
    const struct BlockSet *rest;
} BlockSet;

#define EACH_MEMBER(member, set) for (const BlockSet *member = (set); member; member = member->rest)

// Blocks run in their order, each under a mask. A branch that lanes take both ways leaves some of
// them waiting at a later block, and control always goes to the earliest block that may have
// lanes. Uniform branches thus stay branches. This is partial linearisation, after Moll and Hack
// (PLDI 2018).
typedef struct BlockFlow {
    const BlockSet *waiting; // where the other lanes may be while this block runs
    bool diverges;           // lanes may take both ways of its branch
    bool joins;              // lanes may arrive while others already wait here
    bool may_be_empty;       // control may come here without lanes
} BlockFlow;

typedef struct Lanes {
    IrFunction *function;
    unsigned width; // of the vectors; gang_size says how many threads they hold
    bool whole_block, one_thread;
    Shape *shapes; // by value id
    uint32_t first_block, last_block;
    BlockFlow *flows; // for those blocks
} Lanes;

// The function's loops must be closed.
Lanes *analyse_lanes(IrFunction *function, unsigned width);

// How many threads run at a time; also what to ask analyse_lanes for, to get the same again.
static inline unsigned gang_size(const Lanes *lanes) {
    return lanes->one_thread ? ONE_THREAD : lanes->width;
}

// The flow through the blocks from `first` to `last`, which the first dominates, when it starts
// with all lanes. An edge back to the first counts as leaving.
const Lanes *assume_all_lanes(const Lanes *lanes, uint32_t first, uint32_t last);

static inline const Shape *shape_of(const Lanes *lanes, const IrValue *value) {
    return &lanes->shapes[value->id];
}

static inline const BlockFlow *flow_of(const Lanes *lanes, const IrBlock *block) {
    return &lanes->flows[block->index - lanes->first_block];
}

static inline bool is_varying(const Lanes *lanes, const IrValue *value) {
    return shape_of(lanes, value)->segment == 1;
}

// Whether every lane's value is known now.
static inline bool is_fixed(const Lanes *lanes, const IrValue *value) {
    return !is_varying(lanes, value) && shape_of(lanes, value)->known >= value->type;
}

// Whether the lanes agree within each run of `length`.
bool is_flat(const Lanes *lanes, const IrValue *value, unsigned length);

static inline bool is_uniform(const Lanes *lanes, const IrValue *value) {
    return is_flat(lanes, value, lanes->width);
}

// How far a lane's value is from that of lane `first`, which must be in its segment.
static inline int64_t lane_distance(const Lanes *lanes, const IrValue *value, unsigned first,
                                    unsigned lane) {
    const uint64_t *pattern = shape_of(lanes, value)->pattern;
    return ir_signed(value->type, pattern[lane] - pattern[first]);
}

bool block_set_has(const BlockSet *set, uint32_t index);

// Where control goes when lanes leave `block` for the block with index `target`.
uint32_t flow_next(const Lanes *lanes, const IrBlock *block, uint32_t target);

// The function with its shapes and flow.
void print_lanes(Text *text, const Lanes *lanes);

// Between the files of the analysis.
bool update_shape(Lanes *lanes, const IrValue *value);
void solve_flow(Lanes *lanes);

#endif
