// Reads what a Visual Studio project says about building, once for Debug and once for Release.
//
// MSBuild's model: properties, $(Name), are set in order. Item definitions give each kind of item
// its default metadata, and an item may override them, with %(Name) for the default. Any element
// may have a condition; those on the configuration and platform are the ones understood here.
#include "cli/project.h"

#include "base/file.h"
#include "cli/xml.h"
#include "compiler/options.h"
#include "compiler/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct Reader {
    Arena *arena;
    const char *folder;
    Project *project;
    Configuration configuration;
    Table properties;
    // For each kind of item, a table of its default metadata.
    Table defaults;
} Reader;

static const char *lookup(const Table *table, const char *name) {
    const char *value = table_find_string(table, name);
    return value ? value : "";
}

static const char *trim(Arena *arena, const char *start, size_t length) {
    while (length && isspace((unsigned char)*start)) start++, length--;
    while (length && isspace((unsigned char)start[length - 1])) length--;
    return string_slice(arena, start, length);
}

static void note(const Reader *reader, const char *what, const char *value) {
    char *text = string_format(reader->arena, "the %s %s", what, value);
    for (char *at = text; (at = strpbrk(at, "\r\n"));) *at = ' ';
    if (!words_include(&reader->project->notes, text))
        words_add(reader->arena, &reader->project->notes, text);
}

// Replaces each `sigil`(Name) that `values` has, and leaves the others.
static const char *substitute(Arena *arena, const char *text, char sigil, const Table *values) {
    Text result = {.arena = arena};
    while (*text) {
        const char *end = text[0] == sigil && text[1] == '(' ? strchr(text, ')') : NULL;
        const char *value = end ? table_find(values, text + 2, (size_t)(end - text - 2)) : NULL;
        value ? text_add(&result, value) : text_add_bytes(&result, text, 1);
        text = value ? end + 1 : text + 1;
    }
    return text_string(&result);
}

static const char *expand(const Reader *reader, const char *text) {
    return substitute(reader->arena, trim(reader->arena, text, strlen(text)), '$',
                      &reader->properties);
}

static bool applies(const Reader *reader, const Element *element) {
    const char *condition = expand(reader, xml_attribute(element, "Condition"));
    if (!*condition) return true;
    StringList sides = {0};
    const char *comparison =
        strstr(condition, "==") ? strstr(condition, "==") : strstr(condition, "!=");
    if (!comparison) return false;
    words_split(reader->arena, &sides,
                string_slice(reader->arena, condition, (size_t)(comparison - condition)));
    words_split(reader->arena, &sides, comparison + 2);
    return sides.count == 2 &&
           (strcasecmp(sides.items[0], sides.items[1]) == 0) == (*comparison == '=');
}

// Windows ignores case in names.
static const char *match_case(Arena *arena, const char *folder, const char *name) {
    if (file_exists(string_format(arena, "%s/%s", folder, name))) return name;
    StringList paths = folder_list(arena, folder, *name == '.' ? ".*" : "*");
    LIST_EACH (path, &paths)
        if (strcasecmp(path_name(*path), name) == 0) return path_name(*path);
    return name;
}

// Returns NULL for a path that means nothing here.
static const char *convert_path(const Reader *reader, const char *what, const char *path) {
    Arena *arena = reader->arena;
    if (strcasestr(path, "$(Cuda") || strcasestr(path, "NVIDIA GPU Computing Toolkit")) return NULL;
    if (strstr(path, "$(") || strstr(path, "%(") || strchr(path, ':') || strchr(path, '*')) {
        note(reader, what, path);
        return NULL;
    }
    Text result = {.arena = arena};
    for (const char *at = path; *at;) {
        size_t length = strcspn(at, "/\\");
        const char *name = string_slice(arena, at, length);
        if (length && !string_equals(name, ".")) {
            name = match_case(
                arena, string_format(arena, "%s/%s", reader->folder, text_string(&result)), name);
            text_format(&result, "%s%s", result.length ? "/" : "", name);
        }
        at += length + (at[length] != '\0');
    }
    return result.length ? result.bytes : ".";
}

// The items between semicolons, without references to inherited ones.
static StringList split_items(Arena *arena, const char *list) {
    StringList items = {0};
    while (*list) {
        size_t length = strcspn(list, ";");
        const char *item = trim(arena, list, length);
        if (*item == '"' && string_ends_with(item + 1, "\""))
            item = string_slice(arena, item + 1, strlen(item) - 2);
        if (*item && !string_starts_with(item, "%(")) words_add(arena, &items, item);
        list += length + (list[length] == ';');
    }
    return items;
}

