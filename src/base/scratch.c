#include "base/scratch.h"

#include "base/file.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_CHILDREN = 64 };

static const int watched[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

// A signal handler has no context.
static struct sigaction previous[COUNT_OF(watched)];
static volatile sig_atomic_t interruption, children[MOST_CHILDREN];

static void interrupt(int number) {
    interruption = number;
    for (size_t i = 0; i < MOST_CHILDREN; i++)
        if (children[i]) kill(children[i], SIGTERM);
}

const char *scratch_open(Arena *arena, Error *error) {
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        sigaction(watched[i], NULL, &previous[i]);
        if (previous[i].sa_handler != SIG_IGN)
            sigaction(watched[i],
                      &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
    }
    const char *folder = folder_make_temporary(arena, error);
    if (!folder) scratch_close(NULL);
    return folder;
}

void scratch_close(const char *folder) {
    if (folder) folder_remove(folder);
    for (size_t i = 0; i < COUNT_OF(watched); i++) sigaction(watched[i], &previous[i], NULL);
    if (interruption) raise(interruption);
}

bool scratch_is_interrupted(void) { return interruption; }

bool scratch_run_all(Arena *arena, const Command *commands, size_t count, size_t limit,
                     ProcessResult *results, Error *error) {
    Process *processes = NEW_ARRAY(arena, Process, count);
    bool can_start = true;
    for (size_t started = 0, ended = 0; ended < started || (can_start && started < count);) {
        if (can_start && started < count && started - ended < limit &&
            started - ended < MOST_CHILDREN) {
            can_start = !interruption &&
                        process_start(arena, &commands[started], &processes[started], error);
            if (!can_start) continue;
            children[started % MOST_CHILDREN] = processes[started].id;
            started++;
            if (interruption) interrupt(interruption);
        } else {
            results[ended] = process_wait(arena, &processes[ended]);
            children[ended++ % MOST_CHILDREN] = 0;
        }
    }
    return interruption ? error_set(error, "interrupted") : can_start;
}

bool scratch_publish(const char *file, const char *path, Error *error) {
    struct stat status;
    bool is_special = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    if (!is_special && rename(file, path) == 0) return true;
    Arena arena = {0};
    size_t size;
    const char *bytes = file_read(&arena, file, &size, error);
    bool is_written =
        bytes && file_write(path, bytes, size, access(file, X_OK) == 0 ? 0777 : 0666, error);
    arena_free(&arena);
    return is_written;
}
