#include "cpu/chain.h"

#include <stdlib.h>
#include <string.h>

bool pointers_reserve(Pointers *pointers, size_t more) {
    if (more <= pointers->capacity - pointers->count) return true;
    size_t capacity;
    if (__builtin_add_overflow(2 * pointers->count, more, &capacity)) return false;
    void **items = reallocarray(pointers->items, capacity, sizeof *items);
    if (!items) return false;
    pointers->items = items;
    pointers->capacity = capacity;
    return true;
}

bool pointers_add(Pointers *pointers, void *item) {
    if (!pointers_reserve(pointers, 1)) return false;
    pointers->items[pointers->count++] = item;
    return true;
}

bool pointers_merge(Pointers *pointers, void *const *items, size_t count) {
    if (!pointers_reserve(pointers, count)) return false;
    for (size_t i = 0; i < count; i++)
        if (!pointers_have(pointers, items[i])) pointers_add(pointers, items[i]);
    return true;
}

static size_t position(const Pointers *pointers, const void *item) {
    size_t index = 0;
    while (index < pointers->count && pointers->items[index] != item) index++;
    return index;
}

bool pointers_have(const Pointers *pointers, const void *item) {
    return position(pointers, item) < pointers->count;
}

bool pointers_remove(Pointers *pointers, const void *item) {
    size_t index = position(pointers, item);
    if (index == pointers->count) return false;
    void **place = &pointers->items[index];
    memmove(place, place + 1, (--pointers->count - index) * sizeof *place);
    return true;
}

void pointers_free(Pointers *pointers) {
    free(pointers->items);
    *pointers = (Pointers){0};
}
