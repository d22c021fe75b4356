#include "cpu/module/name.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *name_identifier(const char *name, int *length) {
    const char *found = name;
    *length = (int)strlen(name);
    if (!string_starts_with(name, "_Z")) return name;
    bool is_nested = name[2] == 'N';
    for (char *next = (char *)name + 2 + is_nested; found == name || is_nested;) {
        next += *next == 'L';
        size_t size = isdigit(*next) ? strtoul(next, &next, 10) : 0;
        if (!size || size > strlen(next)) break;
        found = next;
        *length = (int)size;
        next += size;
    }
    return found;
}
