#include "tools/view/page.h"

#include "ptx/explain.h"
#include "ptx/lexer.h"
#include "tools/common/output.h"
#include "tools/common/terminal.h"
#include "tools/view/assets.h"

#include <stdlib.h>

enum { NONE = -1 };

json_t *page_text(const Page *page, const char *text) {
    return json_string_nocheck(terminal_safe(page->arena, text));
}

json_t *page_facts(const Page *page, const FactList *facts) {
    json_t *list = json_array();
    LIST_EACH (fact, facts)
        json_array_append_new(
            list, json_pack("[oo]", page_text(page, fact->name), page_text(page, fact->value)));
    return list;
}

Page page_start(Arena *arena, const char *title) {
    Page page = {arena,
                 json_pack("{s[] s[] s[] s[] s[] s[] s{}}", "kinds", "files", "places", "mnemonics",
                           "routines", "entries", "specials"),
                 {0}};
    json_object_set_new(page.data, "title", page_text(&page, title));
#define KIND(NAME, class, name, colour)                                                            \
    json_array_append_new(json_object_get(page.data, "kinds"),                                     \
                          json_pack("{ss ss}", "id", class, "name", name));
    KINDS(KIND)
    return page;
}

static json_int_t known_number(const Page *page, const void *thing) {
    const json_int_t *number = table_find(&page->numbers, (const void *)&thing, sizeof thing);
    return number ? *number : NONE;
}

static json_int_t add_numbered(Page *page, const char *list_name, const void *thing,
                               json_t *value) {
    json_t *list = json_object_get(page->data, list_name);
    json_int_t number = (json_int_t)json_array_size(list);
    json_array_append_new(list, value);
    *table_place(page->arena, &page->numbers, (const void *)&thing, sizeof thing) =
        arena_copy(page->arena, &number, sizeof number);
    return number;
}

// A file that only a chain of calls passes through gets a number, but its lines are left out.
static json_int_t name_source(Page *page, const Source *source) {
    json_int_t number = source ? known_number(page, source) : NONE;
    if (!source || number != NONE) return number;
    return add_numbered(page, "files", source,
                        json_pack("{so sb}", "name", page_text(page, source->name), "isLibrary",
                                  source->is_library));
}

json_int_t page_source(Page *page, const Source *source) {
    json_int_t number = name_source(page, source);
    json_t *file = json_array_get(json_object_get(page->data, "files"), (size_t)number);
    if (!file || json_object_get(file, "lines")) return number;
    json_t *lines = json_array();
    LIST_EACH (line, source->lines) json_array_append_new(lines, page_text(page, *line));
    json_object_set_new(file, "lines", lines);
    return number;
}

static json_int_t add_place(Page *page, const Module *module, const PtxPlace *place, int depth) {
    enum { DEEPEST = 256 };
    json_int_t number = place ? known_number(page, place) : NONE;
    if (!place || number != NONE || depth == DEEPEST) return number;
    json_int_t call = add_place(page, module, place->inlined_at, depth + 1);
    const char *function = place_function(page->arena, place);
    return add_numbered(page, "places", place,
                        json_pack("[I I o I]",
                                  name_source(page, module_source(module, place->file)),
                                  (json_int_t)place->line, page_text(page, function), call));
}

static json_int_t add_mnemonic(Page *page, const PtxMnemonic *mnemonic) {
    json_int_t number = known_number(page, mnemonic);
    if (number != NONE) return number;
    json_t *modifiers = json_array();
    for (unsigned i = 0; i < mnemonic->modifier_count; i++) {
        const char *meaning = ptx_explain_modifier(page->arena, mnemonic, i);
        if (meaning)
            json_array_append_new(modifiers, json_pack("[ss]", mnemonic->modifiers[i], meaning));
    }
    return add_numbered(page, "mnemonics", mnemonic,
                        json_pack("{ss si ss so}", "name", mnemonic->spelling, "kind",
                                  (int)kind_of(mnemonic), "meaning",
                                  ptx_explain(page->arena, mnemonic), "modifiers", modifiers));
}

