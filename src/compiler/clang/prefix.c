#include "compiler/clang/prefix.h"

#include "base/file.h"
#include "compiler/shared/messages.h"

#include <stdlib.h>
#include <string.h>

#define RUNTIME_HEADER "<heddle-runtime>"
#define OPENING_HEADER "<heddle-opening>"

typedef struct Opening {
    Text text;
    size_t source_bytes;
    bool includes_own_headers;
} Opening;

// Skips white space and comments.
static const char *skip_blank(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n\f\v");
        const char *end = NULL;
        if (string_starts_with(at, "/*") && (end = strstr(at + 2, "*/"))) {
            at = end + 2;
        } else if (string_starts_with(at, "//") && (end = strchr(at, '\n')) &&
                   end[end[-1] == '\r' ? -2 : -1] != '\\') {
            at = end;
        } else {
            return at;
        }
    }
}

// Returns where the next line starts, or NULL if that takes a preprocessor to tell.
static const char *directive_end(const char *at) {
    bool in_comment = false;
    for (; *at; at++) {
        if (string_starts_with(at, "/*")) in_comment = true;
        if (string_starts_with(at, "*/")) in_comment = false;
        if (*at == '\n' && at[at[-1] == '\r' ? -2 : -1] != '\\') return in_comment ? NULL : at + 1;
    }
    return NULL;
}

static unsigned count_lines(const char *start, const char *end) {
    unsigned count = 0;
    while (start < end) count += *start++ == '\n';
    return count;
}

// These often stand among the includes of a Visual Studio project, and mean nothing here.
static bool is_windows_pragma(const char *name) {
    return string_starts_with(name, "pragma comment") || string_starts_with(name, "pragma warning");
}

// Takes the directives up to the last #include that comes before any code.
static Opening read_opening(Arena *arena, const char *source, Prefix *prefix) {
    Opening opening = {.text = {.arena = arena}};
    Text text = {.arena = arena};
    const char *at = string_starts_with(source, "\ufeff") ? source + strlen("\ufeff") : source;
    unsigned line = 1, depth = 0;
    bool has_new_include = false, includes_own_headers = false;
    for (;;) {
        const char *start = skip_blank(at), *end = *start == '#' ? directive_end(start) : NULL;
        if (!end) break;
        const char *name = start + 1 + strspn(start + 1, " \t");
        if (string_starts_with(name, "include")) {
            has_new_include = true;
        } else if (string_starts_with(name, "if")) {
            depth++;
        } else if (string_starts_with(name, "endif") && depth) {
            depth--;
        } else if (!string_starts_with(name, "define") && !string_starts_with(name, "undef") &&
                   !is_windows_pragma(name) && !(string_starts_with(name, "el") && depth)) {
            break;
        }
        const char *operand = name + strspn(name, "include \t");
        includes_own_headers |=
            string_starts_with(name, "include")
                ? *operand != '<'
                : memmem(name, (size_t)(end - name), "__has_include", 13) != NULL;
        line += count_lines(at, start);
        for (unsigned count = count_lines(start, end); count; count--)
            LIST_PUSH(arena, &prefix->lines, line++);
        text_add_bytes(&text, start, (size_t)(end - start));
        at = end;
        if (depth || !has_new_include) continue;
        has_new_include = false;
        opening = (Opening){text, (size_t)(end - source), includes_own_headers};
    }
    opening.text.bytes = string_slice(arena, text_string(&text), opening.text.length);
    return opening;
}

typedef struct Layer {
    Digest key;
    const char *header;
    Precompiled base;
    // Templates are instantiated at the layer's end, which saves much time later. A user's header
    // may count on what follows it, so it gets no such treatment.
    bool instantiates;
} Layer;

// A header is named by its contents. Two builds of one layer may differ, and a layer fits only the
// very header that it was built on.
static const char *publish_layer(Arena *arena, const Cache *cache, const char *draft) {
    Error error;
    Digest digest = trace_file_digest(draft);
    const char *path = cache_path(arena, cache, digest, ".pch");
    return cache_publish(cache, draft, path, &error) ? path : NULL;
}

static const char *stamp_of(Arena *arena, const char *path) {
    Digest identity = {0};
    digest_add_file_identity(&identity, path);
    return string_format(arena, "%llx", (unsigned long long)identity.low);
}

// Returns the note for the layer's trace: the header's name, a space, its stamp, a newline and the
// warnings. The note is empty if the source cannot be precompiled, and NULL if the cache failed.
static const char *build_layer(Frontend *frontend, Sources *sources, const Cache *cache,
                               const Layer *layer, Trace *trace) {
    Arena *arena = sources->arena;
    Text messages = {.arena = arena};
    const char *draft = cache_draft(arena, cache, ".pch");
    Trace *outer = sources->trace;
    sources->trace = trace;
    bool is_built = frontend_precompile(frontend, layer->header, layer->base, layer->instantiates,
                                        draft, &messages);
    sources->trace = outer;
    const char *path = is_built ? publish_layer(arena, cache, draft) : NULL;
    if (!path) cache_discard(draft);
    if (!path) return is_built || strstr(text_string(&messages), draft) ? NULL : "";
    return string_format(arena, "%s %s\n%s", path_name(path), stamp_of(arena, path),
                         text_string(&messages));
}

