// `heddle doctor` tests each part by using it, on the programs in the toolkit's share/doctor. A
// test runs only if those that it builds on have passed, so a fault is reported once, where it
// lies.
#include "base/cache.h"
#include "base/file.h"
#include "base/scratch.h"
#include "cli/cli.h"
#include "compiler/words.h"
#include "driver/loader.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The most lines of a failed command's messages that are shown.
enum { MOST_LINES = 6, MOST_COMMANDS = 2 };

typedef enum Verdict {
    VERDICT_OK,
    // One feature is lost, and the rest of Heddle works.
    VERDICT_WARNING,
    VERDICT_FAILED,
    // The machine has no such thing, and nothing is to be mended.
    VERDICT_NONE,
    VERDICT_SKIPPED,
} Verdict;

typedef struct Doctor {
    Arena *arena;
    const char *toolkit, *scratch;
    // What the running test has to say.
    const char *detail;
} Doctor;

typedef enum PartId {
    PART_TOOLKIT,
    PART_CACHE,
    PART_HOST_COMPILER,
    PART_COMPILER,
    PART_LINKER,
    PART_ASSEMBLER,
    PART_CPU,
    PART_GPU,
    PART_CCCL,
    PART_BLAS,
    PART_DEBUGGER,
    PART_CMAKE,
    PART_OTHER_TOOLKIT,
    PART_COUNT
} PartId;

typedef struct Part {
    const char *name;
    // A bit for each part that must be in order first.
    unsigned needs;
    // What a command's failure means.
    Verdict on_failure;
    // Runs before the commands, which run only if it gives VERDICT_OK.
    Verdict (*examine)(Doctor *doctor);
    // In these, @ stands for the toolkit folder and % for a scratch folder. The first line that the
    // last one prints is the detail, unless the part has one here.
    const char *commands[MOST_COMMANDS], *detail;
    const char *remedy;
} Part;

static Verdict conclude(Doctor *doctor, Verdict verdict, const char *detail) {
    doctor->detail = string_copy(doctor->arena, detail);
    return verdict;
}

static const char *expand(const Doctor *doctor, const char *pattern) {
    Text text = {.arena = doctor->arena};
    for (const char *at = pattern; *at; at++)
        *at == '@'   ? text_add(&text, doctor->toolkit)
        : *at == '%' ? text_add(&text, doctor->scratch)
                     : text_add_bytes(&text, at, 1);
    return text_string(&text);
}

