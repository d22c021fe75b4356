// A stretch of code takes as long as its instructions need to issue, or as its longest chain of
// dependent ones, whichever is more. Wider gangs share the scalar work and fill the gaps in a
// chain, but spill once their values outgrow the registers, and idle more where lanes diverge.
// A stretch is the blocks of one loop without its inner loops, or the blocks outside all loops.
#include "assembler/analysis/cost.h"

#include "assembler/analysis/address.h"
#include "assembler/analysis/rarity.h"
#include "assembler/ir/order.h"

#include <math.h>

static const double ISSUED_PER_CYCLE = 4, VECTORS_PER_CYCLE = 2.4, TURNS_OF_A_LOOP = 12,
                    GANG_OVERHEAD = 10;
static const double LANE_LOOP_OVERHEAD = 40, MEMORY_ROUND_TRIP = 10, LINE_FETCH = 100;
// How many instructions the CPU searches for independent work.
static const double WINDOW = 48, SCALAR_WINDOW = 200;
// Instructions for a value that waits on the stack, and for each use of it there. One that is used
// within a few operations stays in its register.
static const double SPILL_COST = 3, RELOAD_COST = 0.5, SOON = 4;
// The share of extra turns in a divergent loop, for each doubling of the width.
static const double DIVERGENCE_COST = 0.3;
// Instructions, for what a thread alone pays and a gang shares: a branch that the CPU has guessed
// wrongly, how often it does so for one that depends on data, and a locked instruction.
static const double MISPREDICTION = 60, MISPREDICTED_SHARE = 0.25, LOCK = 80;

typedef struct Stretch {
    double scalar, vector; // instructions
    double chain, carried; // cycles: in one turn, and from turn to turn
    double pressure;       // vector registers, at the most
    double sums;           // registers that go from turn to turn
    double spills;         // instructions
    bool diverges, gathers;
} Stretch;

typedef struct Model {
    const Lanes *lanes;
    const Lanes *gang; // the same, unless that is for ONE_THREAD: says where threads differ
    const Machine *machine;
    const bool *rare;
    bool *is_computed;  // by value id; the parts of an address are not
    Stretch *stretches; // by the index of the header; 0 for the outermost
    double *ready;      // by value id: cycles from the start of the turn
    double *positions;  // by value id: vector operations before it
    double *since_phi;  // the same along chains from the header's vector phis, or negative
} Model;

static Stretch *stretch_of(const Model *model, const IrLoop *loop) {
    return &model->stretches[loop ? loop->header->index : 0];
}

static double registers_for(const Model *model, IrType type) {
    unsigned bits = type == IR_I1 ? IR_I8 : type < IR_I32 ? IR_I32 : type;
    return fmax(1, (double)model->lanes->width * bits / model->machine->vector_bits);
}

static double latency_of(const IrValue *value) {
    if (value->op == IR_FDIV || value->op == IR_FSQRT || value->op == IR_FRSQRT) return 16;
    if (value->op == IR_LOAD || value->op == IR_MUL) return 4;
    if (ir_has(value->op, READS_FLOAT | MAKES_FLOAT)) return 4;
    return value->op != IR_PART && value->op != IR_PHI;
}

static void mark_operands(const Model *model, const IrValue *user);

static void mark_computed(const Model *model, const IrValue *value) {
    if (model->is_computed[value->id]) return;
    model->is_computed[value->id] = true;
    if (ir_has(value->op, PURE)) mark_operands(model, value);
}

static void mark_operands(const Model *model, const IrValue *user) {
    bool has_address = ir_is_access(user) || user->op == IR_PREFETCH;
    for (unsigned i = has_address; i < user->operand_count; i++)
        mark_computed(model, user->operands[i]);
    if (!has_address) return;
    Address address;
    analyse_address(model->lanes, user, &address);
    for (unsigned i = 0; i < address.term_count; i++) mark_computed(model, address.terms[i].value);
}

