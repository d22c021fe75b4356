// As much of ELF objects and archives as the device link needs. All input may be damaged.
#ifndef HEDDLE_COMPILER_OBJECT_H
#define HEDDLE_COMPILER_OBJECT_H

#include "base/error.h"
#include "compiler/shared/record.h"

typedef LIST(Bytes) BytesList;

bool object_is_relocatable(Bytes file);
// Empty if there is none.
Bytes object_section(Bytes object, const char *name);
bool object_replace_section(Arena *arena, Bytes *object, const char *name, Bytes contents,
                            Error *error);
// The global symbols that it defines, and those that it must find elsewhere.
void object_symbols(Arena *arena, Bytes object, StringList *defined, StringList *undefined);

// Empty if the file is no archive. A thin archive's members are read from beside `path`.
BytesList archive_members(Arena *arena, Bytes file, const char *path);

#endif
