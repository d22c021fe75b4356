// A stretch of code takes as long as its instructions need to issue, or as its longest chain of
// dependent ones, whichever is more. Wider gangs share the scalar work and fill the gaps in a
// chain, but spill once their values outgrow the registers, and idle more where lanes diverge.
// A stretch is the blocks of one loop without its inner loops, or the blocks outside all loops.
#include "assembler/analysis/cost.h"

#include "assembler/analysis/address.h"
#include "assembler/analysis/rarity.h"
#include "assembler/ir/order.h"

#include <math.h>

static const double ISSUED_PER_CYCLE = 3, TURNS_OF_A_LOOP = 12, GANG_OVERHEAD = 6;
// How many instructions the CPU searches for independent work.
static const double WINDOW = 96;
// Instructions added to each vector operation whose values live on the stack.
static const double SPILL_COST = 1.6;
// The share of extra turns in a divergent loop, for each doubling of the width.
static const double DIVERGENCE_COST = 0.16;

typedef struct Stretch {
    double scalar, vector; // instructions
    double chain, carried; // cycles: in one turn, and from turn to turn
    double pressure;       // vector registers
    bool diverges;
} Stretch;

typedef struct Model {
    const Lanes *lanes;
    const Machine *machine;
    const bool *rare;
    Stretch *stretches; // by the index of the header; 0 for the outermost
    double *ready;      // by value id: cycles from the start of the turn
    double *since_phi;  // the same along chains from the header's phis, or negative
} Model;

static Stretch *stretch_of(const Model *model, const IrLoop *loop) {
    return &model->stretches[loop ? loop->header->index : 0];
}

static double registers_for(const Model *model, IrType type) {
    unsigned bits = type < IR_I32 ? IR_I32 : type;
    return fmax(1, (double)model->lanes->width * bits / model->machine->vector_bits);
}

static double latency_of(const IrValue *value) {
    if (value->op == IR_FDIV || value->op == IR_FSQRT || value->op == IR_FRSQRT) return 16;
    if (value->op == IR_LOAD || value->op == IR_MUL) return 4;
    if (ir_has(value->op, READS_FLOAT | MAKES_FLOAT)) return 4;
    return value->op != IR_PART && value->op != IR_PHI;
}

static void count_access(const Model *model, const IrValue *access, Stretch *stretch) {
    const Lanes *lanes = model->lanes;
    Address address;
    analyse_address(lanes, access, &address);
    double segments = (double)lanes->width / address.segment, count = access->access.count;
    double registers = registers_for(model, ir_access_type(access));
    if (address.segment == 1 || access->op == IR_ATOMIC) {
        stretch->scalar += 3.0 * lanes->width * count;
        return;
    }
    stretch->scalar += segments * (address.is_private ? 0.25 : 1.5);
    if (address_steps_by(lanes, &address, 0))
        stretch->scalar += segments * count;
    else if (count == 1 && address_steps_by(lanes, &address, ir_access_type(access) / 8))
        stretch->scalar += registers;
    else
        stretch->vector += 4 * registers * count;
}

static void count_value(const Model *model, const IrValue *value, Stretch *stretch) {
    const Lanes *lanes = model->lanes;
    if (ir_is_access(value)) {
        count_access(model, value, stretch);
    } else if (value->op == IR_SAVE || value->op == IR_RESTORE) {
        stretch->scalar += registers_for(model, value->type);
    } else if (value->op == IR_BRANCH) {
        stretch->scalar += flow_of(lanes, value->block)->diverges ? 6 : 1;
    } else if (value->op == IR_PHI) {
        if (flow_of(lanes, value->block)->joins)
            stretch->vector += registers_for(model, value->type);
    } else if (!value->type || value->op == IR_PART) {
        return;
    } else if (is_varying(lanes, value)) {
        stretch->vector += registers_for(model, value->operands[value->operand_count - 1]->type);
    } else {
        stretch->scalar += 0.5;
    }
}

static void time_value(const Model *model, const IrValue *value, Stretch *stretch) {
    bool starts_turn = value->op == IR_PHI && ir_is_header(value->block);
    double ready = 0, since_phi = starts_turn ? 0 : -1;
    for (unsigned i = 0; !starts_turn && i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        if (!operand->block || operand->block->loop != value->block->loop) continue;
        ready = fmax(ready, model->ready[operand->id]);
        since_phi = fmax(since_phi, model->since_phi[operand->id]);
    }
    model->ready[value->id] = ready + latency_of(value);
    model->since_phi[value->id] = since_phi < 0 ? -1 : since_phi + latency_of(value);
    stretch->chain = fmax(stretch->chain, model->ready[value->id]);
}

