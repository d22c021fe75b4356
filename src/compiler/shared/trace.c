#include "compiler/shared/trace.h"

#include "base/file.h"
#include "base/process.h"
#include "compiler/shared/record.h"

#include <string.h>
#include <sys/stat.h>

static const RecordFormat trace_format = {"HDLTRACE", 2};

static Digest digest_of(const void *bytes, size_t size) {
    Digest digest = {0};
    digest_add(&digest, bytes, size);
    return digest;
}

Digest trace_file_digest(const char *path) {
    Arena scratch = {0};
    Error error;
    size_t size;
    const char *bytes = file_read(&scratch, path, &size, &error);
    Digest digest = bytes ? digest_of(bytes, size) : (Digest){0};
    arena_free(&scratch);
    return digest;
}

const char *trace_file_checksum(Arena *arena, const char *path) {
    char hex[DIGEST_HEX_SIZE];
    digest_to_hex(trace_file_digest(path), hex);
    return string_copy(arena, hex);
}

static Digest look(ObservationKind kind, const char *path) {
    if (kind == OBSERVED_SOURCE) return trace_file_digest(path);
    struct stat status;
    if (stat(path, &status) != 0) return (Digest){0};
    if (kind == OBSERVED_PRESENCE) return (Digest){.low = status.st_mode & S_IFMT};
    int64_t stamp[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    return digest_of(stamp, sizeof stamp);
}

// Returns the observation to fill in, or NULL if the trace has it.
static Observation *add(Trace *trace, ObservationKind kind, const char *path) {
    char *key = string_format(trace->arena, "%c%s", kind, path);
    if (table_find_string(&trace->seen, key)) return NULL;
    table_set_string(trace->arena, &trace->seen, key, key);
    LIST_PUSH(trace->arena, &trace->observations, {.kind = kind, .path = key + 1});
    return &trace->observations.items[trace->observations.count - 1];
}

void trace_observe(Trace *trace, ObservationKind kind, const char *path) {
    Observation *added = add(trace, kind, path);
    if (added) added->value = look(kind, path);
}

void trace_observe_source(Trace *trace, const char *path, const void *bytes, size_t size) {
    Observation *added = add(trace, OBSERVED_SOURCE, path);
    if (added) added->value = digest_of(bytes, size);
}

void trace_merge(Trace *trace, const Trace *other) {
    LIST_EACH (observation, &other->observations) {
        Observation *added = add(trace, observation->kind, observation->path);
        if (added) added->value = observation->value;
    }
}

bool trace_holds(const Trace *trace) {
    LIST_EACH (observation, &trace->observations) {
        Digest now = look(observation->kind, observation->path);
        if (now.low != observation->value.low || now.high != observation->value.high) return false;
    }
    return true;
}

void digest_add_working_folder(Arena *arena, Digest *key) {
    const char *folder = path_resolve(arena, ".");
    digest_add_string(key, folder ? folder : "");
}

Digest trace_digest(const Trace *trace, Digest seed) {
    LIST_EACH (observation, &trace->observations) {
        digest_add_string(&seed, observation->path);
        digest_add(&seed, &observation->value, sizeof observation->value);
    }
    return seed;
}

bool trace_save(const Trace *trace, const char *note, const char *path, Error *error) {
    Text fields = {.arena = trace->arena};
    record_add_string(&fields, note);
    record_add_number(&fields, trace->observations.count);
    LIST_EACH (observation, &trace->observations) {
        record_add_number(&fields, observation->kind);
        record_add_number(&fields, observation->value.low);
        record_add_number(&fields, observation->value.high);
        record_add_string(&fields, observation->path);
    }
    record_add_number(&fields, hash_bytes(fields.bytes, fields.length));
    Bytes record = record_seal(&trace_format, &fields);
    return file_write(path, record.start, record.size, 0666, error);
}

// A damaged trace might hold where the sound one would not.
static bool ends_with_checksum(Bytes fields) {
    uint64_t stored;
    if (fields.size < sizeof stored) return false;
    size_t size = fields.size - sizeof stored;
    memcpy(&stored, fields.start + size, sizeof stored);
    return stored == hash_bytes(fields.start, size);
}

const char *trace_load(Trace *trace, const char *path) {
    Error error;
    Bytes file;
    RecordReader reader;
    file.start = file_read(trace->arena, path, &file.size, &error);
    if (!file.start || !record_open(&trace_format, &file, &reader) ||
        !ends_with_checksum(reader.rest))
        return NULL;
    const char *note = record_string(&reader);
    for (uint64_t count = record_number(&reader); count && !reader.is_damaged; count--) {
        ObservationKind kind = (ObservationKind)record_number(&reader);
        Digest value;
        value.low = record_number(&reader);
        value.high = record_number(&reader);
        Observation *added = add(trace, kind, record_string(&reader));
        if (added) added->value = value;
    }
    return reader.is_damaged ? NULL : note;
}
