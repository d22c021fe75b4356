// Atomics, in the order of the lanes. Shared memory belongs to one worker and needs no lock. When
// all lanes name one word of global memory, their operations are applied in a register and
// published with a single locked instruction.
#include "assembler/emit/emitter.h"

typedef struct Atomic {
    const IrValue *access;
    LLVMTypeRef type;
    LanePointers pointers;
    LaneSource operands[2];
    Code results;
} Atomic;

static Code flush_subnormal(Emitter *e, Code x) {
    Code is_small = compare_with(e, LLVMIntEQ, with_constant(e, LLVMAnd, x, 0x7f800000), 0);
    return choose(e, is_small, with_constant(e, LLVMAnd, x, (uint32_t)INT32_MIN), x);
}

// In global memory the GPU flushes binary32 subnormals, of inputs and result.
static Code add_floats(Emitter *e, bool is_private, Code x, Code y) {
    bool is_single = element_bits(x) == IR_I32, flushes = is_single && !is_private;
    if (flushes) x = flush_subnormal(e, x), y = flush_subnormal(e, y);
    Code sum = as_bits(e, binary(e, LLVMFAdd, as_float(e, x), as_float(e, y)));
    if (flushes) sum = flush_subnormal(e, sum);
    return is_single ? canonical_nan(e, sum) : sum;
}

Code atomic_update(Emitter *e, const IrValue *access, bool is_private, Code old, Code x, Code y) {
    Code pair[] = {old, x};
    switch ((IrAtomic)access->immediate) {
    case IR_ATOMIC_ADD: return binary(e, LLVMAdd, old, x);
    case IR_ATOMIC_AND: return binary(e, LLVMAnd, old, x);
    case IR_ATOMIC_OR: return binary(e, LLVMOr, old, x);
    case IR_ATOMIC_XOR: return binary(e, LLVMXor, old, x);
    case IR_ATOMIC_UMIN: return simple_intrinsic(e, "llvm.umin", pair, 2);
    case IR_ATOMIC_UMAX: return simple_intrinsic(e, "llvm.umax", pair, 2);
    case IR_ATOMIC_SMIN: return simple_intrinsic(e, "llvm.smin", pair, 2);
    case IR_ATOMIC_SMAX: return simple_intrinsic(e, "llvm.smax", pair, 2);
    case IR_ATOMIC_INCREMENT:
        return choose(e, compare(e, LLVMIntUGE, old, x), constant_like(old, 0),
                      with_constant(e, LLVMAdd, old, 1));
    case IR_ATOMIC_DECREMENT: {
        Code less = with_constant(e, LLVMAdd, old, -1);
        return choose(e, compare(e, LLVMIntUGE, less, x), x, less);
    }
    case IR_ATOMIC_EXCHANGE: return x;
    case IR_ATOMIC_COMPARE_SWAP: return choose(e, compare(e, LLVMIntEQ, old, x), y, old);
    case IR_ATOMIC_FADD: return add_floats(e, is_private, old, x);
    }
    return NULL;
}

static Code apply(Emitter *e, const Atomic *atomic, Code old, Code lane) {
    Code x = read_lane(e, &atomic->operands[0], lane);
    Code y = atomic->access->operand_count > 2 ? read_lane(e, &atomic->operands[1], lane) : NULL;
    return atomic_update(e, atomic->access, atomic->pointers.address->is_private, old, x, y);
}

static void give_result(Emitter *e, const Atomic *atomic, Code old, Code lane) {
    if (atomic->results) store(e, old, buffer_element(e, atomic->results, atomic->type, lane));
}

// Applies the operation of one lane, or of all that are on if `lane` is NULL.
static Code apply_in_turn(Emitter *e, const Atomic *atomic, Code old, Code lane) {
    if (lane) {
        give_result(e, atomic, old, lane);
        return apply(e, atomic, old, lane);
    }
    Code word = new_variable(e, atomic->type);
    store(e, old, word);
    LaneLoop loop = begin_lanes(e, e->mask);
    store(e, apply_in_turn(e, atomic, load(e, atomic->type, word), loop.lane), word);
    end_lanes(e, loop);
    return load(e, atomic->type, word);
}

