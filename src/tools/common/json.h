// What the tools need besides Jansson's own functions.
#ifndef HEDDLE_TOOLS_COMMON_JSON_H
#define HEDDLE_TOOLS_COMMON_JSON_H

#include "base/error.h"

#include <jansson.h>

// As json_string, but bytes that are not UTF-8 become U+FFFD. NULL becomes null.
json_t *json_text(const char *string);

// Indented, and whole or not at all. "-" is standard output.
bool json_write(const json_t *value, const char *path, Error *error);

#endif