static void count_access(const Model *model, const IrValue *access, Stretch *stretch) {
    const Lanes *lanes = model->lanes;
    Address address;
    analyse_address(lanes, access, &address);
    double count = access->access.count, registers = registers_for(model, ir_access_type(access));
    if (address.segment == 1 || access->op == IR_ATOMIC) {
        stretch->gathers |= address.segment == 1 && count == 1;
        stretch->scalar +=
            fmax(3.0 * lanes->width + LANE_LOOP_OVERHEAD, 5.5 * lanes->width) * count;
        return;
    }
    // The next gang comes too late to find the rest of the line in the cache.
    int64_t span = address.offsets[address.run - 1] + ir_access_type(access) / 8;
    if (!address.is_private && access->block->loop && address.run == lanes->width &&
        address.offsets[1] > 0 && span < CACHE_LINE_SIZE)
        stretch->scalar += LINE_FETCH;
    // Runs that begin at one address are loaded once.
    double runs = 0, all_runs = (double)lanes->width / address.run;
    for (unsigned lane = 0; lane < lanes->width; lane += address.run)
        runs += lane % address.segment == 0 || address.run_starts[lane];
    if (!address.is_private) stretch->scalar += (double)lanes->width / address.segment;
    if (address_steps_by(lanes, &address, 0))
        stretch->scalar += runs * count;
    else if (count == 1 && address_steps_by(lanes, &address, ir_access_type(access) / 8))
        stretch->scalar += registers * runs / all_runs;
    else
        stretch->scalar += (count >= 4 ? 4 : 6) * registers * count * runs / all_runs;
}

static bool leaves_loop(const IrBlock *block, const IrLoop *loop) {
    return !ir_loop_contains(loop, block->successors[0]) ||
           !ir_loop_contains(loop, block->successors[1]);
}

// Threads that step through a range together differ by one turn at most, so that does not count.
static bool branches_on_data(const Lanes *gang, const IrBlock *block) {
    if (!flow_of(gang, block)->diverges) return false;
    const IrValue *test = block->last->operands[0];
    for (unsigned i = 0; i < test->operand_count; i++)
        if (is_varying(gang, test->operands[i])) return true;
    return false;
}

static void count_for_one_thread(const Model *model, const IrValue *value, Stretch *stretch) {
    const IrBlock *block = value->block;
    if (ir_is_access(value)) {
        stretch->scalar += 1 + value->access.count;
        if (value->op == IR_ATOMIC && !ir_is_private(value->access.space) &&
            is_uniform(model->gang, value->operands[0]))
            stretch->scalar += LOCK;
    } else if (value->op == IR_BRANCH) {
        stretch->scalar += 1;
        if (!branches_on_data(model->gang, block)) return;
        if (leaves_loop(block, block->loop))
            stretch_of(model, block->loop->parent)->scalar += MISPREDICTION;
        else
            stretch->scalar += MISPREDICTED_SHARE * MISPREDICTION;
    } else if (ir_has(value->op, PURE) && model->is_computed[value->id]) {
        *(ir_has(value->op, READS_FLOAT | MAKES_FLOAT) ? &stretch->vector : &stretch->scalar) += 1;
    }
}

static void count_value(const Model *model, const IrValue *value, Stretch *stretch) {
    const Lanes *lanes = model->lanes;
    if (lanes->one_thread) {
        count_for_one_thread(model, value, stretch);
    } else if (ir_is_access(value)) {
        count_access(model, value, stretch);
    } else if (value->op == IR_SAVE || value->op == IR_RESTORE) {
        stretch->scalar += registers_for(model, value->type);
    } else if (value->op == IR_BRANCH) {
        stretch->scalar += flow_of(lanes, value->block)->diverges ? 10 : 1.5;
    } else if (value->op == IR_PHI) {
        if (ir_is_header(value->block) && is_varying(lanes, value))
            stretch->sums += registers_for(model, value->type);
        if (flow_of(lanes, value->block)->joins)
            stretch->vector += registers_for(model, value->type);
    } else if (!value->type || value->op == IR_PART || !model->is_computed[value->id]) {
        return;
    } else if (is_varying(lanes, value)) {
        unsigned count = value->operand_count;
        stretch->vector +=
            registers_for(model, count ? value->operands[count - 1]->type : value->type);
    } else {
        stretch->scalar += 0.5 * lanes->width / shape_of(lanes, value)->segment;
    }
}

