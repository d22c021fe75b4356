#include "tools/check/report.h"

#include "base/file.h"
#include "base/process.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define COMMENT_MARK "heddle-check: ignore"

FindingKind finding_kind_named(const char *name) {
    FindingKind kind = 0;
    while (kind < FINDING_KIND_COUNT && !string_equals(name, finding_words(kind)->name)) kind++;
    return kind;
}

static bool parse_kind(Arena *arena, const char *name, FindingKind *kind, Error *error) {
    *kind = finding_kind_named(name);
    if (*kind != FINDING_KIND_COUNT || string_equals(name, "all") || string_equals(name, "*"))
        return true;
    Text kinds = {.arena = arena};
    for (FindingKind other = 0; other < FINDING_KIND_COUNT; other++)
        text_format(&kinds, "%s, ", finding_words(other)->name);
    return error_set(error, "'%s' is no kind of finding; there are %sand all", name, kinds.bytes);
}

static bool parse_lines(const char *text, Suppression *rule) {
    char *end;
    unsigned long first = strtoul(text, &end, 10), last = first;
    if (*end == '-' && isdigit(end[1])) last = strtoul(end + 1, &end, 10);
    rule->first_line = (unsigned)first;
    rule->last_line = (unsigned)last;
    return isdigit(*text) && !*end && first && first <= last && last <= UINT_MAX;
}

bool suppress_add(Report *report, const char *rule, Error *error) {
    Suppression made = {0};
    char *kind = string_copy(report->arena, rule), *place = strchr(kind, ':');
    if (place) *place++ = '\0';
    if (!parse_kind(report->arena, kind, &made.kind, error)) return false;
    // The colons of a C++ name come in pairs.
    char *lines = place ? strrchr(place, ':') : NULL;
    if (lines && (lines == place || lines[-1] != ':')) {
        *lines++ = '\0';
        if (!parse_lines(lines, &made))
            return error_set(error, "in '%s', '%s' is no line or range of lines", rule, lines);
    }
    if (place && !*place) return error_set(error, "in '%s', the place is missing", rule);
    made.pattern = place && string_starts_with(place, "./") ? place + 2 : place;
    LIST_PUSH(report->arena, &report->suppressions, made);
    return true;
}

bool suppress_add_file(Report *report, const char *path, Error *error) {
    char *rest = file_read(report->arena, path, NULL, error);
    if (!rest) return false;
    for (size_t number = 1; rest; number++) {
        char *line = strsep(&rest, "\n");
        line += strspn(line, " \t");
        size_t length = strcspn(line, "#");
        while (length && isspace((unsigned char)line[length - 1])) length--;
        line[length] = '\0';
        if (length && !suppress_add(report, line, error))
            return error_set(error, "%s:%zu: %s", path, number,
                             string_copy(report->arena, error->message));
    }
    return true;
}

// A pattern may leave out folders in front.
static bool matches_path(const char *pattern, const char *path) {
    for (; path; path = strchr(path, '/') ? strchr(path, '/') + 1 : NULL)
        if (fnmatch(pattern, path, 0) == 0) return true;
    return false;
}

static bool rule_covers(Arena *arena, const Suppression *rule, const Place *place) {
    if (!rule->pattern) return true;
    if (rule->first_line && (place->line < rule->first_line || place->line > rule->last_line))
        return false;
    if (place->function && fnmatch(rule->pattern, place->function, 0) == 0) return true;
    if (!place->file) return false;
    return matches_path(rule->pattern, place->file) ||
           matches_path(rule->pattern, path_resolve(arena, place->file)) ||
           string_equals(path_for_display(arena, rule->pattern), place->file);
}

static bool comment_covers(Report *report, const char *source, FindingKind kind) {
    const char *mark = source ? strstr(source, COMMENT_MARK) : NULL;
    if (!mark) return false;
    char *rest = string_copy(report->arena, mark + strlen(COMMENT_MARK));
    for (const char *word; (word = strsep(&rest, " \t,:;*"));)
        if (finding_kind_named(word) == kind) return true;
    return false;
}

// The comment ends the line, or has the line above to itself.
static bool source_covers(Report *report, const Place *place, FindingKind kind) {
    if (!place->file) return false;
    const char *above = source_line(&report->sources, place->file, place->line - 1);
    return comment_covers(report, place_source(report, place), kind) ||
           (above && above[strspn(above, " \t")] == '/' && comment_covers(report, above, kind));
}

bool suppress_applies(Report *report, const Record *record) {
    LIST_EACH (remark, &record->remarks) {
        if (remark->role > ROLE_CALLER) continue;
        if (source_covers(report, &remark->place, record->kind)) return true;
        LIST_EACH (rule, &report->suppressions)
            if ((rule->kind == record->kind || rule->kind == FINDING_KIND_COUNT) &&
                rule_covers(report->arena, rule, &remark->place))
                return true;
    }
    return false;
}
