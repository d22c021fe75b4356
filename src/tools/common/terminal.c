#include "tools/common/terminal.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

enum { TAB_WIDTH = 4, WIDEST_TERMINAL = 10000 };

const Palette *palette(bool has_colour) {
    static const Palette none = {"", "", "", "", "", "", "", "", ""};
    static const Palette ansi = {"\033[0m",  "\033[1m",  "\033[2m",  "\033[31m", "\033[32m",
                                 "\033[33m", "\033[34m", "\033[35m", "\033[36m"};
    return has_colour ? &ansi : &none;
}

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

bool terminal_has_colour(FILE *stream) {
    if (*setting("NO_COLOR")) return false;
    if (*setting("CLICOLOR_FORCE") && !string_equals(setting("CLICOLOR_FORCE"), "0")) return true;
    return isatty(fileno(stream)) && !string_equals(setting("TERM"), "dumb");
}

bool terminal_has_unicode(FILE *stream) {
    const char *locale = *setting("LC_ALL")     ? setting("LC_ALL")
                         : *setting("LC_CTYPE") ? setting("LC_CTYPE")
                                                : setting("LANG");
    return isatty(fileno(stream)) && (strcasestr(locale, "UTF-8") || strcasestr(locale, "UTF8"));
}

unsigned terminal_width(FILE *stream) {
    long columns = strtol(setting("COLUMNS"), NULL, 10);
    if (columns > 0 && columns <= WIDEST_TERMINAL) return (unsigned)columns;
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

size_t utf8_decode(const char *bytes, uint32_t *character) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t value = (unsigned char)*bytes;
    size_t length = value < 0x80 ? 1 : value < 0xc0 ? 0 : value < 0xe0 ? 2 : value < 0xf0 ? 3 : 4;
    if (!length || value >= 0xf8) return 0;
    if (length > 1) value &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        value = value << 6 | (bytes[i] & 0x3f);
    }
    *character = value;
    bool is_surrogate = value >= 0xd800 && value < 0xe000;
    return value < smallest[length] || value > 0x10ffff || is_surrogate ? 0 : length;
}

// Only a locale knows, and the user's may not be installed.
unsigned character_width(uint32_t character) {
    static locale_t unicode;
    if (character < 0x80) return 1;
    if (!unicode && !(unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL))) return 1;
    locale_t outer = uselocale(unicode);
    int width = wcwidth((wchar_t)character);
    uselocale(outer);
    return width < 0 ? 1 : (unsigned)width;
}

static bool is_control(uint32_t c) {
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069);
}

static bool is_plain_ascii(const char *text) {
    while (*text >= ' ' && *text <= '~') text++;
    return !*text;
}

const char *terminal_safe(Arena *arena, const char *string) {
    if (is_plain_ascii(string)) return string;
    Text text = {.arena = arena};
    for (size_t column = 0; *string;) {
        uint32_t character = 0;
        size_t length = utf8_decode(string, &character), before = text.length;
        if (!length)
            text_format(&text, "<%02X>", (unsigned char)*string);
        else if (character == '\t')
            text_format(&text, "%*s", (int)(TAB_WIDTH - column % TAB_WIDTH), "");
        else if (is_control(character))
            text_format(&text, "<U+%04X>", character);
        else
            text_add_bytes(&text, string, length);
        column += length > 1 && !is_control(character) ? character_width(character)
                                                       : text.length - before;
        string += length ? length : 1;
    }
    return text_string(&text);
}

const char *terminal_fit(Arena *arena, const char *string, size_t width) {
    static const char DOTS[] = "...";
    const char *safe = terminal_safe(arena, string), *cut = safe;
    size_t used = 0;
    for (const char *next = safe; *next;) {
        uint32_t character = 0;
        next += utf8_decode(next, &character);
        used += character_width(character);
        if (used > width) return string_format(arena, "%.*s%s", (int)(cut - safe), safe, DOTS);
        if (used + strlen(DOTS) <= width) cut = next;
    }
    return safe;
}
