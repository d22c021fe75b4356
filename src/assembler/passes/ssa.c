// SSA construction after Braun and others (CC 2013): a read looks backwards for its definition,
// and leaves a phi at each merge on the way. Compilers' PTX sets most registers once, and those
// need no search.
#include "assembler/ir/edit.h"
#include "assembler/ir/order.h"
#include "assembler/passes/passes.h"

typedef struct Register {
    uint32_t set_count;
    IrBlock *block; // of the latest SET seen
    IrValue *value;
} Register;

typedef struct Construction {
    IrFunction *function;
    Arena scratch;
    Register *registers;
    Table at_start, at_end; // (block, register) -> value
} Construction;

static void **place_in(Construction *c, Table *table, const IrBlock *block, uint32_t reg) {
    uint32_t key[] = {block->index, reg};
    return table_place(&c->scratch, table, key, sizeof key);
}

static IrValue *read_at_start(Construction *c, IrBlock *block, uint32_t reg);

static IrValue *read_at_end(Construction *c, IrBlock *block, uint32_t reg) {
    uint32_t key[] = {block->index, reg};
    IrValue *value = table_find(&c->at_end, key, sizeof key);
    return value ? value : read_at_start(c, block, reg);
}

static IrValue *read_at_start(Construction *c, IrBlock *block, uint32_t reg) {
    const Register *known = &c->registers[reg];
    IrType type = c->function->registers.items[reg];
    if (!known->set_count || !block->predecessors.count)
        return ir_constant(&(IrBuilder){.function = c->function}, type, 0);
    if (known->set_count == 1 && known->block != block && ir_dominates(known->block, block))
        return known->value;
    IrValue *value = *place_in(c, &c->at_start, block, reg);
    if (value) return value;
    if (block->predecessors.count == 1) {
        value = read_at_end(c, block->predecessors.items[0], reg);
        *place_in(c, &c->at_start, block, reg) = value;
        return value;
    }
    IrValue *phi = ir_new_phi(c->function, block, type);
    *place_in(c, &c->at_start, block, reg) = phi;
    for (unsigned i = 0; i < phi->operand_count; i++)
        phi->operands[i] = read_at_end(c, block->predecessors.items[i], reg);
    return phi;
}

void construct_ssa(IrFunction *function) {
    ir_order_blocks(function);
    Construction c = {.function = function};
    c.registers = NEW_ARRAY(&c.scratch, Register, function->registers.count);
    IrValueList exposed = {0};
    EACH_BLOCK (block, function) {
        EACH_VALUE_SAFE (value, block) {
            if (value->op != IR_GET && value->op != IR_SET) continue;
            Register *reg = &c.registers[value->immediate];
            if (value->op == IR_SET) {
                *reg = (Register){reg->set_count + 1, block, value->operands[0]};
                *place_in(&c, &c.at_end, block, value->immediate) = reg->value;
                ir_remove(value);
            } else if (reg->block == block) {
                ir_replace(value, reg->value);
            } else {
                LIST_PUSH(&c.scratch, &exposed, value);
            }
        }
    }
    LIST_EACH (get, &exposed) ir_replace(*get, read_at_start(&c, (*get)->block, (*get)->immediate));
    arena_free(&c.scratch);
    function->registers.count = 0;
    remove_trivial_phis(function, true);
}

static IrValue *only_input(IrValue *phi) {
    IrValue *only = NULL;
    for (unsigned i = 0; i < phi->operand_count; i++) {
        IrValue *operand = ir_resolve(phi->operands[i]);
        if (operand == phi || operand == only) continue;
        if (only) return NULL;
        only = operand;
    }
    return only;
}

void remove_trivial_phis(IrFunction *function, bool keep_exits) {
    for (bool changed = true; changed;) {
        changed = false;
        EACH_BLOCK (block, function) {
            if (keep_exits && block->predecessors.count == 1) continue;
            EACH_VALUE_SAFE (phi, block) {
                if (phi->op != IR_PHI) break;
                IrValue *only = only_input(phi);
                if (only) ir_replace(phi, only);
                changed |= only != NULL;
            }
        }
    }
    ir_apply_replacements(function);
}
