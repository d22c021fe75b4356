#include "compiler/commands.h"

#include "base/file.h"
#include "compiler/words.h"

#include <string.h>

// Never run: Clang finds its own headers from this path.
static const char clang_command[] = LLVM_BIN_DIR "/clang";

const char *toolkit_path(const Build *build, const char *relative) {
    return string_format(build->arena, "%s/%s", build->toolkit, relative);
}

static const char *when(const Build *build, OptionId id, const char *word) {
    return option_given(&build->options, id) ? word : NULL;
}

static const char *with_value(const Build *build, OptionId id, const char *prefix) {
    const char *value = option_value(&build->options, id, NULL);
    return value ? string_format(build->arena, "%s%s", prefix, value) : NULL;
}

static bool is_fast(const Build *build) { return option_given(&build->options, OPTION_FAST_MATH); }

static bool is_unoptimized(const Build *build) {
    return option_given(&build->options, OPTION_DEVICE_DEBUG) &&
           !option_given(&build->options, OPTION_DEVICE_OPTIMIZE);
}

static bool has_host_option(const Build *build, const char *prefixes) {
    LIST_EACH (word, &build->options.values[OPTION_HOST_OPTIONS]) {
        if (word_starts_with_any(*word, prefixes)) return true;
    }
    return false;
}

StringList command_for_pass(const Build *build, const char *mode, Side side, const char *source) {
    Arena *arena = build->arena;
    const Options *options = &build->options;
    StringList words = {0};
    words_add(arena, &words, toolkit_path(build, "libexec/heddle-clang"), mode, "--toolkit",
              build->toolkit, "--source", source, build->is_whole ? "--whole" : NULL,
              build->is_relocatable ? "--relocatable" : NULL,
              when(build, OPTION_NO_PREFIX, "--no_prefix"));
    if (side == SIDE_HOST) return words;
    bool is_precise = option_is_true(options, OPTION_PRECISE_DIVISION, !is_fast(build));
    words_add(arena, &words, "--architecture", architecture_name(arena, build->architecture),
              is_unoptimized(build) ? "--unoptimized" : NULL,
              is_precise       ? NULL
              : is_fast(build) ? "--approximate_division"
                               : "--relax_division",
              option_is_true(options, OPTION_PRECISE_ROOT, !is_fast(build)) ? NULL
                                                                            : "--approximate_roots",
              when(build, OPTION_RESTRICT, "--restrict_pointers"),
              when(build, OPTION_DEVICE_CHECK, "--faithful"),
              with_value(build, OPTION_MOST_REGISTERS, "--most_registers="));
    return words;
}

// What every compiler gets, for every language.
static void add_common(const Build *build, StringList *words, Language language) {
    Arena *arena = build->arena;
    const Options *options = &build->options;
    words_add(arena, words, "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=" CUDA_MAJOR,
              "-D__CUDACC_VER_MINOR__=" CUDA_MINOR, "-D__CUDACC_VER_BUILD__=" CUDA_BUILD,
              "-D__CUDA_API_VER_MAJOR__=" CUDA_MAJOR, "-D__CUDA_API_VER_MINOR__=" CUDA_MINOR,
              option_includes(options, OPTION_DEFAULT_STREAM, "per-thread")
                  ? "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"
                  : NULL);
    words_add_joined(arena, words, "-D", &options->values[OPTION_DEFINE]);
    words_add_joined(arena, words, "-U", &options->values[OPTION_UNDEFINE]);
    words_add_joined(arena, words, "-I", &options->values[OPTION_INCLUDE_PATH]);
    // Ahead of the user's system folders, which may name NVIDIA's toolkit.
    words_add(arena, words, "-isystem", toolkit_path(build, "include"));
    LIST_EACH (folder, &options->values[OPTION_SYSTEM_INCLUDE])
        words_add(arena, words, "-isystem", *folder);
    LIST_EACH (file, &options->values[OPTION_PRE_INCLUDE])
        words_add(arena, words, "-include", *file);
    words_add(arena, words, when(build, OPTION_NO_WARNINGS, "-w"),
              when(build, OPTION_NO_DEPRECATED, "-Wno-deprecated-declarations"),
              build->uses_color ? "-fdiagnostics-color=always" : NULL,
              option_includes(options, OPTION_WARNINGS_AS_ERRORS, "all-warnings") ? "-Werror"
                                                                                  : NULL,
              option_includes(options, OPTION_WARNINGS_AS_ERRORS, "deprecated-declarations")
                  ? "-Werror=deprecated-declarations"
                  : NULL);
    if (language != LANGUAGE_CUDA && language != LANGUAGE_CXX) return;
    const char *standard = option_value(options, OPTION_STANDARD, "c++17");
    if (language == LANGUAGE_CUDA && string_equals(standard, "c++03")) standard = "c++11";
    words_add(arena, words, string_format(arena, "-std=gnu%s", strchr(standard, '+')),
              when(build, OPTION_NO_EXCEPTIONS, "-fno-exceptions"),
              when(build, OPTION_WARN_REORDER, "-Wreorder"),
              option_includes(options, OPTION_WARNINGS_AS_ERRORS, "reorder") ? "-Werror=reorder"
                                                                             : NULL,
              with_value(build, OPTION_TEMPLATE_DEPTH, "-ftemplate-depth="),
              with_value(build, OPTION_BACKTRACE_LIMIT, "-ftemplate-backtrace-limit="));
}

