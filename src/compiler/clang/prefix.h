// Precompiled headers, made and reused without being asked for.
//
// There are two layers in the cache, one for each Part: the runtime's headers, and on top of them
// the directives that open the source file, which all files that open alike share.
#ifndef HEDDLE_COMPILER_PREFIX_H
#define HEDDLE_COMPILER_PREFIX_H

#include "base/cache.h"
#include "compiler/clang/frontend.h"

typedef struct Prefix {
    Precompiled precompiled;
    const char *source;
    // The source's number for each line of the header that stands for its opening.
    LIST(unsigned) lines;
} Prefix;

// Cannot fail: what cannot be precompiled is left to the compilation, with its errors. Adds the
// layers' warnings to `messages` and their traces to that of `sources`.
Prefix prefix_prepare(Frontend *frontend, Sources *sources, const Cache *cache, const char *source,
                      Text *messages);

// Returns the messages with the source's name and lines in place of the stand-in's.
const char *prefix_restore_places(Arena *arena, const Prefix *prefix, const char *messages);

#endif
