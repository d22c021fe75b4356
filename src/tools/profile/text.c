// The report for a terminal.
#include "tools/profile/reports.h"
#include "tools/profile/words.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_ADVICE = 5,
    MOST_TABLES = 8,
    MOST_LINES = 16,
    PROSE_WIDTH = 100,
    SHORTEST_SOURCE = 24,
    LONGEST_SOURCE = 100,
    LONGEST_NAME = 160,
    GAP = 2,
};

typedef struct Writer {
    Text *text;
    Arena *arena;
    Profile *profile;
    TextStyle style;
} Writer;

// Piped text keeps each paragraph on one line, so that it can be searched.
static void write_paragraph(Writer *w, unsigned indent, const char *colour, const char *words) {
    size_t width = w->style.width > PROSE_WIDTH ? PROSE_WIDTH : w->style.width;
    size_t room = width > indent + SHORTEST_SOURCE ? width - indent : SIZE_MAX;
    while (*words) {
        size_t length = strlen(words);
        const char *space = length > room ? memrchr(words, ' ', room + 1) : NULL;
        if (space) length = (size_t)(space - words);
        text_format(w->text, "%*s%s%.*s%s\n", indent, "", colour, (int)length, words,
                    *colour ? w->style.colours->plain : "");
        words += length + (space != NULL);
    }
}

static size_t room_for_source(const Writer *w, size_t used) {
    if (!w->style.width) return LONGEST_SOURCE;
    return w->style.width > used + SHORTEST_SOURCE ? w->style.width - used : SHORTEST_SOURCE;
}

static void write_advice(Writer *w, size_t number, const Advice *advice) {
    const Palette *colours = w->style.colours;
    const Line *line = advice_line(advice);
    text_format(w->text, "\n%s%2zu. ", colours->bold, number);
    if (line)
        text_format(w->text, "%s%s in %s\n", terminal_safe(w->arena, line_place(w->arena, line)),
                    colours->plain, terminal_fit(w->arena, advice->kernel->name, LONGEST_NAME));
    else
        text_format(w->text, "Copies%s\n", colours->plain);
    const char *source = line ? line_text(w->profile, advice->kernel, line) : "";
    if (*source)
        text_format(w->text, "    %s%s%s\n", colours->cyan,
                    terminal_fit(w->arena, source, room_for_source(w, 4)), colours->plain);
    write_paragraph(w, 4, "", advice->problem);
    write_paragraph(w, 4, colours->green, advice->remedy);
}

typedef struct Column {
    Count count;
    int width;
} Column;

typedef struct Layout {
    LIST(Column) columns;
    int place_width, width;
} Layout;

static const char *cell(Writer *w, const Counts counts, Count count) {
    if (!counts[count]) return "";
    return count == COUNT_ACTIVE_LANES
               ? string_format(w->arena, "%.1f",
                               (double)counts[count] / (double)counts[COUNT_WARP_INSTRUCTIONS])
               : say_count(w->arena, counts[count]);
}

static int wider(int width, const char *string) {
    return (int)strlen(string) > width ? (int)strlen(string) : width;
}

typedef LIST(const Line *) LineList;

static Layout lay_out(Writer *w, const ProfiledKernel *kernel, const LineList *lines) {
    Layout layout = {.place_width = (int)strlen("Total")};
    layout.width = 2 + layout.place_width + GAP;
    for (Count count = 0; count < COUNT_KINDS; count++) {
        const CountInfo *info = count_info(count);
        if (!info->heading || !kernel->counts[count]) continue;
        int width =
            wider(wider(wider(0, info->group), info->heading), cell(w, kernel->counts, count));
        LIST_EACH (line, lines) width = wider(width, cell(w, (*line)->counts, count));
        LIST_PUSH(w->arena, &layout.columns, (Column){count, width});
        layout.width += GAP + width;
    }
    return layout;
}

static void trim_end(Text *text) {
    while (text->length && text->bytes[text->length - 1] == ' ') text->bytes[--text->length] = '\0';
}

