// What the driver shows of the PTX that it has made.
#ifndef HEDDLE_COMPILER_LISTING_H
#define HEDDLE_COMPILER_LISTING_H

#include "base/error.h"

// These return NULL if the PTX has an instruction that Heddle does not know.

// The PTX with each source line in a comment before its instructions.
const char *listing_quote_source(Arena *arena, const char *ptx, Error *error);
// Each kernel's memory, in the words of `ptxas -v`.
const char *listing_resources(Arena *arena, const char *ptx, Error *error);

#endif
