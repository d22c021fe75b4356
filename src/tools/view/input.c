#include "tools/view/input.h"

#include "abi/image.h"
#include "base/file.h"
#include "compiler/build.h"
#include "compiler/compiler.h"
#include "compiler/object.h"
#include "compiler/shared/mend.h"
#include "compiler/words.h"
#include "ptx/lexer.h"
#include "tools/common/terminal.h"

#include <elf.h>
#include <sys/stat.h>

typedef struct Image {
    const char *ptx;
    bool is_relocatable;
} Image;

typedef LIST(Image) ImageList;

// The linker may put images anywhere, and a stripped program names none, so they are found by their
// headers. The runtime's own copy of the magic has no valid header around it.
static void find_images(Arena *arena, Bytes file, ImageList *images) {
    const char *end = file.start + file.size;
    for (const char *at = file.start;
         (at = memmem(at, (size_t)(end - at), IMAGE_MAGIC, sizeof IMAGE_MAGIC)); at++) {
        ImageHeader header;
        if ((size_t)(end - at) <= sizeof header) return;
        memcpy(&header, at, sizeof header);
        const char *ptx = at + sizeof header;
        if (header.version == IMAGE_VERSION && header.ptx_size &&
            header.ptx_size < (size_t)(end - ptx) &&
            strnlen(ptx, header.ptx_size + 1) == header.ptx_size)
            LIST_PUSH(arena, images, {ptx, header.flags & IMAGE_RELOCATABLE});
    }
}

// A device link leaves the objects' own images in the program, where nothing uses them.
static bool is_superseded(Arena *arena, const Image *image, const Table *linked_kernels) {
    Error unused; // Reading it again will say why.
    if (!image->is_relocatable || !linked_kernels->count) return false;
    const PtxModule *module = ptx_parse_for_reading(arena, "", image->ptx, &unused);
    if (!module) return false;
    LIST_EACH (function, &module->functions)
        if ((*function)->is_entry && !table_find_string(linked_kernels, (*function)->name))
            return false;
    return true;
}

static bool read_binary(Document *document, const char *path, Bytes file, Error *error) {
    Arena *arena = document->arena;
    ImageList images = {0};
    BytesList members = archive_members(arena, file, path);
    if (!members.count) find_images(arena, file, &images);
    LIST_EACH (member, &members) find_images(arena, *member, &images);
    if (!images.count && memmem(file.start, file.size, ".nv_fatbin", strlen(".nv_fatbin")))
        return error_set(error,
                         "'%s' was built by NVIDIA's nvcc; view the output of `nvcc -ptx "
                         "-lineinfo` instead",
                         path);
    if (!images.count) return error_set(error, "'%s' has no device code from Heddle", path);

    Table linked_kernels = {0};
    LIST_EACH (image, &images) {
        if (image->is_relocatable) continue;
        const Module *module = document_add(document, path, image->ptx, error);
        if (!module) return false;
        LIST_EACH (function, &module->ptx->functions)
            table_set_string(arena, &linked_kernels, (*function)->name, *function);
    }
    LIST_EACH (image, &images)
        if (image->is_relocatable && !is_superseded(arena, image, &linked_kernels) &&
            !document_add(document, path, image->ptx, error))
            return false;
    return true;
}

static bool is_binary(Bytes file) {
    return string_starts_with(file.start, ELFMAG) || string_starts_with(file.start, "!<arch>\n") ||
           string_starts_with(file.start, "!<thin>\n");
}

// By its first word, since -cubin and -fatbin write PTX too.
static bool is_ptx(const char *path, const char *text) {
    Token first = lexer_next(&(Lexer){text, 1});
    return token_is(&first, ".version") || string_ends_with(path, ".ptx");
}

// PTX that a program has saved may end with its NUL. One before the end would hide the rest.
static bool read_ptx(Document *document, const char *path, Bytes file, Error *error) {
    for (size_t i = strlen(file.start); i < file.size; i++)
        if (file.start[i]) return error_set(error, "'%s' has a NUL byte, so it is not PTX", path);
    return document_add(document, path, file.start, error) != NULL;
}

