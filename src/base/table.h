// A hash table from byte strings to pointers, in an arena. Zero is an empty table.
#ifndef HEDDLE_BASE_TABLE_H
#define HEDDLE_BASE_TABLE_H

#include "base/arena.h"

#include <stdint.h>

typedef struct TableEntry {
    const void *key;
    size_t key_size;
    uint64_t hash;
    void *value;
} TableEntry;

typedef struct Table {
    TableEntry *entries;
    size_t count, capacity;
} Table;

// Return NULL for a key that is absent.
void *table_find(const Table *table, const void *key, size_t key_size);
void *table_find_string(const Table *table, const char *key);

// Adds the key, copied, if it is absent. The returned place is valid until the next addition.
void **table_place(Arena *arena, Table *table, const void *key, size_t key_size);
void table_set_string(Arena *arena, Table *table, const char *key, void *value);

#endif
