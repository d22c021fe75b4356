// A region's blocks for one gang, as BlockFlow lays them out.
//
// Each block has a variable for the lanes that are to run it, and each phi has one for its value.
// An edge adds its lanes to the first, and writes its inputs to the second, blending only if other
// lanes may be there already. LLVM turns the variables into registers. Other values are used
// directly: the order of the blocks keeps dominance intact.
#include "assembler/analysis/rarity.h"
#include "assembler/emit/emitter.h"
#include "assembler/ir/edit.h"

typedef struct Control {
    Emitter *e;
    const IrFunction *function;
    LLVMBasicBlockRef *entries; // by block index, and for the end
    Code *masks;                // by block index; NULL where all the gang's lanes are present
    Wide *phis;                 // by value id
    const bool *rare;
    Code gang_mask;
    bool gang_is_full;
} Control;

static unsigned part_count(const Emitter *e, const IrValue *value) {
    if (is_fixed(e->lanes, value)) return 0;
    return is_varying(e->lanes, value) ? 1 : e->width / shape_of(e->lanes, value)->segment;
}

static LLVMTypeRef part_type(Emitter *e, const IrValue *value) {
    LLVMTypeRef type = integer_type(e, value->type);
    return is_varying(e->lanes, value) ? LLVMVectorType(type, e->width) : type;
}

// `input` in the form of one part of `value`.
static Code input_for(Emitter *e, const IrValue *value, unsigned part, const IrValue *input) {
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
    case IR_SERVICE: emit_service(e, value); break;
    default:
        if (ir_has(value->op, PURE))
            emit_pure(e, value);
        else if (ir_has(value->op, WARP))
            emit_warp_operation(e, value);
        else
            emit_frame_operation(e, value);
    }
}

static void send_lanes(Control *c, const IrBlock *from, const IrBlock *to, Code mask) {
    Emitter *e = c->e;
    bool joins = block_set_has(&flow_of(e->lanes, from)->waiting, to->index);
    unsigned index = ir_predecessor_index(to, from);
    for (const IrValue *phi = to->first; phi->op == IR_PHI; phi = phi->next) {
        for (unsigned part = 0; part < part_count(e, phi); part++) {
            Code variable = c->phis[phi->id].parts[part];
            Code input = input_for(e, phi, part, phi->operands[index]);
            if (joins) input = blend(e, mask, input, load(e, LLVMTypeOf(input), variable));
            store(e, input, variable);
        }
    }
    Code variable = c->masks[to->index];
    if (!variable) return;
    store(e, joins ? binary(e, LLVMOr, load(e, LLVMTypeOf(mask), variable), mask) : mask, variable);
}

static void go_towards(Control *c, const IrBlock *from, uint32_t target) {
    LLVMBuildBr(c->e->b, c->entries[flow_next(c->e->lanes, from, target)]);
}

static void take_edge(Control *c, const IrBlock *from, const IrBlock *to) {
    send_lanes(c, from, to, c->e->mask);
    go_towards(c, from, to->index);
}

static void emit_terminator(Control *c, const IrBlock *block) {
    Emitter *e = c->e;
    IrBlock *const *successors = block->successors;
    if (!block->successor_count) {
        go_towards(c, block, c->function->blocks.count);
    } else if (block->successor_count == 1) {
        take_edge(c, block, successors[0]);
    } else if (flow_of(e->lanes, block)->diverges) {
        Code taken = binary(e, LLVMAnd, bits_of(e, block->last->operands[0]), e->mask);
        send_lanes(c, block, successors[0], taken);
        send_lanes(c, block, successors[1], binary(e, LLVMXor, taken, e->mask));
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

// Reads the block's variables, and empties them for its next turn.
static void receive_lanes(Control *c, const IrBlock *block) {
    Emitter *e = c->e;
    for (const IrValue *phi = block->first; phi->op == IR_PHI; phi = phi->next) {
        for (unsigned part = 0; part < part_count(e, phi); part++) {
            Code variable = c->phis[phi->id].parts[part];
            e->values[phi->id].parts[part] = load(e, part_type(e, phi), variable);
            store(e, LLVMGetUndef(part_type(e, phi)), variable);
        }
    }
    Code variable = c->masks[block->index];
    e->mask = variable ? load(e, LLVMTypeOf(c->gang_mask), variable) : c->gang_mask;
    e->is_full = !variable && c->gang_is_full;
    e->is_alone = e->is_full || (!variable && !e->kernel->scheduled);
    if (variable) store(e, constant_like(e->mask, 0), variable);
}

static void emit_block(Control *c, const IrBlock *block) {
    Emitter *e = c->e;
    const BlockFlow *flow = flow_of(e->lanes, block);
    go_on_in(e, c->entries[block->index]);
    receive_lanes(c, block);
    if (flow->may_be_empty && flow->waiting.count) {
        LLVMBasicBlockRef body = new_block(e);
        LLVMBasicBlockRef onwards = c->entries[flow->waiting.items[0]];
        Code empty = compare_with(e, LLVMIntEQ, e->mask, 0);
        if (c->rare[block->index])
            branch_likely(e, empty, onwards, body);
        else
            LLVMBuildCondBr(e->b, empty, onwards, body);
        go_on_in(e, body);
    }
    if (e->limited && e->limited[block->index]) {
        Code last_lane_works = compare_with(e, LLVMIntSLT, e->mask, 0);
        Code known = load(e, LLVMTypeOf(last_lane_works), e->later_gangs_work);
        store(e, binary(e, LLVMOr, known, last_lane_works), e->later_gangs_work);
    }
    for (const IrValue *value = block->first; value != block->last; value = value->next)
        emit_value(e, value);
    emit_terminator(c, block);
}

static void declare_variables(Control *c, const IrBlock *block) {
    Emitter *e = c->e;
    if (flow_of(e->lanes, block)->waiting.count) {
        c->masks[block->index] = new_variable(e, LLVMTypeOf(c->gang_mask));
        store(e, constant_like(c->gang_mask, 0), c->masks[block->index]);
    }
    for (const IrValue *phi = block->first; phi->op == IR_PHI; phi = phi->next) {
        for (unsigned part = 0; part < part_count(e, phi); part++) {
            c->phis[phi->id].parts[part] = new_variable(e, part_type(e, phi));
            store(e, LLVMGetUndef(part_type(e, phi)), c->phis[phi->id].parts[part]);
        }
    }
}

void emit_gang(Emitter *e) {
    const IrFunction *function = e->lanes->function;
    size_t count = function->blocks.count;
    Control c = {.e = e,
                 .function = function,
                 .entries = NEW_ARRAY(e->arena, LLVMBasicBlockRef, count + 1),
                 .masks = NEW_ARRAY(e->arena, Code, count),
                 .phis = NEW_ARRAY(e->arena, Wide, function->value_count),
                 .rare = find_rare_blocks(function),
                 .gang_mask = e->mask,
                 .gang_is_full = e->is_full};
    for (size_t i = 0; i <= count; i++) c.entries[i] = new_block(e);
    EACH_BLOCK (block, function) declare_variables(&c, block);
    EACH_BLOCK (block, function) emit_block(&c, block);
    go_on_in(e, c.entries[count]);
}
