// Puts functions between the program and the C library, as LD_PRELOAD would, but in this process
// alone and from a library that is loaded late.
#ifndef HEDDLE_BASE_IMPORTS_H
#define HEDDLE_BASE_IMPORTS_H

#include <stddef.h>

typedef struct Redirection {
    const char *name;
    void (*replacement)(void);
} Redirection;

// Changes the calls that the program and its libraries make by these names, where it can. That
// leaves out the caller's own library, whose replacements thus call the real functions, and the
// libraries that are loaded later. Waits for a dlopen in another thread.
void imports_redirect(const Redirection *redirections, size_t count);

#endif
