// NVRTC's entry points: they check arguments, and turn a lack of memory into a result.
#include "base/file.h"
#include "compiler/shared/architecture.h"
#include "libraries/nvrtc/program.h"

#include <cuda.h>
#include <string.h>

enum { OLDEST_ARCHITECTURE = 50 };

typedef nvrtcResult Work(Program *program, void *request);

static nvrtcResult with_memory(Program *program, Work *work, void *request) {
    jmp_buf exhausted;
    program->arena.on_exhausted = &exhausted;
    if (setjmp(exhausted)) return NVRTC_ERROR_OUT_OF_MEMORY;
    return work(program, request);
}

static bool are_strings(int count, const char *const *strings) {
    for (int i = 0; i < count; i++)
        if (!strings || !strings[i]) return false;
    return count >= 0;
}

const char *nvrtcGetErrorString(nvrtcResult result) {
    switch (result) {
#define __HEDDLE_RESULT(name, value)                                                               \
    case name: return #name;
#include <heddle/nvrtc_results.def>
    }
    return "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor) {
    if (!major || !minor) return NVRTC_ERROR_INVALID_INPUT;
    *major = CUDA_VERSION / 1000;
    *minor = CUDA_VERSION % 1000 / 10;
    return NVRTC_SUCCESS;
}

// Only counts if `numbers` is NULL.
static int list_architectures(int *numbers) {
    int count = 0;
    for (size_t i = 0; architecture_number(i); i++) {
        if (architecture_number(i) < OLDEST_ARCHITECTURE) continue;
        if (numbers) numbers[count] = (int)architecture_number(i);
        count++;
    }
    return count;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
    if (!count) return NVRTC_ERROR_INVALID_INPUT;
    *count = list_architectures(NULL);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *architectures) {
    if (!architectures) return NVRTC_ERROR_INVALID_INPUT;
    list_architectures(architectures);
    return NVRTC_SUCCESS;
}

typedef struct Creation {
    const char *source, *name;
    int header_count;
    const char *const *headers, *const *header_names;
} Creation;

static nvrtcResult create(Program *program, void *request) {
    const Creation *creation = request;
    Arena *arena = &program->arena;
    program->source = string_copy(arena, creation->source);
    program->name = string_copy(arena, creation->name);
    for (int i = 0; i < creation->header_count; i++)
        LIST_PUSH(arena, &program->headers,
                  {string_copy(arena, creation->header_names[i]),
                   string_copy(arena, creation->headers[i])});
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names) {
    if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
    if (!source || !are_strings(header_count, headers) || !are_strings(header_count, header_names))
        return NVRTC_ERROR_INVALID_INPUT;
    if (!(*program = calloc(1, sizeof **program))) return NVRTC_ERROR_OUT_OF_MEMORY;
    Creation creation = {source, name && *name ? name : "default_program", header_count, headers,
                         header_names};
    nvrtcResult result = with_memory(*program, create, &creation);
    if (result) nvrtcDestroyProgram(program);
    return result;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
    if (!program || !*program) return NVRTC_ERROR_INVALID_PROGRAM;
    arena_free(&(*program)->arena);
    free(*program);
    *program = NULL;
    return NVRTC_SUCCESS;
}

typedef struct Compilation {
    int option_count;
    const char *const *options;
    const char *folder;
} Compilation;

static bool is_cancelled(const Program *program) {
    return program->should_cancel && program->should_cancel(program->payload, NULL) == 1;
}

static nvrtcResult compile(Program *program, void *request) {
    Compilation *compilation = request;
    Settings settings;
    Error error;
    if (!settings_parse(program, compilation->option_count, compilation->options, &settings))
        return NVRTC_ERROR_INVALID_OPTION;
    if (is_cancelled(program)) return NVRTC_ERROR_CANCELLED;
    if (!(compilation->folder = folder_make_temporary(&program->arena, &error)))
        return program_fail(program, &error);
    nvrtcResult result = program_compile(program, &settings, compilation->folder);
    return is_cancelled(program) ? NVRTC_ERROR_CANCELLED : result;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count,
                                const char *const *options) {
    if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
    if (!are_strings(option_count, options)) return NVRTC_ERROR_INVALID_INPUT;
    program->log = (Text){.arena = &program->arena};
    Compilation compilation = {option_count, options, NULL};
    nvrtcResult result = with_memory(program, compile, &compilation);
    if (compilation.folder) folder_remove(compilation.folder);
    if (result) program->ptx = NULL;
    return result;
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*callback)(void *, void *),
                                 void *payload) {
    if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
    if (!callback) return NVRTC_ERROR_INVALID_INPUT;
    program->should_cancel = callback;
    program->payload = payload;
    return NVRTC_SUCCESS;
}

static nvrtcResult add_expression(Program *program, void *text) {
    LIST_PUSH(&program->arena, &program->expressions, {string_copy(&program->arena, text), NULL});
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression) {
    if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
    if (!expression) return NVRTC_ERROR_INVALID_INPUT;
    if (program->ptx) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    return with_memory(program, add_expression, (void *)expression);
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name) {
    if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
    if (!expression || !name) return NVRTC_ERROR_INVALID_INPUT;
    if (!program->ptx) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    LIST_EACH (known, &program->expressions) {
        if (!string_equals(known->text, expression)) continue;
        *name = known->lowered;
        return NVRTC_SUCCESS;
    }
    return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}

// An output that is NULL has no bytes at all.
static nvrtcResult give_size(const char *output, size_t *size) {
    if (!size) return NVRTC_ERROR_INVALID_INPUT;
    *size = output ? strlen(output) + 1 : 0;
    return NVRTC_SUCCESS;
}

static nvrtcResult give(const char *output, char *bytes) {
    if (!bytes) return NVRTC_ERROR_INVALID_INPUT;
    if (output) memcpy(bytes, output, strlen(output) + 1);
    return NVRTC_SUCCESS;
}

#define OUTPUT(Name, parameter, output)                                                            \
    nvrtcResult nvrtcGet##Name##Size(nvrtcProgram program, size_t *size) {                         \
        return program ? give_size(output, size) : NVRTC_ERROR_INVALID_PROGRAM;                    \
    }                                                                                              \
    nvrtcResult nvrtcGet##Name(nvrtcProgram program, char *parameter) {                            \
        return program ? give(output, parameter) : NVRTC_ERROR_INVALID_PROGRAM;                    \
    }

OUTPUT(ProgramLog, log, text_string(&program->log))
OUTPUT(PTX, ptx, program->ptx ? program->ptx : "")
OUTPUT(CUBIN, cubin, program->has_cubin ? program->ptx : NULL)
OUTPUT(LTOIR, code, NULL)
OUTPUT(OptiXIR, code, NULL)
