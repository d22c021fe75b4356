// A GPU faults on an access that is not aligned to its size, and a CPU does not, so a program that
// passed here could fail there. Folding removes the parts of an address that are aligned by
// construction, and a test that an earlier one implies; what remains is usually one for each
// pointer argument.
#include "assembler/ir/edit.h"
#include "assembler/passes/passes.h"

enum { MAX_STEPS = 256, MAX_PHI_DEPTH = 8 };

typedef struct Search {
    uint64_t low_bits;
    unsigned steps, depth;
    const IrValue *open_phis[MAX_PHI_DEPTH];
} Search;

// A simpler value with the same low bits. It sees through a pointer that a loop steps by aligned
// amounts. NULL stands for a phi whose answer is being sought.
static IrValue *residue_of(Search *search, IrValue *value) {
    if (++search->steps > MAX_STEPS) return value;
    for (unsigned side = 0; ir_is_sum(value) && side < 2; side++)
        if (!(value->operands[side]->possible & search->low_bits))
            return residue_of(search, value->operands[!side]);
    if (value->op != IR_PHI || search->depth == MAX_PHI_DEPTH) return value;
    for (unsigned i = 0; i < search->depth; i++)
        if (search->open_phis[i] == value) return NULL;
    search->open_phis[search->depth++] = value;
    IrValue *common = NULL;
    for (unsigned i = 0; i < value->operand_count && common != value; i++) {
        IrValue *residue = residue_of(search, value->operands[i]);
        if (residue) common = !common || common == residue ? residue : value;
    }
    search->depth--;
    return common;
}

void check_alignment(IrFunction *function) {
    EACH_BLOCK (block, function) {
        EACH_VALUE (value, block) {
            if (!ir_is_access(value) || value->access.space > IR_SHARED) continue;
            unsigned size = ir_access_type(value) / 8 * value->access.count;
            IrBuilder b = ir_before(function, value);
            Search search = {.low_bits = (size & -size) - 1};
            IrValue *residue = residue_of(&search, value->operands[0]);
            IrValue *excess =
                ir_with(&b, IR_AND, residue ? residue : value->operands[0], search.low_bits);
            IrValue *wrong = ir_with(&b, IR_NE, excess, 0);
            ir_build(&b, IR_FAULT_IF, IR_VOID, FAULT_MISALIGNED, 1, &wrong);
        }
    }
    simplify(function);
}
