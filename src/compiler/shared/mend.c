// One scan splits the file into tokens, skipping comments and literals whole. Most rules then
// overwrite tokens in place, so columns stay too; a few have to insert a word.
#include "compiler/shared/mend.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>

// An identifier, a number, a literal, or one other character.
typedef struct Token {
    char *start;
    size_t length;
    bool starts_line;
} Token;

typedef struct Insertion {
    const char *place, *text;
} Insertion;

typedef struct Mender {
    Arena *arena;
    char *start, *end;
    // The file is in GBK, Latin-1 or the like.
    bool is_legacy;
    bool has_odd_spaces;
    LIST(Token) tokens;
    // In the order of their places.
    LIST(Insertion) insertions;
} Mender;

// Returns `source` itself if it is not in that encoding.
static Bytes decode(Arena *arena, Bytes source, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1) return source;
    size_t input_left = source.size, output_left = 2 * source.size;
    char *input = (char *)source.start, *start = NEW_ARRAY(arena, char, output_left + 1);
    char *output = start;
    size_t result = iconv(converter, &input, &input_left, &output, &output_left);
    iconv_close(converter);
    return result == (size_t)-1 ? source : (Bytes){start, (size_t)(output - start)};
}

static bool is_high(char c) { return (unsigned char)c >= 0x80; }

static bool is_legacy(Arena *arena, Bytes source) {
    for (size_t i = 0; i < source.size; i++)
        if (is_high(source.start[i])) return decode(arena, source, "UTF-8").start == source.start;
    return false;
}

// The length of the space that a web page or an input method left at `at`, or 0.
static size_t odd_space(const Mender *mender, const char *at) {
    static const char *const unicode[] = {"\u00a0", "\u2002", "\u2003", "\u2009",
                                          "\u200b", "\u202f", "\u3000", "\ufeff"};
    if (!is_high(*at)) return 0;
    for (size_t i = 0; i < COUNT_OF(unicode); i++)
        if (string_starts_with(at, unicode[i])) return strlen(unicode[i]);
    if (!mender->is_legacy) return 0;
    return string_starts_with(at, "\xa1\xa1") ? 2 : *at == '\xa0';
}

static char *skip_line_comment(const Mender *mender, char *at) {
    while (at < mender->end && *at != '\n') {
        // In GBK and Shift-JIS, a character's second byte may look like a backslash.
        if (*at == '\\' && mender->is_legacy && is_high(at[-1])) *at = ' ';
        at += splice_length(at) ? splice_length(at) : 1;
    }
    return at;
}

static char *skip_past(const Mender *mender, char *at, const char *closer) {
    char *found = memmem(at, (size_t)(mender->end - at), closer, strlen(closer));
    return found ? found + strlen(closer) : mender->end;
}

static char *skip_quoted(const Mender *mender, char *at) {
    char quote = *at++;
    while (at < mender->end && *at != quote && *at != '\n')
        at += *at != '\\' ? 1 : splice_length(at) ? splice_length(at) : 2;
    return at < mender->end ? at + (*at == quote) : mender->end;
}

static char *skip_word(const Mender *mender, char *start) {
    char *at = start;
    bool is_number = isdigit((unsigned char)*start);
    while (isalnum((unsigned char)*at) || *at == '_' ||
           (is_number && *at == '\'' && isalnum((unsigned char)at[1])))
        at++;
    bool is_raw = *at == '"' && at[-1] == 'R' && strspn(start, "uUL8") + 1 == (size_t)(at - start);
    if (!is_raw) return at;
    int delimiter = (int)strcspn(at + 1, "(\n");
    return skip_past(mender, at + 1, string_format(mender->arena, ")%.*s\"", delimiter, at + 1));
}

static void scan(Mender *mender, char *at) {
    bool starts_line = true;
    while (at < mender->end) {
        size_t space = odd_space(mender, at);
        if (space) {
            memset(at, ' ', space);
            mender->has_odd_spaces = true;
        } else if (isspace((unsigned char)*at)) {
            starts_line |= *at++ == '\n';
        } else if (splice_length(at)) {
            at += splice_length(at);
        } else if (at[0] == '/' && at[1] == '/') {
            at = skip_line_comment(mender, at);
        } else if (at[0] == '/' && at[1] == '*') {
            at = skip_past(mender, at + 2, "*/");
        } else {
            char *next = *at == '"' || *at == '\''                   ? skip_quoted(mender, at)
                         : isalnum((unsigned char)*at) || *at == '_' ? skip_word(mender, at)
                                                                     : at + 1;
            LIST_PUSH(mender->arena, &mender->tokens, {at, (size_t)(next - at), starts_line});
            starts_line = false;
            at = next;
        }
    }
}

