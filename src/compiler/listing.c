#include "compiler/listing.h"

#include "base/file.h"
#include "ptx/ptx.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static StringList split_lines(Arena *arena, const char *text) {
    StringList lines = {0};
    while (*text) {
        size_t length = strcspn(text, "\n");
        LIST_PUSH(arena, &lines, string_slice(arena, text, strcspn(text, "\r\n")));
        text += length + (text[length] == '\n');
    }
    return lines;
}

typedef struct QuotedFile {
    const char *path;
    StringList lines;
} QuotedFile;

const char *listing_quote_source(Arena *arena, const char *ptx, Error *error) {
    const PtxModule *module = ptx_parse(arena, "PTX", ptx, strlen(ptx), error);
    if (!module) return NULL;
    Table files = {0};
    LIST_EACH (file, &module->files) {
        Error unused; // A file that has gone is just not quoted.
        const char *source = file_read(arena, file->path, NULL, &unused);
        QuotedFile quoted = {file->path, split_lines(arena, source ? source : "")};
        *table_place(arena, &files, &file->number, sizeof file->number) =
            arena_copy(arena, &quoted, sizeof quoted);
    }
    Text text = {.arena = arena};
    const char *last_quoted = NULL;
    StringList lines = split_lines(arena, ptx);
    LIST_EACH (line, &lines) {
        if (string_starts_with(*line, "\t.loc\t")) {
            char *rest;
            uint32_t number = (uint32_t)strtoul(*line + strlen("\t.loc\t"), &rest, 10);
            size_t index = strtoul(rest, NULL, 10) - 1;
            const QuotedFile *file = table_find(&files, &number, sizeof number);
            if (file && index < file->lines.count && file->lines.items[index] != last_quoted) {
                last_quoted = file->lines.items[index];
                text_format(&text, "//%s:%zu %s\n", file->path, index + 1, last_quoted);
            }
        }
        text_format(&text, "%s\n", *line);
    }
    return text_string(&text);
}

const char *listing_resources(Arena *arena, const char *ptx, Error *error) {
    const PtxModule *module = ptx_parse(arena, "PTX", ptx, strlen(ptx), error);
    if (!module) return NULL;
    uint64_t global_size = 0, constant_size = 0;
    LIST_EACH (variable, &module->variables) {
        if ((*variable)->space == PTX_GLOBAL) global_size += (*variable)->size;
        if ((*variable)->space == PTX_CONST) constant_size += (*variable)->size;
    }
    Text text = {.arena = arena};
    text_format(&text, "ptxas info    : %" PRIu64 " bytes gmem, %" PRIu64 " bytes cmem\n",
                global_size, constant_size);
    LIST_EACH (function, &module->functions) {
        if (!(*function)->is_entry || !(*function)->body) continue;
        PtxResources resources = ptx_resources(arena, module, *function);
        text_format(&text,
                    "ptxas info    : Compiling entry function '%s' for 'sm_%u'\n"
                    "    %u bytes stack frame, %u bytes smem, %u bytes of parameters; the driver "
                    "assigns registers\n",
                    (*function)->name, module->target, resources.local_size, resources.shared_size,
                    (*function)->parameter_size);
    }
    return text_string(&text);
}
