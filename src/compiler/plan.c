#include "compiler/plan.h"

#include "base/file.h"
#include "compiler/commands.h"
#include "compiler/shared/mend.h"
#include "compiler/words.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Planner {
    const Build *build;
    Arena *arena;
    const char *scratch;
    bool traces_inputs;
    Plan plan;
    unsigned source_count;
} Planner;

typedef struct Source {
    const char *path, *name;
    Language language;
    // Scratch files are this with a suffix.
    const char *stem;
    StringList traces;
} Source;

#define add_step(planner, stage_, kind_, output_, ...)                                             \
    words_add((planner)->arena, &new_step((planner), (stage_), (kind_), (output_))->inputs,        \
              __VA_ARGS__)

static Step *new_step(Planner *planner, Stage stage, StepKind kind, const char *output) {
    LIST_PUSH(planner->arena, &planner->plan.steps, {stage, kind, .output = output});
    return &planner->plan.steps.items[planner->plan.steps.count - 1];
}

static void add_command(Planner *planner, Stage stage, StringList words) {
    new_step(planner, stage, STEP_COMMAND, NULL)->inputs = words;
}

// Several files may go into one output, as the rules of -M do.
static void publish(Planner *planner, const char *file, const char *output) {
    LIST_EACH (step, &planner->plan.steps) {
        if (step->kind == STEP_PUBLISH && string_equals(step->output, output)) {
            if (planner->build->goal > GOAL_PREPROCESSED) step->inputs.count = 0;
            words_add(planner->arena, &step->inputs, file);
            return;
        }
    }
    add_step(planner, STAGE_PUBLISH, STEP_PUBLISH, output, file);
}

static bool given(const Planner *planner, OptionId id) {
    return option_given(&planner->build->options, id);
}

static const char *scratch_file(const Planner *planner, const char *name) {
    return string_format(planner->arena, "%s/%s", planner->scratch, name);
}

static const char *file_of(const Planner *planner, const Source *source, const char *suffix) {
    return string_format(planner->arena, "%s%s", source->stem, suffix);
}

static bool wants_rule(const Planner *planner) {
    return planner->build->goal == GOAL_DEPENDENCIES || given(planner, OPTION_MD) ||
           given(planner, OPTION_MMD);
}

static const char *rule_target(const Planner *planner, const Source *source) {
    const Build *build = planner->build;
    const char *target = option_value(&build->options, OPTION_MT, NULL);
    if (target) return target;
    if (build->goal > GOAL_PREPROCESSED)
        return build_output(build, build->goal <= GOAL_OBJECT ? source->name : NULL);
    const char *folder = option_value(&build->options, OPTION_OUTPUT_FOLDER, NULL);
    target = path_with_suffix(planner->arena, source->name, ".o");
    return folder ? string_format(planner->arena, "%s/%s", folder, target) : target;
}

static const char *rule_output(const Planner *planner, const Source *source) {
    const Build *build = planner->build;
    const char *named = option_value(&build->options, OPTION_MF, NULL);
    if (named) return named;
    if (build->goal == GOAL_DEPENDENCIES) return build_output(build, source->name);
    const char *beside = build->goal > GOAL_PREPROCESSED && build->goal <= GOAL_OBJECT
                             ? build_output(build, source->name)
                             : path_name(source->name);
    return string_format(planner->arena, "%s/%s", path_folder(planner->arena, beside),
                         path_with_suffix(planner->arena, beside, ".d"));
}

// The command's part in a unit's id. A map of paths is there to make two folders' outputs the same.
static const char *command_digest(const Planner *planner) {
    Digest digest = {0};
    LIST_EACH (word, &planner->build->options.words) {
        if (!strstr(*word, "-prefix-map=")) digest_add_string(&digest, *word);
    }
    char hex[DIGEST_HEX_SIZE];
    digest_to_hex(digest, hex);
    return string_copy(planner->arena, hex);
}

