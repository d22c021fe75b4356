// `heddle check`
#include "base/machine.h"
#include "cli/subject.h"
#include "tools/check/report.h"
#include "tools/common/output.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

// A finding waits this long for its other places and its count, unless the program ends first.
enum { RIPENING_NANOSECONDS = 2000000000 };

// A call in tail position would leave no frame to take the line from.
#define BUILD_FLAGS "-g --device-check -Xcompiler -fno-optimize-sibling-calls"

enum { CHECK_SARIF, CHECK_SUPPRESS, CHECK_SUPPRESSIONS };

static const ToolOption options[] = {
    [CHECK_SARIF] = {"--sarif", "OUT", "Write the findings to a SARIF file too"},
    [CHECK_SUPPRESS] = {"--suppress", "KIND[:PLACE[:LINE]]",
                        "Leave out findings of a kind, or of all, in a file or function"},
    [CHECK_SUPPRESSIONS] = {"--suppressions", "FILE", "Read such rules from a file, one to a line"},
};

typedef struct Check {
    Subject subject;
    Report report;
} Check;

static bool read_suppressions(Check *check, Error *error) {
    LIST_EACH (rule, &check->subject.options[CHECK_SUPPRESS])
        if (!suppress_add(&check->report, *rule, error)) return false;
    LIST_EACH (path, &check->subject.options[CHECK_SUPPRESSIONS])
        if (!suppress_add_file(&check->report, *path, error)) return false;
    return true;
}

// Returns how many findings stand.
static size_t print_news(Check *check, bool is_final) {
    Report *report = &check->report;
    report->folder = check->subject.folder;
    records_read(report);
    merge_records(report, is_final);
    size_t count = 0;
    LIST_EACH (each, &report->bugs) {
        Bug *bug = *each;
        if (bug->is_suppressed) continue;
        count++;
        bool is_ripe = is_final || time_now() - bug_record(bug)->arrival > RIPENING_NANOSECONDS;
        if (is_ripe && !bug->is_printed) print_bug(report, bug, stderr);
        bug->is_printed |= is_ripe;
    }
    return count;
}

static void look(void *check) { print_news(check, false); }

static const char *describe_ending(const Check *check) {
    Arena *arena = check->report.arena;
    const ProcessResult *result = &check->subject.result;
    if (check->report.was_stopped) return "the program could not go on, and was stopped";
    if (result->signal)
        return string_format(arena, "the program was ended by signal %d (%s)", result->signal,
                             strsignal(result->signal));
    return result->status
               ? string_format(arena, "the program exited with status %d", result->status)
               : NULL;
}

int command_check(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    Error error;
    Check check = {.report = {arena, .symbols.arena = arena, .sources.arena = arena}};
    Subject *subject = &check.subject;
    if (!subject_parse(invocation, options, COUNT_OF(options), subject, &error) ||
        !output_check(arena, options[CHECK_SARIF].name, subject_option(subject, CHECK_SARIF),
                      &error) ||
        !read_suppressions(&check, &error))
        return fail(EXIT_USAGE, &error);
    if (!subject_build(subject, BUILD_FLAGS, &error)) return fail(EXIT_FAILURE, &error);
    if (!subject_run(subject, MODE_CHECK, &(ChildWatcher){look, &check}, &error))
        return fail(EXIT_CANNOT_RUN, &error);

    // The SARIF file and the folder's removal must not depend on who reads the messages.
    signal(SIGPIPE, SIG_IGN);
    bool has_failed = print_news(&check, true) || check.report.was_stopped;
    const char *ending = describe_ending(&check), *sarif = subject_option(subject, CHECK_SARIF);
    print_summary(&check.report, ending, stderr);
    if (sarif && !sarif_write(&check.report, ending, sarif, &error))
        has_failed = fail(EXIT_FAILURE, &error);
    int status = subject_finish(subject);
    return status ? status : has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
