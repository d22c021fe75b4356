// What went wrong, in words for the user. Libraries fill one in; commands print it.
#ifndef HEDDLE_BASE_ERROR_H
#define HEDDLE_BASE_ERROR_H

#include "base/text.h"

enum { ERROR_MESSAGE_SIZE = 2048 };

// Holds no pointers, so it can be filled in when memory has run out.
typedef struct Error {
    char message[ERROR_MESSAGE_SIZE];
} Error;

// These return false, so that a failing function can end with `return error_set(...)`.
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2);
// Appends the system's words for errno.
bool error_set_system(Error *error, const char *format, ...) PRINTF_LIKE(2);

#endif
