#include "compiler/compiler.h"

#include "base/cache.h"
#include "base/file.h"
#include "base/scratch.h"
#include "compiler/commands.h"
#include "compiler/plan.h"
#include "compiler/rule.h"
#include "compiler/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OLDEST_LISTED_ARCHITECTURE = 50 };

// Build systems match the first line's start, and the fourth line.
static const char version[] =
    "nvcc: NVIDIA (R) Cuda compiler driver's command line, as Heddle implements it\n"
    "This is Heddle " HEDDLE_VERSION ", which is not made by NVIDIA\n"
    "Built on Clang " LLVM_VERSION "\n"
    "Cuda compilation tools, release " CUDA_MAJOR "." CUDA_MINOR ", V" CUDA_MAJOR "." CUDA_MINOR
    "." CUDA_BUILD "\n";

// Returns whether the command only asked a question.
static bool answer_question(Arena *arena, const Options *options) {
    bool lists_codes = option_given(options, OPTION_LIST_CODES);
    if (option_given(options, OPTION_HELP)) {
        fputs(options_help(arena), stdout);
    } else if (option_given(options, OPTION_REFERENCE)) {
        fputs(options_reference(arena), stdout);
    } else if (option_given(options, OPTION_VERSION)) {
        fputs(version, stdout);
    } else if (lists_codes || option_given(options, OPTION_LIST_ARCHITECTURES)) {
        for (size_t i = 0; architecture_number(i); i++)
            if (architecture_number(i) >= OLDEST_LISTED_ARCHITECTURE)
                printf("%s_%u\n", lists_codes ? "sm" : "compute", architecture_number(i));
    } else {
        return false;
    }
    return true;
}

// GCC does not say where it looked in vain. A header could come to be hidden from any folder of the
// user's, under any ending of its path.
static void observe_hiding_places(const Build *build, const StringList *folders, const char *path,
                                  Trace *trace) {
    enum { MOST_COMPONENTS = 3 };
    const char *ending = path + strlen(path);
    for (int i = 0; i < MOST_COMPONENTS && (ending = memrchr(path, '/', (size_t)(ending - path)));
         i++)
        LIST_EACH (folder, folders)
            trace_observe(trace, OBSERVED_PRESENCE,
                          string_format(build->arena, "%s%s", *folder, ending));
}

static bool trace_inputs(const Build *build, const Plan *plan, const char *scratch, Trace *trace,
                         Error *error) {
    Arena *arena = build->arena;
    LIST_EACH (path, &plan->traces) {
        if (!trace_load(trace, *path)) return error_set(error, "cannot read '%s'", *path);
    }
    StringList folders = {0};
    words_append(arena, &folders, &build->options.values[OPTION_INCLUDE_PATH]);
    words_append(arena, &folders, &build->options.values[OPTION_SYSTEM_INCLUDE]);
    words_append(arena, &folders, &build->options.values[OPTION_LIBRARY_PATH]);
    LIST_EACH (input, &build->options.inputs) {
        if (build_language(build, *input) != LANGUAGE_CUDA)
            words_add(arena, &folders, path_folder(arena, *input));
    }
    LIST_EACH (rule, &plan->rules) {
        const char *text = file_read(arena, *rule, NULL, error);
        if (!text) return false;
        StringList paths = rule_read(arena, text);
        LIST_EACH (path, &paths) {
            if (string_starts_with(*path, scratch)) continue;
            bool is_installed =
                word_starts_with_any(*path, "/usr/include/ /usr/lib/ /lib/ /lib64/") ||
                string_starts_with(*path, build->toolkit);
            trace_observe(trace, is_installed ? OBSERVED_STAMP : OBSERVED_SOURCE, *path);
            observe_hiding_places(build, &folders, *path, trace);
        }
    }
    return true;
}