static bool is_true(const Table *metadata, const char *name) {
    return strcasecmp(lookup(metadata, name), "true") == 0;
}

static void read_flags(const Reader *reader, const Table *metadata, StringList *flags) {
    Arena *arena = reader->arena;
    const char *registers = lookup(metadata, "MaxRegCount");
    words_add(arena, flags, is_true(metadata, "FastMath") ? "-use_fast_math" : NULL,
              is_true(metadata, "GPUDebugInfo") ? "-G" : NULL,
              is_true(metadata, "GenerateLineInfo") ? "-lineinfo" : NULL,
              strtol(registers, NULL, 10) > 0 ? string_format(arena, "-maxrregcount=%s", registers)
                                              : NULL);
    StringList words = {0};
    // On Windows, a backslash escapes only a quote, and otherwise divides a path.
    char *line = string_copy(arena, lookup(metadata, "AdditionalOptions"));
    for (char *at = line; (at = strchr(at, '\\')); at++)
        if (at[1] != '"') *at = '/';
    words_split(arena, &words, line);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (string_starts_with(word, "%(")) continue;
        // An option and its value become one word, since CMake drops repeated words.
        if (i + 1 < words.count && !strchr(word, '=') && !strchr("-%", *words.items[i + 1]))
            word = string_format(arena, "%s=%s", word, words.items[++i]);
        Options options;
        Error unused;
        bool is_portable = options_parse(arena, &(StringList){&word, 1, 1}, &options, &unused) &&
                           !options.inputs.count && !option_given(&options, OPTION_HOST_OPTIONS) &&
                           !option_given(&options, OPTION_HOST_COMPILER) && !strpbrk(word, "$/");
        is_portable ? words_add(arena, flags, word) : note(reader, "option", word);
    }
}

static void read_settings(const Reader *reader, const Table *metadata, bool is_cuda,
                          Setting *includes, Setting *defines, Setting *flags) {
    static const char *const windows[] = {"WIN32",    "WIN64",    "_WIN32", "_WIN64",
                                          "_WINDOWS", "_CONSOLE", "_MBCS"};
    Arena *arena = reader->arena;
    StringList items =
        split_items(arena, lookup(metadata, is_cuda ? "Include" : "AdditionalIncludeDirectories"));
    LIST_EACH (item, &items)
        words_add(arena, &includes->in[reader->configuration],
                  convert_path(reader, "include folder", *item));
    items = split_items(arena, lookup(metadata, is_cuda ? "Defines" : "PreprocessorDefinitions"));
    LIST_EACH (item, &items) {
        if (strstr(*item, "$("))
            note(reader, "definition", *item);
        else if (!words_include(&(StringList){(const char **)windows, COUNT_OF(windows), 0}, *item))
            words_add(arena, &defines->in[reader->configuration], *item);
    }
    if (is_cuda) read_flags(reader, metadata, &flags->in[reader->configuration]);
}

// Sets each of the element's children in `values`, where %(Name) is the value so far.
static void read_values(const Reader *reader, const Element *element, Table *values) {
    LIST_EACH (child, &element->children) {
        if (!applies(reader, *child)) continue;
        const char *value =
            substitute(reader->arena, expand(reader, text_string(&(*child)->text)), '%', values);
        table_set_string(reader->arena, values, (*child)->name, (void *)value);
    }
}

static Table *defaults_of(Reader *reader, const char *kind) {
    void **place = table_place(reader->arena, &reader->defaults, kind, strlen(kind));
    if (!*place) *place = NEW(reader->arena, Table);
    return *place;
}

static void read_targeting(const Reader *reader, const Table *metadata) {
    reader->project->is_relocatable |= is_true(metadata, "GenerateRelocatableDeviceCode");
    for (const char *at = lookup(metadata, "CodeGeneration"); (at = strstr(at, "compute_"));) {
        at += strlen("compute_");
        const char *number = string_slice(reader->arena, at, strspn(at, "0123456789"));
        if (*number && !words_include(&reader->project->architectures, number))
            words_add(reader->arena, &reader->project->architectures, number);
    }
}

