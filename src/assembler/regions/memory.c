// Local memory. If no generic pointer to it exists, the words of a warp's threads are interleaved
// as on a GPU, so that lanes which use the same offset touch one vector. Otherwise each thread's
// memory is contiguous, and a generic pointer is an ordinary address.
#include "assembler/ir/edit.h"
#include "assembler/passes/passes.h"
#include "assembler/regions/regions.h"
#include "base/pages.h"

enum { WORD_SIZE = 4, MAX_ALIGNMENT = 16 };

typedef struct Layout {
    Kernel *kernel;
    uint64_t *object_offsets; // 0 for those no longer in use
    uint64_t size;            // for each thread
    uint64_t base;            // in the frame
    unsigned granule;         // bytes that stay together; 0 if not interleaved
    unsigned thread_limit;    // threads beyond it reuse the memory of earlier ones
} Layout;

static void survey(Layout *layout) {
    IrFunction *function = layout->kernel->function;
    bool escapes = false, waits = false;
    unsigned granule = sizeof(uint64_t), alignment = MAX_ALIGNMENT;
    EACH_BLOCK (block, function) {
        EACH_VALUE (value, block) {
            waits |= value->op == IR_WAIT;
            escapes |= value->op == IR_TO_GENERIC && value->immediate == IR_LOCAL;
            if (ir_is_access(value) && value->access.space == IR_LOCAL &&
                ir_access_type(value) != IR_I64)
                granule = WORD_SIZE;
            for (unsigned i = 0; i < value->operand_count; i++) {
                IrValue *operand = value->operands[i];
                if (operand->op != IR_OBJECT) continue;
                const IrObject *object = &function->objects.items[operand->immediate];
                uint64_t *offset = &layout->object_offsets[operand->immediate];
                if (!*offset) {
                    if (object->alignment > alignment) alignment = object->alignment;
                    // Offset 0 stays unused, so that no object's address is null.
                    *offset = round_up(layout->size + 1, object->alignment);
                    layout->size = *offset + object->size;
                }
                value->operands[i] =
                    ir_constant(&(IrBuilder){.function = function}, IR_I64, *offset);
            }
        }
    }
    layout->size = round_up(layout->size, alignment);
    layout->granule = escapes ? 0 : granule;
    layout->thread_limit = padded_thread_count(layout->kernel);
    if (!waits && layout->thread_limit > MAX_LANES) layout->thread_limit = MAX_LANES;
    layout->kernel->frame_size = round_up(layout->kernel->frame_size, alignment);
    layout->base = reserve_frame(layout->kernel, layout->size * layout->thread_limit);
}

static IrValue *thread_index(const Layout *layout, IrBuilder *b) {
    IrValue *thread = ir_leaf(b, IR_THREAD, IR_I32, 0);
    return ir_resize(b, IR_I64, false, ir_with(b, IR_UREM, thread, layout->thread_limit));
}

// The frame offset of a thread's first byte.
static IrValue *thread_start(const Layout *layout, IrBuilder *b) {
    IrValue *thread = thread_index(layout, b), *start;
    if (layout->granule) {
        IrValue *warp = ir_with(b, IR_AND, thread, -(uint64_t)WARP_SIZE);
        IrValue *lane = ir_with(b, IR_AND, thread, WARP_SIZE - 1);
        start = ir_binary(b, IR_ADD, ir_with(b, IR_MUL, warp, layout->size),
                          ir_with(b, IR_MUL, lane, layout->granule));
    } else {
        start = ir_with(b, IR_MUL, thread, layout->size);
    }
    return ir_with(b, IR_ADD, start, layout->base);
}

// `size` is the access's, to which the address is aligned.
static IrValue *interleaved_offset(const Layout *layout, IrBuilder *b, IrValue *address,
                                   unsigned size) {
    IrValue *offset = thread_start(layout, b);
    if (size < layout->granule) {
        offset = ir_binary(b, IR_ADD, offset, ir_with(b, IR_AND, address, layout->granule - 1));
        address = ir_with(b, IR_AND, address, -(uint64_t)layout->granule);
    }
    return ir_binary(b, IR_ADD, offset, ir_with(b, IR_MUL, address, WARP_SIZE));
}

