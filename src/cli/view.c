// `heddle view`: source beside the PTX that it became.
#include "base/machine.h"
#include "base/pager.h"
#include "cli/subject.h"
#include "compiler/options.h"
#include "compiler/words.h"
#include "tools/common/output.h"
#include "tools/common/terminal.h"
#include "tools/view/compare.h"
#include "tools/view/input.h"
#include "tools/view/page.h"
#include "tools/view/print.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KERNEL, SUMMARY, EXPLAIN, HTML, DIFF, WATCH, NO_PAGER };

static const ToolOption options[] = {
    [KERNEL] = {"--kernel", "NAME", "Show only this kernel or function, and what it calls"},
    [SUMMARY] = {"--summary", NULL, "Show only each one's parameters, memory and instruction mix"},
    [EXPLAIN] = {"--explain", NULL, "Say in plain words what the instructions do"},
    [HTML] = {"--html", "OUT", "Write one self-contained page instead"},
    [DIFF] = {"--diff", NULL,
              "Compare with the file or the further flags that follow, as in\n      "
              "`old.cu --diff new.cu` or `a.cu --diff -use_fast_math`"},
    [WATCH] = {"--watch", NULL, "Do it again whenever a file is saved"},
    [NO_PAGER] = {"--no-pager", NULL, "Do not use $PAGER"},
};

// Stands for --diff among the files and flags, since its position matters.
static const char divider[] = "-";

typedef struct Request {
    const char *toolkit;
    Subject subject;
    // Files and flags. `before` is empty unless they are to be compared.
    StringList before, words;
} Request;

static bool given(const Request *request, size_t option) {
    return subject_option(&request->subject, option);
}

static bool files_in(Arena *arena, const StringList *words, StringList *files, Error *error) {
    Options parsed = {0};
    bool is_parsed = options_parse(arena, words, &parsed, error);
    *files = parsed.inputs;
    return is_parsed;
}

static StringList without(Arena *arena, const StringList *words, const char *file) {
    StringList rest = {0};
    bool is_found = false;
    LIST_EACH (word, words) {
        if (is_found || !string_equals(*word, file))
            words_add(arena, &rest, *word);
        else
            is_found = true;
    }
    return rest;
}

// The second side is the first with the words after --diff, where a file replaces the first's. If
// both files follow --diff, all flags are for both.
static bool divide(Arena *arena, Request *request, const StringList *first, Error *error) {
    StringList early, files;
    if (!files_in(arena, first, &early, error) || !files_in(arena, &request->words, &files, error))
        return false;
    if (files.count > 2 || !files.count ||
        (files.count == 1 && first->count == request->words.count))
        return error_set(error, "--diff takes two files, or one file and the flags to try, as in "
                                "`heddle view a.cu --diff -use_fast_math`");
    if (early.count == 1 || files.count == 1) {
        if (!early.count) words_add(arena, &request->before, files.items[0]);
        words_append(arena, &request->before, first);
    } else {
        request->before = without(arena, &request->words, files.items[1]);
    }
    if (files.count == 2) request->words = without(arena, &request->words, files.items[0]);
    return true;
}

static bool parse(const Invocation *invocation, Request *request, Error *error) {
    Arena *arena = invocation->arena;
    Invocation *marked = arena_copy(arena, invocation, sizeof *invocation);
    marked->arguments = (StringList){0};
    LIST_EACH (word, &invocation->arguments) {
        bool has_value = string_starts_with(*word, "--diff=");
        if (string_equals(*word, "--"))
            return error_set(error,
                             "`heddle view` runs nothing, so it takes no arguments after --");
        words_add(arena, &marked->arguments,
                  has_value || string_equals(*word, "--diff") ? divider : *word);
        if (has_value) words_split(arena, &marked->arguments, strchr(*word, '=') + 1);
    }
    Subject *subject = &request->subject;
    if (!subject_parse(marked, options, COUNT_OF(options), subject, error) ||
        !output_check(arena, options[HTML].name, subject_option(subject, HTML), error))
        return false;
    const StringList *words = subject->sources.count ? &subject->sources : &subject->command;
    StringList first = {0};
    bool is_divided = false;
    LIST_EACH (word, words) {
        is_divided |= *word == divider;
        if (*word != divider) words_add(arena, &request->words, *word);
        if (!is_divided) words_add(arena, &first, *word);
    }
    return !is_divided || divide(arena, request, &first, error);
}

