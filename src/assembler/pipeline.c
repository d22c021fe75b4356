#include "assembler/pipeline.h"

#include "assembler/analysis/cost.h"
#include "assembler/analysis/sections.h"
#include "assembler/analysis/width.h"
#include "assembler/check/check.h"
#include "assembler/emit/emit.h"
#include "assembler/ir/inspect.h"
#include "assembler/lower/lower.h"
#include "assembler/passes/passes.h"
#include "assembler/regions/regions.h"
#include "base/file.h"
#include "ptx/ptx.h"

#include <llvm-c/Core.h>

// A stage works on the kernel, or on each of its functions: the whole, and later the regions.
typedef struct Stage {
    const char *name;
    void (*on_function)(IrFunction *function);
    void (*on_kernel)(Kernel *kernel);
    unsigned skipped_in; // a set of modes
} Stage;

enum { IN_RUN = 1 << MODE_RUN, IN_CHECK = 1 << MODE_CHECK, IN_PROFILE = 1 << MODE_PROFILE };

static const Stage STAGES[] = {
    {"lower", .on_function = make_reducible},
    {"ssa", .on_function = construct_ssa},
    {"simplify", .on_function = simplify},
    {"objects", .on_function = promote_objects},
    {"twins", .on_function = drop_twin_threads, .skipped_in = IN_CHECK | IN_PROFILE},
    {"yields", .on_function = add_yields},
    {"check", .on_kernel = add_checks, .skipped_in = IN_RUN | IN_PROFILE},
    {"waits", .on_kernel = plan_waits},
    {"memory", .on_kernel = lay_out_memory},
    {"inductions", .on_function = split_inductions},
    {"alignment", .on_function = check_alignment, .skipped_in = IN_CHECK},
    {"prefetch", .on_function = add_prefetches, .skipped_in = IN_CHECK},
    {"nans", .on_function = defer_canonical_nans},
    {"sink", .on_function = sink_values},
    {"regions", .on_kernel = split_regions},
    {"merge", .on_function = merge_accesses},
    {"sink-restores", .on_function = sink_values},
    {"fields", .on_kernel = keep_fields_in_place},
    {"close", .on_function = close_loops},
};

const char *stage_names(Arena *arena) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(STAGES); i++) text_format(&text, "%s, ", STAGES[i].name);
    text_add(&text, "lanes, llvm, assembly");
    return text_string(&text);
}

static bool wants(const Request *request, const char *stage) {
    return request->dump && string_equals(request->dump, stage);
}

static size_t function_count(const Kernel *kernel) {
    return kernel->regions.count ? kernel->regions.count : 1;
}

static IrFunction *function_at(const Kernel *kernel, size_t index) {
    return kernel->regions.count ? kernel->regions.items[index].function : kernel->function;
}

static bool verify(const Request *request, const char *stage, IrFunction *function, Error *error) {
    Error fault;
    return !request->verify || ir_verify(function, &fault) ||
           error_set(error, "internal error behind the stage '%s': %s", stage, fault.message);
}

// Several passes take a round for each level.
static bool check_nesting(const Kernel *kernel, const IrFunction *function, Error *error) {
    enum { DEEPEST_LOOP = 256 };
    EACH_BLOCK (block, function)
        if (block->loop && block->loop->depth > DEEPEST_LOOP)
            return error_set(error, "%s: the loops of '%s' nest more than %d deep",
                             kernel->module->name, kernel->name, DEEPEST_LOOP);
    return true;
}

static bool run_stage(const Request *request, const Stage *stage, Kernel *kernel, Text *dump,
                      Error *error) {
    if (stage->skipped_in & 1U << request->mode) return true;
    if (stage->on_kernel) stage->on_kernel(kernel);
    for (size_t i = 0; i < function_count(kernel); i++) {
        IrFunction *function = function_at(kernel, i);
        if (stage->on_function) stage->on_function(function);
        if (stage == STAGES && !check_nesting(kernel, function, error)) return false;
        if (wants(request, stage->name)) {
            text_format(dump, "function %zu\n", i);
            ir_print(dump, function);
        }
        if (!verify(request, stage->name, function, error)) return false;
    }
    return true;
}

