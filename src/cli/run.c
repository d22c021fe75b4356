// `heddle run` and `heddle exec`. Both become the program, so its status and signals are its own.
#include "base/process.h"
#include "cli/cli.h"
#include "compiler/compiler.h"
#include "compiler/words.h"

#include <stdlib.h>
#include <string.h>

bool prepare_program(const Invocation *invocation, const StringList *flags, StringList *command,
                     Error *error) {
    Arena *arena = invocation->arena;
    const StringList *words = &invocation->arguments;
    StringList build = {0};
    size_t next = 0;
    for (; next < words->count && !string_equals(words->items[next], "--"); next++)
        words_add(arena, &build, words->items[next]);
    if (next < words->count) next++;
    const char *program;
    if (build.count == 1 && compiler_is_program(build.items[0])) {
        program = strchr(build.items[0], '/') ? build.items[0]
                                              : string_format(arena, "./%s", build.items[0]);
    } else {
        if (flags) words_append(arena, &build, flags);
        program = compiler_cached_program(arena, invocation->toolkit, &build, error);
        if (!program && string_starts_with(error->message, "cannot read") && build.count > 1)
            error_set(error, "%s; the program's own arguments go after --",
                      string_copy(arena, error->message));
    }
    words_add(arena, command, program);
    words_add_array(arena, command, words->items + next, words->count - next);
    return program;
}

int command_run(const Invocation *invocation) {
    Error error;
    StringList words = {0};
    if (!prepare_program(invocation, NULL, &words, &error)) return fail(EXIT_FAILURE, &error);
    Command command = {.arguments = words_terminated(invocation->arena, &words)};
    process_replace(invocation->arena, &command, &error);
    return fail(EXIT_CANNOT_RUN, &error);
}

static void put_first(const Invocation *invocation, const char *variable, const char *folder) {
    const char *rest = getenv(variable);
    bool has_rest = rest && *rest;
    setenv(variable,
           string_format(invocation->arena, "%s%s%s%s", invocation->toolkit, folder,
                         has_rest ? ":" : "", has_rest ? rest : ""),
           true);
}

int command_exec(const Invocation *invocation) {
    StringList words = invocation->arguments;
    if (words.count > 1 && string_equals(words.items[0], "--")) words.items++, words.count--;
    put_first(invocation, "PATH", "/bin");
    // CMake 4 would take a libcudart in /usr/local/lib before that of the compiler's toolkit.
    put_first(invocation, "CMAKE_PREFIX_PATH", "");
    put_first(invocation, "LD_LIBRARY_PATH", "/lib64/driver");
    // The names under which Makefiles, CMake and Python packages look for a toolkit.
    static const char *const homes[] = {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"};
    for (size_t i = 0; i < COUNT_OF(homes); i++) setenv(homes[i], invocation->toolkit, true);
    Error error;
    Command command = {.arguments = words_terminated(invocation->arena, &words)};
    process_replace(invocation->arena, &command, &error);
    return fail(EXIT_CANNOT_RUN, &error);
}
