// What the API's handles point at. Live objects are in a table, so that a stale or wild handle is
// an error and not a crash.
#ifndef HEDDLE_CPU_OBJECT_H
#define HEDDLE_CPU_OBJECT_H

#include "cpu/device.h"

typedef struct Object Object;

typedef struct ObjectType {
    // Releases what the object holds, but not its own memory. May be NULL.
    void (*finish)(void *object);
} ObjectType;

// The first member of each such structure.
struct Object {
    const ObjectType *type;
    // Destroying this context destroys the object. NULL if something else owns it.
    Context *context;
    Link in_context;
    Object *next_in_table;
};

// Returns `size` zeroed bytes that start with an Object, or NULL.
void *object_create(const ObjectType *type, size_t size, Context *context);
void object_destroy(void *handle);
bool object_is(const void *handle, const ObjectType *type);

#define REQUIRE_HANDLE(handle, type)                                                               \
    REQUIRE_OR(object_is((handle), (type)), CUDA_ERROR_INVALID_HANDLE)

#endif