static bool read_kernel(Arena *arena, const Request *request, const Machine *machine,
                        Kernel *kernel, Error *error) {
    size_t size;
    const char *text = file_read(arena, request->input, &size, error);
    const PtxModule *module = text ? ptx_parse(arena, request->input, text, size, error) : NULL;
    LoweredKernel lowered;
    if (!module || !lower_kernel(arena, module, request, machine, &lowered, error)) return false;
    const uint32_t *extents = request->block_size;
    lowered.function->thread_count = extents[0] * extents[1] * extents[2];
    *kernel =
        (Kernel){.arena = arena,
                 .name = request->kernel,
                 .mode = request->mode,
                 .module = module,
                 .section_size = request->section_size ? request->section_size : USUAL_SECTION_SIZE,
                 .shared_variables = lowered.shared_variables,
                 .shared_offsets = lowered.shared_offsets,
                 .profile = lowered.profile,
                 .function = lowered.function,
                 .static_shared_size = lowered.static_shared_size,
                 .flushes_subnormals = lowered.flushes_subnormals};
    return true;
}

static bool analyse_regions(const Request *request, Kernel *kernel, const Machine *machine,
                            Text *dump, Error *error) {
    if (wants(request, "lanes"))
        text_format(dump, "%s, with a frame of %zu bytes\n",
                    kernel->scheduled ? "scheduled" : "in lockstep", (size_t)kernel->frame_size);
    LIST_EACH (region, &kernel->regions) {
        LIST_PUSH(kernel->arena, &region->pieces,
                  choose_width(region->function, machine, request->gang_width));
        if (kernel->regions.count == 1 && !kernel->scheduled)
            region->pieces.items[0] =
                consider_one_thread(region->pieces.items[0], machine, request->gang_width);
        if (!kernel->scheduled) split_wide_region(region, machine, request->gang_width);
        LIST_EACH (piece, &region->pieces) {
            if (cut_long_blocks((*piece)->function))
                *piece = analyse_lanes((*piece)->function, gang_size(*piece));
            if (!verify(request, "lanes", (*piece)->function, error)) return false;
            if (!wants(request, "lanes")) continue;
            text_format(dump, "region %td, %u lanes, about %.3g cycles for each thread\n",
                        region - kernel->regions.items, gang_size(*piece),
                        estimate_cost(*piece, machine).cycles);
            print_lanes(dump, *piece);
        }
    }
    return true;
}

static bool generate_code(const Request *request, Backend *backend, LLVMModuleRef module,
                          Text *dump, Error *error) {
    if (!optimise_module(backend, module, error)) return false;
    if (wants(request, "assembly")) return print_assembly(backend, module, dump, error);
    if (!request->dump) return write_shared_object(backend, module, request->output, error);
    if (!wants(request, "llvm"))
        return error_set(error, "there is no stage '%s'; see --help", request->dump);
    char *text = LLVMPrintModuleToString(module);
    text_add(dump, text);
    LLVMDisposeMessage(text);
    return true;
}

bool assemble(Arena *arena, const Request *request, Text *dump, Error *error) {
    Machine machine;
    Kernel kernel;
    if (!describe_machine(arena, request->vector_bits, &machine, error) ||
        !read_kernel(arena, request, &machine, &kernel, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(STAGES); i++) {
        if (!run_stage(request, &STAGES[i], &kernel, dump, error)) return false;
        if (wants(request, STAGES[i].name)) return true;
    }
    if (!analyse_regions(request, &kernel, &machine, dump, error)) return false;
    if (wants(request, "lanes")) return true;

    Backend *backend = open_backend(arena, &machine, true, error);
    return backend &&
           generate_code(request, backend, emit_kernel(LLVMContextCreate(), &kernel, &machine),
                         dump, error);
}