// `trace` may be NULL.
static bool make(Build *build, Trace *trace, Error *error) {
    const Options *options = &build->options;
    build->uses_color = isatty(STDERR_FILENO) && !getenv("NO_COLOR");
    if (!build_settle(build, error)) {
        // CMake learns where the toolkit is from `nvcc -v` on a file that does not exist.
        if (option_given(options, OPTION_VERBOSE)) fputs(plan_describe(build, &(Plan){0}), stderr);
        return false;
    }
    const char *scratch = scratch_open(build->arena, error);
    if (!scratch) return false;
    Plan plan = plan_make(build, scratch, trace);
    bool is_dry = option_given(options, OPTION_DRY_RUN), is_made = true;
    if (is_dry || option_given(options, OPTION_VERBOSE)) fputs(plan_describe(build, &plan), stderr);
    if (!is_dry && option_given(options, OPTION_CLEAN)) {
        LIST_EACH (step, &plan.steps) {
            if (step->kind == STEP_PUBLISH && !string_starts_with(step->output, "/dev/"))
                unlink(step->output);
        }
    } else if (!is_dry) {
        is_made = plan_execute(build, &plan, error) &&
                  (!trace || trace_inputs(build, &plan, scratch, trace, error));
    }
    scratch_close(scratch);
    return is_made;
}

static bool run_program(const Build *build, const char *program, Error *error) {
    StringList words = {0};
    words_add(build->arena, &words,
              strchr(program, '/') ? program : string_format(build->arena, "./%s", program));
    words_append(build->arena, &words, &build->options.values[OPTION_RUN_ARGUMENTS]);
    return process_replace(build->arena,
                           &(Command){.arguments = words_terminated(build->arena, &words)}, error);
}

// On a Windows drive every file is executable, so the name decides first.
bool compiler_is_program(const char *path) {
    const Build plain = {0};
    return build_language(&plain, path) == LANGUAGE_BINARY && !path_is_object(path) &&
           access(path, X_OK) == 0;
}

int compiler_main(Arena *arena, const char *toolkit, const StringList *arguments) {
    Build build = {arena, .toolkit = toolkit};
    const Options *options = &build.options;
    Error error;
    bool is_done = options_parse(arena, arguments, &build.options, &error);
    if (is_done && answer_question(arena, options)) return EXIT_SUCCESS;
    // Meson runs its test program in this way.
    if (is_done && option_given(options, OPTION_RUN) && options->inputs.count == 1 &&
        compiler_is_program(options->inputs.items[0]))
        is_done = run_program(&build, options->inputs.items[0], &error);
    is_done = is_done && make(&build, NULL, &error);
    if (is_done && build.goal == GOAL_PROGRAM && option_given(options, OPTION_RUN) &&
        !option_given(options, OPTION_DRY_RUN) && !option_given(options, OPTION_CLEAN))
        is_done = run_program(&build, build_output(&build, NULL), &error);
    if (!is_done && *error.message) fprintf(stderr, "heddle: error: %s\n", error.message);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}

// All that decides a program, but for the files in its trace.
static Digest program_key(const Build *build) {
    static const char *const variables[] = {
        "PATH",         "CPATH",           "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
        "LIBRARY_PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH"};
    Digest key = {0};
    digest_add_working_folder(build->arena, &key);
    LIST_EACH (word, &build->options.words) digest_add_string(&key, *word);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        digest_add_string(&key, value ? value : "");
    }
    digest_add_string(&key, build->toolkit);
    digest_add_file_identity(&key, "/proc/self/exe");
    digest_add_file_identity(&key, toolkit_path(build, "libexec/heddle-clang"));
    return key;
}

// A program has the name of its first source, which is what `ps` and a debugger show.
static const char *program_path(const Build *build, const Cache *cache, Digest key,
                                const Trace *trace) {
    return cache_path(
        build->arena, cache, trace_digest(trace, key),
        string_format(build->arena, ".%.64s",
                      path_with_suffix(build->arena, build->options.inputs.items[0], "")));
}

static bool check_runnable(const Options *options, Error *error) {
    static const OptionId others[] = {
        OPTION_OUTPUT,          OPTION_COMPILE, OPTION_DEVICE_C, OPTION_DEVICE_W,
        OPTION_DEVICE_LINK,     OPTION_LIB,     OPTION_SHARED,   OPTION_PTX,
        OPTION_CUBIN,           OPTION_FATBIN,  OPTION_M,        OPTION_MM,
        OPTION_PREPROCESS,      OPTION_CUDA,    OPTION_DRY_RUN,  OPTION_CLEAN,
        OPTION_RELOCATABLE_LINK};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (option_given(options, others[i]))
            return error_set(error, "this command keeps its program in the cache; to name or "
                                    "choose an output, use `heddle cc`");
    return options->inputs.count || error_set(error, "no input files");
}

