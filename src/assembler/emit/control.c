// A region's blocks for one gang, as BlockFlow lays them out.
//
// Each block has a variable for the lanes that are to run it, and each phi has one for its value.
// An edge adds its lanes to the first, and writes its inputs to the second, blending only if other
// lanes may be there already. LLVM turns the variables into registers. Other values are used
// directly: the order of the blocks keeps dominance intact.
#include "assembler/analysis/coherence.h"
#include "assembler/analysis/rarity.h"
#include "assembler/emit/emitter.h"
#include "assembler/ir/edit.h"
#include "assembler/ir/order.h"

// In a kernel. More would cost more time in LLVM than they are likely to save.
enum { MAX_COPIES = 40 };

// Where control goes to run a block.
typedef struct Entry {
    LLVMBasicBlockRef code;
    Code mask; // a variable; NULL where all the gang's lanes are present
} Entry;

// The region, or a copy of some of its blocks for when all lanes are on.
typedef struct Control {
    Emitter *e;
    const struct Control *outer;
    const Lanes *lanes;
    Entry *entries; // for the blocks of `lanes`; the region has one more, for its end
    Wide *phis;     // by value id
    const bool *rare;
    const SectionPlan *plan;
    Code gang_mask;
    bool gang_is_full;
    uint32_t copied_until; // blocks below this index are the rare alternative to a copy
} Control;

static const Entry *entry_of(const Control *c, uint32_t index) {
    while (c->outer && (index <= c->lanes->first_block || index > c->lanes->last_block))
        c = c->outer;
    return &c->entries[index - c->lanes->first_block];
}

static bool in_one_section(const Control *c, uint32_t a, uint32_t b) {
    return !c->e->sections || c->plan->section_of[a] == c->plan->section_of[b];
}

static LLVMBasicBlockRef way_to(const Control *c, const IrBlock *from, uint32_t index) {
    return in_one_section(c, from->index, index) ? entry_of(c, index)->code
                                                 : leave_section(c->e, index);
}

static unsigned part_count(const Emitter *e, const IrValue *value) {
    if (is_fixed(e->lanes, value)) return 0;
    return is_varying(e->lanes, value) ? 1 : e->width / shape_of(e->lanes, value)->segment;
}

static bool comes_from_float(const IrValue *value, unsigned depth) {
    enum { MAX_DEPTH = 3, MAX_INPUTS = 4 };
    if (value->op != IR_PHI) return ir_has(value->op, MAKES_FLOAT);
    for (unsigned i = 0; depth < MAX_DEPTH && i < value->operand_count && i < MAX_INPUTS; i++)
        if (comes_from_float(value->operands[i], depth + 1)) return true;
    return false;
}

// A scalar sum would otherwise go through an integer register in each turn of its loop.
static bool is_kept_as_float(const Emitter *e, const IrValue *phi) {
    return phi->type >= IR_I32 && !is_varying(e->lanes, phi) && comes_from_float(phi, 0);
}

static LLVMTypeRef part_type(Emitter *e, const IrValue *value) {
    if (is_kept_as_bits(e, value)) return integer_type(e, e->width);
    LLVMTypeRef type = integer_type(e, value->type);
    if (is_kept_as_float(e, value)) return LLVMTypeOf(as_float(e, LLVMConstNull(type)));
    return is_varying(e->lanes, value) ? LLVMVectorType(type, e->width) : type;
}

// `input` in the form of one part of `value`.
static Code input_for(Emitter *e, const IrValue *value, unsigned part, const IrValue *input) {
    if (is_kept_as_bits(e, value)) return bits_of(e, input);
    if (is_varying(e->lanes, value)) return vector_of(e, input);
    return scalar_of(e, input, part * shape_of(e->lanes, value)->segment);
}

static void emit_pure(Emitter *e, const IrValue *value) {
    for (unsigned part = 0; part < part_count(e, value); part++) {
        Code operands[3];
        for (unsigned i = 0; i < value->operand_count; i++)
            operands[i] = input_for(e, value, part, value->operands[i]);
        if (value->op == IR_SELECT && is_uniform(e->lanes, value->operands[0]))
            operands[0] = scalar_of(e, value->operands[0], 0);
        e->values[value->id].parts[part] = emit_arithmetic(e, value, operands);
    }
}

