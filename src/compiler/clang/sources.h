// The files that Clang sees. A user's source is mended on the way in (shared/mend.h), and never
// changed on disk. Every look at the file system goes into a trace.
#ifndef HEDDLE_COMPILER_SOURCES_H
#define HEDDLE_COMPILER_SOURCES_H

#include "compiler/shared/record.h"
#include "compiler/shared/trace.h"

typedef struct Sources {
    Arena *arena;
    const char *toolkit;
    Trace *trace;
    // Bytes, by path for the user's sources and by last component for those that we made up.
    Table mended, invented;
} Sources;

// A file of this name will exist in every folder.
void sources_invent(Sources *sources, const char *name, Bytes contents);
const Bytes *sources_invented(const Sources *sources, const char *path);

// Whether the header must not be read by accident. Those of an NVIDIA toolkit among the system's
// do not fit ours, and Clang's omp.h gives locks other sizes than libgomp does.
bool sources_is_foreign(const Sources *sources, const char *path);

// These three record what the caller has found at `path`.
void sources_note_absent(Sources *sources, const char *path);
void sources_note_folder(Sources *sources, const char *path);
// Returns the text to use, with a NUL after it, or NULL if the file is to be read as it is.
const Bytes *sources_note_file(Sources *sources, const char *path);

#endif
