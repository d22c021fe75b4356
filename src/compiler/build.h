// What a command line asks for, once its options have been weighed against each other.
#ifndef HEDDLE_COMPILER_BUILD_H
#define HEDDLE_COMPILER_BUILD_H

#include "compiler/options.h"
#include "compiler/shared/architecture.h"

// The release of CUDA that Heddle reports. CUDART_VERSION in the headers agrees.
#define CUDA_MAJOR "12"
#define CUDA_MINOR "8"
#define CUDA_BUILD "93"

// Those up to GOAL_OBJECT make one output for each source.
typedef enum Goal {
    GOAL_DEPENDENCIES,
    GOAL_PREPROCESSED,
    GOAL_PTX,
    GOAL_MODULE,
    GOAL_OBJECT,
    GOAL_DEVICE_LINK,
    GOAL_LIBRARY,
    GOAL_PROGRAM,
} Goal;

typedef enum Language {
    LANGUAGE_CUDA,
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_ASSEMBLY,
    LANGUAGE_PTX,
    // An object or a library.
    LANGUAGE_BINARY,
} Language;

typedef struct Build {
    Arena *arena;
    const char *toolkit;
    Options options;
    Goal goal;
    Architecture architecture;
    bool is_relocatable;
    // The device code is all in one source, which no other can join.
    bool is_whole;
    bool uses_color;
    const char *host_compiler;
    // How Clang finds the headers that the host compiler would.
    StringList host_headers;
} Build;

// `build` has its arena, toolkit and options.
bool build_settle(Build *build, Error *error);

Language build_language(const Build *build, const char *input);
// The output for one source, or for all if `source` is NULL. "-" is standard output.
const char *build_output(const Build *build, const char *source);
// By its suffix; libraries count too.
bool path_is_object(const char *path);
// `path` with another suffix and no folder.
const char *path_with_suffix(Arena *arena, const char *path, const char *suffix);

#endif
