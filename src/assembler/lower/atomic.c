// atom and red.
#include "assembler/lower/lowering.h"

static void require_shareable(Lowering *l, Location location) {
    if (location.space != IR_GENERIC && location.space != IR_GLOBAL && location.space != IR_SHARED)
        lowering_fail(l, "needs global or shared memory");
}

IrValue *update_atomically(Lowering *l, Location location, IrType type, AtomicUpdate *update,
                           const void *context) {
    IrBuilder *b = &l->builder;
    require_shareable(l, location);
    IrBlock *retry = ir_new_block(b->function), *done = ir_new_block(b->function);
    uint32_t seen = ir_new_register(b->function, type);
    IrValue *first;
    ir_load(b, (IrAccess){location.space, IR_ORDERED, 1}, type, location.address, &first);
    ir_set(b, seen, first);
    continue_in(b, retry);
    IrValue *expected = ir_get(b, seen);
    IrValue *found = ir_atomic(b, IR_ATOMIC_COMPARE_SWAP, location.space, location.address,
                               expected, update(l, expected, context));
    ir_set(b, seen, found);
    ir_branch(b, ir_binary(b, IR_EQ, found, expected), done, retry);
    b->block = done;
    return ir_get(b, seen);
}

static IrValue *update_halves(Lowering *l, IrValue *old, const void *context) {
    IrBuilder *b = &l->builder;
    IrValue *const *value = context, *parts[2];
    PtxType type = element_type(l->mnemonic->types[0]);
    IrOp op = has(l, "add") ? IR_FADD : has(l, "min") ? IR_FMIN : IR_FMAX;
    unsigned count = old->type / IR_I16;
    for (unsigned i = 0; i < count; i++) {
        IrValue *x = widen(b, type, part_of(b, old, IR_I16, i));
        IrValue *y = widen(b, type, part_of(b, *value, IR_I16, i));
        parts[i] = narrow(b, type, IR_NEAREST, ir_binary(b, op, x, y));
    }
    return join_parts(b, parts, count);
}

static IrAtomic kind_of(const Lowering *l, PtxType type) {
    if (is_float(type)) return IR_ATOMIC_FADD;
    if (has(l, "min")) return is_signed(type) ? IR_ATOMIC_SMIN : IR_ATOMIC_UMIN;
    if (has(l, "max")) return is_signed(type) ? IR_ATOMIC_SMAX : IR_ATOMIC_UMAX;
    static const IrAtomic kinds[] = {IR_ATOMIC_ADD,      IR_ATOMIC_AND,         IR_ATOMIC_OR,
                                     IR_ATOMIC_XOR,      IR_ATOMIC_INCREMENT,   IR_ATOMIC_DECREMENT,
                                     IR_ATOMIC_EXCHANGE, IR_ATOMIC_COMPARE_SWAP};
    return kinds[choice(l, "add|and|or|xor|inc|dec|exch|cas")];
}

static void exchange_128(Lowering *l, Location location) {
    IrBuilder *b = &l->builder;
    bool compares = has(l, "cas");
    IrValue *operands[6] = {location.address, word(b, compares)}, *old[2];
    if (location.space == IR_SHARED)
        operands[0] = ir_space(b, IR_TO_GENERIC, IR_SHARED, location.address);
    read_vector(l, operand(l, 2), PTX_B128, operands + 2);
    read_vector(l, operand(l, 2 + compares), PTX_B128, operands + 4);
    ir_service(b, SERVICE_EXCHANGE, COUNT_OF(operands), operands, 2, old);
    write_vector(l, operand(l, 0), PTX_B128, old);
}

// Each element of a vector is updated in a step of its own, as on the GPU.
void lower_atomic(Lowering *l) {
    IrBuilder *b = &l->builder;
    PtxType type = l->mnemonic->types[0];
    unsigned first = is(l, PTX_ATOM);
    Location location = locate(l, first);
    require_shareable(l, location);
    if (type == PTX_B128) {
        exchange_128(l, location);
        return;
    }
    IrValue *values[PTX_MAX_VECTOR];
    unsigned count = read_vector(l, operand(l, first + 1), type, values);
    for (unsigned i = 0; i < count; i++) {
        Location at = displace(b, location, i * width_of(type) / 8);
        values[i] = has(l, "noftz")
                        ? update_atomically(l, at, width_of(type), update_halves, &values[i])
                        : ir_atomic(b, kind_of(l, type), at.space, at.address, values[i],
                                    has(l, "cas") ? source(l, 3) : NULL);
    }
    if (first) write_vector(l, operand(l, 0), type, values);
}
