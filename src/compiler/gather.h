// Chooses the units that go into a device link.
#ifndef HEDDLE_COMPILER_GATHER_H
#define HEDDLE_COMPILER_GATHER_H

#include "compiler/build.h"
#include "compiler/shared/unit.h"

// `inputs` are those of the host link. Gives no units if each of them can stand alone.
bool gather_units(const Build *build, const StringList *inputs, UnitList *units, Error *error);

#endif
