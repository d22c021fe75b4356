#include "base/process.h"

#include "base/system_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNAL_STATUS_BASE = 128 };

static bool is_overridden(const char *setting, const char *const *overrides) {
    size_t length = strcspn(setting, "=") + 1;
    for (; *overrides; overrides++)
        if (strncmp(*overrides, setting, length) == 0) return true;
    return false;
}

static char *const *environment_of(Arena *arena, const Command *command) {
    if (!command->environment) return environ;
    StringList all = {0};
    for (char **setting = environ; setting && *setting; setting++)
        if (!is_overridden(*setting, command->environment)) LIST_PUSH(arena, &all, *setting);
    for (const char *const *setting = command->environment; *setting; setting++)
        LIST_PUSH(arena, &all, *setting);
    LIST_PUSH(arena, &all, NULL);
    return (char *const *)all.items;
}

// Output goes to a file in memory, which unlike a pipe needs no reader while the child runs.
static int capture(posix_spawn_file_actions_t *actions, int stream, int *file) {
    *file = memfd_create("heddle-output", MFD_CLOEXEC);
    return *file < 0 ? errno : posix_spawn_file_actions_adddup2(actions, *file, stream);
}

static void close_captures(const Process *process) {
    if (process->output_file >= 0) close(process->output_file);
    if (process->errors_file >= 0) close(process->errors_file);
}

bool process_start(Arena *arena, const Command *command, Process *process, Error *error) {
    char *const *environment = environment_of(arena, command);
    *process = (Process){.output_file = -1, .errors_file = -1};

    // The child must not inherit blocked signals, nor an ignored SIGCHLD that hides its children.
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int failure = 0;
    if (command->capture_output) failure = capture(&actions, STDOUT_FILENO, &process->output_file);
    if (command->capture_errors && !failure)
        failure = capture(&actions, STDERR_FILENO, &process->errors_file);
    if (!failure)
        failure = posix_spawnp(&process->id, command->arguments[0], &actions, &attributes,
                               (char *const *)command->arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (!failure) return true;
    close_captures(process);
    errno = failure;
    return error_set_system(error, "cannot run '%s'", command->arguments[0]);
}

static Text read_capture(Arena *arena, int file) {
    Text text = {.arena = arena};
    char piece[16 << 10];
    ssize_t length;
    while (file >= 0 && (length = pread(file, piece, sizeof piece, (off_t)text.length)) > 0)
        text_add_bytes(&text, piece, (size_t)length);
    return text;
}

ProcessResult process_wait(Arena *arena, Process *process) {
    int status, found;
    do found = waitpid(process->id, &status, 0);
    while (found < 0 && errno == EINTR);

    Text output = read_capture(arena, process->output_file);
    Text errors = read_capture(arena, process->errors_file);
    close_captures(process);
    ProcessResult result = {.status = PROCESS_STATUS_LOST,
                            .output = text_string(&output),
                            .errors = text_string(&errors),
                            .output_size = output.length};
    if (found < 0) return result;
    result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result.status = result.signal ? SIGNAL_STATUS_BASE + result.signal : WEXITSTATUS(status);
    return result;
}

bool process_run(Arena *arena, const Command *command, ProcessResult *result, Error *error) {
    Process process;
    if (!process_start(arena, command, &process, error)) return false;
    *result = process_wait(arena, &process);
    return true;
}

bool process_replace(Arena *arena, const Command *command, Error *error) {
    fflush(NULL);
    execvpe(command->arguments[0], (char *const *)command->arguments,
            environment_of(arena, command));
    return error_set_system(error, "cannot run '%s'", command->arguments[0]);
}

char *path_resolve(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? string_copy(arena, resolved) : NULL;
}

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *program_find(Arena *arena, const char *name) {
    if (strchr(name, '/')) return is_program(name) ? path_resolve(arena, name) : NULL;
    for (const char *folders = getenv("PATH"); folders && *folders;) {
        size_t length = strcspn(folders, ":");
        const char *path = string_format(arena, "%.*s/%s", (int)length, folders, name);
        if (length && is_program(path)) return path_resolve(arena, path);
        folders += length + (folders[length] == ':');
    }
    return NULL;
}

char *program_own_path(Arena *arena) { return path_resolve(arena, "/proc/self/exe"); }

unsigned processor_count(void) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    long quota = system_file_number("/sys/fs/cgroup/cpu.max", 0), period = 0;
    if (quota > 0)
        period = system_file_number("/sys/fs/cgroup/cpu.max", 1);
    else if ((quota = system_file_number("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", 0)) > 0)
        period = system_file_number("/sys/fs/cgroup/cpu/cpu.cfs_period_us", 0);
    if (quota > 0 && period > 0 && quota < count * period) count = (quota + period - 1) / period;
    return count > 0 ? (unsigned)count : 1;
}
