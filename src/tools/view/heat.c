#include "tools/view/heat.h"

#include "tools/view/page.h"

#include <string.h>

typedef struct Painter {
    const Heat *heat;
    Document document;
    Page page;
    Table modules; // by their text's address
} Painter;

// As reals, since the page's numbers are doubles anyway and Jansson's integers are signed.
static json_t *counts_data(const Painter *painter, const uint64_t *counts) {
    json_t *list = json_array();
    for (size_t i = 0; i < painter->heat->columns.count; i++)
        json_array_append_new(list, json_real((double)counts[i]));
    return list;
}

static json_int_t file_number(Painter *painter, const Module *module, const char *path) {
    LIST_EACH (file, &module->ptx->files)
        if (path && string_equals(file->path, path))
            return page_source(&painter->page, module_source(module, file->number));
    return page_source(&painter->page, NULL);
}

static json_t *access_data(const HeatAccess *access) {
    if (!access) return NULL;
    json_t *offsets = json_array();
    for (unsigned lane = 0; lane < HEAT_LANES; lane++)
        json_array_append_new(
            offsets, access->mask >> lane & 1 ? json_integer(access->offsets[lane]) : json_null());
    return json_pack("{sb si so}", "isShared", access->space == PTX_SHARED, "size",
                     (int)access->size, "offsets", offsets);
}

static json_t *kernel_data(Painter *painter, const Module *module, const HeatKernel *kernel) {
    const Page *page = &painter->page;
    json_t *instructions = json_array(), *lines = json_array(), *advice = json_array();
    LIST_EACH (each, &kernel->instructions)
        json_array_append_new(instructions, json_pack("[Io]", (json_int_t)each->ptx_line,
                                                      counts_data(painter, each->counts)));
    LIST_EACH (each, &kernel->lines)
        json_array_append_new(lines, json_pack("[IIo]", file_number(painter, module, each->path),
                                               (json_int_t)each->line,
                                               counts_data(painter, each->counts)));
    LIST_EACH (each, &kernel->advice)
        json_array_append_new(advice, json_pack("{sI sI sI so so so*}", "file",
                                                file_number(painter, module, each->path), "line",
                                                (json_int_t)each->line, "ptxLine",
                                                (json_int_t)each->ptx_line, "text",
                                                page_text(page, each->text), "remedy",
                                                page_text(page, each->remedy ? each->remedy : ""),
                                                "access", access_data(each->access)));
    return json_pack("{so so so so}", "facts", page_facts(page, &kernel->facts), "instructions",
                     instructions, "lines", lines, "advice", advice);
}

// A function that is called through a pointer is known only by its counts.
static void add_counted(const Painter *painter, const HeatKernel *kernel, RoutineList *routines) {
    Arena *arena = painter->document.arena;
    Table counted = {0};
    LIST_EACH (each, &kernel->instructions)
        *table_place(arena, &counted, &each->ptx_line, sizeof each->ptx_line) = each;
    LIST_EACH (routine, &painter->document.routines) {
        const PtxFunction *function = (*routine)->function;
        bool is_wanted = (*routine)->module == routines->items[0]->module && !function->is_entry;
        for (size_t i = 0; is_wanted && i < routines->count; i++)
            is_wanted = routines->items[i] != *routine;
        if (is_wanted && function->body->instructions.count &&
            table_find(&counted, &function->body->instructions.items->line, sizeof(uint32_t)))
            LIST_PUSH(arena, routines, *routine);
    }
}

static bool add_kernel(Painter *painter, const HeatKernel *kernel, Error *error) {
    Document *document = &painter->document;
    void **known = table_place(document->arena, &painter->modules, (const void *)&kernel->ptx,
                               sizeof kernel->ptx);
    if (!*known) *known = (void *)document_add(document, "PTX", kernel->ptx, error);
    const Module *module = *known;
    if (!module) return false;
    const PtxFunction *function = ptx_find_function(module->ptx, kernel->name);
    Routine *routine = function ? document_routine(document, function) : NULL;
    if (!routine)
        return error_set(error, "the profile's kernel '%s' is not in its PTX", kernel->name);
    RoutineList routines = document_with_callees(document, routine);
    add_counted(painter, kernel, &routines);
    json_t *entry = page_add_entry(&painter->page, &routines);
    json_object_set_new(entry, "heat", kernel_data(painter, module, kernel));
    return true;
}

bool heat_write_page(Arena *arena, const Heat *heat, const char *path, Error *error) {
    Painter painter = {heat, {arena, .files.arena = arena}, page_start(arena, heat->title), {0}};
    json_t *columns = json_array();
    LIST_EACH (column, &heat->columns)
        json_array_append_new(columns, json_pack("{so so}", "name", json_text(column->name),
                                                 "explanation", json_text(column->explanation)));
    json_object_set_new(painter.page.data, "columns", columns);
    LIST_EACH (kernel, &heat->kernels) {
        if (add_kernel(&painter, kernel, error)) continue;
        json_decref(painter.page.data);
        return false;
    }
    return page_finish(&painter.page, path, error);
}
