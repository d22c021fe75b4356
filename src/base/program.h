// The running program's own executable, as opposed to its shared libraries.
#ifndef HEDDLE_BASE_PROGRAM_H
#define HEDDLE_BASE_PROGRAM_H

#include <stdbool.h>

bool address_is_in_program(const void *address);
// The path by which the file that holds the address was loaded, or NULL.
const char *library_holding(const void *address);

#endif