static void add_pass(Planner *planner, Source *source, const char *mode, Side side,
                     const StringList *outputs) {
    StringList words = command_for_pass(planner->build, mode, side, source->path);
    words_append(planner->arena, &words, outputs);
    if (planner->traces_inputs || wants_rule(planner)) {
        const char *trace =
            file_of(planner, source, side == SIDE_HOST ? ".host.trace" : ".device.trace");
        words_add(planner->arena, &words, "--trace", trace);
        words_add(planner->arena, &source->traces, trace);
    }
    if (source->language == LANGUAGE_CUDA)
        command_add_clang(planner->build, &words, side, source->path);
    else
        command_add_plain_clang(planner->build, &words, source->language, source->path);
    add_command(planner, STAGE_COMPILE, words);
}

static const char *plan_preprocessing(Planner *planner, Source *source) {
    bool is_shown = planner->build->goal == GOAL_PREPROCESSED;
    const char *result = is_shown ? file_of(planner, source, ".ii") : "/dev/null";
    bool is_host = given(planner, OPTION_CUDA);
    StringList shown = {0}, other = {0};
    words_add(planner->arena, &shown, "--output", result);
    words_add(planner->arena, &other, "--output", "/dev/null");
    if (wants_rule(planner))
        add_pass(planner, source, "preprocess", is_host ? SIDE_DEVICE : SIDE_HOST, &other);
    add_pass(planner, source, "preprocess", is_host ? SIDE_HOST : SIDE_DEVICE, &shown);
    return result;
}

static bool wants_report(const Planner *planner) {
    const Options *options = &planner->build->options;
    return given(planner, OPTION_RESOURCE_USAGE) ||
           option_includes(options, OPTION_PTXAS_OPTIONS, "-v") ||
           option_includes(options, OPTION_PTXAS_OPTIONS, "--verbose");
}

// With -G, an object also holds native code, in which gdb can set breakpoints before the run.
static void plan_debug_code(Planner *planner, const char *object, const char *ptx) {
    Step *step = new_step(planner, STAGE_DEBUG_CODE, STEP_COMMAND, NULL);
    words_add(planner->arena, &step->inputs,
              toolkit_path(planner->build, "libexec/heddle-assembler"), "--debug", "--join", object,
              ptx);
    step->only_with = ptx;
}

static const char *plan_cuda(Planner *planner, Source *source) {
    const Build *build = planner->build;
    Arena *arena = planner->arena;
    const char *ptx = file_of(planner, source, ".ptx"), *result = ptx;
    StringList device = {0}, host = {0};
    words_add(arena, &device, "--seed", command_digest(planner), "--ptx", ptx,
              build->is_whole && build->goal != GOAL_PTX ? "--complete" : NULL);
    if (build->goal >= GOAL_OBJECT) {
        const char *image = file_of(planner, source, ".image"),
                   *unit = file_of(planner, source, ".unit");
        const char *bare = file_of(planner, source, ".host.o");
        words_add(arena, &device, "--image", image, "--unit", unit);
        words_add(arena, &host, "--output", bare);
        add_pass(planner, source, "host", SIDE_HOST, &host);
        result = file_of(planner, source, ".o");
        add_step(planner, STAGE_ASSEMBLE, STEP_ATTACH, result, bare, image, unit);
        if (given(planner, OPTION_DEVICE_DEBUG) && !build->is_relocatable)
            plan_debug_code(planner, result, ptx);
    } else if (given(planner, OPTION_SOURCE_IN_PTX)) {
        result = file_of(planner, source, ".quoted.ptx");
        add_step(planner, STAGE_ASSEMBLE, STEP_ANNOTATE, result, ptx);
    }
    add_pass(planner, source, "device", SIDE_DEVICE, &device);
    if (wants_report(planner)) add_step(planner, STAGE_ASSEMBLE, STEP_REPORT, NULL, ptx);
    if (given(planner, OPTION_KEEP) && build->goal != GOAL_PTX) {
        const char *copy = file_of(planner, source, ".kept.ptx");
        add_step(planner, STAGE_ASSEMBLE, STEP_COPY, copy, ptx);
        publish(planner, copy,
                string_format(arena, "%s/%s",
                              option_value(&build->options, OPTION_KEEP_FOLDER, "."),
                              path_with_suffix(arena, source->name, ".ptx")));
    }
    return result;
}

