// A unit goes into the device link if the host link takes its object, and it is relocatable or
// lacks a symbol; and so does any unit that defines what such a unit lacks. Whether -rdc was given
// thus decides nothing that a user would notice, but for variables that several files define.
#include "compiler/gather.h"

#include "base/file.h"
#include "base/table.h"
#include "compiler/object.h"
#include "compiler/words.h"

#include <string.h>

typedef struct Object {
    Bytes bytes;
    UnitList units;
    bool is_taken;
} Object;

typedef struct Gatherer {
    const Build *build;
    Arena *arena;
    LIST(Object) objects;
    bool has_member_units;
    // Unit ids that are chosen, or in an earlier device link.
    Table settled;
    // The first unit to export each device symbol.
    Table exporters;
    UnitList *chosen;
    Error *error;
} Gatherer;

static bool add_object(Gatherer *gatherer, Bytes bytes, const char *path, bool is_taken) {
    if (!object_is_relocatable(bytes)) return true;
    Object object = {bytes, .is_taken = is_taken};
    for (Bytes records = object_section(bytes, UNIT_SECTION); records.size;) {
        Unit unit;
        if (!unit_decode(gatherer->arena, &records, path, &unit, gatherer->error)) return false;
        if (!(unit.flags & UNIT_LINKED)) {
            LIST_PUSH(gatherer->arena, &object.units, unit);
        } else if (is_taken) {
            LIST_EACH (id, &unit.exports)
                table_set_string(gatherer->arena, &gatherer->settled, *id, gatherer);
        }
    }
    gatherer->has_member_units |= !is_taken && object.units.count;
    LIST_PUSH(gatherer->arena, &gatherer->objects, object);
    return true;
}

// Returns NULL unless the link will take a static library from the user's folders.
static const char *find_library(const Build *build, const char *name) {
    LIST_EACH (folder, &build->options.values[OPTION_LIBRARY_PATH]) {
        const char *path = *name == ':' ? string_format(build->arena, "%s/%s", *folder, name + 1)
                                        : string_format(build->arena, "%s/lib%s.a", *folder, name);
        if (file_exists(string_format(build->arena, "%s/lib%s.so", *folder, name))) return NULL;
        if (file_exists(path)) return path;
    }
    return NULL;
}

// Meson, for one, hands its libraries straight to the linker.
static StringList unwrap_linker_options(Arena *arena, const StringList *inputs) {
    StringList words = {0};
    LIST_EACH (input, inputs) {
        if (!string_starts_with(*input, "-Wl,")) {
            words_add(arena, &words, *input);
            continue;
        }
        for (const char *at = *input; (at = strchr(at, ',')); at++) {
            const char *word = string_slice(arena, at + 1, strcspn(at + 1, ","));
            if (*word == '-' || (path_is_object(word) && file_exists(word)))
                words_add(arena, &words, word);
        }
    }
    return words;
}

static bool read_inputs(Gatherer *gatherer, const StringList *inputs) {
    bool takes_whole_archives = false;
    StringList words = unwrap_linker_options(gatherer->arena, inputs);
    LIST_EACH (input, &words) {
        if (string_ends_with(*input, "-whole-archive"))
            takes_whole_archives = !string_ends_with(*input, "no-whole-archive");
        const char *path =
            string_starts_with(*input, "-l") ? find_library(gatherer->build, *input + 2) : *input;
        if (!path || *path == '-' || string_ends_with(path, ".so")) continue;
        Bytes file;
        if (!(file.start = file_read(gatherer->arena, path, &file.size, gatherer->error)))
            return false;
        if (!add_object(gatherer, file, path, true)) return false;
        BytesList members = archive_members(gatherer->arena, file, path);
        LIST_EACH (member, &members) {
            if (!add_object(gatherer, *member, path, takes_whole_archives)) return false;
        }
    }
    return true;
}

// Does as the host linker will: takes the archive members that define what taken objects lack.
static void take_members(Gatherer *gatherer) {
    Arena *arena = gatherer->arena;
    size_t count = gatherer->objects.count;
    StringList *undefined = NEW_ARRAY(arena, StringList, count), wanted = {0};
    Table definers = {0};
    words_add(arena, &wanted, "main");
    for (size_t i = 0; i < count; i++) {
        Object *object = &gatherer->objects.items[i];
        StringList defined = {0};
        object_symbols(arena, object->bytes, &defined, &undefined[i]);
        LIST_EACH (name, &defined) {
            if (object->is_taken || !table_find_string(&definers, *name))
                table_set_string(arena, &definers, *name, object);
        }
        if (object->is_taken) words_append(arena, &wanted, &undefined[i]);
    }
    while (wanted.count) {
        Object *definer = table_find_string(&definers, LIST_POP(&wanted));
        if (!definer || definer->is_taken) continue;
        definer->is_taken = true;
        words_append(arena, &wanted, &undefined[definer - gatherer->objects.items]);
    }
}

static void list_exporters(Gatherer *gatherer, bool is_taken) {
    LIST_EACH (object, &gatherer->objects) {
        if (object->is_taken != is_taken) continue;
        LIST_EACH (unit, &object->units) {
            LIST_EACH (name, &unit->exports) {
                if (!table_find_string(&gatherer->exporters, *name))
                    table_set_string(gatherer->arena, &gatherer->exporters, *name, unit);
            }
        }
    }
}

static void choose(Gatherer *gatherer, const Unit *unit) {
    if (!unit || table_find_string(&gatherer->settled, unit->id)) return;
    table_set_string(gatherer->arena, &gatherer->settled, unit->id, gatherer);
    LIST_PUSH(gatherer->arena, gatherer->chosen, *unit);
    LIST_EACH (name, &unit->imports)
        choose(gatherer, table_find_string(&gatherer->exporters, *name));
}

static bool can_resolve(const Gatherer *gatherer, const Unit *unit) {
    LIST_EACH (name, &unit->imports) {
        if (!table_find_string(&gatherer->exporters, *name)) return false;
    }
    return true;
}

bool gather_units(const Build *build, const StringList *inputs, UnitList *units, Error *error) {
    Gatherer gatherer = {build, build->arena, .chosen = units, .error = error};
    if (!read_inputs(&gatherer, inputs)) return false;
    if (gatherer.has_member_units) take_members(&gatherer);
    list_exporters(&gatherer, true);
    list_exporters(&gatherer, false);
    LIST_EACH (object, &gatherer.objects) {
        LIST_EACH (unit, &object->units) {
            // -dlink may not have been shown the host code that will take this member.
            bool may_be_taken = build->goal == GOAL_DEVICE_LINK && can_resolve(&gatherer, unit);
            if ((object->is_taken || may_be_taken) &&
                ((unit->flags & UNIT_RELOCATABLE) || unit->imports.count))
                choose(&gatherer, unit);
        }
    }
    if (units->count == 1 && !units->items[0].imports.count) units->count = 0;
    return true;
}
