// The running program's own executable, as opposed to its shared libraries.
#ifndef HEDDLE_BASE_PROGRAM_H
#define HEDDLE_BASE_PROGRAM_H

#include <stdbool.h>

bool address_is_in_program(const void *address);

#endif