static const char *plan_host_source(Planner *planner, const Source *source) {
    const Build *build = planner->build;
    Arena *arena = planner->arena;
    StringList words = command_for_host_compiler(build, source->language);
    const char *rule = file_of(planner, source, ".d");
    if (wants_rule(planner)) {
        bool skips_system = given(planner, OPTION_MM) || given(planner, OPTION_MMD);
        words_add(arena, &words, skips_system ? "-MMD" : "-MD", "-MF", rule,
                  given(planner, OPTION_MT) ? "-MT" : "-MQ", rule_target(planner, source),
                  given(planner, OPTION_MP) ? "-MP" : NULL);
    } else if (planner->traces_inputs) {
        words_add(arena, &words, "-MD", "-MF", rule);
    }
    if (planner->traces_inputs) words_add(arena, &planner->plan.rules, rule);
    bool is_compiled = build->goal >= GOAL_OBJECT;
    const char *result = file_of(planner, source, is_compiled ? ".o" : ".i");
    words_add(arena, &words, is_compiled ? "-c" : "-E", "-o", result, source->path);
    add_command(planner, STAGE_COMPILE, words);
    return result;
}

static bool can_be_read_only_once(const char *input) {
    struct stat status;
    return string_equals(input, "-") || (stat(input, &status) == 0 && S_ISFIFO(status.st_mode));
}

static bool needs_mending(Arena *arena, const char *path) {
    Error unused; // The compiler will say why.
    Bytes contents;
    contents.start = file_read(arena, path, &contents.size, &unused);
    return contents.start && mend_is_needed_for_host(contents);
}

// Returns the scratch file that the source becomes.
static const char *plan_source(Planner *planner, const char *input) {
    const Build *build = planner->build;
    Arena *arena = planner->arena;
    Source source = {input, input, .language = build_language(build, input)};
    // The name keeps the source's, since it shows in an archive and in the linker's messages.
    source.stem = scratch_file(planner, string_format(arena, "%u-%s", ++planner->source_count,
                                                      path_with_suffix(arena, input, "")));
    if (can_be_read_only_once(input)) {
        source.path = string_equals(input, "-") ? scratch_file(planner, "stdin")
                                                : file_of(planner, &source, ".input");
        add_step(planner, STAGE_PREPARE, STEP_COPY, source.path, input);
    }
    const char *result;
    if (source.language == LANGUAGE_PTX) {
        result = file_of(planner, &source, ".ptx");
        add_step(planner, STAGE_PREPARE, STEP_COPY, result, source.path);
        return result;
    }
    if (source.language == LANGUAGE_CUDA) {
        result = build->goal <= GOAL_PREPROCESSED ? plan_preprocessing(planner, &source)
                                                  : plan_cuda(planner, &source);
    } else if (source.language != LANGUAGE_ASSEMBLY && build->goal >= GOAL_OBJECT &&
               needs_mending(arena, source.path)) {
        // The host compiler cannot read it, or perhaps its headers.
        StringList outputs = {0};
        words_add(arena, &outputs, "--output", result = file_of(planner, &source, ".o"));
        add_pass(planner, &source, "plain", SIDE_HOST, &outputs);
    } else {
        result = plan_host_source(planner, &source);
    }
    words_append(arena, &planner->plan.traces, &source.traces);
    if (!wants_rule(planner)) return result;
    const char *rule = file_of(planner, &source, ".d");
    if (source.traces.count) {
        Step *step = new_step(planner, STAGE_ASSEMBLE, STEP_RULE, rule);
        words_add(arena, &step->inputs, rule_target(planner, &source), source.path);
        words_append(arena, &step->inputs, &source.traces);
    }
    publish(planner, rule, rule_output(planner, &source));
    return result;
}