static void add_specials(Page *page, const Row *row) {
    Lexer lexer = {row->operands, 1};
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        const char *meaning =
            *token.text == '%' ? ptx_explain_special(token.text, token.length) : NULL;
        if (meaning)
            json_object_setn_new(json_object_get(page->data, "specials"), token.text, token.length,
                                 json_string(meaning));
    }
}

static json_t *row_data(Page *page, const Row *row) {
    const PtxInstruction *instruction = row->instruction;
    if (row->kind == KIND_MOVE) add_specials(page, row);
    bool is_inlined = instruction && instruction->place && instruction->place->inlined_at;
    bool is_plain = string_equals(row->operands, row->plain_operands);
    return json_pack("[o o o I I I I o o i]",
                     instruction ? json_integer(add_mnemonic(page, instruction->mnemonic))
                                 : page_text(page, row->head),
                     page_text(page, row->guard), page_text(page, row->plain_operands),
                     page_source(page, row->source), (json_int_t)row->line,
                     (json_int_t)(instruction ? instruction->line : 0),
                     is_inlined ? add_place(page, row->module, instruction->place, 0)
                                : (json_int_t)NONE,
                     page_text(page, row->values), page_text(page, is_plain ? "" : row->operands),
                     (int)row->change);
}

static json_t *mix_data(const Routine *routine) {
    json_t *mix = json_array();
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        json_array_append_new(mix, json_integer((json_int_t)routine->mix[kind]));
    return mix;
}

json_int_t page_routine(Page *page, const Routine *routine) {
    json_int_t number = known_number(page, routine);
    if (number != NONE) return number;
    json_t *facts = page_facts(page, &routine->facts), *rows = json_array();
    LIST_EACH (row, &routine->rows) json_array_append_new(rows, row_data(page, row));
    return add_numbered(
        page, "routines", routine,
        json_pack("{so so sb sI sI so so so* si so}", "name", page_text(page, routine->name),
                  "signature", page_text(page, routine->signature), "isKernel",
                  routine->function->is_entry, "file", page_source(page, routine->source), "line",
                  (json_int_t)routine->line, "facts", facts, "mix", mix_data(routine), "mixBefore",
                  routine->before ? mix_data(routine->before) : NULL, "change",
                  (int)routine->change, "rows", rows));
}

json_t *page_add_entry(Page *page, const RoutineList *routines) {
    json_t *numbers = json_array();
    LIST_EACH (routine, routines)
        json_array_append_new(numbers, json_integer(page_routine(page, *routine)));
    json_t *entry = json_pack("{so}", "routines", numbers);
    json_array_append_new(json_object_get(page->data, "entries"), entry);
    return entry;
}

// The data is the page's only text from others. With no `<` in it, nothing can end its element.
static int add_escaped(const char *bytes, size_t size, void *text) {
    for (const char *bracket; (bracket = memchr(bytes, '<', size)); bytes = bracket + 1) {
        text_add_bytes(text, bytes, (size_t)(bracket - bytes));
        text_add(text, "\\u003c");
        size -= (size_t)(bracket + 1 - bytes);
    }
    text_add_bytes(text, bytes, size);
    return 0;
}

bool page_finish(Page *page, const char *path, Error *error) {
    Text text = {.arena = page->arena};
    text_format(&text, "%s<style>\n%s</style>\n<script id=\"data\" type=\"application/json\">",
                page_markup, page_style);
    bool is_dumped = json_dump_callback(page->data, add_escaped, &text, JSON_COMPACT) == 0;
    json_decref(page->data);
    if (!is_dumped) return error_set(error, "there is not enough memory for the page");
    text_format(&text, "</script>\n<script>\n\"use strict\";\n%s</script>\n", page_script);
    return output_write(path, &text, error);
}

bool page_write(const Document *document, const char *path, Error *error) {
    Page page = page_start(document->arena, document->title);
    json_object_set_new(page.data, "isComparison", json_boolean(document->is_comparison));
    LIST_EACH (routine, &document->routines) page_add_entry(&page, &(RoutineList){routine, 1, 1});
    return page_finish(&page, path, error);
}
