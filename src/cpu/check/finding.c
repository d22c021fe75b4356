#include "cpu/check/finding.h"

#include "base/file.h"
#include "base/process.h"
#include "base/program.h"
#include "base/table.h"
#include "cpu/check/errors.h"
#include "cpu/check/ledger.h"
#include "cpu/check/order.h"
#include "cpu/tool.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { KEY_BITS = 16, MAX_KEYS = 1 << (KEY_BITS - 1) };

typedef _Atomic uint64_t Count;

// Filled under the lock. `count` is set last.
typedef struct Key {
    uint64_t key;
    FindingKind kind;
    Count *_Atomic count;
} Key;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    Arena arena;
    const char *path, *counts_name;
    Count *counts;
    size_t count, key_count;
    Table by_places;
    Key keys[1 << KEY_BITS];
} findings;

// A check that cannot report must not pass.
static _Noreturn void give_up(const Error *error) {
    fprintf(stderr, "heddle: error: the check cannot go on: %s\n", error->message);
    _Exit(EXIT_FAILURE);
}

void findings_open(void) {
    Error error;
    Arena *arena = &findings.arena;
    findings.path = string_format(arena, "%s/" FINDINGS_FILE, tool_output_folder());
    char *counts = string_format(arena, "%s/" COUNTS_PREFIX "XXXXXX", tool_output_folder());
    findings.counts = file_create_mapped(counts, MAX_FINDINGS * sizeof(Count), &error);
    if (!findings.counts) give_up(&error);
    findings.counts_name = path_name(counts);
}

static Key *find_key(FindingKind kind, uint64_t key) {
    for (size_t i = hash_to_bits(key + kind, KEY_BITS);; i++) {
        Key *entry = &findings.keys[i % COUNT_OF(findings.keys)];
        if (!entry->count || (entry->key == key && entry->kind == kind)) return entry;
    }
}

bool check_seen(FindingKind kind, uint64_t key) {
    const Key *entry = find_key(kind, key);
    Count *count = entry->count;
    if (!count || entry->key != key || entry->kind != kind) return false;
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
    return true;
}

static void remember_key(const Finding *finding, Count *count) {
    Key *entry = find_key(finding->kind, finding->key);
    if (!finding->key || entry->count || findings.key_count == MAX_KEYS) return;
    entry->key = finding->key;
    entry->kind = finding->kind;
    entry->count = count;
    findings.key_count++;
}

static PRINTF_LIKE(3) void put(Text *record, const char *key, const char *format, ...) {
    text_add_bytes(record, key, strlen(key) + 1);
    va_list arguments;
    va_start(arguments, format);
    text_format_list(record, format, arguments);
    va_end(arguments);
    text_add_bytes(record, "", 1);
}

static void put_trace(Text *record, const Trace *trace) {
    if (trace && trace->kernel) {
        put(record, "kernel", "%s", trace->kernel);
        put(record, "file", "%s", trace->file);
        put(record, "line", "%zu", trace->line);
    }
    uintptr_t own_bias;
    object_holding(record->arena, &findings, &own_bias);
    for (size_t i = 0; trace && i < trace->depth; i++) {
        uintptr_t bias;
        const char *object = object_holding(record->arena, trace->frames[i], &bias);
        if (!object || bias == own_bias) continue;
        put(record, "object", "%s", object);
        put(record, "address", "%" PRIuPTR, (uintptr_t)trace->frames[i] - bias);
    }
}

static void put_operation(Text *record, uint32_t number) {
    const Origin *origin = order_origin(number);
    if (origin->kernel) put(record, "kernel", "%s", origin->kernel);
    put(record, "stream", "%" PRIu32, order_stream(number));
    put_trace(record, origin->trace);
}

