// Strings in arenas. All are NUL-terminated.
#ifndef HEDDLE_BASE_TEXT_H
#define HEDDLE_BASE_TEXT_H

#include "base/arena.h"

#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))

typedef LIST(const char *) StringList;

char *string_copy(Arena *arena, const char *string);
char *string_slice(Arena *arena, const char *start, size_t length);
char *string_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
bool string_equals(const char *a, const char *b);
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);

// A growing string. Start one as `Text text = {.arena = arena}`.
typedef struct Text {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_add_bytes(Text *text, const void *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_format_list(Text *text, const char *format, va_list arguments);
const char *text_string(const Text *text);

#endif
