// Clang, for the C around it.
#ifndef HEDDLE_COMPILER_FRONTEND_H
#define HEDDLE_COMPILER_FRONTEND_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "compiler/clang/sources.h"

// What the frontend leaves on a variable that was declared __managed__, and on a kernel that has a
// return statement.
#define MANAGED_METADATA "heddle.managed"
#define RETURNS_ATTRIBUTE "heddle-returns"

typedef struct Frontend Frontend;

// A compilation reads these in turn, and a precompiled header may hold the first few.
typedef enum Part {
    PART_NONE,
    // cuda_runtime.h.
    PART_RUNTIME,
    // The user's -D and -include, and the first bytes of the source. The macros come this late so
    // that they cannot break our headers, and all commands can share one precompiled runtime.
    PART_OPENING,
} Part;

typedef struct Precompiled {
    Part part;
    const char *path;
    size_t source_bytes;
} Precompiled;

// Takes the arguments of a `clang` command with one input. Here and below, diagnostics are added to
// `messages`, with DIAGNOSTIC_SEPARATOR before each; and failure is false or NULL.
Frontend *frontend_create(const StringList *arguments, Sources *sources, Text *messages);

// Sums up the settings that a header precompiled up to `part` depends on.
Digest frontend_digest(const Frontend *frontend, Part part);
bool frontend_uses_relative_paths(const Frontend *frontend);
// Whether the user gave -include.
bool frontend_includes_files(const Frontend *frontend);

// Precompiles the part after `base`, with `header` as its source.
bool frontend_precompile(Frontend *frontend, const char *header, Precompiled base, bool instantiate,
                         const char *output, Text *messages);
bool frontend_preprocess(Frontend *frontend, const char *output, Text *messages);
// The module is not optimised.
LLVMModuleRef frontend_compile(Frontend *frontend, Precompiled base, Text *messages);
// Optimises and writes the module that frontend_compile returned.
bool frontend_write_object(Frontend *frontend, LLVMModuleRef module, const char *output,
                           Text *messages);

#ifdef __cplusplus
}
#endif

#endif