static void add_host_code_options(const Build *build, StringList *words) {
    words_add(build->arena, words,
              option_includes(&build->options, OPTION_OPTIMIZE, "4")
                  ? "-O3"
                  : with_value(build, OPTION_OPTIMIZE, "-O"),
              when(build, OPTION_DEBUG, "-g"), when(build, OPTION_PROFILE, "-pg"),
              when(build, OPTION_SHARED, "-fPIC"));
}

// The device pass takes the host options that change how the source reads, and no others.
static void add_host_options_for_clang(const Build *build, StringList *words, Side side) {
    static const char shared[] =
        "-D -U -I -i -std= -W -w -m -dD -dM -P -pthread -pedantic --sysroot -fexceptions "
        "-fno-exceptions -frtti -fno-rtti -fsigned- -funsigned- -fshort- -fms- -fchar8_t "
        "-fno-char8_t -fno-strict- -fwrapv -fpack-struct -ffile-prefix-map -fmacro-prefix-map "
        "-fdebug-prefix-map -ftemplate- -fconstexpr- -fdiagnostics- -fno-diagnostics- "
        "-fno-operator-names -stdlib=";
    // Objects hold machine code, so that any linker takes them.
    static const char for_the_link[] = "-Wl, -l -L -shared -static -rdynamic -flto -fuse-ld= "
                                       "-ffat-lto -fno-fat-lto -fuse-linker-plugin";
    bool is_taken = true;
    LIST_EACH (word, &build->options.values[OPTION_HOST_OPTIONS]) {
        // A word with no dash is the value of the option before it.
        if (**word == '-')
            is_taken = !word_starts_with_any(*word, for_the_link) &&
                       (side == SIDE_HOST || word_starts_with_any(*word, shared));
        if (is_taken) words_add(build->arena, words, *word);
    }
    if (option_includes(&build->options, OPTION_HOST_OPTIONS, "-fopenmp") ||
        has_host_option(build, "-fopenmp="))
        words_add(build->arena, words,
                  side == SIDE_DEVICE ? "-D_OPENMP=201511" : "-fopenmp-version=45");
}

static void add_device_options(const Build *build, StringList *words) {
    Arena *arena = build->arena;
    const Options *options = &build->options;
    // What can be run always has lines, so that Heddle's tools can name them. They change no
    // instruction.
    bool has_lines = build->goal > GOAL_PTX || option_given(options, OPTION_LINE_INFO) ||
                     option_given(options, OPTION_DEVICE_DEBUG) ||
                     option_given(options, OPTION_DEVICE_CHECK);
    words_add(arena, words, "--cuda-device-only", "-U__CUDA_ARCH__",
              string_format(arena, "-D__CUDA_ARCH__=%u0", build->architecture.number),
              "-DCUDA_DOUBLE_MATH_FUNCTIONS", "-fcomplex-arithmetic=improved", "-fno-finite-loops",
              option_is_true(options, OPTION_FUSE, true) ? "-ffp-contract=fast-honor-pragmas"
                                                         : "-ffp-contract=off");
    if (is_unoptimized(build))
        words_add(arena, words, "-O0", "-g", "-Xclang", "-debug-info-kind=standalone");
    else
        words_add(arena, words, "-O3", has_lines ? "-gline-directives-only" : NULL);
    if (option_is_true(options, OPTION_FLUSH, is_fast(build)))
        words_add(arena, words, "-fgpu-flush-denormals-to-zero", "-D__CUDA_FTZ=1");
}

