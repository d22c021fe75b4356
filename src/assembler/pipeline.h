// The assembler from end to end: one kernel of a PTX module, for one block shape, to native code.
#ifndef HEDDLE_ASSEMBLER_PIPELINE_H
#define HEDDLE_ASSEMBLER_PIPELINE_H

#include "abi/tool.h"
#include "base/error.h"

#include <stdint.h>

typedef struct Request {
    const char *input, *kernel, *output;
    uint32_t block_size[3]; // 0 for an extent that is read at run time
    uint32_t stack_size;    // of each thread
    ToolMode mode;
    unsigned vector_bits;  // 0 for the CPU's
    unsigned gang_width;   // 0 to choose for each region
    unsigned section_size; // 0 for the usual; see analysis/sections.h
    bool verify;           // the IR, after every stage
    const char *dump;      // stop behind this stage and describe its result, or NULL
    // For debug/debug.h. If `is_joined`, the output is an object that exists, and gains the code.
    bool is_for_debugger, is_joined;
} Request;

// The names of the stages, in order, separated by commas.
const char *stage_names(Arena *arena);

bool assemble(Arena *arena, const Request *request, Text *dump, Error *error);

#endif
