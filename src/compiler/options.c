#include "compiler/options.h"

#include "base/file.h"
#include "compiler/shared/mend.h"
#include "compiler/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const OptionInfo option_infos[OPTION_COUNT] = {
#define SECTION(title)
#define OPTION(id, long_name, short_name, form, value, support, description)                       \
    {FORM_##form, SUPPORT_##support, value, description},
#define ALIAS(...)
#include "compiler/options.def"
};

const OptionName option_names[] = {
#define SECTION(text) {.title = text},
#define OPTION(id, long_name, short_name, ...) {OPTION_##id, long_name, short_name, NULL},
#define ALIAS(id, long_name, short_name) {OPTION_##id, long_name, short_name, NULL},
#include "compiler/options.def"
};
const size_t option_name_count = COUNT_OF(option_names);

enum { DEEPEST_OPTIONS_FILE = 15, MOST_OPTIONS_FILES = 1000 };

typedef struct Parser {
    Arena *arena;
    Options *options;
    Error *error;
    const char *first_unknown;
    unsigned depth, file_count;
} Parser;

typedef struct Match {
    const OptionName *name;
    // What the word itself holds of the value, or NULL.
    const char *value;
} Match;

// `choices` is a value's column in options.def. A name in capitals takes anything, but N a number.
static bool is_choice(const char *choices, const char *value) {
    if (!strchr(choices, '|') && !islower((unsigned char)*choices) &&
        !isdigit((unsigned char)*choices))
        return !string_equals(choices, "N") || (*value && !value[strspn(value, "0123456789")]);
    if (strchr(choices, '=')) return true;
    for (const char *at = choices; *at; at += strcspn(at, "|"), at += *at == '|')
        if (strcspn(at, "|") == strlen(value) && string_starts_with(at, value)) return true;
    return false;
}

static Match match_option(const char *word) {
    const char *text = word + (word[1] == '-' ? 2 : 1);
    size_t length = strcspn(text, "=");
    for (const OptionName *name = option_names; name < option_names + option_name_count; name++) {
        if (name->title) continue;
        const char *spellings[] = {name->long_name, name->short_name};
        for (size_t i = 0; i < COUNT_OF(spellings); i++)
            if (strlen(spellings[i]) == length && string_starts_with(text, spellings[i]))
                return (Match){name, text[length] ? text + length + 1 : NULL};
    }
    // Only these are joined to their values, so that -march=native and the like stay unknown.
    if (!word_starts_with_any(word, "-I -D -U -L -l -O -o -x -t -m32 -isystem -MF -MT"))
        return (Match){0};
    for (const OptionName *name = option_names; name < option_names + option_name_count; name++)
        if (!name->title && option_infos[name->id].form != FORM_FLAG &&
            string_starts_with(text, name->short_name))
            return (Match){name, text + strlen(name->short_name)};
    return (Match){0};
}

// Commas in quotes or brackets, or after a backslash, belong to the item.
static StringList split_list(Arena *arena, const char *list) {
    StringList items = {0};
    Text item = {.arena = arena};
    bool in_quotes = false;
    int depth = 0;
    for (const char *at = list;; at++) {
        if (!*at || (*at == ',' && !in_quotes && depth <= 0)) {
            if (item.length) LIST_PUSH(arena, &items, item.bytes);
            if (!*at) return items;
            item = (Text){.arena = arena};
            continue;
        }
        if (at[0] == '\\' && at[1] == ',') at++;
        in_quotes ^= *at == '"';
        depth += (*at == '(') - (*at == ')');
        text_add_bytes(&item, at, 1);
    }
}

// Whether the comma between the two is GCC's own, as in -Wl,-z,now or -fsanitize=address,leak.
static bool continues_host_option(const char *before, const char *after) {
    const char *word = strrchr(before, ' ') ? strrchr(before, ' ') + 1 : before;
    return (word_starts_with_any(word, "-Wl -Wa -Wp") && (!word[3] || word[3] == ',')) ||
           (strchr(word, '=') && isalnum((unsigned char)*after));
}

// nvcc splits these at commas, and its shell at spaces. Commas that GCC needs are put back.
static StringList split_words(Arena *arena, OptionId id, const char *list) {
    StringList items = split_list(arena, list), joined = {0}, words = {0};
    LIST_EACH (item, &items) {
        const char **last = joined.count ? &joined.items[joined.count - 1] : NULL;
        if (last && id == OPTION_HOST_OPTIONS && continues_host_option(*last, *item))
            *last = string_format(arena, "%s,%s", *last, *item);
        else
            LIST_PUSH(arena, &joined, *item);
    }
    LIST_EACH (item, &joined) words_split(arena, &words, *item);
    return words;
}

// nvcc hands paths to a shell, so some build systems quote them once more.
static const char *unquote(Arena *arena, const char *path) {
    bool is_quoted = *path == '"' && string_ends_with(path + 1, "\"");
    return is_quoted ? string_slice(arena, path + 1, strlen(path) - 2) : path;
}

static bool parse_words(Parser *parser, const StringList *words);

static bool parse_file(Parser *parser, const char *path) {
    if (parser->depth == DEEPEST_OPTIONS_FILE)
        return error_set(parser->error,
                         "the options file '%s' includes itself, or lies more than %d files deep",
                         path, DEEPEST_OPTIONS_FILE);
    if (++parser->file_count > MOST_OPTIONS_FILES)
        return error_set(parser->error,
                         "a command may read at most %d options files, and '%s' is one more",
                         MOST_OPTIONS_FILES, path);
    Bytes file;
    if (!(file.start = file_read(parser->arena, path, &file.size, parser->error))) return false;
    StringList words = {0};
    words_split(parser->arena, &words, mend_encoding(parser->arena, file).start);
    parser->depth++;
    bool is_parsed = parse_words(parser, &words);
    parser->depth--;
    return is_parsed;
}

