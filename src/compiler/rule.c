#include "compiler/rule.h"

#include <ctype.h>
#include <string.h>

static const char *escape(Arena *arena, const char *path) {
    Text text = {.arena = arena};
    while (string_starts_with(path, "./")) path += 2;
    for (; *path; path++)
        text_format(&text, "%s%c", *path == '$' ? "$" : strchr(" \t#", *path) ? "\\" : "", *path);
    return text_string(&text);
}

static bool is_system_header(const Build *build, const Observation *observation) {
    LIST_EACH (folder, &build->options.values[OPTION_SYSTEM_INCLUDE]) {
        if (string_starts_with(observation->path, string_format(build->arena, "%s/", *folder)))
            return true;
    }
    return observation->kind == OBSERVED_SYSTEM_HEADER;
}

const char *rule_write(const Build *build, const char *target, const char *source,
                       const Trace *trace) {
    Arena *arena = build->arena;
    const Options *options = &build->options;
    bool skips_system = option_given(options, OPTION_MM) || option_given(options, OPTION_MMD);
    Text rule = {.arena = arena}, empty_rules = {.arena = arena};
    text_format(&rule, "%s : %s", option_given(options, OPTION_MT) ? target : escape(arena, target),
                escape(arena, source));
    LIST_EACH (observation, &trace->observations) {
        if ((observation->kind != OBSERVED_SOURCE && observation->kind != OBSERVED_SYSTEM_HEADER) ||
            string_equals(observation->path, source) ||
            (skips_system && is_system_header(build, observation)))
            continue;
        text_format(&rule, " \\\n    %s", escape(arena, observation->path));
        text_format(&empty_rules, "\n%s:\n", escape(arena, observation->path));
    }
    text_format(&rule, "\n%s", option_given(options, OPTION_MP) ? text_string(&empty_rules) : "");
    return text_string(&rule);
}

StringList rule_read(Arena *arena, const char *text) {
    StringList paths = {0};
    const char *at = strstr(text, ": ");
    Text path = {.arena = arena};
    for (at = at ? at + 1 : ""; *at; at++) {
        bool continues = at[0] == '\\' && at[1] == '\n';
        if (continues || isspace((unsigned char)*at)) {
            if (path.length) LIST_PUSH(arena, &paths, path.bytes);
            if (*at == '\n') break;
            path = (Text){.arena = arena};
            at += continues;
        } else {
            at +=
                (at[0] == '\\' && at[1] && strchr(" \t#", at[1])) || (at[0] == '$' && at[1] == '$');
            text_add_bytes(&path, at, 1);
        }
    }
    return paths;
}
