// Splits PTX text into tokens. It allocates nothing: a token points into the text.
#ifndef HEDDLE_PTX_LEXER_H
#define HEDDLE_PTX_LEXER_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_DIRECTIVE, // a dot and a word
    TOKEN_NUMBER,
    TOKEN_STRING, // with its quotes
    TOKEN_MARK,   // punctuation, or a character that PTX does not have
} TokenKind;

typedef struct Token {
    TokenKind kind;
    uint32_t line;
    const char *text;
    size_t length;
} Token;

// Start one as {.next = text, .line = 1}. The text ends at its first NUL.
typedef struct Lexer {
    const char *next;
    uint32_t line;
} Lexer;

Token lexer_next(Lexer *lexer);
// Extends `name`, the latest token, over the modifiers that touch it.
void lexer_take_modifiers(Lexer *lexer, Token *name);

static inline bool token_is(const Token *token, const char *text) {
    return token->length == strlen(text) && memcmp(token->text, text, strlen(text)) == 0;
}

#endif
