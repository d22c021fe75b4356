// Follows undefined values through the computation. A result has the largest origin of its
// operands, except where they cannot matter: the arm that a select does not take, and a condition
// beside one that settles the outcome.
#include "assembler/check/checker.h"

// How far back an origin is searched for within another.
enum { MAX_SEARCH_DEPTH = 3 };

IrValue *origin_of(const Checker *c, const IrValue *value) {
    IrValue *origin = value->id < c->value_count ? c->origins[value->id] : NULL;
    return origin ? origin : ir_constant(&(IrBuilder){.function = c->function}, IR_I32, 0);
}

static bool includes(const IrValue *whole, const IrValue *part, unsigned depth) {
    if (whole == part || ir_is_constant(part, 0)) return true;
    return whole->op == IR_UMAX && depth < MAX_SEARCH_DEPTH &&
           (includes(whole->operands[0], part, depth + 1) ||
            includes(whole->operands[1], part, depth + 1));
}

static IrValue *join(IrBuilder *b, IrValue *x, IrValue *y) {
    return includes(x, y, 0) ? x : includes(y, x, 0) ? y : ir_binary(b, IR_UMAX, x, y);
}

static IrValue *join_operands(const Checker *c, IrBuilder *b, const IrValue *value) {
    IrValue *origin = ir_constant(b, IR_I32, 0);
    for (unsigned i = 0; i < value->operand_count; i++)
        origin = join(b, origin, origin_of(c, value->operands[i]));
    return origin;
}

static IrValue *origin_of_logic(const Checker *c, IrBuilder *b, const IrValue *value) {
    IrValue *origin = join_operands(c, b, value), *zero = ir_constant(b, IR_I32, 0);
    for (unsigned i = 0; i < 2; i++) {
        IrValue *x = value->operands[i];
        if (includes(origin_of(c, x), origin, 0)) continue;
        IrValue *settles = ir_binary(b, IR_AND, value->op == IR_OR ? x : ir_not(b, x),
                                     ir_with(b, IR_EQ, origin_of(c, x), 0));
        origin = ir_select(b, settles, zero, origin);
    }
    return origin;
}

// The lanes that a shuffle names, from the wait that stands before it.
static IrValue *named_lanes(IrBuilder *b, const IrValue *shuffle) {
    for (const IrValue *value = shuffle;
         value && value->place.instruction == shuffle->place.instruction; value = value->previous)
        if (value->op == IR_WAIT) return value->operands[0];
    return ir_constant(b, IR_I32, UINT32_MAX);
}

static IrValue *origin_of_shuffle(Checker *c, IrBuilder *b, IrValue *shuffle) {
    IrValue *lane = shuffle->operands[1], *origin = origin_of(c, shuffle->operands[0]);
    if (!ir_is_constant(origin, 0))
        origin = ir_build(b, IR_SHUFFLE, IR_I32, 0, 2, (IrValue *[]){origin, lane});
    if (belongs_to(shuffle, PTX_SHFL)) {
        IrValue *truth = ir_constant(b, IR_I1, true);
        IrValue *present = ir_binary(b, IR_AND, ir_build(b, IR_BALLOT, IR_I32, 0, 1, &truth),
                                     named_lanes(b, shuffle));
        IrValue *bit = ir_with(b, IR_AND, ir_binary(b, IR_LSHR, present, lane), 1);
        IrValue *absent =
            ir_with(b, IR_OR, add_site(c, shuffle, (CheckSite){0}), ORIGIN_ABSENT_LANE);
        origin = ir_select(b, ir_with(b, IR_EQ, bit, 0), absent, origin);
    }
    return join(b, origin, origin_of(c, lane));
}

