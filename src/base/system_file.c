#include "base/system_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

void system_file_read(const char *path, char *text, size_t size) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0) close(file);
}

long system_file_number(const char *path, unsigned index) {
    char text[64], *rest = text;
    system_file_read(path, text, sizeof text);
    long number = 0;
    for (unsigned i = 0; i <= index; i++) number = strtol(rest, &rest, 10);
    return number;
}