void command_add_clang(const Build *build, StringList *words, Side side, const char *source) {
    Arena *arena = build->arena;
    // Clang refuses a built-in function that the architecture lacks. Let it take all that the CPU
    // device has; the PTX names a later architecture only if it must.
    Architecture features = build->architecture;
    if (features.number < ARCHITECTURE_CPU) features.number = ARCHITECTURE_CPU;
    // With no toolkit to read a version from, Clang would launch kernels as CUDA 9 did.
    words_add(arena, words, "--", clang_command, "-x", "cuda", "-S", "-nocudainc", "-nocudalib",
              "--cuda-path=/nonexistent", "--rocm-path=/nonexistent",
              string_format(arena, "--cuda-gpu-arch=%s", architecture_name(arena, features)),
              string_format(arena, "--cuda-feature=%s", architecture_ptx_feature(arena, features)),
              "-Xclang", string_format(arena, "-target-sdk-version=%s.%s", CUDA_MAJOR, CUDA_MINOR));
    // clang/host.c needs the offloading entries that only these make. Clang's own id for a file is
    // a digest of its path, and the unit's takes its place.
    words_add(arena, words, "-fgpu-rdc", "--offload-new-driver", "-cuid=heddle");
    words_append(arena, words, &build->host_headers);

    // nvcc's dialect; see also clang/dialect.cpp.
    words_add(arena, words, "-fgpu-defer-diag", "-D__shared__=__attribute__((heddle_shared))",
              "-Wno-register", "-Wno-c++11-narrowing", "-Wno-reserved-user-defined-literal",
              "-Wno-unknown-warning-option", "-Wno-invalid-source-encoding",
              "-Wno-undefined-inline", "-Wno-vla-cxx-extension", "-Wno-writable-strings",
              "-Wno-unknown-pragmas", "-Wno-cuda-compat", "-Wno-hip-only", "-Wno-invalid-constexpr",
              "-Wno-error=return-mismatch");
    // Clang would take a missing return, or an argument that is not yet set (as in the lanes that
    // only receive from a shuffle), as proof that the code is never reached.
    words_add(arena, words, "-fno-strict-return", "-Xclang", "-no-enable-noundef-analysis");
    // Clang gives these unasked, and neither nvcc nor GCC does.
    words_add(arena, words, "-Wno-shift-op-parentheses", "-Wno-parentheses", "-Wno-switch",
              "-Wno-null-conversion", "-Wno-duplicate-decl-specifier",
              "-Wno-implicit-const-int-float-conversion", "-Wno-pass-failed", "-Wno-absolute-value",
              "-Wno-literal-conversion", "-Wno-nontrivial-memcall", "-Wno-c99-designator",
              "-Wno-empty-body");
    // Clang takes its stack for 8 MB, and heddle-clang gives it far more.
    words_add(arena, words, "-Wno-stack-exhausted");
    words_add(arena, words, "-D__CUDACC__", "-U__CUDA_ARCH_LIST__",
              string_format(arena, "-D__CUDA_ARCH_LIST__=%u0", build->architecture.number),
              "-D__nv_is_extended_device_lambda_closure_type(type)=false",
              "-D__nv_is_extended_host_device_lambda_closure_type(type)=false",
              "-D__nv_is_extended_device_lambda_with_preserved_return_type(type)=false",
              build->is_relocatable ? "-D__CUDACC_RDC__" : "-U__CLANG_RDC__",
              when(build, OPTION_DEVICE_DEBUG, "-D__CUDACC_DEBUG__"),
              when(build, OPTION_EXTENDED_LAMBDA, "-D__CUDACC_EXTENDED_LAMBDA__"),
              when(build, OPTION_RELAXED_CONSTEXPR, "-D__CUDACC_RELAXED_CONSTEXPR__"),
              when(build, OPTION_FAST_MATH, "-D__USE_FAST_MATH__"),
              option_is_true(&build->options, OPTION_BRIEF, false) ? "-fno-caret-diagnostics"
                                                                   : NULL,
              "-include", toolkit_path(build, "include/cuda_runtime.h"));
    add_common(build, words, LANGUAGE_CUDA);
    if (side == SIDE_DEVICE) {
        add_device_options(build, words);
    } else {
        // Host code in .cu files has only ever met GCC and MSVC, where a hash or random generator
        // that overflows an int usually wraps.
        words_add(arena, words, "--cuda-host-only", "-fwrapv");
        add_host_code_options(build, words);
    }
    add_host_options_for_clang(build, words, side);
    if (build->goal == GOAL_PREPROCESSED && option_given(&build->options, OPTION_VERBOSE))
        words_add(arena, words, "-Xclang", "-v");
    words_add(arena, words, source);
}