void require_defined(Checker *c, IrValue *user, const IrValue *operand) {
    IrValue *origin = origin_of(c, operand);
    if (ir_is_constant(origin, 0)) return;
    IrBuilder b = ir_before(c->function, user);
    IrValue *operands[] = {ir_with(&b, IR_NE, origin, 0), add_site(c, user, (CheckSite){0}),
                           origin};
    ir_service_if(&b, SERVICE_CHECK_USE, COUNT_OF(operands), operands, 0, NULL);
}

static void announce_fault(Checker *c, IrBuilder *b, IrValue *call) {
    IrValue *operands[] = {add_site(c, call, (CheckSite){0}), call->operands[0]};
    ir_service(b, call->immediate == SERVICE_FAULT ? SERVICE_CHECK_FAULT : SERVICE_CHECK_ASSERT,
               COUNT_OF(operands), operands, 0, NULL);
}

static void follow_service(Checker *c, IrBuilder *b, IrValue *call) {
    // Which sums an element of a matrix goes into is the driver's knowledge.
    if (call->immediate == SERVICE_MATRIX_PRODUCT || call->immediate == SERVICE_DOUBLE_PRODUCT)
        return;
    if (call->immediate != SERVICE_ARITHMETIC) {
        for (unsigned i = 0; i < call->operand_count; i++)
            require_defined(c, call, call->operands[i]);
        if (call->immediate == SERVICE_MALLOC || call->immediate == SERVICE_FREE)
            check_heap(c, call);
        if (call->immediate == SERVICE_FAULT || call->immediate == SERVICE_ASSERT)
            announce_fault(c, b, call);
        return;
    }
    LIST_EACH (part, &c->users[call->id]) c->origins[(*part)->id] = join_operands(c, b, call);
}

void follow_origins(Checker *c, IrValue *value) {
    IrBuilder b = ir_before(c->function, value);
    IrValue **origin = &c->origins[value->id], *const *x = value->operands;
    switch (value->op) {
    case IR_PHI: break;
    case IR_BRANCH: require_defined(c, value, x[0]); break;
    case IR_SERVICE: follow_service(c, &b, value); break;
    case IR_SHUFFLE: *origin = origin_of_shuffle(c, &b, value); break;
    case IR_REDUCE:
        if (!ir_is_constant(origin_of(c, x[0]), 0))
            *origin = ir_build(&b, IR_REDUCE, IR_I32, IR_UMAX, 2,
                               (IrValue *[]){origin_of(c, x[0]), x[1]});
        break;
    case IR_SELECT:
        *origin = join(&b, origin_of(c, x[0]),
                       ir_select(&b, x[0], origin_of(c, x[1]), origin_of(c, x[2])));
        break;
    default:
        *origin = value->type == IR_I1 && (value->op == IR_AND || value->op == IR_OR)
                      ? origin_of_logic(c, &b, value)
                      : join_operands(c, &b, value);
    }
}

static void spread(Checker *c, bool *may_be_undefined, const IrValue *value) {
    if (may_be_undefined[value->id]) return;
    may_be_undefined[value->id] = true;
    if (value->op == IR_PHI) c->origins[value->id] = ir_new_phi(c->function, value->block, IR_I32);
    LIST_EACH (user, &c->users[value->id])
        if (!ir_is_access(*user)) spread(c, may_be_undefined, *user);
}

void prepare_origins(Checker *c) {
    bool *may_be_undefined = NEW_ARRAY(c->arena, bool, c->value_count);
    EACH_BLOCK (block, c->function)
        EACH_VALUE (value, block)
            if (is_checked_access(value) || value->op == IR_SHUFFLE)
                spread(c, may_be_undefined, value);
}

void finish_origins(Checker *c) {
    EACH_BLOCK (block, c->function) {
        for (const IrValue *phi = block->first; phi->op == IR_PHI; phi = phi->next) {
            IrValue *origin = phi->id < c->value_count ? c->origins[phi->id] : NULL;
            for (unsigned i = 0; origin && i < phi->operand_count; i++)
                origin->operands[i] = origin_of(c, phi->operands[i]);
        }
    }
}