static void interleave_access(const Layout *layout, IrBuilder *b, IrValue *access) {
    const IrAccess single = {IR_FRAME, IR_PLAIN, 1};
    IrType type = ir_access_type(access);
    IrType piece = type > 8 * layout->granule ? 8 * layout->granule : type;
    IrValue **elements = NEW_ARRAY(b->function->arena, IrValue *, access->access.count);
    for (unsigned i = 0; i < access->access.count; i++) {
        elements[i] = ir_constant(b, type, 0);
        for (unsigned bit = 0; bit < type; bit += piece) {
            IrValue *address = ir_with(b, IR_ADD, access->operands[0], (i * type + bit) / 8);
            IrValue *offset = interleaved_offset(layout, b, address, piece / 8), *bits;
            if (access->op == IR_STORE) {
                bits =
                    ir_resize(b, piece, false, ir_with(b, IR_LSHR, access->operands[1 + i], bit));
                ir_store(b, single, offset, &bits);
            } else {
                ir_load(b, single, piece, offset, &bits);
                bits = ir_with(b, IR_SHL, ir_resize(b, type, false, bits), bit);
                elements[i] = ir_binary(b, IR_OR, bits, elements[i]);
            }
        }
    }
    ir_replace_parts(access, elements);
}

static IrValue *launch_field(IrBuilder *b, IrType type, size_t offset) {
    return ir_resize(b, IR_I64, false, ir_leaf(b, IR_LAUNCH, type, offset));
}

static IrValue *convert_address(const Layout *layout, IrBuilder *b, const IrValue *value) {
    IrValue *start, *size, *address = value->operands[0];
    if (value->immediate == IR_SHARED) {
        start = launch_field(b, IR_I64, offsetof(NativeBlock, shared));
        size =
            ir_with(b, IR_ADD, launch_field(b, IR_I32, offsetof(NativeBlock, dynamic_shared_size)),
                    layout->kernel->static_shared_size);
    } else if (value->immediate == IR_LOCAL) {
        start = ir_binary(b, IR_ADD, launch_field(b, IR_I64, offsetof(NativeBlock, frame)),
                          thread_start(layout, b));
        size = ir_constant(b, IR_I64, layout->size);
    } else {
        start = launch_field(b, IR_I64, offsetof(NativeBlock, parameters));
        size = ir_constant(b, IR_I64, 0);
    }
    if (value->op == IR_TO_GENERIC) return ir_binary(b, IR_ADD, start, address);
    IrValue *offset = ir_binary(b, IR_SUB, address, start);
    return value->op == IR_FROM_GENERIC ? offset : ir_binary(b, IR_ULT, offset, size);
}

static void lower_value(const Layout *layout, IrValue *value) {
    IrBuilder b = ir_before(layout->kernel->function, value);
    for (unsigned i = 0; i < value->operand_count; i++)
        value->operands[i] = ir_resolve(value->operands[i]);
    if (!ir_is_access(value)) {
        ir_replace(value, convert_address(layout, &b, value));
    } else if (value->access.space == IR_PARAMETER) {
        IrValue *parameters = launch_field(&b, IR_I64, offsetof(NativeBlock, parameters));
        value->operands[0] = ir_binary(&b, IR_ADD, parameters, value->operands[0]);
        value->access.space = IR_READ_ONLY;
    } else if (layout->granule) {
        interleave_access(layout, &b, value);
    } else {
        value->operands[0] = ir_binary(&b, IR_ADD, thread_start(layout, &b), value->operands[0]);
        value->access = (IrAccess){IR_FRAME, IR_PLAIN, value->access.count};
    }
}

void lay_out_memory(Kernel *kernel) {
    IrFunction *function = kernel->function;
    Layout layout = {.kernel = kernel,
                     .object_offsets = NEW_ARRAY(kernel->arena, uint64_t, function->objects.count)};
    survey(&layout);
    IrValueList pending = {0};
    EACH_BLOCK (block, function) {
        EACH_VALUE (value, block) {
            IrSpace space = value->access.space;
            if (value->op == IR_TO_GENERIC || value->op == IR_FROM_GENERIC ||
                value->op == IR_IS_SPACE || space == IR_LOCAL || space == IR_PARAMETER)
                LIST_PUSH(kernel->arena, &pending, value);
        }
    }
    LIST_EACH (value, &pending) lower_value(&layout, *value);
    simplify(function);
}
