// Each thread's stack: one piece of local memory, made only if recursion or alloca needs it. It
// grows upwards, and the stack pointer is an offset into it.
#include "assembler/lower/lowering.h"

enum { STACK_ALIGNMENT = 128, FRAME_ALIGNMENT = 8 };

Location stack_location(Lowering *l, IrValue *offset) {
    IrBuilder *b = &l->builder;
    if (!l->has_stack) l->stack = ir_new_object(b->function, l->stack_size, STACK_ALIGNMENT);
    l->has_stack = true;
    return (Location){IR_LOCAL, ir_binary(b, IR_ADD, ir_leaf(b, IR_OBJECT, IR_I64, l->stack),
                                          ir_resize(b, IR_I64, false, offset))};
}

static IrValue *align_up(IrBuilder *b, IrValue *x, uint32_t alignment) {
    return ir_with(b, IR_AND, ir_with(b, IR_ADD, x, alignment - 1), -alignment);
}

IrValue *stack_push(Lowering *l, IrValue *size, uint32_t alignment) {
    IrBuilder *b = &l->builder;
    IrValue *start = ir_get(b, l->stack_pointer);
    if (alignment > FRAME_ALIGNMENT) start = align_up(b, start, alignment);
    size = ir_resize(b, IR_I32, false, ir_with(b, IR_UMIN, size, l->stack_size + 1));
    IrValue *end = ir_binary(b, IR_ADD, start, align_up(b, size, FRAME_ALIGNMENT));
    fault_if(b, ir_binary(b, IR_ULT, word(b, l->stack_size), end), FAULT_STACK_OVERFLOW);
    ir_set(b, l->stack_pointer, end);
    return start;
}

void lower_alloca(Lowering *l) {
    uint64_t alignment = has_operand(l, 2) ? operand(l, 2)->value : FRAME_ALIGNMENT;
    if (alignment > STACK_ALIGNMENT || (alignment & (alignment - 1)))
        lowering_fail(l, "needs an alignment that is a power of two, up to %d", STACK_ALIGNMENT);
    result(l, stack_location(l, stack_push(l, source(l, 1), alignment)).address);
}

// Compilers convert the saved pointer as they would a local address, so it is one.
void lower_stack_pointer(Lowering *l) {
    IrBuilder *b = &l->builder;
    if (is(l, PTX_STACKSAVE)) {
        result(l, stack_location(l, ir_get(b, l->stack_pointer)).address);
        return;
    }
    IrValue *bottom = ir_resize(b, IR_I32, false, stack_location(l, word(b, 0)).address);
    IrValue *saved = ir_resize(b, IR_I32, false, source(l, 0));
    set_if_guard_holds(l, l->stack_pointer, ir_binary(b, IR_SUB, saved, bottom));
}
