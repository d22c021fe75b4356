// The assembler's intermediate form: one thread's program as a graph of blocks.
//
// Lowering builds it with registers (GET and SET) and any control flow. The passes turn that into
// SSA, and the emitter runs it on vector lanes. operations.def gives each operation's meaning.
#ifndef HEDDLE_ASSEMBLER_IR_IR_H
#define HEDDLE_ASSEMBLER_IR_IR_H

#include "abi/kernel.h"
#include "base/table.h"
#include "base/text.h"

#include <stdint.h>

// A type is its width in bits.
typedef enum IrType {
    IR_VOID = 0,
    IR_I1 = 1,
    IR_I8 = 8,
    IR_I16 = 16,
    IR_I32 = 32,
    IR_I64 = 64
} IrType;

typedef enum IrOp {
#define OPERATION(NAME, name, operands, flags) IR_##NAME,
#include "assembler/ir/operations.def"
    IR_OP_COUNT
} IrOp;

typedef enum IrFlag {
    PURE = 1,   // the result depends on the operands alone
    EFFECT = 2, // stays even if its result is unused
    COMMUTES = 4,
    COMPARES = 8, // the result is i1
    READS_FLOAT = 16,
    MAKES_FLOAT = 32,
    TUPLE = 64, // the results are taken with PART
    WARP = 128, // needs a whole warp side by side
} IrFlag;

typedef enum IrRounding { IR_NEAREST, IR_DOWN, IR_UP, IR_TOWARDS_ZERO } IrRounding;

// FCOMPARE is true if the relation that holds is in its set.
typedef enum IrRelation { IR_EQUAL = 1, IR_GREATER = 2, IR_LESS = 4, IR_UNORDERED = 8 } IrRelation;

typedef enum IrSpace {
    IR_GENERIC,
    IR_GLOBAL,
    IR_READ_ONLY, // global or constant memory that no thread of the launch writes
    IR_SHARED,
    IR_LOCAL,
    IR_PARAMETER, // an offset into the kernel's parameters
    IR_FRAME,     // an offset into the block's frame; local memory becomes this
} IrSpace;

// ORDERED stands for volatile, relaxed, acquire and release: the access really happens, in program
// order, and a loop that depends on it may be waiting for another thread.
typedef enum IrOrder { IR_PLAIN, IR_ORDERED } IrOrder;

// The `immediate` of ATOMIC. Lowering builds any other kind from a loop around COMPARE_SWAP.
typedef enum IrAtomic {
    IR_ATOMIC_ADD,
    IR_ATOMIC_AND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
    IR_ATOMIC_UMIN,
    IR_ATOMIC_UMAX,
    IR_ATOMIC_SMIN,
    IR_ATOMIC_SMAX,
    IR_ATOMIC_INCREMENT,
    IR_ATOMIC_DECREMENT,
    IR_ATOMIC_EXCHANGE,
    IR_ATOMIC_COMPARE_SWAP, // expected, replacement
    IR_ATOMIC_FADD,         // as the GPU adds in the space that the address is in
} IrAtomic;

typedef struct IrAccess {
    IrSpace space;
    IrOrder order;
    unsigned count; // of a LOAD's elements
} IrAccess;

// Where an operation came from: a line of PTX, and the .loc in force there (0 if none).
typedef struct IrPlace {
    uint32_t ptx_line, file, line;
    const struct PtxInstruction *instruction;
} IrPlace;

typedef struct IrBlock IrBlock;
typedef struct IrLoop IrLoop;
typedef struct IrValue IrValue;

struct IrValue {
    IrOp op;
    IrType type; // of one element, for a TUPLE
    uint32_t id; // below IrFunction.value_count; indexes the passes' side tables
    uint32_t operand_count;
    IrValue **operands; // a phi's follow its block's predecessors
    uint64_t immediate; // a constant is zero-extended
    IrAccess access;
    IrPlace place;
    // What is known of the result: the bits that may be set, and an unsigned upper bound.
    uint64_t possible, maximum;
    IrBlock *block; // NULL for a leaf
    IrValue *previous, *next;
    IrValue *replacement; // see ir_replace
};

