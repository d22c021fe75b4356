#include "compiler/build.h"

#include "base/file.h"
#include "base/process.h"
#include "compiler/words.h"

#include <cuda.h>
#include <string.h>

// When several are given, the first here wins.
static const struct {
    OptionId option;
    Goal goal;
    const char *suffix;
} goals[] = {
    {OPTION_M, GOAL_DEPENDENCIES, NULL},
    {OPTION_MM, GOAL_DEPENDENCIES, NULL},
    {OPTION_PREPROCESS, GOAL_PREPROCESSED, NULL},
    {OPTION_CUDA, GOAL_PREPROCESSED, ".cu.cpp.ii"},
    {OPTION_PTX, GOAL_PTX, ".ptx"},
    {OPTION_CUBIN, GOAL_MODULE, ".cubin"},
    {OPTION_FATBIN, GOAL_MODULE, ".fatbin"},
    {OPTION_DEVICE_LINK, GOAL_DEVICE_LINK, "_dlink.o"},
    {OPTION_COMPILE, GOAL_OBJECT, ".o"},
    {OPTION_DEVICE_C, GOAL_OBJECT, ".o"},
    {OPTION_DEVICE_W, GOAL_OBJECT, ".o"},
    {OPTION_LIB, GOAL_LIBRARY, ".a"},
    {OPTION_LINK, GOAL_PROGRAM, ".out"},
};

static size_t find_goal(const Options *options) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(goals) && !option_given(options, goals[i].option)) i++;
    return i;
}

const char *path_with_suffix(Arena *arena, const char *path, const char *suffix) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return string_format(arena, "%.*s%s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name,
                         suffix);
}

const char *build_output(const Build *build, const char *source) {
    const char *suffix = goals[find_goal(&build->options)].suffix;
    const char *named = option_value(&build->options, OPTION_OUTPUT, suffix ? NULL : "-");
    if (named) return named;
    const char *name = path_with_suffix(build->arena, source ? source : "a", suffix);
    const char *folder = option_value(&build->options, OPTION_OUTPUT_FOLDER, NULL);
    return folder ? string_format(build->arena, "%s/%s", folder, name) : name;
}

bool path_is_object(const char *path) {
    return string_ends_with(path, ".o") || string_ends_with(path, ".obj") ||
           string_ends_with(path, ".a") || string_ends_with(path, ".so");
}

Language build_language(const Build *build, const char *input) {
    static const struct {
        const char *name;
        Language language;
    } suffixes[] = {
        {"cu", LANGUAGE_CUDA},    {"CU", LANGUAGE_CUDA}, {"c", LANGUAGE_C},
        {"cpp", LANGUAGE_CXX},    {"cc", LANGUAGE_CXX},  {"cxx", LANGUAGE_CXX},
        {"c++", LANGUAGE_CXX},    {"C", LANGUAGE_CXX},   {"s", LANGUAGE_ASSEMBLY},
        {"S", LANGUAGE_ASSEMBLY}, {"ptx", LANGUAGE_PTX},
    };
    const char *dot = strrchr(path_name(input), '.');
    if (path_is_object(input)) return LANGUAGE_BINARY;
    const char *name = option_value(&build->options, OPTION_LANGUAGE, dot ? dot + 1 : "");
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (string_equals(name, suffixes[i].name)) return suffixes[i].language;
    return LANGUAGE_BINARY;
}

static Architecture native_architecture(void) {
    int major, minor;
    if (cuInit(0) != CUDA_SUCCESS ||
        cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0) ||
        cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0))
        return (Architecture){.number = ARCHITECTURE_CPU};
    // A GPU that is newer than our table runs the PTX of the last one in it.
    Architecture best = {.number = ARCHITECTURE_DEFAULT};
    for (size_t i = 0; architecture_number(i); i++)
        if (architecture_number(i) <= (unsigned)(10 * major + minor))
            best.number = architecture_number(i);
    return best;
}

