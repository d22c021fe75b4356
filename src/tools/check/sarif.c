// SARIF 2.1.0. Paths inside the working folder are relative to it, as code scanning wants them.
#include "tools/check/report.h"

#include "base/hash.h"
#include "base/process.h"
#include "tools/common/json.h"

#include <ctype.h>
#include <string.h>

#define ROOT_NAME "SRCROOT"

static const char *uri_of(Arena *arena, const char *path) {
    Text text = {.arena = arena};
    if (*path == '/') text_add(&text, "file://");
    for (const unsigned char *next = (const unsigned char *)path; *next; next++)
        text_format(&text, isalnum(*next) || strchr("/-._~", *next) ? "%c" : "%%%02X", *next);
    return text_string(&text);
}

// In a message, brackets make links and braces mark arguments.
static json_t *message_of(Arena *arena, const char *words) {
    Text text = {.arena = arena};
    for (; *words; words++) {
        if (strchr("[]", *words)) text_add(&text, "\\");
        text_add_bytes(&text, words, 1);
        if (strchr("{}", *words)) text_add_bytes(&text, words, 1);
    }
    return json_pack("{so}", "text", json_text(text_string(&text)));
}

static const char *words_of(Arena *arena, const Remark *remark) {
    return remark->detail ? string_format(arena, "%s, %s", remark->text, remark->detail)
                          : remark->text;
}

static json_t *location_of(Report *report, const Place *place) {
    json_t *location = json_object();
    const char *name = place->function && *place->function ? place->function : place->label;
    if (!place->file || name != place->label)
        json_object_set_new(location, "logicalLocations",
                            json_pack("[{so,ss}]", "name", json_text(name), "kind", "function"));
    if (!place->file) return location;
    const char *source = place_source(report, place);
    json_t *snippet = source ? json_pack("{so}", "text", json_text(source)) : NULL;
    json_object_set_new(location, "physicalLocation",
                        json_pack("{s{ss,ss*},s{sI,so*}}", "artifactLocation", "uri",
                                  uri_of(report->arena, place->file), "uriBaseId",
                                  *place->file == '/' ? NULL : ROOT_NAME, "region", "startLine",
                                  (json_int_t)place->line, "snippet", snippet));
    return location;
}

// It outlasts edits that only move the line.
static json_t *fingerprints_of(Report *report, const Bug *bug) {
    const Place *place = &bug->remarks.items[0].place;
    const char *source = place_source(report, place);
    Digest digest = {0};
    digest_add_string(&digest, finding_words(bug_record(bug)->kind)->name);
    digest_add_string(&digest, place->file ? place->file : "");
    digest_add_string(&digest, place->function ? place->function : "");
    digest_add_string(&digest, source ? source + strspn(source, " \t") : place->label);
    char hex[DIGEST_HEX_SIZE];
    digest_to_hex(digest, hex);
    return json_pack("{ss}", "heddlePlace/v1", hex);
}

static json_t *result_of(Report *report, const Bug *bug) {
    Arena *arena = report->arena;
    const Record *record = bug_record(bug);
    json_t *related = json_array();
    for (size_t i = 1; i < bug->remarks.count; i++) {
        const Remark *remark = &bug->remarks.items[i];
        json_t *location = location_of(report, &remark->place);
        json_object_set_new(location, "id", json_integer((json_int_t)i));
        json_object_set_new(location, "message", message_of(arena, words_of(arena, remark)));
        json_array_append_new(related, location);
    }
    const Remark *first = &bug->remarks.items[0];
    const char *words = string_format(arena, "%s. Help: %s.", words_of(arena, first), record->cure);
    return json_pack(
        "{ss,si,ss,so,s[o],so,so,sI}", "ruleId", finding_words(record->kind)->name, "ruleIndex",
        (int)record->kind, "level", "error", "message", message_of(arena, words), "locations",
        location_of(report, &first->place), "relatedLocations", related, "partialFingerprints",
        fingerprints_of(report, bug), "occurrenceCount", (json_int_t)bug_count(report, bug));
}

static json_t *describe_tool(void) {
    json_t *rules = json_array();
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        const FindingWords *words = finding_words(kind);
        json_array_append_new(rules,
                              json_pack("{ss,s{ss},s{ss},s{ss}}", "id", words->name,
                                        "shortDescription", "text", words->title, "help", "text",
                                        words->cure, "defaultConfiguration", "level", "error"));
    }
    return json_pack("{s{ss,ss,so}}", "driver", "name", "heddle check", "version", HEDDLE_VERSION,
                     "rules", rules);
}

bool sarif_write(Report *report, const char *ending, const char *path, Error *error) {
    Arena *arena = report->arena;
    json_t *results = json_array();
    LIST_EACH (bug, &report->bugs)
        if (!(*bug)->is_suppressed) json_array_append_new(results, result_of(report, *bug));
    json_t *invocation = json_pack("{sb}", "executionSuccessful", true);
    if (ending)
        json_object_set_new(
            invocation, "toolExecutionNotifications",
            json_pack("[{ss,so}]", "level", "error", "message", message_of(arena, ending)));
    const char *here = path_resolve(arena, ".");
    const char *root = uri_of(arena, here && here[1] ? string_format(arena, "%s/", here) : "/");
    json_t *log = json_pack("{ss,ss,s[{so,s[o],s{s{ss}},so}]}", "$schema",
                            "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0",
                            "runs", "tool", describe_tool(), "invocations", invocation,
                            "originalUriBaseIds", ROOT_NAME, "uri", root, "results", results);
    bool is_written = json_write(log, path, error);
    json_decref(log);
    return is_written;
}
