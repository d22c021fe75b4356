#include "tools/view/document.h"

#include "base/file.h"
#include "tools/common/demangle.h"

#include <string.h>

static const Source *find_source(Document *document, const char *origin,
                                 const PtxSourceFile *file) {
    Arena *arena = document->arena;
    const char *path = file->path;
    if (!file->is_library && !source_lines(&document->files, path)->count) {
        const char *windows_name = strrchr(path, '\\');
        const char *beside = string_format(arena, "%s/%s", path_folder(arena, origin),
                                           path_name(windows_name ? windows_name + 1 : path));
        if (source_lines(&document->files, beside)->count) path = beside;
    }
    const char *name = path_for_display(arena, path);
    Source *source = table_find_string(&document->sources, name);
    if (source) return source;
    source = NEW(arena, Source);
    *source = (Source){name, source_lines(&document->files, path), file->is_library};
    table_set_string(arena, &document->sources, name, source);
    return source;
}

const Source *module_source(const Module *module, uint32_t number) {
    return table_find(&module->sources, &number, sizeof number);
}

const char *source_text(const Source *source, uint32_t line) {
    return lines_at(source->lines, line);
}

static void add_routine(Document *document, const Module *module, const PtxFunction *function) {
    Arena *arena = document->arena;
    Routine *routine = NEW(arena, Routine);
    *routine =
        (Routine){module, function, demangle_briefly(arena, function->name),
                  demangle(arena, function->name), .rows = rows_read(document, module, function)};
    const PtxPlace *start =
        function->body->instructions.count ? function->body->instructions.items->place : NULL;
    for (; start; start = start->inlined_at) {
        if (!start->line) continue;
        routine->source = module_source(module, start->file);
        routine->line = start->line;
    }
    LIST_PUSH(arena, &document->routines, routine);
    *table_place(arena, &document->routines_by_function, (const void *)&function, sizeof function) =
        routine;
}

const Module *document_add(Document *document, const char *origin, const char *ptx, Error *error) {
    Arena *arena = document->arena;
    Module *module = NEW(arena, Module);
    *module = (Module){origin, ptx, ptx_parse_for_reading(arena, origin, ptx, error), {0}};
    if (!module->ptx) return NULL;
    LIST_EACH (file, &module->ptx->files) {
        const Source *source = find_source(document, origin, file);
        *table_place(arena, &module->sources, &file->number, sizeof file->number) = (void *)source;
    }
    size_t first = document->routines.count;
    for (int kernels = 1; kernels >= 0; kernels--) {
        LIST_EACH (function, &module->ptx->functions)
            if ((*function)->body && (*function)->is_entry == kernels)
                add_routine(document, module, *function);
    }
    for (size_t i = first; i < document->routines.count; i++)
        summarise(document, document->routines.items[i]);
    return module;
}

Routine *document_routine(const Document *document, const PtxFunction *function) {
    function = ptx_definition(function);
    return table_find(&document->routines_by_function, (const void *)&function, sizeof function);
}

static void add_once(Arena *arena, RoutineList *list, Table *seen, Routine *routine) {
    void **place = table_place(arena, seen, (const void *)&routine, sizeof routine);
    if (!*place) LIST_PUSH(arena, list, routine);
    *place = routine;
}

static void add_callees(const Document *document, RoutineList *list, Table *seen) {
    for (size_t i = 0; i < list->count; i++) {
        LIST_EACH (use, &list->items[i]->function->body->uses) {
            Routine *callee = use->function ? document_routine(document, use->function) : NULL;
            if (callee && !callee->function->is_entry)
                add_once(document->arena, list, seen, callee);
        }
    }
}

RoutineList document_with_callees(const Document *document, Routine *routine) {
    RoutineList list = {0};
    Table seen = {0};
    add_once(document->arena, &list, &seen, routine);
    add_callees(document, &list, &seen);
    return list;
}

static bool has_name(Arena *arena, const Routine *routine, const char *name) {
    return symbol_has_name(arena, routine->function->name, name);
}

static bool contains_ignoring_spaces(const char *text, const char *part) {
    for (; *text; text++) {
        const char *at = text, *wanted = part + strspn(part, " ");
        while (*wanted && *at == *wanted) {
            at += 1 + strspn(at + 1, " ");
            wanted += 1 + strspn(wanted + 1, " ");
        }
        if (!*wanted) return true;
    }
    return false;
}

void document_select(Document *document, const StringList *names) {
    Arena *arena = document->arena;
    RoutineList chosen = {0};
    Table seen = {0};
    LIST_EACH (name, names) {
        bool is_exact = false;
        LIST_EACH (routine, &document->routines) is_exact |= has_name(arena, *routine, *name);
        LIST_EACH (routine, &document->routines)
            if (is_exact ? has_name(arena, *routine, *name)
                         : contains_ignoring_spaces((*routine)->signature, *name))
                add_once(arena, &chosen, &seen, *routine);
    }
    add_callees(document, &chosen, &seen);
    document->routines = chosen;
}
