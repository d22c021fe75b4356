// The device link: units in, one host object out (see unit.h).
#ifndef HEDDLE_COMPILER_LINK_H
#define HEDDLE_COMPILER_LINK_H

#include "compiler/shared/unit.h"

// With no units, the object is empty. `error` must be empty.
bool link_units(Arena *arena, const UnitList *units, Bytes *object, Bytes *ptx, Error *error);

#endif
