// Hands loads and stores to the driver, puts its calls around atomics, and tests the bounds of
// local arrays in line.
#include "assembler/check/checker.h"

bool is_checked_access(const IrValue *value) {
    // A barrier that reduces keeps its count in shared memory of its own.
    return ir_is_access(value) && value->access.space <= IR_SHARED && !belongs_to(value, PTX_BAR) &&
           !belongs_to(value, PTX_BARRIER);
}

static IrValue *low_half(IrBuilder *b, IrValue *x) { return ir_with(b, IR_AND, x, UINT32_MAX); }

static IrValue *join_halves(IrBuilder *b, IrValue *low, IrValue *high) {
    return ir_binary(b, IR_OR, low_half(b, ir_resize(b, IR_I64, false, low)),
                     ir_with(b, IR_SHL, ir_resize(b, IR_I64, false, high), 32));
}

static IrValue *high_half(IrBuilder *b, IrValue *x) {
    return ir_resize(b, IR_I32, false, ir_with(b, IR_LSHR, x, 32));
}

// A wide element may be a field with its padding, so one defined half makes it defined.
static void take_origins(Checker *c, IrBuilder *b, const IrValue *load, IrValue *const *results,
                         IrValue *are_given) {
    unsigned pieces = pieces_in_element(load);
    LIST_EACH (part, &c->users[load->id]) {
        IrValue *const *own = results + pieces * (*part)->immediate;
        IrValue *origin =
            ir_binary(b, IR_UMIN, high_half(b, own[0]), high_half(b, own[pieces - 1]));
        c->origins[(*part)->id] = ir_select(b, are_given, origin, ir_constant(b, IR_I32, 0));
    }
}

// The one shared variable that the source can be, if `found` is NULL or that too.
static bool find_variable(const IrValue *source, const IrValue **found, unsigned depth) {
    enum { MAX_DEPTH = 4 };
    if (source->op == IR_CONSTANT && source->immediate & SOURCE_SHARED) {
        if (!*found) *found = source;
        return *found == source;
    }
    for (unsigned i = 0; source->op == IR_PHI && depth < MAX_DEPTH && i < source->operand_count;
         i++)
        if (source->operands[i] != source && !find_variable(source->operands[i], found, depth + 1))
            return false;
    return source->op == IR_PHI && depth < MAX_DEPTH;
}

// The address less the start that it is computed from, so that folding can see its range.
static IrValue *offset_from_start(IrBuilder *b, IrValue *address) {
    if (address->op == IR_START) return ir_constant(b, IR_I64, 0);
    for (unsigned side = 0; address->op == IR_ADD && side < 2; side++) {
        IrValue *offset = offset_from_start(b, address->operands[side]);
        if (offset) return ir_binary(b, IR_ADD, offset, address->operands[!side]);
    }
    return NULL;
}

