// The functions and lines behind addresses of host code, by elfutils.
#ifndef HEDDLE_TOOLS_CHECK_SYMBOLS_H
#define HEDDLE_TOOLS_CHECK_SYMBOLS_H

#include "base/table.h"
#include "base/text.h"

// In the name of each function that a launch calls.
#define STUB_MARK "__device_stub__"

// A return address, as its object file counts them.
typedef struct Frame {
    const char *object;
    uint64_t address;
} Frame;

typedef LIST(Frame) Frames;

typedef struct HostLine {
    const char *file, *function; // the function may be ""
    unsigned line;
    bool is_stub; // what a launch calls, which has the kernel's name and line
} HostLine;

typedef struct FrameFacts {
    // The call's line, and those of the inlined calls around it, innermost first.
    LIST(HostLine) lines;
    const char *symbol; // "" if there is none
    bool is_local_symbol;
} FrameFacts;

// Start one as `Symbols symbols = {.arena = arena}`.
typedef struct Symbols {
    Arena *arena;
    Table objects;
    struct Elfutils *elfutils;
    // Why elfutils could not be loaded, once that has been tried.
    const char *failure;
} Symbols;

const FrameFacts *symbols_describe(Symbols *symbols, Frame frame);
// The object's code from the address to the end of its segment; NULL unless that is for x86-64.
const uint8_t *symbols_code(Symbols *symbols, const char *object, uint64_t address, size_t *size);

#endif
