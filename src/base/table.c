#include "base/table.h"

#include "base/hash.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 };

// Returns the key's entry, or the empty one where it belongs.
static TableEntry *probe(const Table *table, const void *key, size_t key_size, uint64_t hash) {
    for (size_t index = hash;; index++) {
        TableEntry *entry = &table->entries[index & (table->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->key_size == key_size &&
                            memcmp(entry->key, key, key_size) == 0))
            return entry;
    }
}

static void grow(Arena *arena, Table *table) {
    Table larger = {.count = table->count,
                    .capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY};
    larger.entries = NEW_ARRAY(arena, TableEntry, larger.capacity);
    for (size_t i = 0; i < table->capacity; i++) {
        const TableEntry *entry = &table->entries[i];
        if (entry->key) *probe(&larger, entry->key, entry->key_size, entry->hash) = *entry;
    }
    *table = larger;
}

void *table_find(const Table *table, const void *key, size_t key_size) {
    return table->count ? probe(table, key, key_size, hash_bytes(key, key_size))->value : NULL;
}

void *table_find_string(const Table *table, const char *key) {
    return table_find(table, key, strlen(key));
}

void **table_place(Arena *arena, Table *table, const void *key, size_t key_size) {
    if (2 * table->count >= table->capacity) grow(arena, table);
    uint64_t hash = hash_bytes(key, key_size);
    TableEntry *entry = probe(table, key, key_size, hash);
    if (!entry->key) {
        *entry = (TableEntry){arena_copy(arena, key, key_size), key_size, hash, NULL};
        table->count++;
    }
    return &entry->value;
}

void table_set_string(Arena *arena, Table *table, const char *key, void *value) {
    *table_place(arena, table, key, strlen(key)) = value;
}
