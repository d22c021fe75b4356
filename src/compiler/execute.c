// Takes the steps of a plan.
#include "base/file.h"
#include "base/scratch.h"
#include "compiler/commands.h"
#include "compiler/gather.h"
#include "compiler/listing.h"
#include "compiler/object.h"
#include "compiler/plan.h"
#include "compiler/rule.h"
#include "compiler/shared/messages.h"
#include "compiler/words.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Executor {
    const Build *build;
    Arena *arena;
    Table printed;
    Error *error;
} Executor;

static bool read_input(const Executor *executor, const Step *step, size_t index, Bytes *bytes) {
    bytes->start =
        file_read(executor->arena, step->inputs.items[index], &bytes->size, executor->error);
    return bytes->start;
}

static bool write_output(const Executor *executor, const Step *step, Bytes bytes) {
    return file_write(step->output, bytes.start, bytes.size, 0666, executor->error);
}

static bool write_text(const Executor *executor, const Step *step, const char *text) {
    return text && write_output(executor, step, (Bytes){text, strlen(text)});
}

// In place, wherever the host pass has put it: in names of symbols, and in strings.
static bool fill_in_id(const Executor *executor, const Step *step, Bytes object, Bytes record) {
    const size_t length = strlen(UNIT_ID_PLACEHOLDER);
    Unit unit;
    if (!unit_decode(executor->arena, &record, step->output, &unit, executor->error)) return false;
    const char *end = object.start + object.size;
    for (char *at = (char *)object.start;
         (at = memmem(at, (size_t)(end - at), UNIT_ID_PLACEHOLDER, length)); at += length)
        memcpy(at, unit.id, length);
    return true;
}

static bool attach(const Executor *executor, const Step *step) {
    Bytes object, image, unit;
    return read_input(executor, step, 0, &object) && read_input(executor, step, 1, &image) &&
           read_input(executor, step, 2, &unit) && fill_in_id(executor, step, object, unit) &&
           object_replace_section(executor->arena, &object, IMAGE_SECTION, image,
                                  executor->error) &&
           object_replace_section(executor->arena, &object, UNIT_SECTION, unit, executor->error) &&
           write_output(executor, step, object);
}

static bool write_rule(const Executor *executor, const Step *step) {
    Trace trace = {.arena = executor->arena};
    for (size_t i = 2; i < step->inputs.count; i++)
        if (!trace_load(&trace, step->inputs.items[i]))
            return error_set(executor->error, "cannot read '%s'", step->inputs.items[i]);
    return write_text(
        executor, step,
        rule_write(executor->build, step->inputs.items[0], step->inputs.items[1], &trace));
}

// PTX that only a GPU can take is still a good output, so these two merely warn.
static bool annotate(const Executor *executor, const Step *step) {
    Bytes ptx;
    Error error;
    if (!read_input(executor, step, 0, &ptx)) return false;
    const char *quoted = listing_quote_source(executor->arena, ptx.start, &error);
    if (!quoted) fprintf(stderr, "heddle: warning: cannot quote the source: %s\n", error.message);
    return write_text(executor, step, quoted ? quoted : ptx.start);
}

static bool report(const Executor *executor, const Step *step) {
    Bytes ptx;
    Error error;
    if (!read_input(executor, step, 0, &ptx)) return false;
    const char *resources = listing_resources(executor->arena, ptx.start, &error);
    if (resources)
        fputs(resources, stderr);
    else
        fprintf(stderr, "heddle: warning: cannot count resources: %s\n", error.message);
    return true;
}

static bool gather(const Executor *executor, const Step *step) {
    UnitList units = {0};
    if (!gather_units(executor->build, &step->inputs, &units, executor->error)) return false;
    if (!units.count && executor->build->goal != GOAL_DEVICE_LINK) return true;
    Text records = {.arena = executor->arena};
    LIST_EACH (unit, &units) {
        Bytes record = unit_encode(executor->arena, unit);
        text_add_bytes(&records, record.start, record.size);
    }
    return write_output(executor, step, (Bytes){text_string(&records), records.length});
}

