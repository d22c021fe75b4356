#include "compiler/words.h"

#include "compiler/shared/mend.h"

#include <ctype.h>
#include <string.h>

void words_add_array(Arena *arena, StringList *words, const char *const *more, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (more[i]) LIST_PUSH(arena, words, more[i]);
}

void words_append(Arena *arena, StringList *words, const StringList *more) {
    words_add_array(arena, words, more->items, more->count);
}

void words_add_joined(Arena *arena, StringList *words, const char *prefix, const StringList *more) {
    LIST_EACH (word, more) LIST_PUSH(arena, words, string_format(arena, "%s%s", prefix, *word));
}

bool words_include(const StringList *words, const char *word) {
    LIST_EACH (each, words) {
        if (string_equals(*each, word)) return true;
    }
    return false;
}

void words_split(Arena *arena, StringList *words, const char *text) {
    for (;;) {
        while (isspace((unsigned char)*text) || splice_length(text)) text++;
        if (!*text) return;
        Text word = {.arena = arena};
        char quote = 0;
        for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (quote != '\'' && splice_length(text))
                text += splice_length(text) - 1;
            else if (*text == '\\' && text[1] &&
                     (!quote || (quote == '"' && strchr("\"\\$`", text[1]))))
                text_add_bytes(&word, ++text, 1);
            else if (*text == quote)
                quote = 0;
            else if (!quote && (*text == '"' || *text == '\''))
                quote = *text;
            else
                text_add_bytes(&word, text, 1);
        }
        LIST_PUSH(arena, words, text_string(&word));
    }
}

const char *words_join(Arena *arena, const StringList *words) {
    Text text = {.arena = arena};
    LIST_EACH (word, words) {
        const char *quote =
            !**word || strpbrk(*word, " \t\n\v\f\r\"'\\$`()<>|&;*?[]{}#~") ? "\"" : "";
        text_format(&text, "%s%s", word == words->items ? "" : " ", quote);
        for (const char *at = *word; *at; at++)
            text_format(&text, "%s%c", strchr("\"\\$`", *at) ? "\\" : "", *at);
        text_add(&text, quote);
    }
    return text_string(&text);
}

const char *const *words_terminated(Arena *arena, const StringList *words) {
    const char **array = NEW_ARRAY(arena, const char *, words->count + 1);
    for (size_t i = 0; i < words->count; i++) array[i] = words->items[i];
    return array;
}

bool word_starts_with_any(const char *word, const char *prefixes) {
    while (*prefixes) {
        size_t length = strcspn(prefixes, " ");
        if (strncmp(word, prefixes, length) == 0) return true;
        prefixes += length + (prefixes[length] == ' ');
    }
    return false;
}
