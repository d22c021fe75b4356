#include "assembler/ir/inspect.h"
#include "assembler/ir/order.h"

static bool is_terminator(IrOp op) { return op == IR_JUMP || op == IR_BRANCH || op == IR_EXIT; }

static bool types_agree(const IrValue *value) {
    IrValue *const *operands = value->operands;
    if (ir_is_access(value)) return operands[0]->type == IR_I64;
    switch (value->op) {
    case IR_ZEXT:
    case IR_SEXT: return operands[0]->type < value->type;
    case IR_TRUNC: return operands[0]->type > value->type;
    case IR_BRANCH:
    case IR_BALLOT: return operands[0]->type == IR_I1;
    case IR_SELECT:
        return operands[0]->type == IR_I1 && operands[1]->type == value->type &&
               operands[2]->type == value->type;
    case IR_FCONVERT:
    case IR_FTOS:
    case IR_FTOU:
    case IR_STOF:
    case IR_UTOF: return true;
    default: break;
    }
    if (!ir_has(value->op, PURE) && value->op != IR_PHI) return true;
    IrType type = ir_has(value->op, COMPARES) ? operands[0]->type : value->type;
    for (unsigned i = 0; i < value->operand_count; i++)
        if (operands[i]->type != type) return false;
    return true;
}

static const char *find_fault(const IrValue *value, const IrBlock *block, const bool *seen) {
    int count =
        value->op == IR_PHI ? (int)block->predecessors.count : ir_op_operand_count(value->op);
    if (value->block != block) return "it names another block";
    if (count >= 0 && (unsigned)count != value->operand_count) return "wrong number of operands";
    if (is_terminator(value->op) != !value->next) return "a block must end with its terminator";
    if (value->op == IR_PHI && value->previous && value->previous->op != IR_PHI)
        return "phis must come first";
    if (value->op == IR_PART && value->previous != value->operands[0] &&
        !(value->previous && value->previous->op == IR_PART))
        return "parts must follow their tuple";
    if (!types_agree(value)) return "wrong operand type";
    for (unsigned i = 0; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        if (operand->replacement) return "an operand has been replaced";
        if (operand->block && (!ir_dominates(operand->block, ir_use_block(value, i)) ||
                               (value->op != IR_PHI && !seen[operand->id])))
            return "an operand does not dominate it";
    }
    return NULL;
}

bool ir_verify(IrFunction *function, Error *error) {
    bool *seen = NEW_ARRAY(function->arena, bool, function->value_count);
    EACH_BLOCK (block, function) {
        if (!block->first) return error_set(error, "block @%u is empty", block->index);
        EACH_VALUE (value, block) {
            const char *fault = find_fault(value, block, seen);
            seen[value->id] = true;
            if (!fault) continue;
            Text text = {.arena = function->arena};
            ir_print_value(&text, value);
            return error_set(error, "'%s' from PTX line %u: %s", text_string(&text),
                             value->place.ptx_line, fault);
        }
    }
    return true;
}
