#include "cpu/output.h"

#include <stdlib.h>
#include <string.h>

static bool make_room(Output *output, size_t more) {
    if (more <= output->capacity - output->length) return true;
    size_t capacity = 2 * output->length + more;
    char *bytes = realloc(output->bytes, capacity);
    if (!bytes) return false;
    output->bytes = bytes;
    output->capacity = capacity;
    return true;
}

void output_add(Output *output, const char *bytes, size_t length) {
    if (!length || !make_room(output, length)) return;
    memcpy(output->bytes + output->length, bytes, length);
    output->length += length;
}

void output_format(Output *output, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length > 0 && make_room(output, (size_t)length + 1))
        output->length +=
            vsnprintf(output->bytes + output->length, (size_t)length + 1, format, again);
    va_end(again);
    va_end(arguments);
}

void output_write(Output *output, FILE *file) {
    if (!output->length) return;
    fwrite(output->bytes, 1, output->length, file);
    fflush(file);
    free(output->bytes);
    *output = (Output){0};
}
