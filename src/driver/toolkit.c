#include "driver/toolkit.h"

#include "base/file.h"
#include "base/process.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// The path of heddle/origin.h when the program was compiled, if it included one of our headers.
extern const char *const __heddle_origin __attribute__((weak, visibility("hidden")));

static const char *root_of_headers(Arena *arena) {
    if (!&__heddle_origin) return NULL;
    return path_folder(arena, path_folder(arena, path_folder(arena, __heddle_origin)));
}

static const char *root_of_command(Arena *arena) {
    const char *command = secure_getenv("PATH") ? program_find(arena, "heddle") : NULL;
    return command ? string_format(arena, "%s/../lib/heddle", path_folder(arena, command)) : NULL;
}

StringList toolkit_find(Arena *arena, const char *relative, Error *error) {
    // A path recorded on another machine may be anyone's here, so the file must be ours or root's.
    const struct {
        const char *folder;
        bool must_own;
    } roots[] = {{root_of_headers(arena), true},
                 {root_of_command(arena), false},
                 {"/usr/local/lib/heddle", true},
                 {"/usr/lib/heddle", true},
                 {HEDDLE_BUILD_ROOT, true}};
    StringList paths = {0};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        if (!roots[i].folder || roots[i].folder[0] != '/') continue;
        const char *path = string_format(arena, "%s/%s", roots[i].folder, relative);
        struct stat status;
        if (stat(path, &status) != 0) continue;
        if (roots[i].must_own && status.st_uid != 0 && status.st_uid != geteuid())
            error_set(error, "'%s' belongs to another user; put `heddle` on the PATH to trust it",
                      path);
        else
            LIST_PUSH(arena, &paths, path);
    }
    return paths;
}