static void emit_value(Emitter *e, const IrValue *value) {
    e->buffers_in_use = 0;
    switch (value->op) {
    case IR_PHI:
    case IR_PART: break;
    case IR_LOAD: emit_load(e, value); break;
    case IR_STORE: emit_store(e, value); break;
    case IR_ATOMIC: emit_atomic(e, value); break;
    case IR_FENCE: LLVMBuildFence(e->b, LLVMAtomicOrderingSequentiallyConsistent, false, ""); break;
    case IR_FAULT_IF: emit_fault_if(e, value); break;
    case IR_PREFETCH: emit_prefetch(e, value); break;
    case IR_SERVICE_IF: emit_service_if(e, value); break;
    case IR_SERVICE: emit_service(e, value); break;
    case IR_TALLY:
    case IR_SPLIT:
    case IR_PROBE: emit_counting(e, value); break;
    default:
        if (ir_has(value->op, PURE))
            emit_pure(e, value);
        else if (ir_has(value->op, WARP))
            emit_warp_operation(e, value);
        else
            emit_frame_operation(e, value);
    }
}

static void send_inputs(Control *c, const IrBlock *from, const IrBlock *to, Code mask, bool joins) {
    Emitter *e = c->e;
    unsigned index = ir_predecessor_index(to, from);
    for (const IrValue *phi = to->first; phi->op == IR_PHI; phi = phi->next) {
        for (unsigned part = 0; part < part_count(e, phi); part++) {
            Code variable = c->phis[phi->id].parts[part];
            Code input = input_for(e, phi, part, phi->operands[index]);
            if (joins) input = blend(e, mask, input, load(e, LLVMTypeOf(input), variable));
            store(e, is_kept_as_float(e, phi) ? as_float(e, input) : input, variable);
        }
    }
}

static void send_lanes(Control *c, const IrBlock *from, const IrBlock *to, Code mask) {
    Emitter *e = c->e;
    bool joins = block_set_has(flow_of(e->lanes, from)->waiting, to->index);
    send_inputs(c, from, to, mask, joins);
    Code variable = entry_of(c, to->index)->mask;
    if (!variable) return;
    store(e, joins ? binary(e, LLVMOr, load(e, LLVMTypeOf(mask), variable), mask) : mask, variable);
}

// In most turns of a loop no lane leaves, so the blends of what it takes along are skipped.
static void send_some_lanes(Control *c, const IrBlock *from, const IrBlock *to, Code mask) {
    Emitter *e = c->e;
    if (ir_loop_contains(from->loop, to) || to->first->op != IR_PHI) {
        send_lanes(c, from, to, mask);
        return;
    }
    LLVMBasicBlockRef some = new_block(e), behind = new_block(e);
    branch_likely(e, compare_with(e, LLVMIntEQ, mask, 0), behind, some);
    go_on_in(e, some);
    send_lanes(c, from, to, mask);
    go_on_in(e, behind);
}

static void go_towards(Control *c, const IrBlock *from, uint32_t target) {
    LLVMBuildBr(c->e->b, way_to(c, from, flow_next(c->lanes, from, target)));
}

static void take_edge(Control *c, const IrBlock *from, const IrBlock *to) {
    Emitter *e = c->e;
    if (c->outer && to->index == c->lanes->first_block) {
        // A copy of a loop goes round by itself until it loses a lane.
        LLVMBasicBlockRef again = new_block(e), leaves = new_block(e);
        branch_likely(e, compare_with(e, LLVMIntEQ, e->mask, UINT64_MAX), again, leaves);
        go_on_in(e, again);
        send_inputs(c, from, to, e->mask, false);
        LLVMBuildBr(e->b, c->entries[0].code);
        go_on_in(e, leaves);
    }
    send_lanes(c, from, to, e->mask);
    go_towards(c, from, to->index);
}

