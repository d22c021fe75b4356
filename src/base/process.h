// Other programs, run without a shell, so that every argument stays text.
#ifndef HEDDLE_BASE_PROCESS_H
#define HEDDLE_BASE_PROCESS_H

#include "base/error.h"

typedef struct Command {
    // Ends with NULL. The first is the program, which is looked up on the PATH if it has no slash.
    const char *const *arguments;
    // "NAME=VALUE" settings that override the caller's; NULL, or ends with NULL.
    const char *const *environment;
    bool capture_output, capture_errors;
} Command;

typedef struct Process {
    int id, output_file, errors_file;
} Process;

// The caller ignores SIGCHLD or has collected the child itself, so the status is lost.
enum { PROCESS_STATUS_LOST = -1 };

typedef struct ProcessResult {
    // The exit status, or 128 plus `signal` if one ended the process.
    int status, signal;
    // Empty unless captured.
    const char *output, *errors;
    size_t output_size;
} ProcessResult;

// These fail only if a program cannot be started; one that runs and fails has a status.
bool process_start(Arena *arena, const Command *command, Process *process, Error *error);
ProcessResult process_wait(Arena *arena, Process *process);
bool process_run(Arena *arena, const Command *command, ProcessResult *result, Error *error);
// Becomes the program, and so returns only on failure. Captures nothing.
bool process_replace(Arena *arena, const Command *command, Error *error);

// These return a path with its links resolved, or NULL.
char *program_find(Arena *arena, const char *name);
char *program_own_path(Arena *arena);
char *path_resolve(Arena *arena, const char *path);

// How many processors the affinity mask and the control group's quota allow.
unsigned processor_count(void);

#endif
