// The short files under /proc and /sys in which the system describes itself.
#ifndef HEDDLE_BASE_SYSTEM_FILE_H
#define HEDDLE_BASE_SYSTEM_FILE_H

#include <stddef.h>

// As much as fits, with a NUL after it. Empty if the file cannot be read.
void system_file_read(const char *path, char *text, size_t size);
// The number that follows `index` others at the file's start, or 0 if there is none.
long system_file_number(const char *path, unsigned index);

#endif
