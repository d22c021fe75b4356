// The compiler's stored formats: a magic, a version and a size, then numbers and strings of bytes.
// Records have no alignment, and may follow one another.
#ifndef HEDDLE_COMPILER_RECORD_H
#define HEDDLE_COMPILER_RECORD_H

#include "base/text.h"

#include <stdint.h>

typedef struct Bytes {
    const char *start;
    size_t size;
} Bytes;

typedef struct RecordFormat {
    char magic[9];
    uint64_t version;
} RecordFormat;

void record_add_number(Text *fields, uint64_t number);
void record_add_bytes(Text *fields, Bytes bytes);
void record_add_string(Text *fields, const char *string);
void record_add_strings(Text *fields, const StringList *strings);
Bytes record_seal(const RecordFormat *format, const Text *fields);

// A read past the end gives an empty value and sets `is_damaged`.
typedef struct RecordReader {
    Bytes rest;
    bool is_damaged;
} RecordReader;

// Takes one record from the front of `bytes`. Fails on another magic or version.
bool record_open(const RecordFormat *format, Bytes *bytes, RecordReader *reader);
uint64_t record_number(RecordReader *reader);
Bytes record_bytes(RecordReader *reader);
const char *record_string(RecordReader *reader);
StringList record_strings(Arena *arena, RecordReader *reader);

#endif