static void find_carried_chain(const Model *model, const IrBlock *header) {
    Stretch *stretch = stretch_of(model, header->loop);
    for (const IrValue *phi = header->first; phi->op == IR_PHI; phi = phi->next)
        for (unsigned i = 0; i < phi->operand_count; i++)
            if (phi->operands[i]->block && phi->operands[i]->block->loop == header->loop)
                stretch->carried = fmax(stretch->carried, model->since_phi[phi->operands[i]->id]);
    const BlockSet *outside = &flow_of(model->lanes, header->dominator)->waiting;
    stretch->diverges = flow_of(model->lanes, header)->waiting.count > outside->count;
}

// The most registers that the stretch's own values hold at once, going by the order of the code.
static void find_pressure(const Model *model, Arena *scratch) {
    const IrFunction *function = model->lanes->function;
    bool *live = NEW_ARRAY(scratch, bool, function->value_count);
    double *held = NEW_ARRAY(scratch, double, function->blocks.count);
    for (size_t index = function->blocks.count; index--;) {
        const IrBlock *block = function->blocks.items[index];
        const IrLoop *loop = block->loop;
        double *registers = &held[loop ? loop->header->index : 0];
        // The inputs of a successor's phis are used at this block's end.
        const IrBlock *next = block->successor_count == 1 ? block->successors[0] : NULL;
        const IrValue *phi = next ? next->first : NULL, *value = block->last;
        while (value && !model->rare[index]) {
            const IrValue *user = phi && phi->op == IR_PHI ? phi : value;
            if (user == phi) {
                phi = phi->next;
            } else {
                if (live[value->id]) *registers -= registers_for(model, value->type);
                value = value->previous;
                if (user->op == IR_PHI || user->op == IR_PART) continue;
            }
            for (unsigned i = ir_is_access(user); i < user->operand_count; i++) {
                const IrValue *operand = user->operands[i];
                if (!operand->block || operand->block->loop != loop || live[operand->id] ||
                    ir_use_block(user, i) != block || !is_varying(model->lanes, operand))
                    continue;
                live[operand->id] = true;
                *registers += registers_for(model, operand->type);
            }
            stretch_of(model, loop)->pressure = fmax(stretch_of(model, loop)->pressure, *registers);
        }
    }
}

static double cycles_of(const Model *model, const Stretch *stretch) {
    double spilled =
        fmax(0, 1 - (model->machine->vector_registers - 3) / fmax(1, stretch->pressure));
    double instructions = stretch->scalar + stretch->vector * (1 + SPILL_COST * spilled);
    double overlap = fmax(1, WINDOW / fmax(1, instructions));
    double cycles =
        fmax(instructions / ISSUED_PER_CYCLE, fmax(stretch->carried, stretch->chain / overlap));
    return stretch->diverges ? cycles * (1 + DIVERGENCE_COST * log2(model->lanes->width / 8.0))
                             : cycles;
}

double estimate_cycles(const Lanes *lanes, const Machine *machine) {
    const IrFunction *function = lanes->function;
    Arena scratch = {0};
    Model model = {lanes,
                   machine,
                   find_rare_blocks(function),
                   NEW_ARRAY(&scratch, Stretch, function->blocks.count),
                   NEW_ARRAY(&scratch, double, function->value_count),
                   NEW_ARRAY(&scratch, double, function->value_count)};
    model.stretches[0].scalar = GANG_OVERHEAD;
    EACH_BLOCK (block, function) {
        if (model.rare[block->index]) continue;
        EACH_VALUE (value, block) {
            count_value(&model, value, stretch_of(&model, block->loop));
            time_value(&model, value, stretch_of(&model, block->loop));
        }
    }
    find_pressure(&model, &scratch);
    double cycles = cycles_of(&model, &model.stretches[0]);
    EACH_BLOCK (block, function) {
        if (!ir_is_header(block)) continue;
        find_carried_chain(&model, block);
        cycles += pow(TURNS_OF_A_LOOP, block->loop->depth) *
                  cycles_of(&model, stretch_of(&model, block->loop));
    }
    arena_free(&scratch);
    return cycles / lanes->width;
}