void command_add_plain_clang(const Build *build, StringList *words, Language language,
                             const char *source) {
    words_add(build->arena, words, "--", clang_command, "-x", language == LANGUAGE_C ? "c" : "c++",
              "-S");
    words_append(build->arena, words, &build->host_headers);
    add_common(build, words, language);
    add_host_code_options(build, words);
    add_host_options_for_clang(build, words, SIDE_HOST);
    words_add(build->arena, words, source);
}

StringList command_for_host_compiler(const Build *build, Language language) {
    StringList words = {0};
    words_add(build->arena, &words, build->host_compiler, "-x",
              language == LANGUAGE_C     ? "c"
              : language == LANGUAGE_CXX ? "c++"
                                         : "assembler-with-cpp");
    add_common(build, &words, language);
    add_host_code_options(build, &words);
    words_append(build->arena, &words, &build->options.values[OPTION_HOST_OPTIONS]);
    return words;
}

StringList command_for_link(const Build *build, const StringList *inputs, const char *output) {
    Arena *arena = build->arena;
    const Options *options = &build->options;
    bool is_partial = option_given(options, OPTION_RELOCATABLE_LINK);
    StringList words = {0};
    words_add(arena, &words, build->host_compiler, is_partial ? "-r" : NULL,
              when(build, OPTION_SHARED, "-shared"), when(build, OPTION_PROFILE, "-pg"));
    // lld takes a third of the time, but cannot read GCC's link-time code, and takes a percent sign
    // in the output's folder for a digit to be chosen at random.
    if (!has_host_option(build, "-flto -fuse-ld=") && !strchr(output, '%') &&
        file_exists(LLVM_BIN_DIR "/ld.lld"))
        words_add(arena, &words, "-B" LLVM_BIN_DIR, "-fuse-ld=lld");
    words_append(arena, &words, &options->values[OPTION_HOST_OPTIONS]);
    // Ours comes first, so that a folder of NVIDIA's in a project's Makefile does no harm.
    words_add(arena, &words, string_format(arena, "-L%s", toolkit_path(build, "lib64")));
    words_add_joined(arena, &words, "-L", &options->values[OPTION_LIBRARY_PATH]);
    words_add(arena, &words, "-o", output, "-Wl,--start-group");
    words_append(arena, &words, inputs);
    words_add(arena, &words, "-Wl,--end-group");
    if (is_partial) return words;
    if (!option_includes(options, OPTION_CUDART, "none"))
        words_add(arena, &words, "-lcudart_static");
    if (!strstr(path_name(build->host_compiler), "++")) words_add(arena, &words, "-lstdc++", "-lm");
    return words;
}

StringList command_for_archive(const Build *build, const StringList *inputs, const char *output) {
    StringList words = {0};
    words_add(build->arena, &words, option_value(&build->options, OPTION_ARCHIVER, "ar"), "-qcs");
    words_append(build->arena, &words, &build->options.values[OPTION_ARCHIVE_OPTIONS]);
    words_add(build->arena, &words, output);
    LIST_EACH (input, inputs) {
        if (**input != '-') words_add(build->arena, &words, *input);
    }
    return words;
}
