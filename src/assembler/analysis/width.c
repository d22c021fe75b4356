#include "assembler/analysis/width.h"

Lanes *choose_width(IrFunction *function, const Machine *machine, unsigned wanted) {
    (void)machine;
    unsigned width = wanted ? wanted : WARP_SIZE;
    if (width > WARP_SIZE && (!function->thread_count || function->thread_count % width))
        width = WARP_SIZE;
    EACH_BLOCK (block, function)
        EACH_VALUE (value, block)
            if (ir_has(value->op, WARP) ||
                (value->op != IR_ATOMIC && value->access.order == IR_ORDERED))
                width = WARP_SIZE;
    return analyse_lanes(function, width);
}
