// What nvcc accepts and Clang does not, where the difference lies in spelling.
#ifndef HEDDLE_COMPILER_MEND_H
#define HEDDLE_COMPILER_MEND_H

#include "compiler/shared/record.h"

// Returns a source file as Clang needs it: decoded from UTF-16, with odd spaces made plain, and
// with `<< <` and the like respelled. Strings and comments keep their meaning, and every token
// keeps its line. Both texts have a NUL after them.
Bytes mend_source(Arena *arena, Bytes source);

// Only decodes it from UTF-16, drops a byte order mark, and mends classic Mac OS's line ends.
Bytes mend_encoding(Arena *arena, Bytes source);

// The length of the backslash and line end at `at`, which join two lines; or 0. It is inline
// because NVRTC takes words.c without the rest of the compiler.
static inline size_t splice_length(const char *at) {
    if (*at != '\\') return 0;
    return at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 0;
}

// Whether the file is in UTF-16, or has odd spaces in its code. GCC refuses both.
bool mend_is_needed_for_host(Bytes source);

// What is known of one asm statement's template. Zero is its start.
typedef struct AssemblyTemplate {
    bool ends_with_percent, declares_registers;
} AssemblyTemplate;

// Takes each string literal of the template in turn, with its quotes, and doubles the percent sign
// in names such as %laneid.
const char *mend_assembly(Arena *arena, AssemblyTemplate *assembly, const char *literal);

#endif
