// Turns NVRTC's options into nvcc's, and into directives.
#include "compiler/words.h"
#include "libraries/nvrtc/program.h"

#include <string.h>

typedef enum Action {
    ACTION_ARCHITECTURE,
    ACTION_DEFINE,
    ACTION_UNDEFINE,
    ACTION_PRE_INCLUDE,
    ACTION_DEFAULT_DEVICE,
    ACTION_NO_SOURCE_FOLDER,
    ACTION_RELOCATABLE,
    ACTION_FORWARD,
    ACTION_INERT,
    ACTION_REFUSE,
} Action;

typedef struct Option {
    const char *long_name, *short_name;
    bool takes_value;
    Action action;
} Option;

static const Option known[] = {
#define OPTION(long_name, short_name, takes_value, action)                                         \
    {long_name, short_name, takes_value, ACTION_##action},
#include "libraries/nvrtc/options.def"
};

// Returns the value that `word` has for the option, which may be empty, or NULL if it is another's.
static const char *match(const Option *option, const char *word) {
    if (*word++ != '-') return NULL;
    bool is_long = *word == '-';
    const char *name = is_long ? option->long_name : option->short_name;
    if (!string_starts_with(word + is_long, name)) return NULL;
    const char *rest = word + is_long + strlen(name);
    if (!*rest) return rest;
    if (!option->takes_value) return NULL;
    if (*rest == '=' || *rest == ' ') return rest + 1 + strspn(rest + 1, " ");
    return strlen(name) == 1 ? rest : NULL;
}

static void define(Text *macros, const char *definition) {
    int length = (int)strcspn(definition, "=");
    text_format(macros, "#undef %.*s\n#define %.*s %s\n", (int)strcspn(definition, "=("),
                definition, length, definition, definition[length] ? definition + length + 1 : "1");
}

static void apply(Arena *arena, const Option *option, const char *value, Settings *settings) {
    switch (option->action) {
    case ACTION_DEFINE: define(&settings->macros, value); break;
    case ACTION_UNDEFINE: text_format(&settings->macros, "#undef %s\n", value); break;
    case ACTION_PRE_INCLUDE: text_format(&settings->includes, "#include \"%s\"\n", value); break;
    case ACTION_DEFAULT_DEVICE: settings->defaults_to_device = true; break;
    case ACTION_NO_SOURCE_FOLDER: settings->skips_source_folder = true; break;
    case ACTION_RELOCATABLE: words_add(arena, &settings->words, "-rdc=true"); break;
    case ACTION_ARCHITECTURE:
        settings->wants_cubin = string_starts_with(value, "sm_");
        __attribute__((fallthrough));
    case ACTION_FORWARD:
        words_add(arena, &settings->words, string_format(arena, "--%s", option->long_name),
                  option->takes_value ? value : NULL);
        break;
    case ACTION_INERT:
    case ACTION_REFUSE: break;
    }
}

static bool reject(Program *program, const char *word, const char *reason) {
    text_format(&program->log, "nvrtc: error: the option '%s' %s\n", word, reason);
    return false;
}

bool settings_parse(Program *program, int count, const char *const *options, Settings *settings) {
    Arena *arena = &program->arena;
    *settings = (Settings){.macros = {.arena = arena}, .includes = {.arena = arena}};
    for (int i = 0; i < count; i++) {
        const char *word = options[i] + strspn(options[i], " "), *value = NULL;
        if (!*word) continue;
        const Option *option = known;
        while (option < known + COUNT_OF(known) && !(value = match(option, word))) option++;
        if (!value) return reject(program, word, "is unknown");
        if (option->action == ACTION_REFUSE)
            return reject(program, word, "needs a format of NVIDIA's own; Heddle makes PTX");
        if (option->takes_value && !*value) {
            if (++i == count) return reject(program, word, "needs a value");
            value = options[i];
        }
        apply(arena, option, value, settings);
    }
    return true;
}
