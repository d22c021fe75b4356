// `heddle run`, `exec` and `cccl`. Each becomes a program, whose status and signals are its own.
#include "cli/subject.h"
#include "compiler/words.h"

#include <stdlib.h>

static int become(Arena *arena, const StringList *words) {
    Error error;
    process_replace(arena, &(Command){.arguments = words_terminated(arena, words)}, &error);
    return fail(EXIT_CANNOT_RUN, &error);
}

int command_run(const Invocation *invocation) {
    Error error;
    Subject subject;
    if (!subject_parse(invocation, NULL, 0, &subject, &error)) return fail(EXIT_USAGE, &error);
    if (!subject_build(&subject, "", &error)) return fail(EXIT_FAILURE, &error);
    return become(invocation->arena, &subject.command);
}

static void put_first(const Invocation *invocation, const char *variable, const char *folder) {
    const char *rest = getenv(variable);
    bool has_rest = rest && *rest;
    setenv(variable,
           string_format(invocation->arena, "%s%s%s%s", invocation->toolkit, folder,
                         has_rest ? ":" : "", has_rest ? rest : ""),
           true);
}

void offer_toolkit(const Invocation *invocation) {
    put_first(invocation, "PATH", "/bin");
    // CMake 4 would take a libcudart in /usr/local/lib before that of the compiler's toolkit.
    put_first(invocation, "CMAKE_PREFIX_PATH", "");
    put_first(invocation, "LD_LIBRARY_PATH", "/lib64/driver");
    put_first(invocation, "PKG_CONFIG_PATH", "/pkgconfig");
    // The names under which Makefiles, CMake and Python packages look for a toolkit.
    static const char *const homes[] = {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"};
    for (size_t i = 0; i < COUNT_OF(homes); i++) setenv(homes[i], invocation->toolkit, true);
}

int command_exec(const Invocation *invocation) {
    StringList words = invocation->arguments;
    if (words.count > 1 && string_equals(words.items[0], "--")) words.items++, words.count--;
    offer_toolkit(invocation);
    return become(invocation->arena, &words);
}

int command_cccl(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    StringList words = {0};
    words_add(arena, &words, string_format(arena, "%s/libexec/install-cccl", invocation->toolkit),
              invocation->toolkit);
    return become(arena, &words);
}
