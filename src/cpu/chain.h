// Containers for state that comes and goes one item at a time, where an arena would only grow.
#ifndef HEDDLE_CPU_CHAIN_H
#define HEDDLE_CPU_CHAIN_H

#include <stdbool.h>
#include <stddef.h>

// A doubly linked list whose links lie inside its items. Zero is an empty chain.
typedef struct Link {
    struct Link *previous, *next;
} Link;

typedef struct Chain {
    Link *first, *last;
} Chain;

static inline void *link_item(Link *link, size_t offset) {
    return link ? (char *)link - offset : NULL;
}

// The item that holds a link, or NULL for none.
#define ITEM(link, Type, member) ((Type *)link_item((link), offsetof(Type, member)))

// The body must not remove `item` and go on.
#define CHAIN_EACH(Type, item, chain, member)                                                      \
    for (Type *item = ITEM((chain)->first, Type, member); item;                                    \
         item = ITEM(item->member.next, Type, member))

static inline void chain_append(Chain *chain, Link *link) {
    *link = (Link){.previous = chain->last};
    *(chain->last ? &chain->last->next : &chain->first) = link;
    chain->last = link;
}

static inline void chain_remove(Chain *chain, Link *link) {
    *(link->previous ? &link->previous->next : &chain->first) = link->next;
    *(link->next ? &link->next->previous : &chain->last) = link->previous;
}

static inline Link *chain_take_first(Chain *chain) {
    Link *link = chain->first;
    if (link) chain_remove(chain, link);
    return link;
}

// A growing array of pointers, in order of addition. Zero is an empty one.
typedef struct Pointers {
    void **items;
    size_t count, capacity;
} Pointers;

// These return false if memory runs out. After pointers_reserve, that many additions cannot fail.
bool pointers_reserve(Pointers *pointers, size_t more);
bool pointers_add(Pointers *pointers, void *item);
// Adds those of the items that are not there yet.
bool pointers_merge(Pointers *pointers, void *const *items, size_t count);
bool pointers_have(const Pointers *pointers, const void *item);
// Removes one occurrence, and says whether there was one.
bool pointers_remove(Pointers *pointers, const void *item);
void pointers_free(Pointers *pointers);

#endif
