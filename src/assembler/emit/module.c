// The functions of a kernel: one for each region, which loops over the block's gangs, and for a
// kernel in lockstep one that runs the regions in turn.
#include "assembler/analysis/limit.h"
#include "assembler/emit/emit.h"
#include "assembler/emit/emitter.h"
#include "assembler/ir/edit.h"

#include <string.h>

void add_attribute(Emitter *e, const char *name, const char *text) {
    LLVMAttributeRef attribute =
        text ? LLVMCreateStringAttribute(e->context, name, strlen(name), text, strlen(text))
             : LLVMCreateEnumAttribute(e->context,
                                       LLVMGetEnumAttributeKindForName(name, strlen(name)), 0);
    LLVMAddAttributeAtIndex(e->function, LLVMAttributeFunctionIndex, attribute);
}

// Each function takes the NativeBlock, and a region of a scheduled kernel its masks as well.
static LLVMTypeRef function_type(Emitter *e) {
    return LLVMFunctionType(e->i32, (LLVMTypeRef[]){e->pointer, e->pointer},
                            1 + e->kernel->scheduled, false);
}

void add_function(Emitter *e, const char *name, LLVMTypeRef type) {
    e->function = LLVMAddFunction(e->module, name, type);
    LLVMSetLinkage(e->function, LLVMInternalLinkage);
    add_attribute(e, "nounwind", NULL);
    if (e->flushes) add_attribute(e, "denormal-fp-math", "preserve-sign,preserve-sign");
    // A huge region's frame must meet the stack's guard, and not jump over it.
    add_attribute(e, "probe-stack", "inline-asm");
    add_attribute(e, "target-cpu", e->machine->cpu);
    add_attribute(e, "target-features", e->machine->features);
    add_attribute(e, "prefer-vector-width", string_format(e->arena, "%u", e->machine->vector_bits));
    add_attribute(e, "min-legal-vector-width",
                  string_format(e->arena, "%u", e->machine->vector_bits));
    LLVMPositionBuilderAtEnd(e->b, new_block(e));
}

void begin_prologue(Emitter *e) {
    LLVMBasicBlockRef entry = LLVMGetInsertBlock(e->b);
    go_on_in(e, new_block(e));
    LLVMPositionBuilderBefore(e->prologue, LLVMGetBasicBlockTerminator(entry));
    e->buffers.count = e->row_count = 0;
}

static void begin_block_function(Emitter *e, const char *name) {
    add_function(e, name, function_type(e));
    e->block = LLVMGetParam(e->function, 0);
}

static Code block_field(Emitter *e, LLVMTypeRef type, size_t offset) {
    return load(e, type, byte_offset_by(e, e->block, (int64_t)offset));
}

static Code count_threads(Emitter *e) {
    uint32_t known = e->kernel->function->thread_count;
    Code count = constant_of(e->i32, known ? known : 1);
    for (unsigned axis = 0; !known && axis < 3; axis++)
        count = binary(
            e, LLVMMul, count,
            block_field(e, e->i32, offsetof(NativeBlock, block_size) + axis * sizeof(uint32_t)));
    return count;
}

// The lanes of the gang that are threads of the block.
static Code existing_lanes(Emitter *e, Code thread_count) {
    Code left = resize(e, binary(e, LLVMSub, thread_count, e->first_thread), 64, false);
    left = simple_intrinsic(e, "llvm.umin", (Code[]){left, constant_like(left, e->width)}, 2);
    Code missing = binary(e, LLVMSub, constant_like(left, 64), left);
    return resize(e, binary(e, LLVMLShr, constant_like(left, UINT64_MAX), missing), e->width,
                  false);
}

