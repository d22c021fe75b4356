// Source files by line, each read once.
#ifndef HEDDLE_TOOLS_COMMON_SOURCES_H
#define HEDDLE_TOOLS_COMMON_SOURCES_H

#include "base/table.h"
#include "base/text.h"

// Start one as `SourceFiles files = {.arena = arena}`.
typedef struct SourceFiles {
    Arena *arena;
    Table files;
} SourceFiles;

// Cuts the text, which has a NUL behind it, into lines without their ends. As for a compiler, a
// carriage return ends a line even by itself.
StringList lines_split(Arena *arena, char *text, size_t size);
// The first line is 1. Returns NULL if there is no such line.
const char *lines_at(const StringList *lines, size_t number);

// The same for a file, which has no lines if it is not an ordinary one that can be read.
const StringList *source_lines(SourceFiles *files, const char *path);
const char *source_line(SourceFiles *files, const char *path, size_t line);

// The path without "." and "..", and relative to the working folder if it lies inside it.
const char *path_for_display(Arena *arena, const char *path);

#endif
