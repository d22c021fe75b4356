// C++ names as the user wrote them. A name that is not mangled is returned as it is.
#ifndef HEDDLE_TOOLS_COMMON_DEMANGLE_H
#define HEDDLE_TOOLS_COMMON_DEMANGLE_H

#include "base/text.h"

// "void reduce<float, 256>(float const*, int)"
const char *demangle(Arena *arena, const char *name);
// "reduce<float, 256>"; template arguments that would fill a line become "<...>".
const char *demangle_briefly(Arena *arena, const char *name);
// "reduce"
const char *demangle_bare(Arena *arena, const char *name);
// Whether a user may mean it by `name`: as it is, in one of those forms, or without its scopes.
bool symbol_has_name(Arena *arena, const char *symbol, const char *name);

#endif