static Verdict examine_toolkit(Doctor *doctor) {
    static const char *const files[] = {"@/bin/nvcc",
                                        "@/include/cuda_runtime.h",
                                        "@/lib64/libcudart_static.a",
                                        "@/lib64/libheddle-runtime.a",
                                        "@/lib64/driver/libcuda.so.1",
                                        "@/libexec/heddle-clang",
                                        "@/libexec/heddle-assembler",
                                        "@/share/doctor/kernel.cu"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (!file_exists(expand(doctor, files[i])))
            return conclude(
                doctor, VERDICT_FAILED,
                string_format(doctor->arena, "%s is missing", expand(doctor, files[i])));
    return conclude(doctor, VERDICT_OK, doctor->toolkit);
}

static Verdict examine_cache(Doctor *doctor) {
    Cache cache;
    Error error;
    if (!cache_open(doctor->arena, &cache, &error))
        return conclude(doctor, VERDICT_FAILED, error.message);
    static const char filler[64 << 10];
    const char *draft = cache_draft(doctor->arena, &cache, "");
    Verdict verdict = conclude(doctor, VERDICT_OK, cache.folder);
    if (!file_write(draft, filler, sizeof filler, 0600, &error))
        verdict = conclude(doctor, VERDICT_FAILED, error.message);
    else if (cache.is_substitute)
        verdict = conclude(doctor, VERDICT_WARNING,
                           string_format(doctor->arena,
                                         "the usual folder is not private or cannot be written, "
                                         "so %s stands in",
                                         cache.folder));
    cache_discard(draft);
    cache_close(&cache);
    return verdict;
}

// A program would pass over a damaged library, and take that of another installation.
static Verdict examine_cpu_driver(Doctor *doctor) {
    if (dlopen(expand(doctor, "@/lib64/" CPU_DRIVER_NAME), RTLD_NOW)) return VERDICT_OK;
    return conclude(doctor, VERDICT_FAILED, dlerror());
}

static Verdict examine_gpu_driver(Doctor *doctor) {
    bool is_present;
    Error error;
    if (driver_open_gpu(&is_present, &error)) return VERDICT_OK;
    return is_present
               ? conclude(doctor, VERDICT_WARNING, error.message)
               : conclude(doctor, VERDICT_NONE, "no NVIDIA driver, so kernels run on the CPU");
}

static Verdict examine_cccl(Doctor *doctor) {
    if (file_exists(expand(doctor, "@/include/thrust"))) return VERDICT_OK;
    return conclude(doctor, VERDICT_WARNING, "Thrust, CUB and libcu++ are not installed");
}

static Verdict examine_other_toolkit(Doctor *doctor) {
    static const char *const files[] = {"/usr/local/lib/libcudart.so",
                                        "/usr/local/include/cuda_runtime.h",
                                        "/usr/include/cuda_runtime.h"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (file_exists(files[i]))
            return conclude(doctor, VERDICT_WARNING,
                            string_format(doctor->arena,
                                          "%s is not Heddle's, and build systems "
                                          "may take it",
                                          files[i]));
    return conclude(doctor, VERDICT_NONE, "none in the system's folders");
}

#define NEEDS(part) (1u << PART_##part)
#define REINSTALL "install Heddle again"

static const Part parts[PART_COUNT] = {
    [PART_TOOLKIT] = {"toolkit", .examine = examine_toolkit,
                      .remedy = REINSTALL "; bin/heddle and lib/heddle must be moved together"},
    [PART_CACHE] = {"cache", .examine = examine_cache,
                    .remedy = "set HEDDLE_CACHE to a folder with room, where no other user can "
                              "write to it or to a folder above it"},
    [PART_HOST_COMPILER] = {"host compiler", NEEDS(TOOLKIT), VERDICT_FAILED,
                            .commands = {"g++ @/share/doctor/host.cpp -o %/host", "%/host"},
                            .remedy =
                                "install GCC and binutils (Debian: apt install g++ binutils)"},
    [PART_COMPILER] = {"compiler", NEEDS(HOST_COMPILER), VERDICT_FAILED,
                       .commands = {"@/bin/nvcc -ptx @/share/doctor/kernel.cu -o %/kernel.ptx"},
                       .detail = "compiles CUDA to PTX",
                       .remedy = "install the Clang 22 that Heddle was built with (Debian: apt "
                                 "install clang-22), or else " REINSTALL},
    [PART_LINKER] = {"linker", NEEDS(COMPILER), VERDICT_FAILED,
                     .commands = {"@/bin/nvcc @/share/doctor/kernel.cu -o %/kernel"},
                     .detail = "links a CUDA program",
                     .remedy = "install lld 22 (Debian: apt install lld-22), or else " REINSTALL},
    [PART_ASSEMBLER] = {"assembler", NEEDS(COMPILER), VERDICT_FAILED,
                        .commands = {"@/libexec/heddle-assembler --kernel sum --block 64,1,1 "
                                     "-o %/kernel.so %/kernel.ptx"},
                        .detail = "translates PTX for this CPU",
                        .remedy = "install LLVM 22 and ld (Debian: apt install libllvm22 "
                                  "binutils), or else " REINSTALL},
    [PART_CPU] = {"CPU device", NEEDS(LINKER) | NEEDS(ASSEMBLER), VERDICT_FAILED,
                  examine_cpu_driver, .commands = {"env HEDDLE_DEVICE=cpu %/kernel"},
                  .remedy = "check the HEDDLE_ variables and that the cache is not on a noexec "
                            "mount, or else " REINSTALL},
    [PART_GPU] = {"GPU", NEEDS(LINKER), VERDICT_WARNING, examine_gpu_driver,
                  .commands = {"env HEDDLE_DEVICE=gpu %/kernel"},
                  .remedy = "see what nvidia-smi says; a driver that was just updated needs a "
                            "reboot. HEDDLE_DEVICE=cpu does without the GPU"},
    [PART_CCCL] = {"CCCL", NEEDS(LINKER), VERDICT_WARNING, examine_cccl,
                   .commands = {"@/bin/nvcc -no-pch @/share/doctor/cccl.cu -o %/cccl", "%/cccl"},
                   .remedy = "run `heddle cccl`, as a user who can write to the toolkit folder"},
    [PART_BLAS] = {"OpenBLAS", NEEDS(CPU), VERDICT_WARNING,
                   .commands = {"@/bin/nvcc @/share/doctor/blas.c -lcublas -o %/blas",
                                "env HEDDLE_DEVICE=cpu %/blas"},
                   .detail = "runs cuBLAS calls",
                   .remedy = "for cuBLAS on the CPU, install OpenBLAS (Debian: apt install "
                             "libopenblas0-pthread)"},
    [PART_DEBUGGER] =
        {"gdb", NEEDS(HOST_COMPILER), VERDICT_WARNING,
         .commands = {"gdb -batch -nx -ex 'python import gdb'",
                      "gdb -batch -nx -return-child-result -ex run %/host"},
         .detail = "runs a program under its control",
         .remedy = "for `heddle debug`, install gdb with Python (Debian: apt install gdb); a "
                   "container must also allow ptrace"},
    [PART_CMAKE] =
        {"CMake", NEEDS(LINKER), VERDICT_WARNING,
         .commands = {"cmake -S @/share/doctor -B %/cmake --toolchain @/toolchain.cmake"},
         .detail = "finds the compiler and the toolkit",
         .remedy = "for CMake projects, install CMake 3.25 or later and make (Debian: "
                   "apt install cmake make)"},
    [PART_OTHER_TOOLKIT] = {"other toolkit", .examine = examine_other_toolkit,
                            .remedy = "build under `heddle exec`, or give CMake --toolchain "
                                      "\"$(heddle root)/toolchain.cmake\""},
};

static bool run(Doctor *doctor, const char *pattern) {
    Arena *arena = doctor->arena;
    StringList words = {0};
    words_split(arena, &words, pattern);
    LIST_EACH (word, &words) *word = expand(doctor, *word);
    // Not left to env, which would take a path with an equals sign for one more setting.
    bool has_setting = string_equals(words.items[0], "env");
    const char *settings[] = {has_setting ? words.items[1] : NULL, NULL};
    Command command = {words_terminated(arena, &words) + (has_setting ? 2 : 0), settings,
                       .capture_output = true, .capture_errors = true};
    ProcessResult result;
    Error error;
    if (!scratch_run_all(arena, &command, 1, 1, &result, &error)) {
        doctor->detail = string_copy(arena, error.message);
        return false;
    }
    if (!result.status)
        doctor->detail = string_slice(arena, result.output, strcspn(result.output, "\n"));
    else if (*result.errors)
        doctor->detail = result.errors;
    else
        doctor->detail = string_format(arena, "%s ended with status %d",
                                       path_name(command.arguments[0]), result.status);
    return !result.status;
}

static Verdict test_part(Doctor *doctor, const Part *part, unsigned working) {
    unsigned lacking = part->needs & ~working;
    if (lacking)
        return conclude(
            doctor, VERDICT_SKIPPED,
            string_format(doctor->arena, "needs the %s", parts[__builtin_ctz(lacking)].name));
    Verdict verdict = part->examine ? part->examine(doctor) : VERDICT_OK;
    if (verdict != VERDICT_OK) return verdict;
    for (size_t i = 0; i < MOST_COMMANDS && part->commands[i]; i++)
        if (!run(doctor, part->commands[i])) return part->on_failure;
    if (part->detail) doctor->detail = part->detail;
    return VERDICT_OK;
}

static void report(const Part *part, Verdict verdict, const char *detail) {
    static const char *const words[] = {[VERDICT_OK] = "ok",
                                        [VERDICT_WARNING] = "warning",
                                        [VERDICT_FAILED] = "FAILED",
                                        [VERDICT_NONE] = "-",
                                        [VERDICT_SKIPPED] = "skipped"};
    int indent = printf("%-8s %-14s ", words[verdict], part->name);
    for (int line = 0; line < MOST_LINES && (!line || *detail); line++) {
        int length = (int)strcspn(detail, "\n");
        printf("%*s%.*s\n", line ? indent : 0, "", length, detail);
        detail += length + strspn(detail + length, "\n");
    }
    if (verdict == VERDICT_WARNING || verdict == VERDICT_FAILED)
        printf("%*sTo mend: %s.\n", indent, "", part->remedy);
    fflush(stdout);
}

int command_doctor(const Invocation *invocation) {
    Error error;
    Doctor doctor = {invocation->arena, invocation->toolkit,
                     .scratch = scratch_open(invocation->arena, &error)};
    if (!doctor.scratch) {
        error_set(&error, "%s; set TMPDIR to a folder that you can write to",
                  string_copy(doctor.arena, error.message));
        return fail(EXIT_FAILURE, &error);
    }
    unsigned working = 0;
    bool has_failed = false;
    for (PartId id = 0; id < PART_COUNT; id++) {
        Verdict verdict = test_part(&doctor, &parts[id], working);
        if (scratch_is_interrupted()) break;
        report(&parts[id], verdict, doctor.detail);
        working |= (unsigned)(verdict == VERDICT_OK) << id;
        has_failed |= verdict == VERDICT_FAILED;
    }
    scratch_close(doctor.scratch);
    puts(has_failed ? "\nHeddle does not work until what FAILED is mended." : "\nHeddle works.");
    return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
