// An XML document as a tree of elements.
#ifndef HEDDLE_CLI_XML_H
#define HEDDLE_CLI_XML_H

#include "base/error.h"
#include "base/table.h"

typedef struct Element Element;
struct Element {
    const char *name;
    Table attributes;
    Text text;
    Element *parent;
    LIST(Element *) children;
};

// Returns the root, or NULL.
const Element *xml_read(Arena *arena, const char *path, Error *error);
// Empty if there is none.
const char *xml_attribute(const Element *element, const char *name);

#endif
