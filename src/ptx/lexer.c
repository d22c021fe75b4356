#include "ptx/lexer.h"

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_'; }
static bool is_word(char c) { return is_letter(c) || is_digit(c) || c == '$'; }

static const char *skip_blanks(Lexer *lexer) {
    const char *at = lexer->next;
    for (;;) {
        if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
            lexer->line += *at++ == '\n';
        } else if ((at[0] == '/' && at[1] == '/') ||
                   (at[0] == '#' && (at[1] == ' ' || strncmp(at, "#line", 5) == 0))) {
            at = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            const char *close = strstr(at + 2, "*/");
            if (!close) return at;
            for (; at < close + 2; at++) lexer->line += *at == '\n';
        } else {
            return at;
        }
    }
}

// A modifier's word may have parts, as in shared::cta.
static const char *skip_modifier(const char *at) {
    for (;; at += 2) {
        while (is_word(*at)) at++;
        if (at[0] != ':' || at[1] != ':') return at;
    }
}

static const char *skip_number(const char *at) {
    bool is_decimal = !(at[0] == '0' && is_letter(at[1]) && (at[1] | ' ') != 'e');
    for (; is_word(*at) || *at == '.'; at++)
        if (is_decimal && (*at | ' ') == 'e' && (at[1] == '+' || at[1] == '-')) at++;
    return at;
}

// Returns NULL if the line ends first.
static const char *skip_string(const char *at) {
    for (at++; *at != '"'; at++) {
        if (*at == '\\') at++;
        if (!*at || *at == '\n') return NULL;
    }
    return at + 1;
}

static bool is_double_mark(const char *at) {
    switch (at[0]) {
    case '<':
    case '>': return at[1] == at[0] || at[1] == '=';
    case '&':
    case '|':
    case '=': return at[1] == at[0];
    case '!': return at[1] == '=';
    default: return false;
    }
}

Token lexer_next(Lexer *lexer) {
    const char *start = skip_blanks(lexer), *end = start;
    TokenKind kind = TOKEN_END;
    if (start[0] == '/' && start[1] == '*') { // a comment without an end
        lexer->next = strchr(start, '\0');
        return (Token){TOKEN_MARK, lexer->line, start, 2};
    }
    if (is_digit(*start) || (*start == '.' && is_digit(start[1]))) {
        kind = TOKEN_NUMBER;
        end = skip_number(start);
    } else if (is_word(*start) || (*start == '%' && is_word(start[1]))) {
        kind = TOKEN_NAME;
        for (end++; is_word(*end);) end++;
    } else if (*start == '.') {
        kind = TOKEN_DIRECTIVE;
        end = skip_modifier(start + 1);
    } else if (*start == '"' && skip_string(start)) {
        kind = TOKEN_STRING;
        end = skip_string(start);
    } else if (*start) {
        kind = TOKEN_MARK;
        end += 1 + is_double_mark(start);
    }
    lexer->next = end;
    return (Token){kind, lexer->line, start, (size_t)(end - start)};
}

void lexer_take_modifiers(Lexer *lexer, Token *name) {
    while (*lexer->next == '.') lexer->next = skip_modifier(lexer->next + 1);
    name->length = (size_t)(lexer->next - name->text);
}
