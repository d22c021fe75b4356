#include "tools/common/output.h"

#include "base/file.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool output_check(Arena *arena, const char *option, const char *path, Error *error) {
    static const char *const SOURCES[] = {".cu",  ".cuh", ".c",   ".cc", ".cpp",
                                          ".cxx", ".h",   ".hpp", ".ptx"};
    if (!path || output_is_standard(path)) return true;
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++)
        if (string_ends_with(path, SOURCES[i]))
            return error_set(error,
                             "%s takes the name of a file to write, and '%s' is a source file",
                             option, path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        return error_set(error, "cannot write '%s': it is a folder", path);
    return access(exists ? path : path_folder(arena, path), W_OK) == 0 ||
           error_set_system(error, "cannot write '%s'", path);
}

bool output_write(const char *path, const Text *text, Error *error) {
    if (!output_is_standard(path))
        return file_write(path, text_string(text), text->length, 0666, error);
    return (fputs(text_string(text), stdout) >= 0 && fflush(stdout) == 0) ||
           error_set_system(error, "cannot write to standard output");
}