static void time_value(const Model *model, const IrValue *value, Stretch *stretch) {
    bool starts_turn = value->op == IR_PHI && ir_is_header(value->block);
    double ready = 0, since_phi = starts_turn && is_varying(model->gang, value) ? 0 : -1;
    for (unsigned i = 0; !starts_turn && i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        if (!operand->block || operand->block->loop != value->block->loop) continue;
        ready = fmax(ready, model->ready[operand->id]);
        since_phi = fmax(since_phi, model->since_phi[operand->id]);
    }
    model->ready[value->id] = ready + latency_of(value);
    // Counters and addresses run ahead of the vector work.
    if (!is_varying(model->gang, value)) model->ready[value->id] = 0;
    model->since_phi[value->id] = since_phi < 0 ? -1 : since_phi + latency_of(value);
    stretch->chain = fmax(stretch->chain, model->ready[value->id]);
}

static void find_carried_chain(const Model *model, const IrBlock *header) {
    Stretch *stretch = stretch_of(model, header->loop);
    for (const IrValue *phi = header->first; phi->op == IR_PHI; phi = phi->next)
        for (unsigned i = 0; i < phi->operand_count; i++)
            if (phi->operands[i]->block && phi->operands[i]->block->loop == header->loop)
                stretch->carried = fmax(stretch->carried, model->since_phi[phi->operands[i]->id]);

    for (uint32_t i = header->index; i <= header->loop->last; i++) {
        const IrBlock *block = model->lanes->function->blocks.items[i];
        stretch->diverges |=
            branches_on_data(model->lanes, block) && leaves_loop(block, header->loop);
    }
}

// A plain load can wait until its use, or be an operand of it.
static double registers_held(const Model *model, const IrValue *value) {
    bool is_loaded = value->op == IR_PART && value->operands[0]->access.count == 1;
    return is_loaded ? 1 : registers_for(model, value->type);
}

typedef struct Pressure {
    bool *live;        // by value id
    double *registers; // that the live values hold, by stretch
} Pressure;

static void note_uses(const Model *model, Pressure *pressure, const IrValue *user,
                      const IrBlock *block) {
    Stretch *stretch = stretch_of(model, block->loop);
    double *held = &pressure->registers[stretch - model->stretches];
    for (unsigned i = 0; i < user->operand_count; i++) {
        const IrValue *operand = user->operands[i];
        if (!operand->block || operand->block->loop != block->loop ||
            ir_use_block(user, i) != block || !model->is_computed[operand->id] ||
            !is_varying(model->lanes, operand))
            continue;
        bool is_last_use = !pressure->live[operand->id];
        pressure->live[operand->id] = true;
        if (is_last_use) *held += registers_held(model, operand);
        double excess = fmax(0, 1 - (model->machine->vector_registers - 3) / fmax(1, *held));
        if (operand->op != IR_PART &&
            fabs(model->positions[user->id] - model->positions[operand->id]) > SOON)
            stretch->spills += excess * registers_for(model, operand->type) *
                               (is_last_use ? SPILL_COST : RELOAD_COST);
    }
    stretch->pressure = fmax(stretch->pressure, *held);
}