static bool publish(const Executor *executor, const Step *step) {
    bool is_standard_output =
        string_equals(step->output, "-") || string_equals(step->output, "/dev/stdout");
    if (step->inputs.count == 1 && !is_standard_output)
        return scratch_publish(step->inputs.items[0], step->output, executor->error);
    Text whole = {.arena = executor->arena};
    for (size_t i = 0; i < step->inputs.count; i++) {
        Bytes part;
        if (!read_input(executor, step, i, &part)) return false;
        text_add_bytes(&whole, part.start, part.size);
    }
    if (!is_standard_output)
        return write_output(executor, step, (Bytes){whole.bytes, whole.length});
    return (fwrite(whole.bytes, 1, whole.length, stdout) == whole.length && fflush(stdout) == 0) ||
           error_set_system(executor->error, "cannot write the output");
}

static bool take_step(const Executor *executor, const Step *step) {
    Bytes input;
    switch (step->kind) {
    case STEP_COPY:
        return read_input(executor, step, 0, &input) && write_output(executor, step, input);
    case STEP_ATTACH: return attach(executor, step);
    case STEP_RULE: return write_rule(executor, step);
    case STEP_ANNOTATE: return annotate(executor, step);
    case STEP_REPORT: return report(executor, step);
    case STEP_GATHER: return gather(executor, step);
    case STEP_PUBLISH: return publish(executor, step);
    case STEP_COMMAND: break;
    }
    // The command was skipped. The linker takes an empty archive for nothing.
    return !step->output || write_text(executor, step, "!<arch>\n");
}

static void print_once(Executor *executor, const char *messages) {
    while (*messages) {
        size_t length = strcspn(messages, DIAGNOSTIC_SEPARATOR);
        // Where a header was included from is told only when that changes, so it is no part of what
        // makes two diagnostics the same.
        const char *body = messages, *end = messages + length, *next;
        while (string_starts_with(body, "In file included from ") &&
               (next = memchr(body, '\n', (size_t)(end - body))))
            body = next + 1;
        void **place = table_place(executor->arena, &executor->printed, body, (size_t)(end - body));
        if (!*place) fwrite(messages, 1, length, stderr);
        *place = executor;
        messages = end + (*end != '\0');
    }
}

// CCCL is installed apart from the build, so a user may well lack it.
static void explain_missing_cccl(Executor *executor, const char *messages) {
    const char *end = strstr(messages, "' file not found"), *name = end;
    if (!end || file_exists(toolkit_path(executor->build, "include/thrust"))) return;
    while (name > messages && name[-1] != '\'') name--;
    if (word_starts_with_any(name, "thrust/ cub/ cuda/ nv/"))
        error_set(executor->error, "Thrust, CUB and libcu++ are not installed; run `heddle cccl`");
}

static void explain_cuda_in_host_source(Executor *executor, const Command *command,
                                        const char *messages) {
    static const char *const signs[] = {"__global__", "<<<", "threadIdx", "blockIdx"};
    if (command->arguments[0] != executor->build->host_compiler) return;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(messages, signs[i]))
            error_set(executor->error,
                      "only .cu files are compiled as CUDA; for others, add -x cu");
}

static bool run_commands(Executor *executor, const Command *commands, size_t count) {
    size_t limit = strtoul(option_value(&executor->build->options, OPTION_THREADS, "0"), NULL, 10);
    ProcessResult *results = NEW_ARRAY(executor->arena, ProcessResult, count);
    if (!scratch_run_all(executor->arena, commands, count,
                         limit       ? limit
                         : count > 1 ? processor_count()
                                     : 1,
                         results, executor->error))
        return false;
    bool is_done = true;
    for (size_t i = 0; i < count; i++) {
        print_once(executor, results[i].errors);
        is_done &= results[i].status == 0;
        if (!results[i].status) continue;
        explain_missing_cccl(executor, results[i].errors);
        explain_cuda_in_host_source(executor, &commands[i], results[i].errors);
        if (results[i].signal)
            error_set(executor->error, "%s was ended by a signal: %s",
                      path_name(commands[i].arguments[0]), strsignal(results[i].signal));
    }
    return is_done;
}

bool plan_execute(const Build *build, const Plan *plan, Error *error) {
    Executor executor = {build, build->arena, .error = error};
    *error->message = '\0';
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        LIST(Command) commands = {0};
        LIST_EACH (step, &plan->steps) {
            if (step->stage != stage) continue;
            if (step->kind == STEP_COMMAND && (!step->only_with || file_exists(step->only_with)))
                LIST_PUSH(build->arena, &commands,
                          {words_terminated(build->arena, &step->inputs), .capture_errors = true});
            else if (!take_step(&executor, step))
                return false;
        }
        if (stage != STAGE_PUBLISH && !run_commands(&executor, commands.items, commands.count))
            return false;
    }
    return true;
}