// One PTX serves for all the architectures named. It should suit the CPU device if any of them
// does.
static bool is_better(Architecture candidate, Architecture best) {
    if (!best.number) return true;
    if (candidate.number == best.number) return !candidate.variant;
    if (best.number > ARCHITECTURE_CPU) return candidate.number < best.number;
    return candidate.number > best.number && candidate.number <= ARCHITECTURE_CPU;
}

static bool choose_architecture(Build *build, Error *error) {
    StringList names = {0};
    words_add(build->arena, &names, option_value(&build->options, OPTION_ARCHITECTURE, NULL));
    LIST_EACH (specification, &build->options.values[OPTION_GENERATE_CODE]) {
        const char *name = strstr(*specification, "arch=");
        if (!name)
            return error_set(error, "-gencode takes the form arch=compute_80,code=sm_80, not '%s'",
                             *specification);
        // One option may hold several, with commas between.
        for (; name; name = strstr(name, "arch=")) {
            name += strlen("arch=");
            name += strspn(name, "\\\"");
            words_add(build->arena, &names,
                      string_slice(build->arena, name, strcspn(name, ",\\\"")));
        }
    }
    if (!names.count) words_append(build->arena, &names, &build->options.values[OPTION_CODE]);
    LIST_EACH (name, &names) {
        Architecture named = {.number = ARCHITECTURE_DEFAULT};
        if (string_equals(*name, "native"))
            named = native_architecture();
        else if (!string_equals(*name, "all") && !string_equals(*name, "all-major") &&
                 !architecture_parse(*name, &named))
            return error_set(error, "unknown GPU architecture '%s'; --list-gpu-code lists them",
                             *name);
        if (is_better(named, build->architecture)) build->architecture = named;
    }
    if (!names.count) build->architecture.number = ARCHITECTURE_DEFAULT;
    return true;
}

static bool choose_host_compiler(Build *build, Error *error) {
    const char *named = option_value(&build->options, OPTION_HOST_COMPILER, NULL);
    build->host_compiler = named ? named : "g++";
    if (!named) return true;
    if (file_exists(string_format(build->arena, "%s/.", named)))
        build->host_compiler = string_format(build->arena, "%s/g++", named);
    return program_find(build->arena, build->host_compiler) ||
           error_set(error, "cannot find the host compiler '%s' that -ccbin names",
                     build->host_compiler);
}

// Returns NULL if the host compiler does not answer.
static const ProcessResult *ask_host_compiler(const Build *build, const char *question) {
    StringList words = {0};
    words_add(build->arena, &words, build->host_compiler);
    words_split(build->arena, &words, question);
    Command command = {words_terminated(build->arena, &words), .capture_output = true,
                       .capture_errors = true};
    ProcessResult *result = NEW(build->arena, ProcessResult);
    Error unused;
    return process_run(build->arena, &command, result, &unused) && !result->status ? result : NULL;
}

static void find_host_headers(Build *build) {
    Arena *arena = build->arena;
    // conda's Clang comes with settings that choose conda's C library.
    words_add(arena, &build->host_headers, "--no-default-config");
    const ProcessResult *answer = ask_host_compiler(build, "-print-libgcc-file-name");
    const char *folder = answer ? path_folder(arena, answer->output) : NULL;
    // GCC's own folder comes last, for the headers that Clang lacks, such as omp.h.
    if (folder && file_exists(string_format(arena, "%s/crtbegin.o", folder)))
        words_add(arena, &build->host_headers, string_format(arena, "--gcc-install-dir=%s", folder),
                  string_format(arena, "-idirafter%s/include", folder));
    // A compiler from outside the system may bring its own C library.
    if (folder && !string_starts_with(folder, "/usr/lib") &&
        (answer = ask_host_compiler(build, "-print-sysroot")) && *answer->output == '/')
        words_add(arena, &build->host_headers,
                  string_format(arena, "--sysroot=%.*s", (int)strcspn(answer->output, "\n"),
                                answer->output));

    // A wrapper such as mpicxx adds folders of its own.
    if (!string_starts_with(path_name(build->host_compiler), "mpi")) return;
    answer = ask_host_compiler(build, "-show");
    StringList words = {0};
    if (answer) words_split(arena, &words, answer->output);
    LIST_EACH (word, &words) {
        if (word_starts_with_any(*word, "-I -D")) words_add(arena, &build->host_headers, *word);
    }
}

