// Special registers.
#include "assembler/lower/lowering.h"

#define LAUNCH_FIELD(b, field)                                                                     \
    ir_leaf(b, IR_LAUNCH, 8 * sizeof(((NativeBlock *)0)->field), offsetof(NativeBlock, field))

enum { WARPS_PER_MULTIPROCESSOR = 64 };

static IrValue *thread_index(IrBuilder *b) { return ir_leaf(b, IR_THREAD, IR_I32, 0); }
IrValue *lane_index(IrBuilder *b) { return ir_with(b, IR_AND, thread_index(b), WARP_SIZE - 1); }
IrValue *parameter_buffer(IrBuilder *b) { return LAUNCH_FIELD(b, parameters); }

static IrValue *launch_extent(IrBuilder *b, size_t field, unsigned axis) {
    return ir_leaf(b, IR_LAUNCH, IR_I32, field + axis * sizeof(uint32_t));
}

static IrValue *block_extent(Lowering *l, unsigned axis) {
    IrBuilder *b = &l->builder;
    return l->block_size[axis] ? word(b, l->block_size[axis])
                               : launch_extent(b, offsetof(NativeBlock, block_size), axis);
}

static IrValue *thread_coordinate(Lowering *l, unsigned axis) {
    IrBuilder *b = &l->builder;
    if (l->block_size[axis] == 1) return word(b, 0);
    IrValue *index = thread_index(b), *stride = word(b, 1);
    for (unsigned i = 0; i < axis; i++) stride = ir_binary(b, IR_MUL, stride, block_extent(l, i));
    index = ir_binary(b, IR_UDIV, index, stride);
    bool is_outermost = true;
    for (unsigned i = axis + 1; i < 3; i++) is_outermost &= l->block_size[i] == 1;
    return is_outermost ? index : ir_binary(b, IR_UREM, index, block_extent(l, axis));
}

static IrValue *from_lane(IrBuilder *b, uint32_t bits) {
    return ir_binary(b, IR_SHL, word(b, bits), lane_index(b));
}

static IrValue *nanoseconds(IrBuilder *b) {
    IrValue *time;
    ir_service(b, SERVICE_CLOCK, 0, NULL, 1, &time);
    return time;
}

IrValue *read_special(Lowering *l, PtxSpecial special, unsigned component) {
    IrBuilder *b = &l->builder;
    if (special == PTX_SPECIAL_ENVREG && (component == 1 || component == 2))
        return part_of(b, LAUNCH_FIELD(b, grid_workspace), IR_I32, 2 - component);
    if (component >= 3) return word(b, 0);
    switch (special) {
    case PTX_SPECIAL_TID: return thread_coordinate(l, component);
    case PTX_SPECIAL_NTID: return block_extent(l, component);
    case PTX_SPECIAL_CTAID:
    case PTX_SPECIAL_CLUSTERID:
        return launch_extent(b, offsetof(NativeBlock, block_index), component);
    case PTX_SPECIAL_NCTAID:
    case PTX_SPECIAL_NCLUSTERID:
        return launch_extent(b, offsetof(NativeBlock, grid_size), component);
    case PTX_SPECIAL_LANEID: return lane_index(b);
    case PTX_SPECIAL_WARPID: return ir_with(b, IR_UDIV, thread_index(b), WARP_SIZE);
    case PTX_SPECIAL_NWARPID: return word(b, WARPS_PER_MULTIPROCESSOR);
    case PTX_SPECIAL_SMID: return LAUNCH_FIELD(b, worker);
    case PTX_SPECIAL_NSMID: return LAUNCH_FIELD(b, worker_count);
    case PTX_SPECIAL_GRIDID: return LAUNCH_FIELD(b, launch_id);
    case PTX_SPECIAL_LANEMASK_EQ: return from_lane(b, 1);
    case PTX_SPECIAL_LANEMASK_GE: return from_lane(b, ~0u);
    case PTX_SPECIAL_LANEMASK_GT: return from_lane(b, ~1u);
    case PTX_SPECIAL_LANEMASK_LT: return ir_not(b, from_lane(b, ~0u));
    case PTX_SPECIAL_LANEMASK_LE: return ir_not(b, from_lane(b, ~1u));
    case PTX_SPECIAL_CLOCK:
    case PTX_SPECIAL_CLOCK64:
    case PTX_SPECIAL_GLOBALTIMER:
    case PTX_SPECIAL_GLOBALTIMER_LO: return nanoseconds(b);
    case PTX_SPECIAL_CLOCK_HI:
    case PTX_SPECIAL_GLOBALTIMER_HI: return part_of(b, nanoseconds(b), IR_I32, 1);
    case PTX_SPECIAL_DYNAMIC_SMEM_SIZE: return LAUNCH_FIELD(b, dynamic_shared_size);
    case PTX_SPECIAL_TOTAL_SMEM_SIZE:
    case PTX_SPECIAL_AGGR_SMEM_SIZE:
        return ir_with(b, IR_ADD, LAUNCH_FIELD(b, dynamic_shared_size), l->resources.shared_size);
    case PTX_SPECIAL_CLUSTER_NCTAID:
    case PTX_SPECIAL_CLUSTER_NCTARANK: return word(b, 1);
    case PTX_SPECIAL_CLUSTER_CTAID:
    case PTX_SPECIAL_CLUSTER_CTARANK:
    case PTX_SPECIAL_IS_EXPLICIT_CLUSTER:
    case PTX_SPECIAL_ENVREG:
    case PTX_SPECIAL_PM:
    case PTX_SPECIAL_COUNT: break;
    }
    return word(b, 0);
}