static const char *item_value(Reader *reader, const Table *metadata, const char *name) {
    const char *value = lookup(metadata, name);
    return *value ? value : lookup(defaults_of(reader, "CudaCompile"), name);
}

static void read_module(Reader *reader, const Table *metadata, ProjectSource *source) {
    Arena *arena = reader->arena;
    const char *kind = item_value(reader, metadata, "NvccCompilation");
    if (!string_equals(kind, "ptx") && !string_equals(kind, "cubin") &&
        !string_equals(kind, "fatbin"))
        return;
    const char *name = path_name(source->path), *dot = strrchr(name, '.');
    Table parts = {0};
    table_set_string(arena, &parts, "Filename",
                     string_slice(arena, name, dot ? (size_t)(dot - name) : strlen(name)));
    table_set_string(arena, &parts, "Extension", (void *)(dot ? dot : ""));
    table_set_string(arena, &parts, "RelativeDir",
                     string_slice(arena, source->path, (size_t)(name - source->path)));
    const char *named = substitute(arena, item_value(reader, metadata, "CompileOut"), '%', &parts);
    const char *output = *named ? convert_path(reader, "output", named) : NULL;
    // A configuration that names the output outweighs one that does not.
    if (output || !source->output)
        source->output =
            output ? output
                   : string_format(arena, BUILD_FOLDER "/%s.%s", lookup(&parts, "Filename"), kind);
    source->module_kind = kind;
}

static void read_item(Reader *reader, const Element *item) {
    Arena *arena = reader->arena;
    bool is_cuda = string_equals(item->name, "CudaCompile");
    if (string_equals(item->name, "ProjectReference"))
        note(reader, "reference to", xml_attribute(item, "Include"));
    if ((!is_cuda && !string_equals(item->name, "ClCompile")) || !applies(reader, item)) return;
    Table metadata = {0};
    read_values(reader, item, &metadata);
    StringList paths = split_items(arena, expand(reader, xml_attribute(item, "Include")));
    LIST_EACH (written, &paths) {
        const char *path = is_true(&metadata, "ExcludedFromBuild")
                               ? NULL
                               : convert_path(reader, "source", *written);
        if (!path) continue;
        ProjectSource *source = NULL;
        LIST_EACH (each, &reader->project->sources) {
            if (string_equals(each->path, path)) source = each;
        }
        if (!source) {
            LIST_PUSH(arena, &reader->project->sources, {path, .is_cuda = is_cuda});
            source = &reader->project->sources.items[reader->project->sources.count - 1];
        }
        read_settings(reader, &metadata, is_cuda, &source->includes, &source->defines,
                      &source->flags);
        if (!is_cuda) continue;
        read_targeting(reader, &metadata);
        read_module(reader, &metadata, source);
    }
}

static void read_libraries(Reader *reader) {
    Arena *arena = reader->arena;
    StringList items =
        split_items(arena, lookup(defaults_of(reader, "Link"), "AdditionalDependencies"));
    LIST_EACH (item, &items) {
        // The runtime is always linked, and the rest of these are Windows itself.
        if (word_starts_with_any(*item, "cudart cudadevrt winspool $(CoreLibraryDependencies)") ||
            string_ends_with(*item, "32.lib") || string_equals(*item, "uuid.lib"))
            continue;
        const char *name = string_slice(arena, *item, strcspn(*item, "."));
        const char *target = string_equals(name, "cuda") ? "CUDA::cuda_driver"
                                                         : string_format(arena, "CUDA::%s", name);
        if (!word_starts_with_any(name, "cuda cublas cufft curand cusolver cusparse nvrtc"))
            note(reader, "library", *item);
        else if (!words_include(&reader->project->libraries, target))
            words_add(arena, &reader->project->libraries, target);
    }
}

