// What the options mean to each tool that the driver runs.
#ifndef HEDDLE_COMPILER_COMMANDS_H
#define HEDDLE_COMPILER_COMMANDS_H

#include "compiler/build.h"

typedef enum Side { SIDE_HOST, SIDE_DEVICE } Side;

// heddle-clang in `mode`, with its own options for this source and side. More may be added, and
// then come the arguments of command_add_clang.
StringList command_for_pass(const Build *build, const char *mode, Side side, const char *source);
void command_add_clang(const Build *build, StringList *words, Side side, const char *source);

void command_add_plain_clang(const Build *build, StringList *words, Language language,
                             const char *source);

// For a C, C++ or assembly source; the caller adds the goal, the output and the source.
StringList command_for_host_compiler(const Build *build, Language language);

// `inputs` are as in Options.link_order, with objects in place of sources.
StringList command_for_link(const Build *build, const StringList *inputs, const char *output);
StringList command_for_archive(const Build *build, const StringList *inputs, const char *output);

const char *toolkit_path(const Build *build, const char *relative);

#endif
