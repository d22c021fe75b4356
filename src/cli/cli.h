// What the commands of `heddle` share.
#ifndef HEDDLE_CLI_CLI_H
#define HEDDLE_CLI_CLI_H

#include "base/error.h"

enum { EXIT_USAGE = 2, EXIT_CANNOT_RUN = 127 };

typedef struct Invocation {
    Arena *arena;
    const char *toolkit;
    // Those after the command's name.
    StringList arguments;
} Invocation;

// Each returns the exit status.
#define COMMAND(name, arguments, summary) int command_##name(const Invocation *invocation);
#include "cli/commands.def"

// Prints the message, if there is one, and returns `status`.
int fail(int status, const Error *error);

// For commands that take `FILES [FLAGS] [-- ARGUMENTS]` or a built program. Compiles with `flags`
// too, which may be NULL, and gives the program and its arguments.
bool prepare_program(const Invocation *invocation, const StringList *flags, StringList *command,
                     Error *error);

#endif
