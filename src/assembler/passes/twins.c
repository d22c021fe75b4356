// A kernel that is launched with rows of threads but never asks for its row has each thread's work
// done by several twins. On a GPU they go in step, so even `x[i] += y` happens once in effect; one
// after another, they would each add. Running only the first twin is the schedule in step.
#include "assembler/passes/passes.h"

// Whether threads that do the same could still count each other.
static bool shows_twins(const IrValue *value) {
    if (value->op == IR_WAIT)
        return value->immediate != WAIT_BARRIER || !ir_is_constant(value->operands[1], 0);
    return ir_has(value->op, WARP) || value->access.order == IR_ORDERED;
}

// After how many threads this use of the thread index repeats; 0 if it does not.
static uint64_t period_of(const IrValue *user) {
    if ((user->op != IR_AND && user->op != IR_UREM) || user->operands[1]->op != IR_CONSTANT)
        return 0;
    uint64_t constant = user->operands[1]->immediate;
    return user->op == IR_UREM ? constant : (uint64_t)2 << (63 - __builtin_clzll(constant | 1));
}

void drop_twin_threads(IrFunction *function) {
    uint64_t period = 1;
    EACH_BLOCK (block, function) {
        EACH_VALUE (value, block) {
            if (shows_twins(value)) return;
            for (unsigned i = 0; i < value->operand_count; i++) {
                if (value->operands[i]->op != IR_THREAD) continue;
                uint64_t own = period_of(value);
                if (!own || (own % period && period % own)) return;
                if (own > period) period = own;
            }
        }
    }
    if (period >= function->thread_count) return;
    function->thread_count = period;
    simplify(function);
}