// A load of shared memory that can race with nothing needs the driver only where it is out of
// bounds, or its variable is not defined as a whole. Tiles are read so, many times each.
static bool load_directly(Checker *c, IrBuilder *b, IrValue *load, IrValue **operands) {
    const IrValue *source = NULL;
    if (load->access.space != IR_SHARED || load->access.order != IR_PLAIN ||
        c->is_beside_write[load->id] || !find_variable(operands[CHECK_SOURCE_ROW], &source, 0) ||
        !source || (uint32_t)source->immediate >= CHECK_MAX_FLAGS)
        return false;
    uint32_t index = source->immediate, size = size_of(load);
    const PtxVariable *variable = c->kernel->shared_variables.items[index];
    uint32_t start = c->kernel->shared_offsets[variable->index];
    if ((variable->size && variable->size < size) || start % size) return false;
    IrValue *offset = offset_from_start(b, load->operands[0]), *is_defined;
    if (!offset) offset = ir_with(b, IR_SUB, load->operands[0], start);
    IrValue *room =
        variable->size
            ? ir_constant(b, IR_I64, variable->size)
            : ir_resize(b, IR_I64, false,
                        ir_leaf(b, IR_LAUNCH, IR_I32, offsetof(NativeBlock, dynamic_shared_size)));
    IrValue *fits = ir_binary(
        b, IR_AND, ir_binary(b, IR_ULT, offset, ir_with(b, IR_AND, room, -(uint64_t)size)),
        ir_with(b, IR_EQ, ir_with(b, IR_AND, offset, size - 1), 0));
    ir_load(b, (IrAccess){IR_SHARED, IR_PLAIN, 1}, IR_I8,
            ir_constant(b, IR_I64, CHECK_FLAGS_OFFSET + (int64_t)index), &is_defined);
    IrValue *asks = ir_not(b, ir_binary(b, IR_AND, fits, ir_with(b, IR_NE, is_defined, 0)));

    IrValue *results[CHECK_MAX_PIECES], *elements[CHECK_MAX_PIECES],
        *zero = ir_constant(b, IR_I64, 0);
    ir_service_if(b, SERVICE_CHECK_LOAD, 1 + CHECK_DATA_ROW,
                  (IrValue *[]){asks, operands[0], operands[1], operands[2]},
                  pieces_in_element(load) * load->access.count, results);
    take_origins(c, b, load, results, asks);
    ir_load(b, load->access, load->type,
            ir_with(b, IR_ADD, ir_select(b, fits, offset, zero), start), elements);
    ir_replace_parts(load, elements);
    return true;
}

static void check_load(Checker *c, IrBuilder *b, IrValue *load, IrValue **operands) {
    if (load_directly(c, b, load, operands)) return;
    unsigned pieces = pieces_in_element(load);
    IrValue *results[CHECK_MAX_PIECES], *elements[CHECK_MAX_PIECES];
    ir_service(b, SERVICE_CHECK_LOAD, CHECK_DATA_ROW, operands, pieces * load->access.count,
               results);
    for (size_t i = 0; i < load->access.count; i++)
        elements[i] = pieces == 2 ? join_halves(b, results[2 * i], results[2 * i + 1])
                                  : ir_resize(b, load->type, false, results[i]);
    take_origins(c, b, load, results, ir_constant(b, IR_I1, true));
    ir_replace_parts(load, elements);
}

static void check_store(Checker *c, IrBuilder *b, IrValue *store, IrValue **operands) {
    unsigned count = CHECK_DATA_ROW;
    for (unsigned i = 1; i < store->operand_count; i++) {
        IrValue *element = store->operands[i], *origin = origin_of(c, element);
        operands[count++] = join_halves(b, element, origin);
        if (element->type == IR_I64)
            operands[count++] = join_halves(b, high_half(b, element), origin);
    }
    ir_service(b, SERVICE_CHECK_STORE, count, operands, 0, NULL);
    ir_remove(store);
}

static void check_atomic(Checker *c, IrBuilder *b, IrValue *atomic, IrValue **operands) {
    for (unsigned i = 1; i < atomic->operand_count; i++)
        require_defined(c, atomic, atomic->operands[i]);
    IrValue *results[2];
    ir_service(b, SERVICE_CHECK_ATOMIC, CHECK_DATA_ROW, operands, 2, results);
    atomic->operands[0] = operands[CHECK_ADDRESS_ROW] = results[0];
    c->origins[atomic->id] = ir_resize(b, IR_I32, false, results[1]);
    if (!c->users[atomic->id].count) return;
    IrBuilder after = ir_after(c->function, atomic);
    operands[CHECK_SOURCE_ROW] = atomic;
    ir_service(&after, SERVICE_CHECK_OBSERVE, CHECK_DATA_ROW, operands, 0, NULL);
}

static IrValue *has_local_tag(IrBuilder *b, IrValue *source) {
    return ir_with(b, IR_EQ, ir_with(b, IR_LSHR, source, SOURCE_TAG_SHIFT),
                   SOURCE_LOCAL >> SOURCE_TAG_SHIFT);
}

