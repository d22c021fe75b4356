// Finds Heddle's own files from inside a user's program.
#ifndef HEDDLE_DRIVER_TOOLKIT_H
#define HEDDLE_DRIVER_TOOLKIT_H

#include "base/error.h"

// Returns the file's path in each toolkit folder that has it, best first: the one whose headers the
// program was compiled with, that of `heddle` on the PATH, and the usual places. Sets `error` only
// if it passes over a file that it cannot trust.
StringList toolkit_find(Arena *arena, const char *relative, Error *error);

#endif