static void write_headings(Writer *w, const Layout *layout) {
    for (int row = 0; row < 2; row++) {
        text_format(w->text, "  %s%*s", w->style.colours->faint, layout->place_width,
                    row ? "Line" : "");
        LIST_EACH (column, &layout->columns)
            text_format(w->text, "%*s", GAP + column->width,
                        row ? count_info(column->count)->heading
                            : count_info(column->count)->group);
        trim_end(w->text);
        text_format(w->text, "%s\n", w->style.colours->plain);
    }
}

// Where the terminal has no room for the source beside the numbers, it gets a row of its own.
static void write_row(Writer *w, const Layout *layout, const char *label, const Counts counts,
                      const char *colour, const char *source) {
    bool is_cramped = w->style.width && (unsigned)layout->width + SHORTEST_SOURCE > w->style.width;
    text_format(w->text, "  %s%*s", colour, layout->place_width, label);
    if (is_cramped && *source) {
        size_t used = 2 + (size_t)layout->place_width + GAP;
        text_format(w->text, "%*s%s\n  %*s", GAP, "",
                    terminal_fit(w->arena, source, room_for_source(w, used)), layout->place_width,
                    "");
    }
    LIST_EACH (column, &layout->columns) {
        bool never_ran = column == layout->columns.items && !counts[COUNT_WARP_INSTRUCTIONS];
        text_format(w->text, "%*s", GAP + column->width,
                    never_ran ? "never ran" : cell(w, counts, column->count));
    }
    if (!is_cramped)
        text_format(w->text, "%*s%s", GAP, "",
                    terminal_fit(w->arena, source, room_for_source(w, (size_t)layout->width)));
    trim_end(w->text);
    text_format(w->text, "%s\n", *colour ? w->style.colours->plain : "");
}