static void put_actor(Text *record, const Actor *actor, const char *role) {
    if (!actor->kernel && !actor->trace && !actor->operation && !actor->file) return;
    put(record, "role", "%s", role);
    if (actor->action) put(record, "action", "%s", actor->action);
    if (actor->kernel) put(record, "kernel", "%s", actor->kernel);
    if (actor->file) put(record, "file", "%s", actor->file);
    if (actor->file) put(record, "line", "%" PRIu32, actor->line);
    if (actor->ptx_line) put(record, "ptx", "%" PRIu32, actor->ptx_line);
    const uint32_t *block = actor->block, *thread = actor->thread;
    if (actor->has_block) put(record, "block", "(%u, %u, %u)", block[0], block[1], block[2]);
    if (actor->has_thread) put(record, "thread", "(%u, %u, %u)", thread[0], thread[1], thread[2]);
    put_trace(record, actor->trace);
    if (!actor->operation || actor->trace) return;
    if (actor->kernel || actor->file) put(record, "role", "launch");
    put_operation(record, actor->operation);
}

static void put_allocation(Text *record, const Tracked *allocation) {
    put(record, "role", "made");
    put(record, "action", "%zu byte%s of %s", allocation->size, allocation->size == 1 ? "" : "s",
        ledger_kind_name(allocation->kind));
    if (allocation->name) put(record, "variable", "%s", allocation->name);
    put_trace(record, allocation->made);
    if (!allocation->is_freed) return;
    put(record, "role", allocation->is_reset ? "reset" : "freed");
    put_trace(record, allocation->freed);
}

static void write_record(const Finding *finding, size_t index) {
    Arena arena = {0};
    Text record = {.arena = &arena};
    put(&record, "kind", "%s", finding_words(finding->kind)->name);
    put(&record, "message", "%s", finding->message);
    if (finding->cure) put(&record, "cure", "%s", finding->cure);
    if (finding->group) put(&record, "group", "%" PRIu64, finding->group);
    if (finding->is_refused) put(&record, "refused", "1");
    put(&record, "process", "%s", findings.counts_name);
    put(&record, "index", "%zu", index);
    put_actor(&record, &finding->actors[0], "first");
    put_actor(&record, &finding->actors[1], "second");
    if (finding->allocation) put_allocation(&record, finding->allocation);
    put(&record, "end", "1");
    Error error;
    if (!file_append(findings.path, record.bytes, record.length, &error)) give_up(&error);
    arena_free(&arena);
}

static void add_place(Digest *digest, const Actor *actor) {
    const Trace *trace = actor->trace;
    digest_add_string(digest, actor->kernel ? actor->kernel : "");
    digest_add_string(digest, actor->file ? actor->file : "");
    digest_add(digest, actor->file ? &actor->line : &actor->ptx_line, sizeof actor->line);
    if (!trace && !actor->kernel && actor->operation) trace = order_origin(actor->operation)->trace;
    if (trace) digest_add(digest, trace, trace_size(trace));
}

_Atomic uint64_t *check_report(const Finding *finding) {
    Digest digest = {finding->kind, 0};
    for (size_t i = 0; i < COUNT_OF(finding->actors); i++) add_place(&digest, &finding->actors[i]);
    if (finding->is_refused) errors_excuse_call();
    if (finding->actors[0].kernel) errors_excuse_fault();

    pthread_mutex_lock(&lock);
    Count *count = table_find(&findings.by_places, &digest, sizeof digest);
    bool is_new = !count && findings.count < MAX_FINDINGS - 1;
    if (!count) count = &findings.counts[findings.count];
    ++*count;
    if (is_new) {
        *table_place(&findings.arena, &findings.by_places, &digest, sizeof digest) = count;
        write_record(finding, findings.count++);
    }
    remember_key(finding, count);
    pthread_mutex_unlock(&lock);
    return count;
}

void check_stop(void) {
    // A thread that holds the stream may be the one that is stuck.
    if (ftrylockfile(stdout) == 0) fflush(stdout);
    // Lets a report that another worker has begun be finished.
    pthread_mutex_lock(&lock);
    static const char record[] = "stopped\0yes\0end\0yes";
    file_append(findings.path, record, sizeof record, &(Error){0});
    _Exit(EXIT_FAILURE);
}

void check_out_of_memory(void) {
    fputs("heddle: error: the check cannot go on: the system refuses it memory\n", stderr);
    check_stop();
}
