// Lays a program out as files, and runs the compiler on them.
#include "base/file.h"
#include "base/process.h"
#include "base/program.h"
#include "compiler/words.h"
#include "driver/toolkit.h"
#include "libraries/nvrtc/program.h"

#include <string.h>

nvrtcResult program_fail(Program *program, const Error *error) {
    text_format(&program->log, "nvrtc: error: %s\n", error->message);
    return NVRTC_ERROR_BUILTIN_OPERATION_FAILURE;
}

static const char *find_compiler(Arena *arena, Error *error) {
    static const char anchor = 0;
    const char *library = library_holding(&anchor);
    if (library && string_starts_with(path_name(library), "libnvrtc.so") &&
        (library = path_resolve(arena, library))) {
        const char *path = string_format(arena, "%s/../../bin/nvcc", path_folder(arena, library));
        if (file_exists(path)) return path;
    }
    error_set(error,
              "Heddle's compiler was not found; install Heddle, or put `heddle` on the PATH");
    StringList paths = toolkit_find(arena, "bin/nvcc", error);
    return paths.count ? paths.items[0] : NULL;
}

// Messages and line tables then name the caller's file, and not ours.
static void add_named(Text *text, const char *name, const char *contents) {
    text_add(text, "#line 1 \"");
    for (; *name; name++) text_format(text, strchr("\"\\\n", *name) ? "\\%03o" : "%c", *name);
    text_format(text, "\"\n%s\n\n", contents + (string_starts_with(contents, "\ufeff") ? 3 : 0));
}

static bool write_text(const char *path, const Text *text, Error *error) {
    return folder_make(path_folder(text->arena, path), 0700, error) &&
           file_write(path, text_string(text), text->length, 0600, error);
}

// Returns a folder inside `folder`, so deep that no ".." in a header's name leads out of `folder`.
static const char *header_folder(Program *program, const char *folder) {
    size_t depth = 0;
    LIST_EACH (header, &program->headers) {
        size_t climbs = 0;
        for (const char *at = header->name; (at = strstr(at, "..")); at += 2) climbs++;
        if (climbs > depth) depth = climbs;
    }
    for (size_t i = 0; i <= depth; i++) folder = string_format(&program->arena, "%s/in", folder);
    return folder;
}

static bool write_headers(Program *program, const char *folder, Error *error) {
    LIST_EACH (header, &program->headers) {
        if (*header->name == '/')
            return error_set(error, "the header '%s' needs a relative name", header->name);
        Text text = {.arena = &program->arena};
        add_named(&text, header->name, header->text);
        if (!write_text(string_format(text.arena, "%s/%s", folder, header->name), &text, error))
            return false;
    }
    return true;
}

static bool write_source(Program *program, const Settings *settings, const char *path,
                         Error *error) {
    Text text = {.arena = &program->arena};
    add_named(&text, "options", text_string(&settings->macros));
    if (settings->defaults_to_device)
        text_add(&text, "#pragma clang force_cuda_host_device begin\n");
    add_named(&text, "options", text_string(&settings->includes));
    add_named(&text, program->name, program->source);
    names_declare(program, &text);
    if (settings->defaults_to_device) text_add(&text, "#pragma clang force_cuda_host_device end\n");
    return write_text(path, &text, error);
}

static bool run_compiler(Arena *arena, const StringList *words, ProcessResult *result,
                         Error *error) {
    static const char *const environment[] = {"NVCC_PREPEND_FLAGS=", "NVCC_APPEND_FLAGS=", NULL};
    Command command = {words_terminated(arena, words), environment, .capture_output = true,
                       .capture_errors = true};
    return process_run(arena, &command, result, error);
}

// A dry run reads no source, so only the options can make it fail.
static nvrtcResult classify_failure(Arena *arena, StringList *words) {
    ProcessResult result;
    Error error;
    words_add(arena, words, "-dryrun");
    return run_compiler(arena, words, &result, &error) && result.status > 0
               ? NVRTC_ERROR_INVALID_OPTION
               : NVRTC_ERROR_COMPILATION;
}

nvrtcResult program_compile(Program *program, const Settings *settings, const char *folder) {
    Arena *arena = &program->arena;
    Error error;
    const char *compiler = find_compiler(arena, &error), *headers = header_folder(program, folder);
    const char *source = string_format(arena, "%s/nvrtc-program.cu", headers);
    const char *output = string_format(arena, "%s/program.ptx", folder);
    if (!compiler || !write_source(program, settings, source, &error) ||
        !write_headers(program, headers, &error))
        return program_fail(program, &error);

    StringList words = {0};
    words_add(arena, &words, compiler, "-ptx", "-D__CUDACC_RTC__", source, "-o", output);
    // A precompiled header would serve only this search path, which never comes again.
    if (program->headers.count) words_add(arena, &words, "-I", headers, "-no-pch");
    const char *home = path_resolve(arena, path_folder(arena, program->name));
    if (home && !settings->skips_source_folder)
        words_add(arena, &words, "-Xcompiler", string_format(arena, "\"-iquote%s\"", home));
    words_append(arena, &words, &settings->words);

    ProcessResult result;
    if (!run_compiler(arena, &words, &result, &error)) return program_fail(program, &error);
    text_add(&program->log, result.errors);
    // The exit status is lost to a caller that ignores SIGCHLD, but a failure leaves no output.
    if (!file_exists(output)) return classify_failure(arena, &words);
    const char *ptx = file_read(arena, output, NULL, &error);
    if (!ptx) return program_fail(program, &error);
    program->ptx = names_extract(program, ptx);
    program->has_cubin = program->ptx && settings->wants_cubin;
    return program->ptx ? NVRTC_SUCCESS : NVRTC_ERROR_COMPILATION;
}
