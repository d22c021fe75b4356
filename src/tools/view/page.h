// A document as one web page that needs no other file.
#ifndef HEDDLE_TOOLS_VIEW_PAGE_H
#define HEDDLE_TOOLS_VIEW_PAGE_H

#include "tools/common/json.h"
#include "tools/view/document.h"

// The page's data, which page/model.js describes. Things are numbered as they are first named.
typedef struct Page {
    Arena *arena;
    json_t *data;
    Table numbers;
} Page;

Page page_start(Arena *arena, const char *title);
// These add the thing to the data if it is new, and return its number.
json_int_t page_source(Page *page, const Source *source);
json_int_t page_routine(Page *page, const Routine *routine);
// Adds an item to the page's list, with these routines, and returns it.
json_t *page_add_entry(Page *page, const RoutineList *routines);
// Text that others wrote, with what cannot be seen made visible.
json_t *page_text(const Page *page, const char *text);
json_t *page_facts(const Page *page, const FactList *facts);
// Also frees the data. "-" is standard output.
bool page_finish(Page *page, const char *path, Error *error);

bool page_write(const Document *document, const char *path, Error *error);

#endif