static bool is_newer(const char *path, const char *other) {
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && S_ISREG(second.st_mode) &&
           first.st_mtime > second.st_mtime;
}

// Of the routines from `first` on, which came ready-made from `path`.
static void check_sources(const Document *document, size_t first, const char *path, Trace *trace) {
    Arena *arena = document->arena;
    Table seen = {0};
    for (size_t i = first; i < document->routines.count; i++) {
        const Source *source = document->routines.items[i]->source;
        if (!source || source->is_library || table_find_string(&seen, source->name)) continue;
        table_set_string(arena, &seen, source->name, (void *)source);
        trace_observe(trace, OBSERVED_STAMP, source->name);
        const char *name = terminal_safe(arena, source->name);
        if (!source->lines->count)
            fprintf(stderr, "heddle: warning: cannot read the source '%s'\n", name);
        else if (is_newer(source->name, path))
            fprintf(stderr,
                    "heddle: warning: '%s' is newer than '%s', so its lines may have moved\n", name,
                    terminal_safe(arena, path));
    }
}

static bool compile(Document *document, const char *toolkit, Options options, const char *path,
                    Trace *trace, Error *error) {
    Arena *arena = document->arena;
    Language language = build_language(&(Build){.options = options}, path);
    bool is_host = language != LANGUAGE_CUDA && language != LANGUAGE_BINARY;
    if (is_host && options.inputs.count > 1) return true;
    if (language == LANGUAGE_BINARY) {
        if (!string_ends_with(path, ".cuh") && !string_ends_with(path, ".h") &&
            !string_ends_with(path, ".hpp"))
            return error_set(
                error, "'%s' is not PTX, an object or a program; if it is CUDA, add -x cu", path);
        options.values[OPTION_LANGUAGE] = (StringList){0};
        words_add(arena, &options.values[OPTION_LANGUAGE], "cu");
    }
    Bytes output;
    if (!compiler_device_code(arena, toolkit, &options, path, &output, trace, error)) return false;
    return is_binary(output) ? read_binary(document, path, output, error)
                             : document_add(document, path, output.start, error) != NULL;
}

bool input_read(Document *document, const char *toolkit, const StringList *words, Trace *trace,
                Error *error) {
    Arena *arena = document->arena;
    Options options = {0};
    if (!options_parse(arena, words, &options, error)) return false;
    if (!options.inputs.count) return error_set(error, "there is no file to view");
    // A build's own command can be pasted whole, with the name of its object.
    bool is_from_build = option_given(&options, OPTION_COMPILE) ||
                         option_given(&options, OPTION_DEVICE_C) ||
                         option_given(&options, OPTION_DEVICE_W);
    if (option_given(&options, OPTION_OUTPUT) && !is_from_build)
        return error_set(error, "`heddle view` takes no -o; `heddle cc -ptx` writes PTX to a file, "
                                "and --html writes a page");
    document->title = words_join(arena, words);
    LIST_EACH (path, &options.inputs)
        if (!string_equals(*path, "-")) trace_observe(trace, OBSERVED_STAMP, *path);
    LIST_EACH (path, &options.inputs) {
        Bytes file;
        if (!(file.start = file_read(arena, *path, &file.size, error))) return false;
        size_t first = document->routines.count;
        bool is_read;
        if (is_binary(file)) {
            is_read = read_binary(document, *path, file, error);
        } else if (is_ptx(*path, (file = mend_encoding(arena, file)).start)) {
            is_read = read_ptx(document, *path, file, error);
        } else if (string_equals(*path, "-")) {
            return error_set(error, "standard input must be PTX or a built file, not a source");
        } else {
            if (!compile(document, toolkit, options, *path, trace, error)) return false;
            continue;
        }
        if (!is_read) return false;
        check_sources(document, first, *path, trace);
    }
    return true;
}