static const char *plan_device_link(Planner *planner, const StringList *inputs) {
    const char *units = scratch_file(planner, "units"),
               *object = scratch_file(planner, "device-link.o"),
               *ptx = scratch_file(planner, "device-link.ptx");
    new_step(planner, STAGE_GATHER, STEP_GATHER, units)->inputs = *inputs;
    Step *step = new_step(planner, STAGE_DEVICE_LINK, STEP_COMMAND, object);
    words_add(planner->arena, &step->inputs, toolkit_path(planner->build, "libexec/heddle-clang"),
              "link", "--output", object, "--ptx", ptx, "--", units);
    step->only_with = units;
    plan_debug_code(planner, object, ptx);
    return object;
}

static void plan_link(Planner *planner, StringList inputs) {
    const Build *build = planner->build;
    const char *result = scratch_file(planner, "output");
    if (build->goal == GOAL_DEVICE_LINK) {
        result = plan_device_link(planner, &inputs);
    } else if (build->goal == GOAL_LIBRARY) {
        add_command(planner, STAGE_LINK, command_for_archive(build, &inputs, result));
    } else {
        StringList all = {0};
        if (!build->is_whole && !given(planner, OPTION_NO_DEVICE_LINK))
            words_add(planner->arena, &all, plan_device_link(planner, &inputs));
        words_append(planner->arena, &all, &inputs);
        if (planner->traces_inputs) {
            const char *rule = scratch_file(planner, "link.d");
            words_add(planner->arena, &all, "-Xlinker",
                      string_format(planner->arena, "--dependency-file=%s", rule));
            words_add(planner->arena, &planner->plan.rules, rule);
        }
        add_command(planner, STAGE_LINK, command_for_link(build, &all, result));
    }
    publish(planner, result, build_output(build, NULL));
}

Plan plan_make(const Build *build, const char *scratch, bool traces_inputs) {
    Planner planner = {build, build->arena, scratch, .traces_inputs = traces_inputs};
    StringList link_inputs = {0};
    LIST_EACH (input, &build->options.link_order) {
        bool is_option = **input == '-' && (*input)[1];
        if (is_option || build_language(build, *input) == LANGUAGE_BINARY) {
            words_add(build->arena, &link_inputs, *input);
            continue;
        }
        const char *result = plan_source(&planner, *input);
        words_add(build->arena, &link_inputs, result);
        if (build->goal > GOAL_DEPENDENCIES && build->goal <= GOAL_OBJECT)
            publish(&planner, result, build_output(build, *input));
    }
    if (build->goal > GOAL_OBJECT) plan_link(&planner, link_inputs);
    return planner.plan;
}

const char *plan_describe(const Build *build, const Plan *plan) {
#define STEP_NAME(kind, name) name,
    static const char *const names[] = {STEP_KINDS(STEP_NAME)};
    Arena *arena = build->arena;
    // CMake's CMakeNVCCParseImplicitInfo reads these lines, which nvcc does not document. It takes
    // the default architecture from "-arch compute_", and as the link the last command that holds
    // the exact text of LIBRARIES.
    StringList libraries = {0};
    words_add(arena, &libraries, string_format(arena, "-L%s", toolkit_path(build, "lib64")));
    Text text = {.arena = arena};
    text_format(&text,
                "#$ _HERE_=%s/bin\n#$ TOP=%s\n#$ NVVMIR_LIBRARY_DIR=%s/nvvm/libdevice\n"
                "#$ PATH=%s/bin:%s\n#$ INCLUDES=\"-I%s/include\"\n#$ LIBRARIES=%s\n"
                "#$ ARCHITECTURE=-arch compute_%u\n",
                build->toolkit, build->toolkit, build->toolkit, build->toolkit,
                getenv("PATH") ? getenv("PATH") : "", build->toolkit, words_join(arena, &libraries),
                build->architecture.number);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        LIST_EACH (step, &plan->steps) {
            if (step->stage != stage) continue;
            const char *inputs = words_join(arena, &step->inputs);
            if (step->kind == STEP_COMMAND)
                text_format(&text, "#$ %s\n", inputs);
            else
                text_format(&text, "#$ -- %s %s%s%s\n", names[step->kind], inputs,
                            step->output ? " > " : "", step->output ? step->output : "");
        }
    }
    return text_string(&text);
}
