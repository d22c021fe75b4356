// Memory that is freed all at once, and lists that grow inside it.
//
// An arena's allocations never return NULL. When memory runs out, the arena jumps to its
// `on_exhausted` point, which a library sets at its edge to return an error. An arena without one
// ends the process with a message, which suits commands only.
#ifndef HEDDLE_BASE_ARENA_H
#define HEDDLE_BASE_ARENA_H

#include <setjmp.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct ArenaChunk ArenaChunk;

// Zero is an empty arena.
typedef struct Arena {
    ArenaChunk *chunks;
    char *next, *end;
    jmp_buf *on_exhausted;
} Arena;

// Returns zeroed memory, aligned for any type.
void *arena_allocate(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
void arena_free(Arena *arena);

#define NEW(arena, Type) ((Type *)arena_allocate((arena), 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_allocate((arena), (count), sizeof(Type)))

// Zero is an empty list. Growing it moves the items.
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

void *list_grow(Arena *arena, void *items, size_t *capacity, size_t item_size);

#define LIST_PUSH(arena, list, ...)                                                                \
    do {                                                                                           \
        __typeof__(*(list)->items) pushed_ = __VA_ARGS__;                                          \
        if ((list)->count == (list)->capacity)                                                     \
            (list)->items = list_grow((arena), (list)->items, &(list)->capacity, sizeof pushed_);  \
        (list)->items[(list)->count++] = pushed_;                                                  \
    } while (0)

#define LIST_POP(list) ((list)->items[--(list)->count])

// `item` points at each item in turn. The list must not grow meanwhile.
#define LIST_EACH(item, list)                                                                      \
    for (__typeof__(&*(list)->items) item = (list)->items;                                         \
         item && item < (list)->items + (list)->count; item++)

#endif
