// Compilers step a pointer or an index through a loop: p = phi(start, p + step), where `start`
// differs between threads and `step` does not. As `start + phi(0, offset + step)`, the loop carries
// one scalar instead of a vector, the address analysis sees `start` itself, and at a barrier there
// is nothing to save for each thread.
//
// A value's origin is what remains when uniform addends are taken away; a phi has an origin other
// than itself if all its inputs have that one.
#include "assembler/analysis/lanes.h"
#include "assembler/ir/edit.h"
#include "assembler/passes/passes.h"

typedef struct Inductions {
    IrFunction *function;
    Lanes *lanes;
    IrValue **origins; // of phis; NULL while undecided
    IrValue **offsets;
} Inductions;

// Which operand of a sum is the uniform addend, or -1.
static int addend_of(const Inductions *pass, const IrValue *value) {
    if (!ir_is_sum(value) || is_uniform(pass->lanes, value)) return -1;
    return is_uniform(pass->lanes, value->operands[1])   ? 1
           : is_uniform(pass->lanes, value->operands[0]) ? 0
                                                         : -1;
}

static IrValue *origin_of(const Inductions *pass, IrValue *value) {
    for (int addend; (addend = addend_of(pass, value)) >= 0;) value = value->operands[!addend];
    return value->op == IR_PHI ? pass->origins[value->id] : value;
}

static IrValue *common_origin(const Inductions *pass, IrValue *phi) {
    if (is_uniform(pass->lanes, phi) || phi->type < IR_I32 ||
        flow_of(pass->lanes, phi->block)->joins)
        return phi;
    IrValue *common = NULL;
    for (unsigned i = 0; i < phi->operand_count; i++) {
        IrValue *origin = origin_of(pass, phi->operands[i]);
        if (origin && common && origin != common) return phi;
        if (origin) common = origin;
    }
    return common;
}

// A phi that turns out to be its own origin changes the origin of those that hang on it, so the
// others start afresh.
static void find_origins(Inductions *pass, IrValueList phis) {
    for (bool restart = true; restart;) {
        restart = false;
        LIST_EACH (phi, &phis)
            if (pass->origins[(*phi)->id] != *phi) pass->origins[(*phi)->id] = NULL;
        LIST_EACH (phi, &phis)
            if (!pass->origins[(*phi)->id]) pass->origins[(*phi)->id] = common_origin(pass, *phi);
        LIST_EACH (phi, &phis) {
            IrValue **origin = &pass->origins[(*phi)->id];
            if (*origin == *phi || *origin == common_origin(pass, *phi)) continue;
            *origin = *phi;
            restart = true;
        }
    }
}

static IrValue *offset_of(Inductions *pass, IrValue *value) {
    IrValue **offset = &pass->offsets[value->id];
    if (*offset) return *offset;
    int addend = addend_of(pass, value);
    if (addend < 0) return ir_constant(&(IrBuilder){.function = pass->function}, value->type, 0);
    IrValue *before = offset_of(pass, value->operands[!addend]);
    IrBuilder b = ir_before(pass->function, value);
    return *offset = ir_binary(&b, IR_ADD, before, value->operands[addend]);
}

void split_inductions(IrFunction *function) {
    close_loops(function);
    Arena *arena = function->arena;
    Inductions pass = {function, analyse_lanes(function, WHOLE_BLOCK),
                       NEW_ARRAY(arena, IrValue *, function->value_count),
                       NEW_ARRAY(arena, IrValue *, function->value_count)};
    IrValueList phis = {0}, split = {0};
    EACH_BLOCK (block, function)
        for (IrValue *phi = block->first; phi->op == IR_PHI; phi = phi->next)
            LIST_PUSH(arena, &phis, phi);
    find_origins(&pass, phis);

    LIST_EACH (phi, &phis) {
        if (pass.origins[(*phi)->id] == *phi) continue;
        LIST_PUSH(arena, &split, *phi);
        pass.offsets[(*phi)->id] = ir_new_phi(function, (*phi)->block, (*phi)->type);
    }
    LIST_EACH (phi, &split)
        for (unsigned i = 0; i < (*phi)->operand_count; i++)
            pass.offsets[(*phi)->id]->operands[i] = offset_of(&pass, (*phi)->operands[i]);
    LIST_EACH (phi, &split) {
        IrBuilder b = ir_after(function, *phi);
        ir_replace(*phi, ir_binary(&b, IR_ADD, pass.origins[(*phi)->id], pass.offsets[(*phi)->id]));
    }
    simplify(function);
}