static void read_whole_project(Reader *reader) {
    Project *project = reader->project;
    const Table *cuda = defaults_of(reader, "CudaCompile"),
                *host = defaults_of(reader, "ClCompile");
    // The toolkit's build rules give CUDA files the host's folders and definitions too.
    read_settings(reader, cuda, true, &project->includes, &project->defines, &project->flags);
    read_settings(reader, host, false, &project->includes, &project->defines, &project->flags);
    read_targeting(reader, cuda);
    read_libraries(reader);
    project->uses_openmp |= is_true(host, "OpenMPSupport");
    if (word_starts_with_any(lookup(host, "LanguageStandard"), "stdcpp2 stdcpplatest"))
        project->standard = "20";
    const char *kind = lookup(&reader->properties, "ConfigurationType");
    project->kind = string_equals(kind, "StaticLibrary")    ? PROJECT_STATIC_LIBRARY
                    : string_equals(kind, "DynamicLibrary") ? PROJECT_SHARED_LIBRARY
                                                            : PROJECT_PROGRAM;
    project->name = lookup(&reader->properties, "ProjectName");
    const char *output = lookup(&reader->properties, "TargetName");
    if (*output && !strstr(output, "$("))
        project->output_name = output;
    else if (!project->output_name)
        project->output_name = project->name;
    const char *file = path_name(lookup(defaults_of(reader, "Link"), "OutputFile"));
    if (strrchr(file, '\\')) file = strrchr(file, '\\') + 1;
    if (*file && !strstr(file, "$(") && strrchr(file, '.'))
        project->output_name =
            string_slice(reader->arena, file, (size_t)(strrchr(file, '.') - file));
}

// Prefers x64, and a configuration of the wanted name; any will do.
static void choose_configuration(Reader *reader, const Element *root) {
    const char *wanted = reader->configuration == CONFIGURATION_DEBUG ? "Debug" : "Release";
    const char *best = string_format(reader->arena, "%s|x64", wanted);
    int best_score = -1;
    LIST_EACH (group, &root->children) {
        LIST_EACH (item, &(*group)->children) {
            const char *name = xml_attribute(*item, "Include");
            int score = 2 * string_starts_with(name, wanted) + string_ends_with(name, "|x64");
            if (string_equals((*item)->name, "ProjectConfiguration") && strchr(name, '|') &&
                score > best_score)
                best = name, best_score = score;
        }
    }
    size_t length = strcspn(best, "|");
    table_set_string(reader->arena, &reader->properties, "Configuration",
                     string_slice(reader->arena, best, length));
    table_set_string(reader->arena, &reader->properties, "Platform", (void *)(best + length + 1));
}

// The folder of the nearest solution, with a slash at its end.
static const char *solution_folder(const Reader *reader) {
    return folder_list(reader->arena, reader->folder, "*.sln*").count ? "./" : "../";
}

static void read_configuration(Reader *reader, const Element *root, const char *name) {
    const char *const known[][2] = {{"ProjectName", name},
                                    {"MSBuildProjectName", name},
                                    {"ProjectDir", "./"},
                                    {"MSBuildProjectDirectory", "."},
                                    {"MSBuildThisFileDirectory", "./"},
                                    {"SolutionDir", solution_folder(reader)}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        table_set_string(reader->arena, &reader->properties, known[i][0], (void *)known[i][1]);
    choose_configuration(reader, root);
    LIST_EACH (group, &root->children) {
        if (string_equals((*group)->name, "PropertyGroup") && applies(reader, *group))
            read_values(reader, *group, &reader->properties);
    }
    static const char *const build_folders[] = {"OutDir", "IntDir", "TargetDir", "CudaIntDir"};
    for (size_t i = 0; i < COUNT_OF(build_folders); i++)
        table_set_string(reader->arena, &reader->properties, build_folders[i], BUILD_FOLDER "/");
    LIST_EACH (group, &root->children) {
        if (!string_equals((*group)->name, "ItemDefinitionGroup") || !applies(reader, *group))
            continue;
        LIST_EACH (kind, &(*group)->children)
            read_values(reader, *kind, defaults_of(reader, (*kind)->name));
    }
    read_whole_project(reader);
    LIST_EACH (group, &root->children) {
        if (!string_equals((*group)->name, "ItemGroup") || !applies(reader, *group)) continue;
        LIST_EACH (item, &(*group)->children) read_item(reader, *item);
    }
}

bool project_read_vcxproj(Arena *arena, const char *path, Project *project, Error *error) {
    const Element *root = xml_read(arena, path, error);
    if (!root) return false;
    const char *name =
        string_slice(arena, path_name(path), strlen(path_name(path)) - strlen(".vcxproj"));
    for (Configuration each = 0; each < CONFIGURATION_COUNT; each++) {
        Reader reader = {arena, path_folder(arena, path), project, .configuration = each};
        read_configuration(&reader, root, name);
    }
    return project->sources.count || error_set(error, "'%s' lists no sources to compile", path);
}