static void emit_terminator(Control *c, const IrBlock *block) {
    Emitter *e = c->e;
    IrBlock *const *successors = block->successors;
    if (!block->successor_count) {
        go_towards(c, block, c->lanes->function->blocks.count);
    } else if (block->successor_count == 1) {
        take_edge(c, block, successors[0]);
    } else if (flow_of(e->lanes, block)->diverges) {
        Code taken = binary(e, LLVMAnd, bits_of(e, block->last->operands[0]), e->mask);
        send_some_lanes(c, block, successors[0], taken);
        send_some_lanes(c, block, successors[1], binary(e, LLVMXor, taken, e->mask));
        go_towards(c, block, successors[successors[1]->index < successors[0]->index]->index);
    } else {
        LLVMBasicBlockRef edges[] = {new_block(e), new_block(e)};
        LLVMBuildCondBr(e->b, scalar_of(e, block->last->operands[0], 0), edges[0], edges[1]);
        for (unsigned i = 0; i < 2; i++) {
            go_on_in(e, edges[i]);
            take_edge(c, block, successors[i]);
        }
    }
}

// These read the block's variables, and empty them for its next turn.
static void receive_inputs(Control *c, const IrBlock *block) {
    Emitter *e = c->e;
    for (const IrValue *phi = block->first; phi->op == IR_PHI; phi = phi->next) {
        for (unsigned part = 0; part < part_count(e, phi); part++) {
            Code variable = c->phis[phi->id].parts[part];
            e->values[phi->id].parts[part] = as_bits(e, load(e, part_type(e, phi), variable));
            store(e, LLVMGetUndef(part_type(e, phi)), variable);
        }
    }
}

static void receive_lanes(Control *c, const Entry *entry) {
    Emitter *e = c->e;
    go_on_in(e, entry->code);
    e->mask = entry->mask ? load(e, LLVMTypeOf(c->gang_mask), entry->mask) : c->gang_mask;
    e->is_full = !entry->mask && c->gang_is_full;
    e->is_alone = e->is_full || (!entry->mask && !e->kernel->scheduled);
    if (entry->mask) store(e, constant_like(e->mask, 0), entry->mask);
}

static void emit_body(Control *c, const IrBlock *block) {
    Emitter *e = c->e;
    if (e->limited && e->limited[block->index]) {
        Code last_lane_works = compare_with(e, LLVMIntSLT, e->mask, 0);
        Code known = load(e, LLVMTypeOf(last_lane_works), e->later_gangs_work);
        store(e, binary(e, LLVMOr, known, last_lane_works), e->later_gangs_work);
    }
    // LLVM does not join a block to the one before it if its address has been taken.
    if (block->was_cut_off) LLVMBlockAddress(e->function, LLVMGetInsertBlock(e->b));
    for (const IrValue *value = block->first; value != block->last; value = value->next)
        emit_value(e, value);
    emit_terminator(c, block);
}

static void declare_mask(Control *c, uint32_t index) {
    Emitter *e = c->e;
    uint32_t place = index - c->lanes->first_block;
    if (!c->lanes->flows[place].waiting) return;
    c->entries[place].mask = new_variable(e, LLVMTypeOf(c->gang_mask));
    store(e, constant_like(c->gang_mask, 0), c->entries[place].mask);
}

static void emit_block(Control *c, const IrBlock *block);

// Goes on in the case that some lanes are off.
static void emit_full_copy(Control *c, const Lanes *lanes) {
    Emitter *e = c->e;
    Emitter before = *e;
    e->copy_count++;
    Control copy = {e,
                    c,
                    lanes,
                    .phis = c->phis,
                    .rare = c->rare,
                    .plan = c->plan,
                    .gang_mask = constant_like(e->mask, UINT64_MAX),
                    .gang_is_full = true};
    copy.entries = NEW_ARRAY(e->arena, Entry, lanes->last_block - lanes->first_block + 1);
    for (uint32_t i = lanes->first_block; i <= lanes->last_block; i++) {
        copy.entries[i - lanes->first_block].code = new_block(e);
        declare_mask(&copy, i);
    }
    LLVMBasicBlockRef partial = new_block(e);
    branch_likely(e, test_full(e), copy.entries[0].code, partial);
    e->lanes = lanes;
    for (uint32_t i = lanes->first_block; i <= lanes->last_block; i++)
        emit_block(&copy, lanes->function->blocks.items[i]);

    go_on_in(e, partial);
    c->copied_until = lanes->last_block + 1;
    e->lanes = before.lanes;
    e->mask = before.mask;
    e->is_full = false;
    e->is_alone = before.is_alone;
}

