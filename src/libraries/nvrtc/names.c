// Name expressions. Each initialises a variable of its own, so the compiler instantiates what it
// names, and spells the symbol in a line of PTX such as
//
//   .visible .global .align 8 .u64 __heddle_name_0 = generic(_ZN5scale6factorE);
#include "libraries/nvrtc/program.h"

#include <string.h>

#define VARIABLE_STEM "__heddle_name_"

void names_declare(const Program *program, Text *source) {
    for (size_t i = 0; i < program->expressions.count; i++)
        text_format(source,
                    "#line %zu \"name expression\"\n"
                    "__attribute__((used, nodebug)) __device__ void *" VARIABLE_STEM
                    "%zu = (void *)(%s);\n",
                    i + 1, i, program->expressions.items[i].text);
}

// Returns NULL for a number, or for an address within a symbol.
static const char *read_symbol(Arena *arena, const char *value) {
    if (string_starts_with(value, "generic(")) value += strlen("generic(");
    size_t length = strcspn(value, ")+;\n");
    const char *end = value + length + (value[length] == ')');
    return *end == ';' && !strchr("-0123456789", *value) ? string_slice(arena, value, length)
                                                         : NULL;
}

const char *names_extract(Program *program, const char *ptx) {
    Arena *arena = &program->arena;
    char *rest = string_copy(arena, ptx);
    for (size_t i = 0; i < program->expressions.count; i++) {
        NameExpression *expression = &program->expressions.items[i];
        const char *lead = string_format(arena, " " VARIABLE_STEM "%zu = ", i);
        char *start = strstr(rest, lead);
        expression->lowered = start ? read_symbol(arena, start + strlen(lead)) : NULL;
        if (!expression->lowered) {
            text_format(&program->log,
                        "nvrtc: error: the name expression '%s' is neither a kernel nor the "
                        "address of a device variable\n",
                        expression->text);
            return NULL;
        }
        const char *end = start + strcspn(start, "\n");
        while (start > rest && start[-1] != '\n') start--;
        memmove(start, end, strlen(end) + 1);
    }
    return rest;
}
