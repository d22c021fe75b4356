#include "tools/common/sources.h"

#include "base/file.h"
#include "base/process.h"
#include "compiler/shared/mend.h"

#include <string.h>
#include <sys/stat.h>

enum { LARGEST_SOURCE = 256 << 20 };

// The names come from debug information, which may name a pipe or a device.
static char *read_source(Arena *arena, const char *path, size_t *size) {
    struct stat status;
    Error ignored;
    if (string_equals(path, "-") || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > LARGEST_SOURCE)
        return NULL;
    return file_read(arena, path, size, &ignored);
}

StringList lines_split(Arena *arena, char *text, size_t size) {
    StringList lines = {0};
    for (char *next = text, *end = text + size; next < end;) {
        LIST_PUSH(arena, &lines, next);
        while (next < end && *next != '\n' && *next != '\r') next++;
        size_t ending = next[0] == '\r' && next[1] == '\n' ? 2 : 1;
        *next = '\0';
        next += ending;
    }
    return lines;
}

const char *lines_at(const StringList *lines, size_t number) {
    return number >= 1 && number <= lines->count ? lines->items[number - 1] : NULL;
}

const StringList *source_lines(SourceFiles *files, const char *path) {
    StringList *lines = table_find_string(&files->files, path);
    if (lines) return lines;
    lines = NEW(files->arena, StringList);
    table_set_string(files->arena, &files->files, path, lines);
    Bytes text;
    if (!(text.start = read_source(files->arena, path, &text.size))) return lines;
    text = mend_encoding(files->arena, text);
    *lines = lines_split(files->arena, (char *)text.start, text.size);
    return lines;
}

const char *source_line(SourceFiles *files, const char *path, size_t line) {
    return lines_at(source_lines(files, path), line);
}

static const char *canonical(Arena *arena, const char *path) {
    const char *folder = path_resolve(arena, path_folder(arena, path));
    if (!folder) return path;
    return string_format(arena, "%s%s%s", folder, folder[1] ? "/" : "", path_name(path));
}

// What follows the folder in the path, or NULL.
static const char *inside(const char *folder, const char *path) {
    size_t length = folder ? strlen(folder) : 0;
    return folder && string_starts_with(path, folder) && path[length] == '/' ? path + length + 1
                                                                             : NULL;
}

const char *path_for_display(Arena *arena, const char *path) {
    path = canonical(arena, path);
    const char *relative = inside(path_resolve(arena, "."), path);
    return relative ? relative : path;
}
