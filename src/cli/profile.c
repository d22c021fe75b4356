// `heddle profile`.
#include "abi/tool.h"
#include "base/file.h"
#include "cli/subject.h"
#include "tools/common/demangle.h"
#include "tools/common/output.h"
#include "tools/profile/reports.h"
#include "tools/view/input.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPTION_ALL, OPTION_KERNEL, OPTION_REPORT, OPTION_HTML, OPTION_JSON, OPTION_LCOV };

static const ToolOption OPTIONS[] = {
    {"--all", NULL, "Show every finding, kernel and line"},
    {"--kernel", "NAME", "Report only on kernels of this name; may be repeated"},
    {"--report", "OUT", "Write the report there; - is standard output"},
    {"--html", "OUT", "Also write a page with the counts beside the source and the PTX"},
    {"--json", "OUT", "Also write each line's counts as JSON"},
    {"--lcov", "OUT", "Also write the coverage of device code as an LCOV tracefile"},
};

static bool check_outputs(const Subject *subject, Error *error) {
    for (size_t option = OPTION_REPORT; option <= OPTION_LCOV; option++)
        if (!output_check(subject->invocation->arena, OPTIONS[option].name,
                          subject_option(subject, option), error))
            return false;
    return true;
}

static bool keep_named_kernels(Profile *profile, const StringList *names, Error *error) {
    if (!names->count) return true;
    Text others = {.arena = profile->arena};
    size_t kept = profile->launches = 0;
    profile->copies.small_copies = 0; // they are no kernel's fault
    LIST_EACH (kernel, &profile->kernels) {
        bool is_wanted = false;
        LIST_EACH (name, names)
            is_wanted |= symbol_has_name(profile->arena, (*kernel)->function->name, *name);
        text_format(&others, "%s %s", others.length ? "," : "; those that ran are",
                    (*kernel)->name);
        if (!is_wanted) continue;
        profile->launches += (*kernel)->record.launches;
        profile->kernels.items[kept++] = *kernel;
    }
    profile->kernels.count = kept;
    return kept || error_set(error, "no kernel named '%s' ran%s", names->items[0],
                             terminal_safe(profile->arena, text_string(&others)));
}

// Standard output is the program's. But someone at a terminal who pipes it, as into a pager, means
// the report too.
static bool is_paged(const Subject *subject) {
    for (size_t option = OPTION_HTML; option <= OPTION_LCOV; option++)
        if (output_is_standard(subject_option(subject, option))) return false;
    struct stat status;
    return isatty(STDERR_FILENO) && fstat(STDOUT_FILENO, &status) == 0 && S_ISFIFO(status.st_mode);
}

static bool write_report(const Subject *subject, Profile *profile, const AdviceList *advice,
                         Error *error) {
    const char *path = subject_option(subject, OPTION_REPORT);
    if (!path && is_paged(subject)) path = "-";
    FILE *stream = !path ? stderr : output_is_standard(path) ? stdout : NULL;
    TextStyle style = {palette(stream && terminal_has_colour(stream)),
                       stream ? terminal_width(stream) : 0, subject_option(subject, OPTION_ALL)};
    Text text = {.arena = profile->arena};
    if (stream) text_add(&text, "\n");
    write_text_report(&text, profile, advice, style);
    const ProcessResult *result = &subject->result;
    if (result->status)
        text_format(&text, "%sThe program %s %d, so it may not have done all its work.%s\n",
                    style.colours->red,
                    result->signal ? "was ended by signal" : "exited with status",
                    result->signal ? result->signal : result->status, style.colours->plain);
    if (path) return output_write(path, &text, error);
    fputs(text_string(&text), stderr);
    return true;
}

// The runtime loads a file's kernels when one is first used, so the driver never sees some of the
// code that did not run. A script or an interpreter has none to add.
static void add_unused_modules(const Subject *subject, Profile *profile) {
    Arena *arena = profile->arena;
    const char *program = program_find(arena, subject->command.items[0]);
    Document document = {arena, .files.arena = arena};
    Trace trace = {.arena = arena};
    Error ignored;
    if (!program || !input_read(&document, subject->invocation->toolkit,
                                &(StringList){&program, .count = 1}, &trace, &ignored))
        return;
    const Module *last = NULL;
    LIST_EACH (routine, &document.routines)
        if ((*routine)->module != last)
            profile_add_module(profile, (last = (*routine)->module)->text, &ignored);
}

static bool write_results(const Subject *subject, Error *error) {
    Arena *arena = subject->invocation->arena;
    const char *html = subject_option(subject, OPTION_HTML);
    const char *json = subject_option(subject, OPTION_JSON);
    const char *lcov = subject_option(subject, OPTION_LCOV);
    const StringList *named = subject->sources.count ? &subject->sources : &subject->command;
    Profile profile;
    if (!profile_read(arena, subject->folder, &profile, error)) return false;
    folder_remove(subject->folder); // a pager that is closed would end this process first
    if (!keep_named_kernels(&profile, &subject->options[OPTION_KERNEL], error)) return false;
    if (lcov || html) add_unused_modules(subject, &profile);
    AdviceList advice = advise(&profile);
    Text coverage = {.arena = arena};
    if (lcov) write_coverage(&coverage, &profile);
    return (!json || write_json_report(&profile, json, error)) &&
           (!lcov || output_write(lcov, &coverage, error)) &&
           (!html || write_page(&profile, &advice, path_name(named->items[0]), html, error)) &&
           write_report(subject, &profile, &advice, error);
}

int command_profile(const Invocation *invocation) {
    Error error;
    Subject subject;
    if (!subject_parse(invocation, OPTIONS, COUNT_OF(OPTIONS), &subject, &error) ||
        !check_outputs(&subject, &error))
        return fail(EXIT_USAGE, &error);
    // The optimiser would join the ends of two arms, and give them the line of either.
    const char *flags = subject_option(&subject, OPTION_LCOV) ? "--device-check" : "";
    if (!subject_build(&subject, flags, &error)) return fail(EXIT_FAILURE, &error);
    if (!subject_run(&subject, MODE_PROFILE, NULL, &error)) return fail(EXIT_CANNOT_RUN, &error);
    int failure = write_results(&subject, &error) ? EXIT_SUCCESS : fail(EXIT_FAILURE, &error);
    int status = subject_finish(&subject);
    return status ? status : failure;
}