static const char *header_of(Arena *arena, const char *trace_path, const char *note) {
    return string_format(arena, "%s/%.*s", path_folder(arena, trace_path), (int)strcspn(note, " "),
                         note);
}

// Reading megabytes would slow every compile, so a header with its old size and time is trusted.
static bool has_intact_header(Arena *arena, const char *trace_path, const char *note) {
    const char *path = header_of(arena, trace_path, note);
    return cache_has(path) && (string_starts_with(strchr(note, ' ') + 1, stamp_of(arena, path)) ||
                               string_starts_with(note, trace_file_checksum(arena, path)));
}

// Returns the precompiled header's path, or NULL.
static const char *obtain_layer(Frontend *frontend, Sources *sources, const Cache *cache,
                                const Layer *layer, Text *messages) {
    Arena *arena = sources->arena;
    Trace trace = {.arena = arena};
    const char *trace_path = cache_path(arena, cache, layer->key, ".trace");
    const char *note = cache_has(trace_path) ? trace_load(&trace, trace_path) : NULL;
    if (!note || !trace_holds(&trace) || (*note && !has_intact_header(arena, trace_path, note))) {
        Error error;
        trace = (Trace){.arena = arena};
        note = build_layer(frontend, sources, cache, layer, &trace);
        // Without its trace, the layer is merely built again next time.
        if (note) trace_save(&trace, note, trace_path, &error);
    }
    if (!note || !*note) return NULL;
    trace_merge(sources->trace, &trace);
    text_add(messages, strchr(note, '\n') + 1);
    return header_of(arena, trace_path, note);
}

Prefix prefix_prepare(Frontend *frontend, Sources *sources, const Cache *cache, const char *source,
                      Text *messages) {
    Arena *arena = sources->arena;
    Prefix prefix = {.source = source};
    Layer layer = {frontend_digest(frontend, PART_RUNTIME), "/" RUNTIME_HEADER,
                   .instantiates = true};
    digest_add_file_identity(&layer.key, "/proc/self/exe");
    digest_add_file_identity(&layer.key, CLANG_LIBRARY);
    if (frontend_uses_relative_paths(frontend)) digest_add_working_folder(arena, &layer.key);
    sources_invent(sources, RUNTIME_HEADER, (Bytes){"", 0});
    const char *path = obtain_layer(frontend, sources, cache, &layer, messages);
    if (!path) return prefix;
    prefix.precompiled = (Precompiled){PART_RUNTIME, path, 0};

    const Bytes *contents = sources_note_file(sources, source);
    if (!contents) return prefix;
    Opening opening = read_opening(arena, contents->start, &prefix);
    if (!opening.source_bytes) return prefix;
    layer.base = prefix.precompiled;
    layer.header = "/" OPENING_HEADER;
    layer.instantiates = !opening.includes_own_headers && !frontend_includes_files(frontend);
    if (opening.includes_own_headers)
        layer.header = string_format(arena, "%s/" OPENING_HEADER, path_folder(arena, source));
    Digest settings = frontend_digest(frontend, PART_OPENING);
    digest_add(&layer.key, &settings, sizeof settings);
    if ((opening.includes_own_headers && *source != '/') || frontend_includes_files(frontend))
        digest_add_working_folder(arena, &layer.key);
    digest_add_string(&layer.key, layer.base.path);
    digest_add_string(&layer.key, layer.header);
    digest_add_string(&layer.key, opening.text.bytes);
    sources_invent(sources, OPENING_HEADER, (Bytes){opening.text.bytes, opening.text.length});
    path = obtain_layer(frontend, sources, cache, &layer, messages);
    if (path) prefix.precompiled = (Precompiled){PART_OPENING, path, opening.source_bytes};
    return prefix;
}

// Returns where the path that ends at `name` starts. Clang puts a path at the start of a line, or
// after these words, and may colour it.
static const char *path_start(const char *messages, const char *name) {
    static const char *const leads[] = {DIAGNOSTIC_SEPARATOR, "In file included from ", "\033[0m",
                                        "\033[1m"};
    const char *start = name;
    while (start > messages && start[-1] != '\n') start--;
    for (size_t i = 0; i < COUNT_OF(leads);) {
        if (string_starts_with(start, leads[i])) {
            start += strlen(leads[i]);
            i = 0;
        } else {
            i++;
        }
    }
    return start;
}

const char *prefix_restore_places(Arena *arena, const Prefix *prefix, const char *messages) {
    Text text = {.arena = arena};
    const char *at = messages;
    // Clang takes the stand-in to be included from the source's first line.
    const char *artifact = string_format(arena, "In file included from %s:1:\n", prefix->source);
    for (const char *name; (name = strstr(at, OPENING_HEADER ":"));) {
        const char *start = path_start(at, name), *line = start;
        while (line > at && line[-1] != '\n') line--;
        bool follows_artifact = (size_t)(line - at) >= strlen(artifact) &&
                                string_starts_with(line - strlen(artifact), artifact);
        text_add_bytes(&text, at, (size_t)(line - at) - (follows_artifact ? strlen(artifact) : 0));
        text_add_bytes(&text, line, (size_t)(start - line));
        char *after;
        size_t number = strtoul(name + strlen(OPENING_HEADER ":"), &after, 10);
        text_format(&text, "%s:%u", prefix->source,
                    number - 1 < prefix->lines.count ? prefix->lines.items[number - 1] : 1);
        at = after;
    }
    text_add(&text, at);
    return text_string(&text);
}