// Returns whether the mask may be empty.
static bool find_gang_mask(Emitter *e, bool is_entry, bool is_last, Code thread_count) {
    const Kernel *kernel = e->kernel;
    LLVMTypeRef type = integer_type(e, e->width);
    uint32_t known = kernel->function->thread_count;
    if (e->lanes->one_thread) {
        e->mask = constant_of(type, 1);
        e->is_full = false;
        return false;
    }
    bool from_memory = kernel->scheduled || (kernel->thins && !is_entry);
    e->is_full = !from_memory && known && known % e->width == 0;
    if (!from_memory)
        e->mask = e->is_full ? constant_of(type, UINT64_MAX) : existing_lanes(e, thread_count);
    if (kernel->scheduled) {
        // The driver's block may have more threads than remain once twins are dropped.
        e->mask = load(e, type, gang_bits_pointer(e, LLVMGetParam(e->function, 1)));
        if (is_entry) e->mask = both(e, e->mask, existing_lanes(e, thread_count));
    }
    if (kernel->thins) {
        Code alive =
            gang_bits_pointer(e, byte_offset_by(e, e->frame, (int64_t)kernel->alive_offset));
        if (!is_entry) e->mask = load(e, type, alive);
        if (is_last) store(e, constant_of(type, 0), alive);
    }
    return from_memory;
}

// The function returns the region that comes next, or 0 when the block is done.
static Code emit_piece(Emitter *e, size_t index, const Lanes *lanes, bool is_last) {
    begin_block_function(e, string_format(e->arena, "%s.%zu", e->kernel->name, index));
    e->lanes = lanes;
    e->width = lanes->width;
    e->values = NEW_ARRAY(e->arena, Wide, lanes->function->value_count);
    e->users = ir_find_users(lanes->function);
    e->shared = block_field(e, e->pointer, offsetof(NativeBlock, shared));
    e->frame = block_field(e, e->pointer, offsetof(NativeBlock, frame));
    if (e->kernel->profile) e->counters = find_counters(e);
    Code thread_count = count_threads(e), zero = constant_of(e->i32, 0);

    begin_prologue(e);
    LLVMBasicBlockRef start = LLVMGetInsertBlock(e->b), top = new_block(e);
    LLVMBasicBlockRef bottom = new_block(e), done = new_block(e);
    e->next_point = new_variable(e, e->i32);
    store(e, zero, e->next_point);

    go_on_in(e, top);
    e->first_thread = LLVMBuildPhi(e->b, e->i32, "thread");
    if (find_gang_mask(e, index == 0, is_last, thread_count)) {
        LLVMBasicBlockRef body = new_block(e);
        LLVMBuildCondBr(e->b, compare_with(e, LLVMIntNE, e->mask, 0), body, bottom);
        go_on_in(e, body);
    }
    bool all_live = !e->kernel->scheduled && !e->kernel->thins;
    e->limited = all_live && !lanes->one_thread ? find_limited_blocks(lanes->function) : NULL;
    if (e->limited) {
        e->later_gangs_work = new_variable(e, integer_type(e, 1));
        store(e, constant_of(integer_type(e, 1), false), e->later_gangs_work);
    }
    emit_gang(e);

    go_on_in(e, bottom);
    Code following =
        LLVMBuildNUWAdd(e->b, e->first_thread, constant_of(e->i32, gang_size(lanes)), "");
    LLVMAddIncoming(e->first_thread, (Code[]){zero, following},
                    (LLVMBasicBlockRef[]){start, bottom}, 2);
    Code goes_on = compare(e, LLVMIntULT, following, thread_count);
    if (e->limited) goes_on = both(e, goes_on, load(e, LLVMTypeOf(goes_on), e->later_gangs_work));
    LLVMBuildCondBr(e->b, goes_on, top, done);
    go_on_in(e, done);
    LLVMBuildRet(e->b, load(e, e->i32, e->next_point));
    if (e->sections) connect_sections(e);
    return e->function;
}

static Code emit_region(Emitter *e, size_t index) {
    const PieceList *pieces = &e->kernel->regions.items[index].pieces;
    Code *functions = NEW_ARRAY(e->arena, Code, pieces->count), next = NULL;
    for (size_t i = 0; i < pieces->count; i++)
        functions[i] = emit_piece(e, index, pieces->items[i], i + 1 == pieces->count);
    if (pieces->count == 1) return functions[0];
    begin_block_function(e, string_format(e->arena, "%s.%zu", e->kernel->name, index));
    for (size_t i = 0; i < pieces->count; i++)
        next = LLVMBuildCall2(e->b, function_type(e), functions[i], &e->block, 1, "");
    LLVMBuildRet(e->b, next);
    return e->function;
}