static void update_word(Emitter *e, const Atomic *atomic, Code pointer, Code lane) {
    const LLVMAtomicOrdering order = LLVMAtomicOrderingSequentiallyConsistent;
    if (atomic->pointers.address->is_private) {
        store(e, apply_in_turn(e, atomic, load(e, atomic->type, pointer), lane), pointer);
        return;
    }
    LLVMBasicBlockRef retry = new_block(e), done = new_block(e);
    go_on_in(e, retry);
    Code old = LLVMBuildLoad2(e->b, atomic->type, pointer, "");
    LLVMSetOrdering(old, order);
    LLVMSetAlignment(old, LLVMGetIntTypeWidth(atomic->type) / 8);
    Code updated = apply_in_turn(e, atomic, old, lane);
    // A word that stays as it is needs no lock, which keeps spinning readers off the cache line.
    LLVMBasicBlockRef swap = new_block(e);
    LLVMBuildCondBr(e->b, compare(e, LLVMIntEQ, old, updated), done, swap);
    go_on_in(e, swap);
    Code outcome = LLVMBuildAtomicCmpXchg(e->b, pointer, old, updated, order, order, false);
    branch_likely(e, LLVMBuildExtractValue(e->b, outcome, 1, ""), done, retry);
    go_on_in(e, done);
}

static Code locked_add(Emitter *e, Code pointer, Code amount) {
    return LLVMBuildAtomicRMW(e->b, LLVMAtomicRMWBinOpAdd, pointer, amount,
                              LLVMAtomicOrderingSequentiallyConsistent, false);
}

static void update_lane(Emitter *e, const Atomic *atomic, Code lane) {
    Code pointer = lane_pointer(e, &atomic->pointers, lane);
    if (atomic->access->immediate == IR_ATOMIC_ADD && !atomic->pointers.address->is_private)
        give_result(e, atomic, locked_add(e, pointer, read_lane(e, &atomic->operands[0], lane)),
                    lane);
    else
        update_word(e, atomic, pointer, lane);
}

static void add_total(Emitter *e, const Atomic *atomic, Code pointer) {
    Code amounts = vector_of(e, atomic->access->operands[1]);
    amounts = blend(e, e->mask, amounts, constant_like(amounts, 0));
    Code total = simple_intrinsic(e, "llvm.vector.reduce.add", &amounts, 1);
    Code old;
    if (atomic->pointers.address->is_private) {
        old = load(e, atomic->type, pointer);
        store(e, binary(e, LLVMAdd, old, total), pointer);
    } else {
        old = locked_add(e, pointer, total);
    }
    if (atomic->results) apply_in_turn(e, atomic, old, NULL);
}

void emit_atomic(Emitter *e, const IrValue *access) {
    Address address;
    analyse_address(e->lanes, access, &address);
    Atomic atomic = {.access = access,
                     .type = integer_type(e, access->type),
                     .pointers = lane_pointers(e, &address, access->access.space),
                     .results = e->users[access->id].count ? take_buffer(e) : NULL};
    for (unsigned i = 1; i < access->operand_count; i++)
        atomic.operands[i - 1] = lane_source(e, access->operands[i]);

    if (e->lanes->one_thread) {
        update_lane(e, &atomic, constant_of(e->i64, 0));
    } else if (is_uniform(e->lanes, access->operands[0])) {
        Code pointer = lane_pointer(e, &atomic.pointers, constant_of(e->i64, 0));
        if (access->immediate == IR_ATOMIC_ADD)
            add_total(e, &atomic, pointer);
        else
            update_word(e, &atomic, pointer, NULL);
    } else {
        LaneLoop loop = begin_lanes(e, e->mask);
        update_lane(e, &atomic, loop.lane);
        end_lanes(e, loop);
    }
    if (!atomic.results) return;
    LLVMTypeRef type = e->lanes->one_thread ? atomic.type : LLVMVectorType(atomic.type, e->width);
    e->values[access->id].parts[0] = load(e, type, atomic.results);
}
