#include "compiler/shared/record.h"

#include <string.h>

enum { MAGIC_SIZE = 8 };

void record_add_number(Text *fields, uint64_t number) {
    text_add_bytes(fields, &number, sizeof number);
}

void record_add_bytes(Text *fields, Bytes bytes) {
    record_add_number(fields, bytes.size);
    if (bytes.size) text_add_bytes(fields, bytes.start, bytes.size);
    text_add_bytes(fields, "", 1);
}

void record_add_string(Text *fields, const char *string) {
    record_add_bytes(fields, (Bytes){string, strlen(string)});
}

void record_add_strings(Text *fields, const StringList *strings) {
    record_add_number(fields, strings->count);
    LIST_EACH (string, strings) record_add_string(fields, *string);
}

Bytes record_seal(const RecordFormat *format, const Text *fields) {
    Text record = {.arena = fields->arena};
    text_add_bytes(&record, format->magic, MAGIC_SIZE);
    record_add_number(&record, format->version);
    record_add_bytes(&record, (Bytes){fields->bytes, fields->length});
    return (Bytes){record.bytes, record.length};
}

static const char *take(RecordReader *reader, uint64_t size) {
    if (size > reader->rest.size) reader->is_damaged = true;
    if (reader->is_damaged) return NULL;
    reader->rest.start += size;
    reader->rest.size -= size;
    return reader->rest.start - size;
}

bool record_open(const RecordFormat *format, Bytes *bytes, RecordReader *reader) {
    RecordReader outer = {.rest = *bytes};
    const char *magic = take(&outer, MAGIC_SIZE);
    if (!magic || memcmp(magic, format->magic, MAGIC_SIZE) != 0) return false;
    if (record_number(&outer) != format->version) return false;
    *reader = (RecordReader){.rest = record_bytes(&outer)};
    *bytes = outer.rest;
    return !outer.is_damaged;
}

uint64_t record_number(RecordReader *reader) {
    uint64_t number = 0;
    const char *bytes = take(reader, sizeof number);
    if (bytes) memcpy(&number, bytes, sizeof number);
    return number;
}

Bytes record_bytes(RecordReader *reader) {
    uint64_t size = record_number(reader);
    const char *start = take(reader, size), *terminator = take(reader, 1);
    if (!terminator || *terminator) reader->is_damaged = true;
    return reader->is_damaged ? (Bytes){"", 0} : (Bytes){start, size};
}

const char *record_string(RecordReader *reader) { return record_bytes(reader).start; }

StringList record_strings(Arena *arena, RecordReader *reader) {
    StringList strings = {0};
    for (uint64_t count = record_number(reader); count && !reader->is_damaged; count--)
        LIST_PUSH(arena, &strings, record_string(reader));
    return strings;
}
