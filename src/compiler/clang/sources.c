#include "compiler/clang/sources.h"

#include "base/file.h"
#include "compiler/shared/mend.h"

#include <string.h>

static bool is_system(const Sources *sources, const char *path) {
    return string_starts_with(path, "/usr/include/") || string_starts_with(path, "/usr/lib/") ||
           (string_starts_with(path, sources->toolkit) && path[strlen(sources->toolkit)] == '/');
}

void sources_invent(Sources *sources, const char *name, Bytes contents) {
    table_set_string(sources->arena, &sources->invented, name,
                     arena_copy(sources->arena, &contents, sizeof contents));
}

const Bytes *sources_invented(const Sources *sources, const char *path) {
    return table_find_string(&sources->invented, path_name(path));
}

bool sources_is_foreign(const Sources *sources, const char *path) {
    if (string_ends_with(path, "/include/omp.h") && strstr(path, "/clang/")) return true;
    static const char *const folders[] = {"/usr/include/", "/usr/local/include/"};
    static const char *const stems[] = {"cuda",
                                        "cublas",
                                        "cudnn",
                                        "cufft",
                                        "curand",
                                        "cusolver",
                                        "cusparse",
                                        "cupti",
                                        "cuComplex",
                                        "crt",
                                        "nccl",
                                        "npp",
                                        "nvjpeg",
                                        "nvrtc",
                                        "nvtx",
                                        "nvTools",
                                        "nvJit",
                                        "sm_",
                                        "cooperative_groups",
                                        "mma."};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (!string_starts_with(path, folders[i])) continue;
        const char *name = path + strlen(folders[i]);
        // libcu++ is open source, and may have been installed for us.
        if (string_equals(name, "cuda") || string_starts_with(name, "cuda/")) return false;
        for (size_t j = 0; j < COUNT_OF(stems); j++)
            if (string_starts_with(name, stems[j]))
                return file_exists(string_format(sources->arena, "%scuda_runtime.h", folders[i]));
    }
    return false;
}

void sources_note_absent(Sources *sources, const char *path) {
    if (!is_system(sources, path)) {
        trace_observe(sources->trace, OBSERVED_PRESENCE, path);
        return;
    }
    // One look at a folder that seldom changes stands for hundreds of failed searches in it.
    do path = path_folder(sources->arena, path);
    while (!file_exists(path));
    trace_observe(sources->trace, OBSERVED_STAMP, path);
}

void sources_note_folder(Sources *sources, const char *path) {
    if (!is_system(sources, path)) trace_observe(sources->trace, OBSERVED_PRESENCE, path);
}

typedef struct Source {
    Bytes original, mended;
} Source;

const Bytes *sources_note_file(Sources *sources, const char *path) {
    if (string_ends_with(path, ".pch")) return NULL;
    if (is_system(sources, path)) {
        trace_observe(sources->trace, OBSERVED_SYSTEM_HEADER, path);
        return NULL;
    }
    Source *source = table_find_string(&sources->mended, path);
    if (!source) {
        Error error;
        source = NEW(sources->arena, Source);
        source->original.start = file_read(sources->arena, path, &source->original.size, &error);
        if (!source->original.start) return NULL; // Clang will fail too, and say why.
        source->mended = mend_source(sources->arena, source->original);
        table_set_string(sources->arena, &sources->mended, path, source);
    }
    trace_observe_source(sources->trace, path, source->original.start, source->original.size);
    return &source->mended;
}