static bool store(Parser *parser, const OptionName *name, const char *value) {
    Arena *arena = parser->arena;
    const OptionInfo *info = &option_infos[name->id];
    StringList values = {0};
    if (info->form == FORM_LIST)
        values = split_list(arena, value);
    else if (info->form == FORM_WORDS)
        values = split_words(arena, name->id, value);
    else
        words_add(arena, &values, value);
    LIST_EACH (each, &values) {
        if (word_starts_with_any(info->value, "FILE FOLDER PATH")) *each = unquote(arena, *each);
        if (info->form != FORM_FLAG && !is_choice(info->value, *each))
            return error_set(parser->error, "'%s' is not a value for -%s, which takes %s", *each,
                             name->short_name,
                             string_equals(info->value, "N") ? "a number" : info->value);
        if (name->id == OPTION_OPTIONS_FILE && !parse_file(parser, *each)) return false;
        if (name->id == OPTION_LINKER_OPTIONS)
            words_add(arena, &parser->options->link_order, string_format(arena, "-Wl,%s", *each));
        if (name->id == OPTION_LIBRARY)
            words_add(arena, &parser->options->link_order, string_format(arena, "-l%s", *each));
    }
    words_append(arena, &parser->options->values[name->id], &values);
    return true;
}

// GCC has a -Werror and a -O too, but other values or none follow them.
static bool is_gcc_form(Arena *arena, Match match, const char *next) {
    if (match.name->id != OPTION_WARNINGS_AS_ERRORS &&
        (match.name->id != OPTION_OPTIMIZE || match.value))
        return false;
    const char *value = match.value ? match.value : next ? next : "";
    return !is_choice(option_infos[match.name->id].value,
                      string_slice(arena, value, strcspn(value, ",")));
}

static void keep_unknown(Parser *parser, const char *word) {
    if (string_starts_with(word, "-Wl,")) {
        words_add(parser->arena, &parser->options->link_order, word);
        return;
    }
    // An editor's probe for macros uses the first two.
    if (!word_starts_with_any(word, "-dD -dM -pthread") && !parser->first_unknown)
        parser->first_unknown = word;
    words_add(parser->arena, &parser->options->values[OPTION_HOST_OPTIONS], word);
}

static bool parse_words(Parser *parser, const StringList *words) {
    Options *options = parser->options;
    words_append(parser->arena, &options->words, words);
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (*word == '@') {
            if (!parse_file(parser, word + 1)) return false;
            continue;
        }
        if (*word != '-' || !word[1]) {
            word = unquote(parser->arena, word);
            if (!*word) continue;
            words_add(parser->arena, &options->inputs, word);
            words_add(parser->arena, &options->link_order, word);
            continue;
        }
        Match match = match_option(word);
        const char *next = i + 1 < words->count ? words->items[i + 1] : NULL;
        if (!match.name || is_gcc_form(parser->arena, match, next)) {
            keep_unknown(parser, word);
            continue;
        }
        const OptionInfo *info = &option_infos[match.name->id];
        if (info->support == SUPPORT_REFUSED)
            return error_set(parser->error, "the option -%s is not supported. %s",
                             match.name->short_name, info->description);
        if (info->form == FORM_FLAG && match.value)
            return error_set(parser->error, "the option -%s takes no value",
                             match.name->short_name);
        if (info->form != FORM_FLAG && !match.value) {
            if (!next) return error_set(parser->error, "%s needs a value: %s", word, info->value);
            match.value = words->items[++i];
        }
        if (!store(parser, match.name, match.value ? match.value : "")) return false;
    }
    return true;
}

static bool settle_unknown(const Parser *parser) {
    Options *options = parser->options;
    if (!parser->first_unknown || option_given(options, OPTION_FORWARD_TO_COMPILER) ||
        option_given(options, OPTION_FORWARD_TO_LINKER))
        return true;
    return error_set(parser->error,
                     "unknown option '%s'. If it is for the host compiler, write -Xcompiler %s; "
                     "--help lists the others",
                     parser->first_unknown, parser->first_unknown);
}

static void add_environment(Arena *arena, StringList *words, const char *name) {
    const char *flags = getenv(name);
    if (flags) words_split(arena, words, flags);
}

bool options_parse(Arena *arena, const StringList *arguments, Options *options, Error *error) {
    *options = (Options){0};
    Parser parser = {arena, options, .error = error};
    StringList words = {0};
    const char *host_compiler = getenv("NVCC_CCBIN");
    if (host_compiler && *host_compiler) words_add(arena, &words, "-ccbin", host_compiler);
    add_environment(arena, &words, "NVCC_PREPEND_FLAGS");
    words_append(arena, &words, arguments);
    add_environment(arena, &words, "NVCC_APPEND_FLAGS");
    return parse_words(&parser, &words) && settle_unknown(&parser);
}

bool option_given(const Options *options, OptionId id) { return options->values[id].count; }

const char *option_value(const Options *options, OptionId id, const char *otherwise) {
    const StringList *values = &options->values[id];
    return values->count ? values->items[values->count - 1] : otherwise;
}

bool option_is_true(const Options *options, OptionId id, bool otherwise) {
    return option_given(options, id) ? string_equals(option_value(options, id, ""), "true")
                                     : otherwise;
}

bool option_includes(const Options *options, OptionId id, const char *value) {
    return words_include(&options->values[id], value);
}
