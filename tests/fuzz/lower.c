// Each kernel of a module that parses, through the assembler's own stages in one of its modes. Some
// operands are checked only here. A refusal names the input, and the IR is sound behind every
// stage.
#include "assembler/pipeline.h"
#include "ptx/ptx.h"
#include "target.h"

#define NAME "input.ptx"

void target_start(void) {}

bool target_try(Arena *arena, char *text, size_t size) {
    Error error;
    const PtxModule *module = ptx_parse(arena, NAME, text, size, &error);
    if (!module) return false;
    FILE *file = fopen(NAME, "w");
    HOLDS(file && fwrite(text, 1, size, file) == size && !fclose(file));
    static const uint32_t shapes[][3] = {{256, 1, 1}, {8, 6, 1}, {32, 1, 1}, {0, 0, 0}, {5, 3, 2}};
    Request request = {.input = NAME,
                       .stack_size = 1024,
                       .mode = size % MODE_COUNT,
                       .verify = true,
                       .dump = "lanes"};
    memcpy(request.block_size, shapes[size % COUNT_OF(shapes)], sizeof request.block_size);
    LIST_EACH (function, &module->functions) {
        if (!(*function)->is_entry || !(*function)->body) continue;
        request.kernel = (*function)->name;
        if (assemble(arena, &request, &(Text){.arena = arena}, &error)) continue;
        if (!string_starts_with(error.message, NAME ":")) hold(false, error.message, NAME, 0);
        return false;
    }
    return true;
}