static bool explain_absence(const Document *all, const StringList *names, Error *error) {
    if (!all->routines.count)
        return error_set(error,
                         "there is no kernel in %s; a template must be instantiated, and a "
                         "__device__ function that no kernel calls needs -rdc=true",
                         all->title);
    Text known = {.arena = all->arena};
    LIST_EACH (routine, &all->routines)
        text_format(&known, "%s%s", known.length ? ", " : "", (*routine)->name);
    return error_set(error, "no kernel is named %s; there %s %s", words_join(all->arena, names),
                     all->routines.count == 1 ? "is" : "are", known.bytes);
}

static bool read_document(const Request *request, Document *document, Trace *trace, Error *error) {
    const StringList *names = &request->subject.options[KERNEL];
    Document before = *document;
    if (request->before.count &&
        !input_read(&before, request->toolkit, &request->before, trace, error))
        return false;
    // One file must be one Source on both sides.
    document->sources = before.sources;
    if (!input_read(document, request->toolkit, &request->words, trace, error)) return false;
    Document all = *document;
    if (names->count) {
        document_select(&before, names);
        document_select(document, names);
    }
    if (request->before.count) compare(&before, document);
    return document->routines.count || explain_absence(&all, names, error);
}

static bool show(Arena *arena, const Request *request, Trace *trace, Error *error) {
    Document document = {arena, .files.arena = arena};
    if (!read_document(request, &document, trace, error)) return false;
    bool has_lines = false;
    LIST_EACH (routine, &document.routines) has_lines |= (*routine)->source != NULL;
    if (!has_lines)
        fputs("heddle: warning: this PTX has no line information; make it with -lineinfo\n",
              stderr);
    if (given(request, HTML))
        return page_write(&document, subject_option(&request->subject, HTML), error);
    PrintStyle style = {terminal_width(stdout), terminal_has_colour(stdout),
                        terminal_has_unicode(stdout), given(request, SUMMARY),
                        given(request, EXPLAIN)};
    const char *text = print_document(&document, style);
    if (!given(request, WATCH) && !given(request, NO_PAGER)) pager_replace(arena, text);
    return (fputs(text, stdout) >= 0 && fflush(stdout) == 0) ||
           error_set_system(error, "cannot write the output");
}

static void report(Arena *arena, const Error *error) {
    if (*error->message)
        fprintf(stderr, "heddle: error: %s\n", terminal_safe(arena, error->message));
}

// Looking ten times a second costs little, and unlike inotify it works on network drives and in
// WSL.
static void wait_for_change(const Trace *trace) {
    enum { PAUSE_NANOSECONDS = 100000000, SETTLING_NANOSECONDS = 30000000 };
    unsigned width = terminal_width(stdout);
    while (trace_holds(trace) && terminal_width(stdout) == width) thread_sleep(PAUSE_NANOSECONDS);
    // An editor may save in several steps.
    thread_sleep(SETTLING_NANOSECONDS);
}

// A compile that fails does not say what it read, so each round also watches the user's files of
// the rounds before.
static _Noreturn void watch(Arena *lasting, const Request *request) {
    Trace known = {.arena = lasting};
    for (;;) {
        Arena arena = {0};
        Trace read = {.arena = &arena}, watched = read;
        Error error;
        LIST_EACH (file, &known.observations) trace_observe(&read, file->kind, file->path);
        if (!given(request, HTML) && isatty(STDOUT_FILENO)) {
            fputs("\033[H\033[2J\033[3J", stdout);
            fflush(stdout);
        }
        bool is_shown = show(&arena, request, &read, &error);
        if (ferror(stdout)) exit(fail(EXIT_FAILURE, &error));
        if (!is_shown) report(&arena, &error);
        LIST_EACH (file, &read.observations) {
            if (file->kind == OBSERVED_SOURCE) trace_observe(&known, file->kind, file->path);
            if (file->kind != OBSERVED_SYSTEM_HEADER)
                LIST_PUSH(&arena, &watched.observations, *file);
        }
        if (!watched.observations.count) exit(EXIT_FAILURE);
        fprintf(stderr, "heddle: %swatching for changes; Ctrl-C ends\n",
                is_shown && given(request, HTML) ? "wrote the page; " : "");
        wait_for_change(&watched);
        arena_free(&arena);
    }
}

int command_view(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    Request request = {.toolkit = invocation->toolkit};
    Error error;
    if (!parse(invocation, &request, &error)) {
        report(arena, &error);
        return EXIT_USAGE;
    }
    if (given(&request, WATCH)) watch(arena, &request);
    if (show(arena, &request, &(Trace){.arena = arena}, &error)) return EXIT_SUCCESS;
    report(arena, &error);
    return EXIT_FAILURE;
}