static bool is_same_file(Arena *arena, const char *a, const char *b) {
    const char *resolved = path_resolve(arena, a), *other = path_resolve(arena, b);
    return resolved && other && string_equals(resolved, other) &&
           !string_starts_with(resolved, "/dev/");
}

static bool check_input(const Build *build, const char *input, Error *error) {
    Language language = build_language(build, input);
    if (string_equals(input, "-"))
        return language != LANGUAGE_BINARY ||
               error_set(error, "standard input needs a language, such as -x cu");
    if (!file_exists(input)) return error_set_system(error, "cannot read '%s'", input);
    if (string_ends_with(input, ".cuh") && language == LANGUAGE_BINARY)
        return error_set(error, "'%s' is a header; to compile it all the same, add -x cu", input);
    if (language == LANGUAGE_PTX && build->goal != GOAL_MODULE)
        return error_set(error,
                         "'%s' is PTX, which only -cubin and -fatbin take; a program can "
                         "load it with cuModuleLoad",
                         input);
    if (language != LANGUAGE_CUDA && language != LANGUAGE_PTX &&
        (build->goal == GOAL_PTX || build->goal == GOAL_MODULE))
        return error_set(error, "'%s' has no device code; if it is CUDA, add -x cu", input);
    if (is_same_file(build->arena, input,
                     build_output(build, build->goal <= GOAL_OBJECT ? input : NULL)))
        return error_set(error, "the output would overwrite the input '%s'", input);
    return true;
}

bool build_settle(Build *build, Error *error) {
    const Options *options = &build->options;
    build->goal = goals[find_goal(options)].goal;
    build->is_relocatable =
        option_is_true(options, OPTION_RELOCATABLE, option_given(options, OPTION_DEVICE_C));
    if (!choose_architecture(build, error) || !choose_host_compiler(build, error)) return false;
    if (!options->inputs.count &&
        !(build->goal > GOAL_OBJECT && option_given(options, OPTION_LIBRARY)))
        return error_set(error, "no input files; --help shows the options");
    if (build->goal == GOAL_MODULE && option_given(options, OPTION_DEVICE_LINK))
        return error_set(error, "-dlink makes only objects, not modules");

    if (build->goal == GOAL_PROGRAM &&
        (option_includes(options, OPTION_HOST_OPTIONS, "-static") ||
         option_includes(options, OPTION_HOST_OPTIONS, "-static-pie")))
        return error_set(error,
                         "a program cannot be linked with -static, since it loads its driver "
                         "at run time; the CUDA runtime is static anyway");

    size_t cuda_sources = 0, binaries = 0;
    LIST_EACH (input, &options->inputs) {
        if (!check_input(build, *input, error)) return false;
        cuda_sources += build_language(build, *input) == LANGUAGE_CUDA;
        binaries += build_language(build, *input) == LANGUAGE_BINARY;
    }
    if (build->goal <= GOAL_OBJECT && binaries == options->inputs.count)
        return error_set(error, "none of the inputs is a source file; -x names their language");
    if (build->goal <= GOAL_OBJECT && build->goal > GOAL_DEPENDENCIES &&
        options->inputs.count - binaries > 1 && option_given(options, OPTION_OUTPUT))
        return error_set(error, "-o names one output, but each of the sources makes its own");

    if (build->goal == GOAL_PTX || build->goal == GOAL_MODULE)
        build->is_whole = !build->is_relocatable && !option_given(options, OPTION_KEEP_FUNCTIONS);
    else if (build->goal == GOAL_PROGRAM)
        build->is_whole = cuda_sources == 1 && !binaries &&
                          !option_given(options, OPTION_LIBRARY_PATH) &&
                          !option_given(options, OPTION_RELOCATABLE_LINK) &&
                          !option_given(options, OPTION_SHARED);
    if (cuda_sources) find_host_headers(build);
    return true;
}