static Code emit_lockstep(Emitter *e, const Code *regions) {
    size_t count = e->kernel->regions.count;
    if (count == 1) return regions[0];
    begin_block_function(e, e->kernel->name);
    LLVMBasicBlockRef *calls = NEW_ARRAY(e->arena, LLVMBasicBlockRef, count), done = new_block(e);
    for (size_t i = 0; i < count; i++) calls[i] = new_block(e);
    for (size_t i = 0; i < count; i++) {
        go_on_in(e, calls[i]);
        Code next = LLVMBuildCall2(e->b, function_type(e), regions[i], &e->block, 1, "");
        Code dispatch = LLVMBuildSwitch(e->b, next, done, 2);
        bool *listed = NEW_ARRAY(e->arena, bool, count);
        EACH_BLOCK (block, e->kernel->regions.items[i].function) {
            EACH_VALUE (value, block) {
                if (value->op != IR_ARRIVE || listed[value->immediate]) continue;
                listed[value->immediate] = true;
                LLVMAddCase(dispatch, constant_of(e->i32, value->immediate),
                            calls[value->immediate]);
            }
        }
    }
    go_on_in(e, done);
    LLVMBuildRet(e->b, constant_of(e->i32, 0));
    return e->function;
}

static Code add_constant(Emitter *e, const char *name, Code *fields, unsigned count) {
    Code contents = LLVMConstStructInContext(e->context, fields, count, false);
    Code global = LLVMAddGlobal(e->module, LLVMTypeOf(contents), name);
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
    return global;
}

static void describe_kernel(Emitter *e, const Code *regions) {
    const Kernel *kernel = e->kernel;
    Code run = LLVMConstNull(e->pointer), points = run;
    size_t point_count = kernel->scheduled ? kernel->regions.count : 0;
    if (kernel->scheduled) {
        Code *fields = NEW_ARRAY(e->arena, Code, 2 * point_count);
        for (size_t i = 0; i < point_count; i++) {
            fields[2 * i] = regions[i];
            fields[2 * i + 1] = constant_of(e->i64, kernel->regions.items[i].wait);
        }
        points = add_constant(e, "points", fields, 2 * point_count);
        LLVMSetLinkage(points, LLVMInternalLinkage);
    } else {
        run = emit_lockstep(e, regions);
    }
    Code description = LLVMConstNull(e->pointer);
    if (kernel->description.length) {
        Code bytes = LLVMConstStringInContext2(e->context, kernel->description.bytes,
                                               kernel->description.length, true);
        description = add_constant(e, "description", &bytes, 1);
        LLVMSetLinkage(description, LLVMInternalLinkage);
        LLVMSetAlignment(description, sizeof(uint64_t));
    }
    Code fields[] = {run,
                     points,
                     constant_of(e->i64, point_count),
                     constant_of(e->i64, kernel->static_shared_size),
                     constant_of(e->i64, kernel->frame_size),
                     constant_of(e->i64, kernel->flushes_subnormals),
                     description};
    add_constant(e, NATIVE_KERNEL_SYMBOL, fields, COUNT_OF(fields));
}

Emitter new_emitter(Arena *arena, LLVMContextRef context, const Machine *machine,
                    const char *name) {
    return (Emitter){.arena = arena,
                     .machine = machine,
                     .context = context,
                     .module = LLVMModuleCreateWithNameInContext(name, context),
                     .b = LLVMCreateBuilderInContext(context),
                     .prologue = LLVMCreateBuilderInContext(context),
                     .i8 = LLVMInt8TypeInContext(context),
                     .i32 = LLVMInt32TypeInContext(context),
                     .i64 = LLVMInt64TypeInContext(context),
                     .pointer = LLVMPointerTypeInContext(context, 0)};
}

LLVMModuleRef emit_kernel(LLVMContextRef context, const Kernel *kernel, const Machine *machine) {
    Emitter e = new_emitter(kernel->arena, context, machine, kernel->name);
    e.kernel = kernel;
    e.flushes = kernel->flushes_subnormals;
    if (kernel->profile) declare_profile(&e);
    Code *regions = NEW_ARRAY(kernel->arena, Code, kernel->regions.count);
    for (size_t i = 0; i < kernel->regions.count; i++) regions[i] = emit_region(&e, i);
    describe_kernel(&e, regions);
    LLVMDisposeBuilder(e.b);
    LLVMDisposeBuilder(e.prologue);
    return e.module;
}
