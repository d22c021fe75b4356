// A unit is the device code of one source file, as its object keeps it for the device link.
//
// An object has two sections of ours. IMAGE_SECTION is loaded, and holds the image that the runtime
// reads (abi/image.h), under the weak name IMAGE_SYMBOL + the unit's id. UNIT_SECTION holds the
// unit's record, and the host linker drops it. A device link makes an object with one new image and
// a strong name for each unit that went into it, which redirects those objects to that image.
//
// The id also ends the names of a unit's static symbols. It is a digest of what the device pass
// read and made, so it is the same in every build, and tells apart like files with unlike headers.
// The host pass runs meanwhile, and writes UNIT_ID_PLACEHOLDER, which the driver then overwrites.
#ifndef HEDDLE_COMPILER_UNIT_H
#define HEDDLE_COMPILER_UNIT_H

#include "base/error.h"
#include "compiler/shared/record.h"

#define IMAGE_SECTION ".heddle.image"
#define UNIT_SECTION ".heddle.unit"
#define IMAGE_SYMBOL "__heddle_image_"
// As long as an id, and so arbitrary that no object holds it by chance. It has no letter, since ELF
// lets a name share its end with another.
#define UNIT_ID_PLACEHOLDER "7309418265530172"

typedef enum UnitFlags {
    UNIT_RELOCATABLE = 1,
    UNIT_UNOPTIMIZED = 2,
    // The result of a device link. `exports` lists the ids of its units, and it has no bitcode.
    UNIT_LINKED = 4,
} UnitFlags;

typedef struct Unit {
    const char *id, *source;
    // As nvcc names it, such as sm_75.
    const char *architecture;
    uint64_t flags;
    // The device symbols that it needs from other units, and those that it offers.
    StringList imports, exports;
    // Before optimisation, so that the device link can inline across files.
    Bytes bitcode;
} Unit;

typedef LIST(Unit) UnitList;

Bytes unit_encode(Arena *arena, const Unit *unit);
// Takes one unit from the front of `bytes`, which `path` held. The unit points into them.
bool unit_decode(Arena *arena, Bytes *bytes, const char *path, Unit *unit, Error *error);

#endif
