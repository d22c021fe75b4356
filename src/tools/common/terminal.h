// Text for a terminal.
#ifndef HEDDLE_TOOLS_COMMON_TERMINAL_H
#define HEDDLE_TOOLS_COMMON_TERMINAL_H

#include "base/text.h"

#include <stdint.h>
#include <stdio.h>

// Escape sequences; all are empty where there is no colour.
typedef struct Palette {
    const char *plain, *bold, *faint, *red, *green, *yellow, *blue, *magenta, *cyan;
} Palette;

const Palette *palette(bool has_colour);
// Whether the stream is a terminal that shows colour. Follows NO_COLOR and CLICOLOR_FORCE.
bool terminal_has_colour(FILE *stream);
// Whether the stream is a terminal whose locale is UTF-8.
bool terminal_has_unicode(FILE *stream);
// $COLUMNS, or the terminal's width, or 0 if the stream is no terminal.
unsigned terminal_width(FILE *stream);

// Reads one character and returns its length, or 0 if the bytes are not UTF-8.
size_t utf8_decode(const char *bytes, uint32_t *character);
// How many columns it takes: 0, 1 or 2.
unsigned character_width(uint32_t character);
// For text that others wrote. Expands tabs, and shows as <U+001B> or <FF> whatever a terminal would
// act on: control characters (newlines too), changes of direction, and bytes that are not UTF-8.
// May return the string itself.
const char *terminal_safe(Arena *arena, const char *string);
// The same, and cut to so many columns with "..." if it has more.
const char *terminal_fit(Arena *arena, const char *string, size_t width);

#endif
