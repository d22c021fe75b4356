// An NVRTC program: what the caller gave, and what its last compilation made.
//
// A compilation writes the program into a temporary folder and runs `nvcc -ptx` on it, so the
// caller's process holds no LLVM, and any number of threads may compile their own programs at once.
#ifndef HEDDLE_NVRTC_PROGRAM_H
#define HEDDLE_NVRTC_PROGRAM_H

#include "base/error.h"

#include <nvrtc.h>

typedef struct Header {
    const char *name, *text;
} Header;

typedef struct NameExpression {
    // `lowered` is NULL until a compilation succeeds.
    const char *text, *lowered;
} NameExpression;

typedef struct _nvrtcProgram {
    Arena arena;
    const char *name, *source;
    LIST(Header) headers;
    LIST(NameExpression) expressions;
    int (*should_cancel)(void *, void *);
    void *payload;

    Text log;
    // NULL unless the last compilation succeeded.
    const char *ptx;
    bool has_cubin;
} Program;

// What a compilation's options ask for.
typedef struct Settings {
    // For nvcc.
    StringList words;
    // Directives that go before the source.
    Text macros, includes;
    bool defaults_to_device, skips_source_folder, wants_cubin;
} Settings;

// These explain a failure in the log.
bool settings_parse(Program *program, int count, const char *const *options, Settings *settings);
nvrtcResult program_compile(Program *program, const Settings *settings, const char *folder);

// Logs a failure that is not the fault of the source or the options.
nvrtcResult program_fail(Program *program, const Error *error);

// Adds a variable for each name expression, which holds the address that the expression gives.
void names_declare(const Program *program, Text *source);
// Reads the lowered names from those variables, and returns the PTX without them, or NULL.
const char *names_extract(Program *program, const char *ptx);

#endif