// Follows the registers that each stretch's own values hold, backwards through the code.
static void find_pressure(const Model *model, Arena *scratch) {
    const IrFunction *function = model->lanes->function;
    Pressure pressure = {NEW_ARRAY(scratch, bool, function->value_count),
                         NEW_ARRAY(scratch, double, function->blocks.count)};
    for (size_t index = function->blocks.count; index--;) {
        const IrBlock *block = function->blocks.items[index];
        if (model->rare[index]) continue;
        for (unsigned i = 0; i < block->successor_count; i++)
            for (const IrValue *phi = block->successors[i]->first; phi->op == IR_PHI;
                 phi = phi->next)
                note_uses(model, &pressure, phi, block);
        for (const IrValue *value = block->last; value; value = value->previous) {
            if (pressure.live[value->id])
                pressure.registers[stretch_of(model, block->loop) - model->stretches] -=
                    registers_held(model, value);
            if (value->op != IR_PHI && value->op != IR_PART)
                note_uses(model, &pressure, value, block);
        }
    }
}

static double cycles_of(const Model *model, const Stretch *stretch) {
    double vector = stretch->vector + stretch->spills, all = stretch->scalar + vector;
    double busy = fmax(all / ISSUED_PER_CYCLE, vector / VECTORS_PER_CYCLE);
    double overlap = fmax(1, (model->lanes->one_thread ? SCALAR_WINDOW : WINDOW) / fmax(1, all));
    // A sum that is spilled goes through memory in every turn.
    bool sums_spill = stretch->sums > model->machine->vector_registers - 3;
    double waiting =
        fmax(stretch->carried + sums_spill * MEMORY_ROUND_TRIP, stretch->chain / overlap);
    double cycles = fmax(busy, waiting) + fmin(busy, waiting) / 4;
    return stretch->diverges ? cycles * (1 + DIVERGENCE_COST * log2(model->lanes->width / 8.0))
                             : cycles;
}

static Cost estimate(const Lanes *lanes, const Lanes *gang, const Machine *machine) {
    const IrFunction *function = lanes->function;
    Arena scratch = {0};
    Model model = {lanes,
                   gang,
                   machine,
                   find_rare_blocks(function),
                   NEW_ARRAY(&scratch, bool, function->value_count),
                   NEW_ARRAY(&scratch, Stretch, function->blocks.count),
                   NEW_ARRAY(&scratch, double, function->value_count),
                   NEW_ARRAY(&scratch, double, function->value_count),
                   NEW_ARRAY(&scratch, double, function->value_count)};
    double position = 0;
    model.stretches[0].scalar = GANG_OVERHEAD;
    EACH_BLOCK (block, function)
        EACH_VALUE (value, block)
            if (!ir_has(value->op, PURE)) mark_operands(&model, value);
    EACH_BLOCK (block, function) {
        if (model.rare[block->index]) continue;
        EACH_VALUE (value, block) {
            position +=
                ir_has(value->op, PURE) && model.is_computed[value->id] && is_varying(lanes, value);
            model.positions[value->id] = position;
            count_value(&model, value, stretch_of(&model, block->loop));
            time_value(&model, value, stretch_of(&model, block->loop));
        }
    }
    find_pressure(&model, &scratch);
    double cycles = cycles_of(&model, &model.stretches[0]), ragged = 0;
    EACH_BLOCK (block, function) {
        if (!ir_is_header(block)) continue;
        find_carried_chain(&model, block);
        const Stretch *stretch = stretch_of(&model, block->loop);
        double own = pow(TURNS_OF_A_LOOP, block->loop->depth) * cycles_of(&model, stretch);
        cycles += own;
        ragged += stretch->diverges && stretch->gathers ? own : 0;
    }
    Cost cost = {.cycles = cycles / gang_size(lanes), .ragged = ragged / gang_size(lanes)};
    EACH_BLOCK (block, function) {
        const Stretch *stretch = &model.stretches[block->index];
        cost.size += stretch->scalar + stretch->vector;
        cost.spills |= stretch->pressure > machine->vector_registers;
    }
    arena_free(&scratch);
    return cost;
}

Cost estimate_cost(const Lanes *lanes, const Machine *machine) {
    return estimate(lanes, lanes, machine);
}

double estimate_one_thread(const Lanes *one, const Lanes *gang, const Machine *machine) {
    return estimate(one, gang, machine).cycles;
}