typedef LIST(IrBlock *) IrBlockList;
typedef LIST(IrValue *) IrValueList;

struct IrBlock {
    IrValue *first, *last;
    IrBlock *successors[2];
    unsigned successor_count;
    IrBlockList predecessors;
    bool dispatches;  // heads a loop that was made from irreducible control flow
    bool was_cut_off; // from a long block, which it must not join again
    // The rest is valid after ir_order_blocks.
    uint32_t index;
    IrBlock *dominator;
    uint32_t tree_first, tree_last; // this block's subtree of the dominator tree, in preorder
    IrLoop *loop;                   // the innermost, or NULL
};

struct IrLoop {
    IrBlock *header;
    IrLoop *parent;
    uint32_t depth; // 1 for an outermost loop
    uint32_t last;  // the loop is the blocks from the header's index to this one
};

// A piece of each thread's local memory.
typedef struct IrObject {
    uint32_t size, alignment;
} IrObject;

typedef struct IrFunction {
    Arena *arena;
    IrBlockList blocks; // the first is the entry, which has no predecessors
    LIST(IrType) registers;
    LIST(IrObject) objects;
    Table leaves;
    uint32_t value_count;
    uint32_t thread_count; // of a block; 0 if it is known only at run time
} IrFunction;

bool ir_has(IrOp op, IrFlag flag);
const char *ir_op_name(IrOp op);
// -1 if it varies.
int ir_op_operand_count(IrOp op);

static inline bool ir_is_access(const IrValue *value) {
    return value->op == IR_LOAD || value->op == IR_STORE || value->op == IR_ATOMIC;
}

// Of one element.
static inline IrType ir_access_type(const IrValue *access) {
    return access->op == IR_STORE ? access->operands[1]->type : access->type;
}

// Memory that only this block's worker touches.
static inline bool ir_is_private(IrSpace space) { return space == IR_SHARED || space == IR_FRAME; }

static inline unsigned ir_trailing_zeros(uint64_t bits) {
    return bits ? __builtin_ctzll(bits) : 64;
}

// The lowest `count` bits, for a count up to 64.
static inline uint64_t ir_low_bits(unsigned count) {
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static inline uint64_t ir_type_mask(IrType type) { return ir_low_bits(type); }

static inline int64_t ir_signed(IrType type, uint64_t bits) {
    return (int64_t)(bits << (64 - type)) >> (64 - type);
}

static inline bool ir_is_constant(const IrValue *value, uint64_t bits) {
    return value->op == IR_CONSTANT && value->immediate == (bits & ir_type_mask(value->type));
}

static inline bool ir_is_natural(const IrValue *value) {
    return value->maximum <= ir_type_mask(value->type) >> 1;
}

// Whether the value is the sum of its two operands.
static inline bool ir_is_sum(const IrValue *value) {
    return value->op == IR_ADD || ((value->op == IR_OR || value->op == IR_XOR) &&
                                   !(value->operands[0]->possible & value->operands[1]->possible));
}

#define EACH_VALUE(value, block) for (IrValue *value = (block)->first; value; value = value->next)

// Lets the body remove or move `value`.
#define EACH_VALUE_SAFE(value, block)                                                              \
    for (IrValue *value = (block)->first, *value##_next;                                           \
         value && (value##_next = value->next, true); value = value##_next)

// The body must not add or remove blocks.
#define EACH_BLOCK(block, function)                                                                \
    for (IrBlock **block##_at = (function)->blocks.items, *block;                                  \
         block##_at < (function)->blocks.items + (function)->blocks.count &&                       \
         (block = *block##_at, true);                                                              \
         block##_at++)

#endif