// The trace's note is the output's checksum.
static const char *output_in(const Cache *cache, Build *build, Trace *trace, Error *error) {
    Arena *arena = build->arena;
    *trace = (Trace){.arena = arena};
    Digest key = program_key(build);
    const char *trace_path = cache_path(arena, cache, key, ".trace");
    const char *checksum = cache_has(trace_path) ? trace_load(trace, trace_path) : NULL;
    if (checksum && trace_holds(trace)) {
        const char *path = program_path(build, cache, key, trace);
        if (cache_has(path) && string_equals(trace_file_checksum(arena, path), checksum))
            return path;
    }
    *trace = (Trace){.arena = arena};
    const char *draft = cache_draft(arena, cache, "");
    words_add(arena, &build->options.values[OPTION_OUTPUT], draft);
    if (!make(build, trace, error)) {
        cache_discard(draft);
        return NULL;
    }
    const char *path = program_path(build, cache, key, trace);
    checksum = trace_file_checksum(arena, draft);
    if (!cache_publish(cache, draft, path, error)) return NULL;
    // Without its trace, the output is merely built again next time.
    trace_save(trace, checksum, trace_path, error);
    return path;
}

// Fills `trace`. If a file in the cache cannot be written, it opens another cache in its place.
static const char *cached_output(Build *build, Cache *cache, Trace *trace, Error *error) {
    Build again = *build;
    const char *path = output_in(cache, build, trace, error);
    if (path || cache->is_substitute || !strstr(error->message, cache->folder)) return path;
    return cache_open_substitute(build->arena, cache, error)
               ? output_in(cache, &again, trace, error)
               : NULL;
}

const char *compiler_cached_program(Arena *arena, const char *toolkit, const StringList *arguments,
                                    Error *error) {
    Build build = {arena, .toolkit = toolkit};
    Cache cache;
    if (!options_parse(arena, arguments, &build.options, error) ||
        !check_runnable(&build.options, error) || !cache_open(arena, &cache, error))
        return NULL;
    return cached_output(&build, &cache, &(Trace){0}, error);
}

bool compiler_device_code(Arena *arena, const char *toolkit, const Options *options,
                          const char *source, Bytes *output, Trace *trace, Error *error) {
    static const OptionId other_outputs[] = {OPTION_OUTPUT,  OPTION_M,          OPTION_MM,
                                             OPTION_MD,      OPTION_MMD,        OPTION_KEEP,
                                             OPTION_CUBIN,   OPTION_FATBIN,     OPTION_CLEAN,
                                             OPTION_DRY_RUN, OPTION_PREPROCESS, OPTION_DEVICE_LINK};
    Build build = {arena, toolkit, .options = *options};
    Options *own = &build.options;
    for (size_t i = 0; i < COUNT_OF(other_outputs); i++)
        own->values[other_outputs[i]] = (StringList){0};
    own->inputs = own->words = (StringList){0};
    words_add(arena, &own->inputs, source);
    own->link_order = own->inputs;
    words_append(arena, &own->words, &options->words);
    // The words are the cache's key, which must differ from that of any program.
    words_add(arena, &own->words, "-ptx", source);
    words_add(arena, &own->values[OPTION_LINE_INFO], "");
    if (!option_given(own, OPTION_COMPILE) && !option_given(own, OPTION_DEVICE_C) &&
        !option_given(own, OPTION_DEVICE_W))
        words_add(arena, &own->values[OPTION_PTX], "");
    Cache cache;
    if (!cache_open(arena, &cache, error)) return false;
    Trace inputs;
    const char *path = cached_output(&build, &cache, &inputs, error);
    output->start = path ? file_read(arena, path, &output->size, error) : NULL;
    cache_close(&cache);
    trace_merge(trace, &inputs);
    return output->start;
}
