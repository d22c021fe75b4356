#include "tools/common/demangle.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_BRIEF_NAME = 72 };

// The C++ library is on every machine that can compile CUDA. Linking it would slow the start of
// each command, and most never demangle.
const char *demangle(Arena *arena, const char *name) {
    static char *(*decode)(const char *, char *, size_t *, int *);
    if (!string_starts_with(name, "_Z")) return name;
    void *library = decode ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY);
    if (library) decode = dlsym(library, "__cxa_demangle");
    char *plain = decode ? decode(name, NULL, NULL, NULL) : NULL;
    if (!plain) return name;
    const char *copy = string_copy(arena, plain);
    free(plain);
    return copy;
}

// The bracket that opens what `closing` closes, or `start`.
static const char *opening_of(const char *start, const char *closing) {
    char opening = *closing == ')' ? '(' : '<';
    const char *at = closing;
    for (int depth = 1; depth && at > start;) {
        at--;
        depth += (*at == *closing) - (*at == opening);
    }
    return at;
}

static const char *demangle_without_signature(Arena *arena, const char *mangled) {
    const char *name = demangle(arena, mangled), *closing = strrchr(name, ')');
    // In "f()::count", the parameters are not the name's own.
    if (!closing || strstr(closing, "::") || strchr(closing, '>')) return name;
    const char *end = opening_of(name, closing), *start = name;
    // Only a template's name has its return type in front.
    if (end > name && end[-1] == '>') {
        start = end;
        while (start > name && (start[-1] != ' ' || *start == '<')) {
            start--;
            if (*start == '>' || *start == ')') start = opening_of(name, start);
        }
    }
    return string_slice(arena, start, (size_t)(end - start));
}

static const char *replace_arguments(Arena *arena, const char *name, const char *replacement) {
    Text text = {.arena = arena};
    unsigned depth = 0;
    for (const char *next = name; *next; next++) {
        if (!depth && string_starts_with(next, "operator")) {
            size_t length = strlen("operator");
            length += strspn(next + length, "<>=-");
            text_add_bytes(&text, next, length);
            next += length - 1;
        } else if (*next == '<') {
            if (!depth++) text_add(&text, replacement);
        } else if (*next == '>' && depth) {
            depth--;
        } else if (!depth) {
            text_add_bytes(&text, next, 1);
        }
    }
    return text_string(&text);
}

const char *demangle_briefly(Arena *arena, const char *name) {
    name = demangle_without_signature(arena, name);
    return strlen(name) > LONGEST_BRIEF_NAME ? replace_arguments(arena, name, "<...>") : name;
}

const char *demangle_bare(Arena *arena, const char *name) {
    return replace_arguments(arena, demangle_without_signature(arena, name), "");
}

bool symbol_has_name(Arena *arena, const char *symbol, const char *name) {
    const char *bare = demangle_bare(arena, symbol);
    return string_equals(name, symbol) || string_equals(name, demangle(arena, symbol)) ||
           string_equals(name, demangle_briefly(arena, symbol)) || string_equals(name, bare) ||
           string_ends_with(bare, string_format(arena, "::%s", name));
}
