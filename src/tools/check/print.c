#include "tools/check/report.h"

#include "tools/common/terminal.h"

#include <inttypes.h>

enum { LONGEST_SOURCE_LINE = 200, MAX_OTHER_PLACES = 8 };

static void add_source(Report *report, Text *text, const Palette *colours, const Place *place) {
    const char *source = place_source(report, place);
    if (source)
        text_format(text, "%s%5u |%s %s\n", colours->blue, place->line, colours->plain,
                    terminal_fit(report->arena, source, LONGEST_SOURCE_LINE));
}

static void add_aside(Text *text, const Palette *colours, const char *aside) {
    text_format(text, "%s      =%s %s\n", colours->blue, colours->plain,
                terminal_safe(text->arena, aside));
}

static const char *first_detail(Report *report, const Bug *bug) {
    const char *detail = bug->remarks.items[0].detail;
    uint64_t count = bug_count(report, bug);
    if (count == 1) return detail;
    // The threads of a warp may be counted as one.
    bool is_exact = bug_record(bug)->frames.count;
    return string_format(report->arena, "%s%s%s%" PRIu64 " times%s", detail ? detail : "",
                         detail ? "; " : "", is_exact ? "" : "at least ", count,
                         is_exact ? " in all" : "");
}

void print_bug(Report *report, const Bug *bug, FILE *stream) {
    Arena *arena = report->arena;
    const Palette *colours = palette(terminal_has_colour(stream));
    const Record *record = bug_record(bug);
    // In one piece, since the program may be writing too.
    Text text = {.arena = arena};
    size_t other_places = 0;
    LIST_EACH (remark, &bug->remarks) {
        bool is_first = remark == bug->remarks.items;
        if (remark->role == ROLE_ALSO && ++other_places > MAX_OTHER_PLACES) continue;
        text_format(
            &text, "%s%s: %s%s:%s %s%s", colours->bold, terminal_safe(arena, remark->place.label),
            is_first ? colours->red : colours->cyan, is_first ? "error" : "note", colours->plain,
            is_first ? colours->bold : "", terminal_safe(arena, remark->text));
        if (is_first)
            text_format(&text, "%s [%s]", colours->plain, finding_words(record->kind)->name);
        text_add(&text, "\n");
        add_source(report, &text, colours, &remark->place);
        const char *detail = is_first ? first_detail(report, bug) : remark->detail;
        if (detail) add_aside(&text, colours, detail);
    }
    if (other_places > MAX_OTHER_PLACES)
        add_aside(&text, colours,
                  string_format(arena, "and at %zu more places", other_places - MAX_OTHER_PLACES));
    text_format(&text, "%s%shelp:%s %s\n\n", colours->bold, colours->green, colours->plain,
                terminal_safe(arena, record->cure));
    fputs(text.bytes, stream);
}

static void print_caveats(const Report *report, FILE *stream) {
    bool lacks_host_lines = false;
    LIST_EACH (bug, &report->bugs)
        lacks_host_lines |= !(*bug)->is_suppressed && bug_record(*bug)->lacks_host_lines;
    if (report->symbols.failure)
        fprintf(stream, "heddle check: host code has no lines without elfutils: %s\n",
                report->symbols.failure);
    else if (lacks_host_lines)
        fputs("heddle check: build the program with -g to see the lines of host code\n", stream);
    uint64_t lost;
    if (!records_count_processes(report, &lost))
        fputs("heddle check: warning: the program did not use CUDA, so nothing was checked\n",
              stream);
    if (lost)
        fprintf(stream, "heddle check: warning: findings past the first %d were not kept\n",
                MAX_FINDINGS - 1);
}

void print_summary(const Report *report, const char *ending, FILE *stream) {
    print_caveats(report, stream);
    size_t counts[FINDING_KIND_COUNT] = {0}, total = 0, suppressed = 0;
    LIST_EACH (bug, &report->bugs) {
        suppressed += (*bug)->is_suppressed;
        total += !(*bug)->is_suppressed;
        counts[bug_record(*bug)->kind] += !(*bug)->is_suppressed;
    }
    Text text = {.arena = report->arena};
    if (total)
        text_format(&text, "%zu finding%s", total, total == 1 ? "" : "s");
    else
        text_add(&text, "no findings");
    const char *separator = " (";
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (!counts[kind]) continue;
        text_format(&text, "%s%zu %s", separator, counts[kind], finding_words(kind)->name);
        separator = ", ";
    }
    if (total) text_add(&text, ")");
    if (suppressed) text_format(&text, ", %zu suppressed", suppressed);
    if (ending) text_format(&text, "; %s", ending);
    fprintf(stream, "heddle check: %s\n", text.bytes);
}
