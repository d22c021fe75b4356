// What the files of the emitter share. It asks the analyses about the program and follows them;
// its own choices are only between instruction sequences.
//
// In LLVM every value is an integer, or a vector of them with one element for each lane. A mask is
// a scalar with one bit for each lane, and is never zero while a block's code runs. Lanes that are
// switched off compute rubbish, so no operation may trap or be undefined on any input.
//
// In two ways this asks more of LLVM than its reference promises. A plain access that races with
// another worker is taken to give some value, where the reference says undef: vector loads read
// their neighbours' lanes, and users' kernels race. And an ordered access is a volatile one beside
// a fence, since an atomic one cannot be a vector. Both hold for the passes in backend.c.
#ifndef HEDDLE_ASSEMBLER_EMIT_EMITTER_H
#define HEDDLE_ASSEMBLER_EMIT_EMITTER_H

#include "assembler/analysis/address.h"
#include "assembler/analysis/sections.h"
#include "assembler/kernel.h"
#include "assembler/machine.h"

#include <llvm-c/Core.h>

typedef LLVMValueRef Code;

// A varying value is one vector; any other is the value of each segment's first lane.
typedef struct Wide {
    Code parts[MAX_SEGMENTS];
} Wide;

typedef struct Sections Sections;

typedef struct Emitter {
    Arena *arena;
    const Machine *machine;
    const Kernel *kernel;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef b;
    LLVMBuilderRef prologue;        // at the start of the current function
    LLVMBuilderRef region_prologue; // at that of the region's, while it is a section's; else NULL
    LLVMTypeRef i8, i32, i64, pointer;
    bool flushes;        // the code runs with the processor flushing subnormals
    unsigned copy_count; // see analysis/coherence.h

    // Of the region being emitted.
    const Lanes *lanes;
    unsigned width;
    Code function, block, shared, frame;
    Code counters;   // the worker's, when profiling
    Code next_point; // a variable, in a kernel that is not scheduled
    Wide *values;    // by value id
    const IrValueList *users;
    const bool *limited;   // see analysis/limit.h
    Code later_gangs_work; // a variable, if that is not NULL
    Sections *sections;    // NULL if the region is one function
    LIST(Code) buffers;
    size_t buffers_in_use; // by the current operation
    Code rows;             // for services
    unsigned row_count;

    // Of the code being emitted.
    Code first_thread, mask;
    bool is_full;     // every lane is on
    bool is_fallback; // seldom runs, so it should be short
    bool is_alone;    // the lanes that are off will never run again
} Emitter;

// module.c
Emitter new_emitter(Arena *arena, LLVMContextRef context, const Machine *machine, const char *name);
// Makes a new function the current one.
void add_function(Emitter *e, const char *name, LLVMTypeRef type);
// Leaves the function's first block to e->prologue, and goes on in a second.
void begin_prologue(Emitter *e);
// To the current function. `text` is NULL for one of LLVM's keywords.
void add_attribute(Emitter *e, const char *name, const char *text);

// llvm.c: short forms of LLVM's calls.
bool is_vector(Code code);
LLVMTypeRef integer_type(Emitter *e, unsigned bits);
// `element` in the form of `model`: a vector of its length, or a scalar.
LLVMTypeRef type_like(LLVMTypeRef element, Code model);
unsigned element_bits(Code code);
Code constant_of(LLVMTypeRef type, uint64_t bits);
Code constant_like(Code model, uint64_t bits);
Code constant_vector(Emitter *e, unsigned bits, const uint64_t *elements, unsigned count);
Code binary(Emitter *e, LLVMOpcode opcode, Code x, Code y);
Code with_constant(Emitter *e, LLVMOpcode opcode, Code x, uint64_t y);
Code compare(Emitter *e, LLVMIntPredicate predicate, Code x, Code y);
Code compare_with(Emitter *e, LLVMIntPredicate predicate, Code x, uint64_t y);
Code choose(Emitter *e, Code condition, Code if_true, Code if_false);
// Either may be NULL, for true.
Code both(Emitter *e, Code x, Code y);
Code resize(Emitter *e, Code x, unsigned bits, bool is_signed);
Code as_float(Emitter *e, Code x);
Code as_bits(Emitter *e, Code x);
// An overloaded intrinsic, with the types that select its form.
Code intrinsic(Emitter *e, const char *name, LLVMTypeRef *types, unsigned type_count,
               Code *operands, unsigned operand_count);
// One that its first operand's type selects.
Code simple_intrinsic(Emitter *e, const char *name, Code *operands, unsigned operand_count);
Code splat(Emitter *e, Code scalar, unsigned count);
Code extract(Emitter *e, Code vector, unsigned index);
Code permute(Emitter *e, Code vector, const uint64_t *indices, unsigned count);
Code slice(Emitter *e, Code vector, unsigned first, unsigned count);
// Of vectors of one type. The result is padded to a power of two of them.
Code concatenate(Emitter *e, const Code *vectors, unsigned count);
Code byte_offset(Emitter *e, Code pointer, Code offset);
Code byte_offset_by(Emitter *e, Code pointer, int64_t offset);
// These assume no alignment.
Code load(Emitter *e, LLVMTypeRef type, Code pointer);
Code store(Emitter *e, Code value, Code pointer);
// Writes back what was there in the lanes that are off.
void store_blended(Emitter *e, Code predicates, Code vector, Code pointer);
Code new_variable(Emitter *e, LLVMTypeRef type);
LLVMBasicBlockRef new_block(Emitter *e);
void go_on_in(Emitter *e, LLVMBasicBlockRef block);
void branch_likely(Emitter *e, Code condition, LLVMBasicBlockRef likely,
                   LLVMBasicBlockRef unlikely);

