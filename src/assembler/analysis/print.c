#include "assembler/analysis/lanes.h"
#include "assembler/ir/inspect.h"

#include <inttypes.h>

static void print_shape(Text *text, const Lanes *lanes, const IrValue *value) {
    const Shape *shape = shape_of(lanes, value);
    if (is_varying(lanes, value) || is_uniform(lanes, value)) {
        text_add(text, is_uniform(lanes, value) ? " ; uniform" : " ; varying");
        return;
    }
    text_format(text, " ; %s of %u:", is_fixed(lanes, value) ? "fixed" : "segments",
                shape->segment);
    for (unsigned lane = 0; lane < shape->segment; lane++)
        text_format(text, " %" PRId64, lane_distance(lanes, value, 0, lane));
}

void print_lanes(Text *text, const Lanes *lanes) {
    EACH_BLOCK (block, lanes->function) {
        const BlockFlow *flow = flow_of(lanes, block);
        ir_print_block_header(text, block);
        if (flow->waiting) text_add(text, " ; others wait at");
        EACH_MEMBER (member, flow->waiting) text_format(text, " @%u", member->first);
        EACH_VALUE (value, block) {
            text_add(text, "\n    ");
            ir_print_value(text, value);
            if (value->type) print_shape(text, lanes, value);
        }
        text_add(text, flow->diverges ? " ; diverges\n" : "\n");
    }
}