static int compare_weights(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

static bool has_advice(const AdviceList *list, const Line *line) {
    LIST_EACH (advice, list)
        if (advice->instruction && advice->instruction->line == line) return true;
    return false;
}

// The costliest, in their order.
static LineList choose_lines(Writer *w, const ProfiledKernel *kernel, const AdviceList *advice) {
    size_t count = kernel->lines.count;
    double least = -1, *weights = NEW_ARRAY(w->arena, double, count);
    if (count > MOST_LINES && !w->style.shows_all) {
        for (size_t i = 0; i < count; i++)
            weights[i] = weigh_counts(kernel->lines.items[i]->counts);
        qsort(weights, count, sizeof *weights, compare_weights);
        least = weights[MOST_LINES - 1];
    }
    LineList lines = {0};
    LIST_EACH (line, &kernel->lines) {
        double weight = weigh_counts((*line)->counts);
        bool is_listed = least < 0 || weight > least ||
                         (weight == least && weight > 0 && lines.count < MOST_LINES);
        if ((is_listed && (w->style.shows_all || !(*line)->is_library)) ||
            has_advice(advice, *line))
            LIST_PUSH(w->arena, &lines, *line);
    }
    return lines;
}

static void write_table(Writer *w, const ProfiledKernel *kernel, const AdviceList *advice) {
    const Palette *colours = w->style.colours;
    LineList lines = choose_lines(w, kernel, advice);
    Layout layout = lay_out(w, kernel, &lines);
    text_add(w->text, "\n");
    write_headings(w, &layout);
    for (size_t i = 0; i < lines.count; i++) {
        const Line *line = lines.items[i];
        if (!i || line->path != lines.items[i - 1]->path)
            text_format(w->text, "  %s%s%s\n", colours->cyan,
                        line->path ? terminal_safe(w->arena, path_for_display(w->arena, line->path))
                                   : "PTX, which has no source lines; build it with -lineinfo",
                        colours->plain);
        const char *colour = has_advice(advice, line)                 ? colours->yellow
                             : !line->counts[COUNT_WARP_INSTRUCTIONS] ? colours->faint
                                                                      : "";
        write_row(w, &layout, string_format(w->arena, "%u", line->number), line->counts, colour,
                  line_text(w->profile, kernel, line));
    }
    size_t hidden = kernel->lines.count - lines.count;
    write_row(w, &layout, "Total", kernel->counts, colours->bold,
              hidden ? string_format(w->arena, "with %s",
                                     say_several(w->arena, hidden, "other line", "other lines"))
                     : "");
}

static void write_kernel(Writer *w, const ProfiledKernel *kernel, const AdviceList *advice) {
    const Palette *colours = w->style.colours;
    text_format(w->text, "\n%s%s%s\n", colours->bold,
                terminal_fit(w->arena, kernel->name, w->style.shows_all ? SIZE_MAX : LONGEST_NAME),
                colours->plain);
    FactList facts = kernel_facts(w->arena, kernel);
    LIST_EACH (fact, &facts)
        write_paragraph(w, 2, "", string_format(w->arena, "%-10s%s", fact->name, fact->value));
    if (kernel->counts[COUNT_WARP_INSTRUCTIONS]) write_table(w, kernel, advice);
}

static void write_heading(Writer *w, const AdviceList *advice) {
    const Profile *profile = w->profile;
    const char *verdict = advice->count       ? " This wastes most:"
                          : profile->launches ? " Nothing stands out as waste."
                                              : "";
    const char *what =
        profile->launches
            ? string_format(w->arena, "%s of %s.",
                            say_several(w->arena, profile->launches, "launch", "launches"),
                            say_several(w->arena, profile->kernels.count, "kernel", "kernels"))
            : "no kernel ran on Heddle's CPU device.";
    write_paragraph(w, 0, w->style.colours->bold,
                    string_format(w->arena, "heddle profile: %s%s", what, verdict));
}

static void write_ending(Writer *w, size_t hidden_advice, size_t hidden_kernels) {
    Arena *arena = w->arena;
    const ProcessRecord *copies = &w->profile->copies;
    if (!w->profile->launches && !copies->copies[TO_DEVICE] && !copies->copies[TO_HOST]) return;
    text_add(w->text, "\n");
    write_paragraph(w, 0, "",
                    string_format(arena,
                                  "In all, %s went to the device in %s, and %s to the host in %s.",
                                  say_bytes(arena, copies->bytes[TO_DEVICE]),
                                  say_several(arena, copies->copies[TO_DEVICE], "copy", "copies"),
                                  say_bytes(arena, copies->bytes[TO_HOST]),
                                  say_several(arena, copies->copies[TO_HOST], "copy", "copies")));
    Text more = {.arena = arena};
    if (hidden_advice)
        text_format(&more, " %s%s",
                    say_several(arena, hidden_advice, "more finding", "more findings"),
                    hidden_kernels ? " and" : "");
    if (hidden_kernels)
        text_format(&more, " %s",
                    say_several(arena, hidden_kernels, "more kernel", "more kernels"));
    if (more.length) write_paragraph(w, 0, "", string_format(arena, "--all shows%s.", more.bytes));
    write_paragraph(w, 0, w->style.colours->faint,
                    "A request is one warp's access to memory. Global memory moves in sectors of "
                    "32 bytes, and shared "
                    "memory in wavefronts of one word from each of its 32 banks.");
    write_paragraph(w, 0, w->style.colours->faint,
                    "These are counts of what a GPU's warps would do. They predict no time.");
}

void write_text_report(Text *text, Profile *profile, const AdviceList *advice, TextStyle style) {
    Writer w = {text, profile->arena, profile, style};
    size_t findings = advice->count, kernels = profile->kernels.count;
    if (!style.shows_all && findings > MOST_ADVICE) findings = MOST_ADVICE;
    if (!style.shows_all && kernels > MOST_TABLES) kernels = MOST_TABLES;
    write_heading(&w, advice);
    for (size_t i = 0; i < findings; i++) write_advice(&w, i + 1, &advice->items[i]);
    for (size_t i = 0; i < kernels; i++) write_kernel(&w, profile->kernels.items[i], advice);
    write_ending(&w, advice->count - findings, profile->kernels.count - kernels);
}
