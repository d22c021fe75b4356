// LLVM writes only the innermost line of an inlined instruction, which is often in a library's
// header. So each instruction's location is replaced by a number that stands for its whole chain of
// calls. LLVM carries that through code generation as if it were a line, and it then becomes
//
//     .loc FILE LINE COLUMN, function_name LABEL, inlined_at FILE LINE COLUMN
//
// where the second position refers to the latest .loc that had it.
//
// This rests on the text that LLVM's NVPTX printer writes, which nothing promises: a tab on each
// side of .loc, and the labels $L__func_begin and $L__func_end around each function.
#include "compiler/clang/lines.h"

#include "base/table.h"
#include "compiler/clang/extras.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

// Beyond any real line.
enum { FIRST_NUMBER = 1 << 28 };

// Strings are numbered from 1, when they are first written.
typedef struct Numbered {
    const char *text;
    unsigned number;
} Numbered;

typedef struct Numbering {
    Table by_text;
    StringList written;
} Numbering;

typedef struct Place Place;

struct Place {
    Numbered *file, *function;
    unsigned line, column, number;
    const Place *inlined_at;
    // The start of the function that holds the code.
    const Place *start;
};

struct Lines {
    Arena *arena;
    LIST(Place *) places;
    Table by_metadata, files_by_metadata;
    Numbering files, functions;
    // The place that each position was last written for.
    Table latest;
    Text text;
};

static Numbered *intern(Lines *lines, Numbering *numbering, const char *text) {
    void **entry = table_place(lines->arena, &numbering->by_text, text, strlen(text));
    if (!*entry) *entry = arena_copy(lines->arena, &(Numbered){text, 0}, sizeof(Numbered));
    return *entry;
}

static unsigned number_of(Lines *lines, Numbering *numbering, Numbered *string) {
    if (!string->number) {
        LIST_PUSH(lines->arena, &numbering->written, string->text);
        string->number = (unsigned)numbering->written.count;
    }
    return string->number;
}

static Numbered *file_of(Lines *lines, LLVMMetadataRef scope) {
    LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
    void **known =
        table_place(lines->arena, &lines->files_by_metadata, (const void *)&file, sizeof file);
    if (*known) return *known;
    unsigned name_length = 0, folder_length = 0;
    const char *name = file ? LLVMDIFileGetFilename(file, &name_length) : NULL;
    const char *folder = file ? LLVMDIFileGetDirectory(file, &folder_length) : NULL;
    Text path = {.arena = lines->arena};
    if (folder_length && name_length && *name != '/')
        text_format(&path, "%.*s/", (int)folder_length, folder);
    if (name_length) text_add_bytes(&path, name, name_length);
    for (char *dot; path.length && (dot = strstr(path.bytes, "/./"));)
        memmove(dot, dot + 2, strlen(dot + 2) + 1);
    return *known = intern(lines, &lines->files, text_string(&path));
}

// Without its template arguments, which in a library can run to kilobytes.
static Numbered *function_of(Lines *lines, LLVMMetadataRef scope) {
    const char *name = scope_function_name(lines->arena, scope);
    size_t length = strcspn(name, "<");
    if (string_starts_with(name, "operator<")) {
        length += strspn(name + length, "<=>");
        length -= name[length] != '\0';
    }
    return intern(lines, &lines->functions, string_slice(lines->arena, name, length));
}

static Place *add_place(Lines *lines, Place place) {
    place.number = FIRST_NUMBER + (unsigned)lines->places.count;
    Place *copy = arena_copy(lines->arena, &place, sizeof place);
    LIST_PUSH(lines->arena, &lines->places, copy);
    return copy;
}

// NULL if no part of the location has a line.
static const Place *place_of(Lines *lines, LLVMMetadataRef location, const Place *start) {
    if (!location) return NULL;
    Place *place = table_find(&lines->by_metadata, (const void *)&location, sizeof location);
    if (place) return place;
    const Place *caller = place_of(lines, LLVMDILocationGetInlinedAt(location), start);
    if (!LLVMDILocationGetLine(location)) return caller;
    LLVMMetadataRef scope = LLVMDILocationGetScope(location);
    place =
        add_place(lines, (Place){file_of(lines, scope), caller ? function_of(lines, scope) : NULL,
                                 LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location),
                                 .inlined_at = caller, .start = start});
    *table_place(lines->arena, &lines->by_metadata, (const void *)&location, sizeof location) =
        place;
    return place;
}

static void number_locations(Lines *lines, LLVMValueRef function, LLVMMetadataRef subprogram) {
    LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
    const Place *start = add_place(
        lines, (Place){file_of(lines, subprogram), .line = LLVMDISubprogramGetLine(subprogram)});
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef each = LLVMGetFirstInstruction(block); each;
             each = LLVMGetNextInstruction(each)) {
            const Place *place = place_of(lines, LLVMInstructionGetDebugLoc(each), start);
            if (place)
                LLVMInstructionSetDebugLoc(each, LLVMDIBuilderCreateDebugLocation(
                                                     context, place->number, 0, subprogram, NULL));
        }
    }
}