// value.c: values and masks in the form that an operation needs.
// A predicate that comes through a phi is kept like a mask, and not as a vector.
static inline bool is_kept_as_bits(const Emitter *e, const IrValue *value) {
    return value->op == IR_PHI && value->type == IR_I1 && is_varying(e->lanes, value);
}
Code scalar_of(Emitter *e, const IrValue *value, unsigned lane);
Code vector_of(Emitter *e, const IrValue *value);
// The lanes where a predicate is true, whether they are on or not.
Code bits_of(Emitter *e, const IrValue *predicate);
Code mask_bits(Emitter *e, Code predicates);
// Predicates for the lanes of `mask`, to be used on elements of this many bits.
Code mask_vector(Emitter *e, Code mask, unsigned bits);
// The same for `count` lanes of the current mask.
Code run_predicates(Emitter *e, unsigned first, unsigned count, unsigned bits);
Code blend(Emitter *e, Code mask, Code if_on, Code if_off);
// NULL if the mask is known to be full.
Code test_full(Emitter *e);
Code lowest_lane(Emitter *e, Code mask);
Code highest_lane(Emitter *e, Code mask);

// lane_loop.c: what must be done for one lane after another.
typedef struct LaneLoop {
    Code lane;      // i64
    Code remaining; // the lanes still to do, or NULL if the loop counts through all
    LLVMBasicBlockRef top;
} LaneLoop;

// Where a loop finds any lane's value.
typedef struct LaneSource {
    LLVMTypeRef type;
    Code scalar, array, distances; // one of the first two, plus the third if it is there
    unsigned segment;
} LaneSource;

// Room for one element of any type for each lane, until the current operation ends.
Code take_buffer(Emitter *e);
Code buffer_element(Emitter *e, Code buffer, LLVMTypeRef type, Code lane);
LaneSource lane_source(Emitter *e, const IrValue *value);
Code read_lane(Emitter *e, const LaneSource *source, Code lane);
LaneLoop begin_lanes(Emitter *e, Code mask);
void end_lanes(Emitter *e, LaneLoop loop);

// pointer.c: the pointers that an Address stands for.
typedef struct LanePointers {
    const Address *address;
    IrSpace space;
    Code base; // the sum of the uniform terms
    LaneSource sources[MAX_ADDRESS_TERMS];
} LanePointers;

// NULL if the address's pattern is certain.
Code test_pattern(Emitter *e, const Address *address);
// That of `lane`, which begins a run.
Code run_pointer(Emitter *e, const Address *address, IrSpace space, unsigned lane);
Code pointer_vector(Emitter *e, const Address *address, IrSpace space);
LanePointers lane_pointers(Emitter *e, const Address *address, IrSpace space);
Code lane_pointer(Emitter *e, const LanePointers *pointers, Code lane);
// The run's pointer, or a harmless one if all of its lanes are off.
Code safe_run_pointer(Emitter *e, const Address *address, IrSpace space, unsigned lane);
// Whether all that lies near a private access may be touched, whichever lanes are on.
bool stays_in_padding(const Emitter *e, const Address *address);

// transpose.c: for one register's worth of lanes, each with a pointer to its fields.
bool can_transpose(IrType type, unsigned field_count, unsigned lane_count);
void load_transposed(Emitter *e, const Code *pointers, unsigned lane_count, IrType type,
                     Code *fields, unsigned field_count);
void store_transposed(Emitter *e, const Code *pointers, unsigned lane_count, const Code *fields,
                      unsigned field_count);

// One file for each family of operations.
Code emit_arithmetic(Emitter *e, const IrValue *value, const Code *operands);
Code canonical_nan(Emitter *e, Code bits);
void emit_load(Emitter *e, const IrValue *access);
void emit_prefetch(Emitter *e, const IrValue *hint);
void emit_store(Emitter *e, const IrValue *access);
void emit_atomic(Emitter *e, const IrValue *access);
// What an ATOMIC with the operands x and y makes of the word `old`.
Code atomic_update(Emitter *e, const IrValue *access, bool is_private, Code old, Code x, Code y);
void emit_warp_operation(Emitter *e, const IrValue *value);
void emit_service(Emitter *e, const IrValue *call);
void emit_service_if(Emitter *e, const IrValue *call);
void emit_fault_if(Emitter *e, const IrValue *value);
void emit_frame_operation(Emitter *e, const IrValue *value);
// The gang's bits in an array that has one for each thread.
Code gang_bits_pointer(Emitter *e, Code array);
// Gives a tuple's parts their values.
void define_parts(Emitter *e, const IrValue *tuple, const Code *elements);

// service.c
Code take_rows(Emitter *e, unsigned count);
void call_service(Emitter *e, NativeServiceId id, Code first_thread, Code mask, Code rows);

// profile/counters.c
void declare_profile(Emitter *e);
Code find_counters(Emitter *e);
void emit_counting(Emitter *e, const IrValue *value);

// sections.c: a huge region as several functions.
void begin_sections(Emitter *e, const SectionPlan *plan);
// Leaves the builder at code that runs whenever the section is called.
void begin_section(Emitter *e, uint32_t number);
// Where to go in order to run the block with this index, which is in another section.
LLVMBasicBlockRef leave_section(Emitter *e, uint32_t index);
// `entries` has each block's code. Goes on in the region's function.
void end_sections(Emitter *e, const LLVMBasicBlockRef *entries);
// Once the region's function is complete too.
void connect_sections(Emitter *e);

// control.c: the region's blocks, for one gang that starts with e->mask.
void emit_gang(Emitter *e);

#endif
