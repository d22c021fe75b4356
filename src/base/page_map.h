// What the system knows of the use of private memory.
#ifndef HEDDLE_BASE_PAGE_MAP_H
#define HEDDLE_BASE_PAGE_MAP_H

#include <stdbool.h>
#include <stddef.h>

// Calls `visit` with the offsets of each run of pages that may have been read or written since they
// were mapped. The range is whole pages. Returns false if the system does not tell.
bool page_map_visit_touched(const void *start, size_t size,
                            void (*visit)(void *data, size_t start, size_t end), void *data);

#endif