Lines *lines_collect(Arena *arena, LLVMModuleRef module) {
    Lines *lines = NEW(arena, Lines);
    lines->arena = lines->text.arena = arena;
    for (LLVMValueRef each = LLVMGetFirstFunction(module); each; each = LLVMGetNextFunction(each))
        if (!LLVMIsDeclaration(each) && LLVMGetSubprogram(each))
            number_locations(lines, each, LLVMGetSubprogram(each));
    return lines->places.count ? lines : NULL;
}

static void **latest_at(Lines *lines, const Place *place) {
    const unsigned key[] = {number_of(lines, &lines->files, place->file), place->line,
                            place->column};
    return table_place(lines->arena, &lines->latest, key, sizeof key);
}

static void write_place(Lines *lines, const Place *place) {
    const Place *caller = place->inlined_at;
    if (caller && *latest_at(lines, caller) != caller) write_place(lines, caller);
    *latest_at(lines, place) = (void *)place;
    text_format(&lines->text, "\t.loc\t%u %u %u", place->file->number, place->line, place->column);
    if (caller)
        text_format(&lines->text, ", function_name $L__info_string%u, inlined_at %u %u %u",
                    number_of(lines, &lines->functions, place->function), caller->file->number,
                    caller->line, caller->column);
    text_add(&lines->text, "\n");
}

static const char location_directive[] = "\t.loc\t";

static unsigned long line_in(const char *directive) {
    char *after_file;
    strtoul(directive + strlen(location_directive), &after_file, 10);
    return strtoul(after_file, NULL, 10);
}

static const Place *numbered_place(const Lines *lines, const char *directive) {
    unsigned long index = line_in(directive) - FIRST_NUMBER;
    return index < lines->places.count ? lines->places.items[index] : NULL;
}

// A real line says nothing of its file. It is the function's own if it comes first, and otherwise a
// loop's, on code that prepares for that loop; as line 0, that code will get the loop's first line.
static void translate_location(Lines *lines, const char *directive, bool is_first) {
    const Place *place = numbered_place(lines, directive);
    if (!place && is_first) {
        const char *next = directive, *end = strstr(directive, "\n$L__func_end");
        while (!place && (next = strstr(next + 1, location_directive)) && next < end)
            place = numbered_place(lines, next);
        if (place) place = place->start;
    }
    if (place)
        write_place(lines, place);
    else if (lines->files.written.count)
        text_add(&lines->text, "\t.loc\t1 0 0\n");
}

static void write_files(Lines *lines) {
    unsigned number = 0;
    LIST_EACH (path, &lines->files.written) {
        text_format(&lines->text, "\t.file\t%u \"", ++number);
        for (const unsigned char *at = (const unsigned char *)*path; *at; at++) {
            bool is_plain = *at >= ' ' && *at <= '~' && *at != '"' && *at != '\\';
            text_format(&lines->text, is_plain ? "%c" : "\\%03o", *at);
        }
        text_add(&lines->text, "\"\n");
    }
}

static void write_function_names(Lines *lines) {
    if (!lines->functions.written.count) return;
    text_add(&lines->text, "\t.section\t.debug_str\n\t{\n");
    unsigned number = 0;
    LIST_EACH (name, &lines->functions.written) {
        text_format(&lines->text, "$L__info_string%u:\n.b8 ", ++number);
        for (const char *at = *name; *at; at++) text_format(&lines->text, "%u,", (uint8_t)*at);
        text_add(&lines->text, "0\n");
    }
    text_add(&lines->text, "\t}\n");
}

// What LLVM adds for DWARF, of which there is none.
static bool is_leftover(const char *line) {
    static const char *const starts[] = {"$L__tmp", "$L__func_begin", "$L__func_end", "\t.file\t",
                                         "\t.section\t.debug_macinfo"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (string_starts_with(line, starts[i])) return true;
    return false;
}

Bytes lines_write(Lines *lines, Bytes ptx) {
    bool is_first = false;
    for (const char *line = ptx.start, *next; *line; line = next) {
        next = strchrnul(line, '\n');
        next += *next == '\n';
        is_first |= string_starts_with(line, "$L__func_begin");
        if (string_starts_with(line, location_directive)) {
            translate_location(lines, line, is_first);
            is_first = false;
        } else if (!is_leftover(line)) {
            text_add_bytes(&lines->text, line, (size_t)(next - line));
        }
    }
    write_files(lines);
    write_function_names(lines);
    return (Bytes){lines->text.bytes, lines->text.length};
}
