#include "assembler/analysis/width.h"

#include "assembler/analysis/address.h"
#include "assembler/analysis/cost.h"

enum { MAX_WIDENED_SIZE = 6000 };

// Wider code takes longer to generate, so it must earn its place: this share of the time, and
// another for each thousand instructions that it adds.
static const double LEAST_GAIN = 0.06, GAIN_PER_THOUSAND = 0.15, EXTRA_GAIN_FOR_TWO_WARPS = 0.3;
// The model is less sure of a comparison between vector and scalar code.
static const double GAIN_FOR_ONE_THREAD = 0.2;

// The pointer that a global access starts from, if that is plain to see.
static const IrValue *base_of(const Lanes *lanes, const IrValue *access) {
    Address address;
    analyse_address(lanes, access, &address);
    bool has_base = address.term_count && address.terms[0].value->op == IR_ARGUMENT;
    return access->access.space == IR_SHARED || !has_base ? NULL : address.terms[0].value;
}

// The accesses to shared memory, or through one of the kernel's pointers.
typedef struct Traffic {
    const IrValue *address; // the first that a plain access names
    bool has_several, has_load, has_store, has_atomic;
} Traffic;

static bool note_access(Traffic *traffic, const IrValue *access) {
    traffic->has_atomic |= access->op == IR_ATOMIC;
    traffic->has_load |= access->op == IR_LOAD;
    traffic->has_store |= access->op == IR_STORE;
    if (access->op != IR_ATOMIC) {
        if (!traffic->address) traffic->address = access->operands[0];
        traffic->has_several |= traffic->address != access->operands[0];
    }
    return (traffic->has_atomic && traffic->address) ||
           (traffic->has_load && traffic->has_store && traffic->has_several);
}

// Code without any synchronisation can still rely on a warp's accesses going in step. That is a
// race, so this only guesses: different parameters are taken to point at different arrays.
static bool may_pass_data_in_warp(const Lanes *lanes) {
    Arena scratch = {0};
    Table traffic = {0};
    bool passes = false;
    EACH_BLOCK (block, lanes->function) {
        EACH_VALUE (value, block) {
            IrSpace space = value->access.space;
            if (!ir_is_access(value) || space == IR_READ_ONLY || space == IR_FRAME) continue;
            uintptr_t key[] = {space == IR_SHARED, (uintptr_t)base_of(lanes, value)};
            void **place = table_place(&scratch, &traffic, key, sizeof key);
            if (!*place) *place = NEW(&scratch, Traffic);
            passes |= note_access(*place, value);
        }
    }
    arena_free(&scratch);
    return passes;
}

static bool has_warp_operation(const IrFunction *function) {
    EACH_BLOCK (block, function)
        EACH_VALUE (value, block)
            if (ir_has(value->op, WARP)) return true;
    return false;
}

static bool warp_must_go_in_step(const Lanes *lanes) {
    EACH_BLOCK (block, lanes->function)
        EACH_VALUE (value, block)
            if (value->op != IR_ATOMIC && value->access.order == IR_ORDERED) return true;
    return may_pass_data_in_warp(lanes);
}

Lanes *choose_width(IrFunction *function, const Machine *machine, unsigned wanted) {
    Lanes *warp = analyse_lanes(function, WARP_SIZE), *best = NULL;
    if (has_warp_operation(function)) return warp;
    unsigned least = warp_must_go_in_step(warp) ? WARP_SIZE : MIN_LANES;
    unsigned most =
        function->thread_count && function->thread_count % MAX_LANES == 0 ? MAX_LANES : WARP_SIZE;
    if (least * 32 < machine->vector_bits) least = machine->vector_bits / 32;
    if (wanted) least = most = wanted < least ? least : wanted > most ? most : wanted;

    Cost best_cost = {0};
    for (unsigned width = least; width <= most; width *= 2) {
        Lanes *lanes = width == WARP_SIZE ? warp : analyse_lanes(function, width);
        Cost cost = estimate_cost(lanes, machine);
        // The lanes beyond the block's last thread run too.
        uint32_t threads = function->thread_count;
        if (threads) cost.cycles *= (double)((threads + width - 1) & -width) / threads;
        double needed = LEAST_GAIN + GAIN_PER_THOUSAND * (cost.size - best_cost.size) / 1000;
        // Two warps meet the edges of the data more often, and touch more lines at once.
        if (width > WARP_SIZE && width * 32 > 4 * machine->vector_bits)
            needed += EXTRA_GAIN_FOR_TWO_WARPS;
        if (best && (cost.size > MAX_WIDENED_SIZE || cost.cycles * (1 + needed) > best_cost.cycles))
            continue;
        best = lanes;
        best_cost = cost;
    }
    return best;
}

Lanes *consider_one_thread(Lanes *gang, const Machine *machine, unsigned wanted) {
    if (wanted > ONE_THREAD || has_warp_operation(gang->function)) return gang;
    Cost cost = estimate_cost(gang, machine);
    if ((!wanted && cost.ragged <= cost.cycles / 2) || warp_must_go_in_step(gang)) return gang;
    Lanes *one = analyse_lanes(gang->function, ONE_THREAD);
    // About half of the lanes idle in a ragged loop.
    double cycles = estimate_one_thread(one, gang, machine) * (1 + GAIN_FOR_ONE_THREAD);
    return wanted || cycles < cost.cycles + cost.ragged ? one : gang;
}
