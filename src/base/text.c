#include "base/text.h"

#include <stdio.h>
#include <string.h>

char *string_copy(Arena *arena, const char *string) {
    return string_slice(arena, string, strlen(string));
}

char *string_slice(Arena *arena, const char *start, size_t length) {
    char *copy = arena_allocate(arena, length + 1, 1);
    return length ? memcpy(copy, start, length) : copy;
}

char *string_format(Arena *arena, const char *format, ...) {
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return text.bytes;
}

bool string_equals(const char *a, const char *b) { return strcmp(a, b) == 0; }

bool string_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && string_equals(string + length - suffix_length, suffix);
}

// Lengthens the text and returns where the new bytes go.
static char *extend(Text *text, size_t length) {
    size_t needed = text->length + length + 1;
    if (needed > text->capacity) {
        size_t capacity = needed > 2 * text->capacity ? needed : 2 * text->capacity;
        char *bytes = arena_allocate(text->arena, capacity, 1);
        if (text->length) memcpy(bytes, text->bytes, text->length);
        text->bytes = bytes;
        text->capacity = capacity;
    }
    text->length += length;
    text->bytes[text->length] = '\0';
    return text->bytes + text->length - length;
}

void text_add_bytes(Text *text, const void *bytes, size_t length) {
    char *place = extend(text, length);
    if (length) memcpy(place, bytes, length);
}

void text_add(Text *text, const char *string) { text_add_bytes(text, string, strlen(string)); }

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

void text_format_list(Text *text, const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    int measured = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    size_t length = measured > 0 ? (size_t)measured : 0;
    vsnprintf(extend(text, length), length + 1, format, arguments);
}

const char *text_string(const Text *text) { return text->bytes ? text->bytes : ""; }
