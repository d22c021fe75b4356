#include "cli/xml.h"

#include "base/file.h"

#include <expat.h>

typedef struct Reader {
    Arena *arena;
    Element *open;
} Reader;

static void open_element(void *context, const char *name, const char **attributes) {
    Reader *reader = context;
    Arena *arena = reader->arena;
    Element *element = NEW(arena, Element);
    *element =
        (Element){string_copy(arena, name), .text = {.arena = arena}, .parent = reader->open};
    for (; *attributes; attributes += 2)
        table_set_string(arena, &element->attributes, attributes[0],
                         string_copy(arena, attributes[1]));
    LIST_PUSH(arena, &reader->open->children, element);
    reader->open = element;
}

static void close_element(void *context, const char *name) {
    (void)name;
    Reader *reader = context;
    reader->open = reader->open->parent;
}

static void add_text(void *context, const char *text, int length) {
    text_add_bytes(&((Reader *)context)->open->text, text, (size_t)length);
}

const Element *xml_read(Arena *arena, const char *path, Error *error) {
    size_t size;
    const char *text = file_read(arena, path, &size, error);
    if (!text) return NULL;
    Element *document = NEW(arena, Element);
    Reader reader = {arena, document};
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, &reader);
    XML_SetElementHandler(parser, open_element, close_element);
    XML_SetCharacterDataHandler(parser, add_text);
    bool is_read = XML_Parse(parser, text, (int)size, true) == XML_STATUS_OK ||
                   error_set(error, "%s:%lu: %s", path, XML_GetCurrentLineNumber(parser),
                             XML_ErrorString(XML_GetErrorCode(parser)));
    XML_ParserFree(parser);
    return is_read ? document->children.items[0] : NULL;
}

const char *xml_attribute(const Element *element, const char *name) {
    const char *value = table_find_string(&element->attributes, name);
    return value ? value : "";
}