static bool is_plainly_within(IrValue *address, unsigned size) {
    uint64_t offset;
    const IrValue *start = split_offset(address, &offset);
    uint64_t room = start->immediate >> SOURCE_SIZE_SHIFT & SOURCE_SIZE_MASK;
    return start->op == IR_START && offset < room && offset + size <= room;
}

static void check_local(Checker *c, IrBuilder *b, IrValue *access) {
    IrValue *address = access->operands[0], *source = c->sources[address->id];
    unsigned size = size_of(access);
    if (!source || is_plainly_within(address, size)) return;
    IrValue *offset = ir_binary(b, IR_SUB, address, low_half(b, source));
    IrValue *room =
        ir_with(b, IR_AND, ir_with(b, IR_LSHR, source, SOURCE_SIZE_SHIFT), SOURCE_SIZE_MASK);
    IrValue *misses = ir_binary(b, IR_OR, ir_binary(b, IR_ULE, room, offset),
                                ir_binary(b, IR_ULT, room, ir_with(b, IR_ADD, offset, size)));
    IrValue *is_local = has_local_tag(b, source);
    IrValue *operands[] = {ir_binary(b, IR_AND, misses, is_local),
                           add_site(c, access, describe_access(c, access)), offset, room};
    ir_service_if(b, SERVICE_CHECK_LOCAL, COUNT_OF(operands), operands, 0, NULL);
    IrValue *spare = ir_leaf(b, IR_OBJECT, IR_I64, ir_new_object(c->function, size, size & -size));
    access->operands[0] = ir_select(b, operands[0], spare, address);
}

// The driver does not know where a thread's local memory starts, so with a generic address it gets
// the offset into a local array in place of the array's address.
static IrValue *source_for_driver(Checker *c, IrBuilder *b, const IrValue *access) {
    IrValue *address = access->operands[0], *source = c->sources[address->id];
    if (!source) source = ir_constant(b, IR_I64, 0);
    if (access->access.space != IR_GENERIC) return source;
    IrValue *local = ir_space(b, IR_FROM_GENERIC, IR_LOCAL, address);
    IrValue *relative = join_halves(b, ir_binary(b, IR_SUB, local, source), high_half(b, source));
    IrValue *other = ir_select(b, ir_space(b, IR_IS_SPACE, IR_LOCAL, address),
                               ir_constant(b, IR_I64, SOURCE_SOME_LOCAL), source);
    return ir_select(b, has_local_tag(b, source), relative, other);
}

void check_access(Checker *c, IrValue *access) {
    IrBuilder b = ir_before(c->function, access);
    require_defined(c, access, access->operands[0]);
    if (!is_checked_access(access)) {
        // Local memory keeps no origins, and holds the arguments of printf.
        for (unsigned i = 1; i < access->operand_count; i++)
            require_defined(c, access, access->operands[i]);
        if (access->access.space == IR_LOCAL) check_local(c, &b, access);
        return;
    }
    IrValue *operands[CHECK_DATA_ROW + CHECK_MAX_PIECES] = {
        add_site(c, access, describe_access(c, access)), access->operands[0],
        source_for_driver(c, &b, access)};
    if (access->op == IR_LOAD)
        check_load(c, &b, access, operands);
    else if (access->op == IR_STORE)
        check_store(c, &b, access, operands);
    else
        check_atomic(c, &b, access, operands);
}

void check_heap(Checker *c, IrValue *call) {
    IrValue **operands = NEW_ARRAY(c->arena, IrValue *, call->operand_count + 1);
    operands[0] = add_site(c, call, (CheckSite){0});
    for (unsigned i = 0; i < call->operand_count; i++) operands[i + 1] = call->operands[i];
    call->operands = operands;
    call->operand_count++;
    call->immediate = call->immediate == SERVICE_FREE ? SERVICE_CHECK_FREE : SERVICE_CHECK_MALLOC;
}
