#include "compiler/shared/unit.h"

static const RecordFormat unit_format = {"HDL-UNIT", 1};

Bytes unit_encode(Arena *arena, const Unit *unit) {
    Text fields = {.arena = arena};
    record_add_string(&fields, unit->id);
    record_add_string(&fields, unit->source);
    record_add_string(&fields, unit->architecture);
    record_add_number(&fields, unit->flags);
    record_add_strings(&fields, &unit->imports);
    record_add_strings(&fields, &unit->exports);
    record_add_bytes(&fields, unit->bitcode);
    return record_seal(&unit_format, &fields);
}

bool unit_decode(Arena *arena, Bytes *bytes, const char *path, Unit *unit, Error *error) {
    RecordReader reader;
    if (record_open(&unit_format, bytes, &reader)) {
        unit->id = record_string(&reader);
        unit->source = record_string(&reader);
        unit->architecture = record_string(&reader);
        unit->flags = record_number(&reader);
        unit->imports = record_strings(arena, &reader);
        unit->exports = record_strings(arena, &reader);
        unit->bitcode = record_bytes(&reader);
        if (!reader.is_damaged) return true;
    }
    return error_set(error,
                     "the device code in '%s' is damaged, or from another version of Heddle; "
                     "compile it again",
                     path);
}
