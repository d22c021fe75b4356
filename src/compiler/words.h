// Command lines as lists of words.
#ifndef HEDDLE_COMPILER_WORDS_H
#define HEDDLE_COMPILER_WORDS_H

#include "base/text.h"

// words_add(arena, &words, "-o", path) adds any number of words, and skips those that are NULL.
#define words_add(arena, words, ...)                                                               \
    words_add_array((arena), (words), (const char *[]){__VA_ARGS__},                               \
                    COUNT_OF(((const char *[]){__VA_ARGS__})))
void words_add_array(Arena *arena, StringList *words, const char *const *more, size_t count);
void words_append(Arena *arena, StringList *words, const StringList *more);
// Adds each of `more` with `prefix` joined to its front.
void words_add_joined(Arena *arena, StringList *words, const char *prefix, const StringList *more);
bool words_include(const StringList *words, const char *word);

// Splits at white space as a shell would, with quotes and backslashes, but expands nothing.
void words_split(Arena *arena, StringList *words, const char *text);
// The reverse, with quotes only where they are needed.
const char *words_join(Arena *arena, const StringList *words);
// With a NULL after the last, for a Command.
const char *const *words_terminated(Arena *arena, const StringList *words);

// Whether `word` begins with one of the prefixes, which have spaces between them.
bool word_starts_with_any(const char *word, const char *prefixes);

#endif