static void emit_block(Control *c, const IrBlock *block) {
    Emitter *e = c->e;
    const BlockFlow *flow = flow_of(c->lanes, block);
    receive_lanes(c, &c->entries[block->index - c->lanes->first_block]);
    bool may_copy = !e->is_full && !c->lanes->one_thread && e->copy_count < MAX_COPIES &&
                    block->index >= c->copied_until && !c->rare[block->index];
    const Lanes *copy = may_copy ? plan_full_copy(c->lanes, block) : NULL;
    if (copy && in_one_section(c, block->index, copy->last_block)) emit_full_copy(c, copy);
    receive_inputs(c, block);
    if (flow->may_be_empty && flow->waiting) {
        LLVMBasicBlockRef body = new_block(e), onwards = way_to(c, block, flow->waiting->first);
        Code empty = compare_with(e, LLVMIntEQ, e->mask, 0);
        if (c->rare[block->index])
            branch_likely(e, empty, onwards, body);
        else
            LLVMBuildCondBr(e->b, empty, onwards, body);
        go_on_in(e, body);
    }
    emit_body(c, block);
}

static void declare_phis(Control *c, const IrBlock *block) {
    Emitter *e = c->e;
    for (const IrValue *phi = block->first; phi->op == IR_PHI; phi = phi->next) {
        for (unsigned part = 0; part < part_count(e, phi); part++) {
            c->phis[phi->id].parts[part] = new_variable(e, part_type(e, phi));
            store(e, LLVMGetUndef(part_type(e, phi)), c->phis[phi->id].parts[part]);
        }
    }
}

static void emit_blocks(Control *c, uint32_t first, uint32_t end) {
    IrBlock *const *blocks = c->lanes->function->blocks.items;
    for (uint32_t i = first; i < end; i++) {
        c->entries[i].code = new_block(c->e);
        if (!c->plan->is_awaited_elsewhere[i]) declare_mask(c, i);
    }
    for (uint32_t i = first; i < end; i++)
        if (!c->plan->is_awaited_elsewhere[i]) declare_phis(c, blocks[i]);
    for (uint32_t i = first; i < end; i++) emit_block(c, blocks[i]);
}

// Variables that must outlast a section's call belong to the region's function.
static void emit_in_sections(Control *c) {
    Emitter *e = c->e;
    const IrFunction *function = c->lanes->function;
    EACH_BLOCK (block, function) {
        if (!c->plan->is_awaited_elsewhere[block->index]) continue;
        declare_mask(c, block->index);
        declare_phis(c, block);
    }
    begin_sections(e, c->plan);
    for (uint32_t number = 0, first = 0, end = 0; number < c->plan->count; number++, first = end) {
        while (c->plan->section_of[end] == number) end++;
        begin_section(e, number);
        emit_blocks(c, first, end);
    }
    LLVMBasicBlockRef *entries = NEW_ARRAY(e->arena, LLVMBasicBlockRef, function->blocks.count);
    for (size_t i = 0; i < function->blocks.count; i++) entries[i] = c->entries[i].code;
    end_sections(e, entries);
}

void emit_gang(Emitter *e) {
    const IrFunction *function = e->lanes->function;
    size_t count = function->blocks.count;
    SectionPlan plan = plan_sections(e->lanes, e->kernel->section_size);
    Control c = {.e = e,
                 .lanes = e->lanes,
                 .entries = NEW_ARRAY(e->arena, Entry, count + 1),
                 .phis = NEW_ARRAY(e->arena, Wide, function->value_count),
                 .rare = find_rare_blocks(function),
                 .plan = &plan,
                 .gang_mask = e->mask,
                 .gang_is_full = e->is_full};
    if (plan.count > 1) {
        emit_in_sections(&c);
        return;
    }
    c.entries[count].code = new_block(e);
    emit_blocks(&c, 0, count);
    go_on_in(e, c.entries[count].code);
}