static bool is(const Mender *mender, size_t index, const char *text) {
    if (index >= mender->tokens.count) return false;
    const Token *token = &mender->tokens.items[index];
    return *token->start == *text && token->length == strlen(text) &&
           memcmp(token->start, text, token->length) == 0;
}

static bool is_three(const Mender *mender, size_t index, const char *angle) {
    return is(mender, index, angle) && is(mender, index + 1, angle) && is(mender, index + 2, angle);
}

// Makes the three angle brackets at `index` adjacent.
static void join_three(const Mender *mender, size_t index) {
    const Token *tokens = &mender->tokens.items[index];
    char angle = *tokens[0].start;
    for (size_t i = 1; i < 3; i++) {
        char *place = tokens[0].start + i;
        memmove(place + 1, place, (size_t)(tokens[i].start - place));
        *place = angle;
    }
}

static void insert(Mender *mender, const char *place, const char *text) {
    LIST_PUSH(mender->arena, &mender->insertions, {place, text});
}

// A raw string can hold line ends, which must stay.
static void blank(const Mender *mender, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const Token *token = &mender->tokens.items[i];
        for (char *at = token->start; at < token->start + token->length; at++)
            if (*at != '\n') *at = ' ';
    }
}

static bool is_macro_name(const Token *token) {
    return isupper((unsigned char)*token->start) &&
           strspn(token->start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") >= token->length;
}

// Returns the index of the launch's last token.
static size_t mend_launch(Mender *mender, size_t index) {
    join_three(mender, index);
    size_t depth = 0;
    for (size_t i = index + 3; i < mender->tokens.count; i++) {
        const Token *token = &mender->tokens.items[i];
        if (*token->start && strchr("([{", *token->start)) {
            depth++;
        } else if (*token->start && strchr(")]}", *token->start)) {
            if (!depth--) break;
        } else if (!depth && is(mender, i, ";")) {
            break;
        } else if (!depth && is_three(mender, i, ">") && !is(mender, i + 3, ">")) {
            join_three(mender, i);
            return i + 2;
        }
    }
    return index + 2;
}

static size_t next_line(const Mender *mender, size_t index) {
    do index++;
    while (index < mender->tokens.count && !mender->tokens.items[index].starts_line);
    return index;
}

static bool is_unroll(const Mender *mender, size_t index) {
    return is(mender, index, "#") && is(mender, index + 1, "pragma") &&
           (is(mender, index + 2, "unroll") || is(mender, index + 2, "nounroll"));
}

// nvcc ignores the pragma before anything but a loop, which a macro or an #if may yet supply.
static void mend_unroll(const Mender *mender, size_t index) {
    size_t next = next_line(mender, index);
    if (next >= mender->tokens.count) return;
    bool may_be_loop =
        is(mender, next, "for") || is(mender, next, "while") || is(mender, next, "do") ||
        (is(mender, next, "#") && !is_unroll(mender, next)) ||
        is_macro_name(&mender->tokens.items[next]) ||
        (is(mender, next + 1, "(") && !is(mender, next, "if") && !is(mender, next, "switch"));
    if (!may_be_loop) blank(mender, index, next);
}

// `index` is that of the macro's name. nvcc reads its preprocessor's output afresh, so there a
// macro can stand for a #pragma.
static void mend_definition(Mender *mender, size_t index) {
    if (!is(mender, index + 1, "#") || !is(mender, index + 2, "pragma") ||
        index + 2 >= next_line(mender, index))
        return;
    const Token *name = &mender->tokens.items[index];
    const Token *last = &mender->tokens.items[next_line(mender, index) - 1];
    blank(mender, index + 1, index + 3);
    insert(mender, name[1].start, "_Pragma(\"");
    insert(mender, last->start + last->length, "\")");
}

// GCC still takes a main with no type.
static void mend_main(Mender *mender, size_t index) {
    const Token *tokens = mender->tokens.items;
    if (!tokens[index].starts_line || !is(mender, index + 1, "(")) return;
    size_t line = index ? index - 1 : 0, close = index;
    while (line && !tokens[line].starts_line) line--;
    while (close < mender->tokens.count && !is(mender, close, ")")) close++;
    if (is(mender, close + 1, "{") &&
        (!index || is(mender, index - 1, ";") || is(mender, index - 1, "}") ||
         (is(mender, line, "#") && !is(mender, line + 1, "endif"))))
        insert(mender, tokens[index].start, "int ");
}

static Bytes apply_insertions(const Mender *mender) {
    const char *start = mender->start;
    Text text = {.arena = mender->arena};
    LIST_EACH (insertion, &mender->insertions) {
        if (insertion->place < start) continue;
        text_add_bytes(&text, start, (size_t)(insertion->place - start));
        text_add(&text, insertion->text);
        start = insertion->place;
    }
    text_add_bytes(&text, start, (size_t)(mender->end - start));
    return (Bytes){text.bytes, text.length};
}

static bool is_utf16(Bytes source) {
    return string_starts_with(source.start, "\xff\xfe") ||
           string_starts_with(source.start, "\xfe\xff");
}

// Classic Mac OS ended lines with a carriage return alone.
static char *copy_with_newlines(Arena *arena, Bytes source) {
    char *start = arena_copy(arena, source.start, source.size + 1);
    for (char *at = strchr(start, '\n') ? NULL : start; at && (at = strchr(at, '\r'));) *at = '\n';
    return start;
}

Bytes mend_encoding(Arena *arena, Bytes source) {
    if (is_utf16(source)) source = decode(arena, source, "UTF-16");
    size_t mark = string_starts_with(source.start, "\ufeff") ? strlen("\ufeff") : 0;
    return (Bytes){copy_with_newlines(arena, source) + mark, source.size - mark};
}

// Scans a copy of the source.
static Mender start_mending(Arena *arena, Bytes source) {
    char *start = copy_with_newlines(arena, source);
    Mender mender = {arena, start, start + source.size, .is_legacy = is_legacy(arena, source)};
    scan(&mender, string_starts_with(start, "\ufeff") ? start + strlen("\ufeff") : start);
    return mender;
}

bool mend_is_needed_for_host(Bytes source) {
    Arena scratch = {0};
    bool is_needed = is_utf16(source) || start_mending(&scratch, source).has_odd_spaces;
    arena_free(&scratch);
    return is_needed;
}

Bytes mend_source(Arena *arena, Bytes source) {
    Arena scratch = {0};
    Mender mender =
        start_mending(&scratch, is_utf16(source) ? decode(&scratch, source, "UTF-16") : source);
    for (size_t i = 0; i < mender.tokens.count; i++) {
        if (is_three(&mender, i, "<") && !is(&mender, i - 1, "operator") &&
            !is(&mender, i - 1, "<") && !is(&mender, i + 3, "<")) {
            i = mend_launch(&mender, i);
        } else if (is(&mender, i, "define") && is(&mender, i - 1, "#")) {
            mend_definition(&mender, i + 1);
        } else if (is_unroll(&mender, i)) {
            mend_unroll(&mender, i);
        } else if (is(&mender, i, "main")) {
            mend_main(&mender, i);
        }
    }
    Bytes mended = apply_insertions(&mender);
    mended.start = arena_copy(arena, mended.start, mended.size + 1);
    arena_free(&scratch);
    return mended;
}

// `name` follows a percent sign. One letter and a number, as in %k0, is an operand with a modifier
// in the host's assembly, unless the template declares PTX registers.
static bool names_register(const AssemblyTemplate *assembly, const char *name) {
    if (!isalpha((unsigned char)*name) && *name != '_') return false;
    return assembly->declares_registers || !(isdigit((unsigned char)name[1]) || name[1] == '[');
}

const char *mend_assembly(Arena *arena, AssemblyTemplate *assembly, const char *literal) {
    const char *at = strchr(literal, '"') + 1;
    const char *end = strrchr(literal, '"');
    assembly->declares_registers |= strstr(literal, ".reg") != NULL;
    Text text = {.arena = arena};
    text_add_bytes(&text, literal, (size_t)(at - literal));
    for (; at < end; at++) {
        if (assembly->ends_with_percent && names_register(assembly, at)) text_add(&text, "%");
        assembly->ends_with_percent = *at == '%' && !assembly->ends_with_percent;
        text_add_bytes(&text, at, 1);
    }
    text_add(&text, end);
    return text_string(&text);
}
