// What `heddle view` shows, apart from how: each function's PTX as rows, tied to source lines.
#ifndef HEDDLE_TOOLS_VIEW_DOCUMENT_H
#define HEDDLE_TOOLS_VIEW_DOCUMENT_H

#include "ptx/code.h"
#include "tools/common/fact.h"
#include "tools/common/sources.h"

// X(KIND, class on the page, name, colour in a terminal): the parts of the instruction mix.
#define KINDS(X)                                                                                   \
    X(GLOBAL, "global", "global memory", yellow)                                                   \
    X(GENERIC, "generic", "generic memory", yellow)                                                \
    X(SHARED, "shared", "shared memory", magenta)                                                  \
    X(LOCAL, "local", "local memory", red)                                                         \
    X(ATOMIC, "atomic", "atomic", red)                                                             \
    X(TEXTURE, "texture", "texture", yellow)                                                       \
    X(MATRIX, "matrix", "matrix", green)                                                           \
    X(FLOAT, "float", "floating point", green)                                                     \
    X(INTEGER, "integer", "integer and logic", blue)                                               \
    X(SYNC, "sync", "barrier and warp", magenta)                                                   \
    X(CONTROL, "control", "control", cyan)                                                         \
    X(CONSTANT, "constant", "parameter and constant", plain)                                       \
    X(MOVE, "move", "move and convert", plain)                                                     \
    X(OTHER, "other", "other", plain)

typedef enum Kind {
#define KIND(NAME, ...) KIND_##NAME,
    KINDS(KIND)
#undef KIND
        KIND_COUNT
} Kind;

typedef enum Change { CHANGE_NONE, CHANGE_REMOVED, CHANGE_ADDED, CHANGE_EDITED } Change;

typedef struct Source {
    const char *name;        // for display
    const StringList *lines; // none if it cannot be read
    bool is_library;
} Source;

typedef struct Module {
    const char *name, *text;
    const PtxModule *ptx;
    Table sources; // by number
} Module;

// An instruction, a label or a directive. Its strings are PTX's, with white space made regular.
typedef struct Row {
    const PtxInstruction *instruction; // or NULL
    Kind kind;
    Change change;
    // A label is all in `head`, with its colon.
    const char *guard, *head, *operands;
    // With C++ names in place of mangled ones.
    const char *plain_operands;
    // Those names, and the values of floating-point constants; or "".
    const char *names, *values;
    const Module *module;
    const Source *source; // or NULL
    uint32_t line;
} Row;

typedef LIST(Row) RowList;

// A kernel or a device function.
typedef struct Routine Routine;
typedef LIST(Routine *) RoutineList;

struct Routine {
    const Module *module;
    const PtxFunction *function;
    const char *name, *signature;
    const Source *source; // or NULL
    uint32_t line;
    RowList rows;
    FactList facts;
    size_t mix[KIND_COUNT], instruction_count;
    // In a comparison.
    Change change;
    const Routine *before;
};

// Start one with its arena, and `files` with the same.
typedef struct Document {
    Arena *arena;
    const char *title;
    RoutineList routines;
    bool is_comparison;
    SourceFiles files;
    Table sources, routines_by_function;
    // Of mangled symbols.
    Table plain_names;
} Document;

// `origin` is the file that held the PTX; a source that has moved is looked for beside it.
// Returns NULL on failure.
const Module *document_add(Document *document, const char *origin, const char *ptx, Error *error);
// NULL if the function has no body.
Routine *document_routine(const Document *document, const PtxFunction *function);
// The routine, and then all that it calls.
RoutineList document_with_callees(const Document *document, Routine *routine);
// Keeps the routines that have one of the names, and those that they call. A name that none has
// exactly may be part of one.
void document_select(Document *document, const StringList *names);

// NULL if the module does not declare that file.
const Source *module_source(const Module *module, uint32_t number);
// NULL if the file has no such line.
const char *source_text(const Source *source, uint32_t line);

// rows.c
RowList rows_read(Document *document, const Module *module, const PtxFunction *function);
// The place of an instruction's row: the innermost that is the user's. NULL if there is none.
const PtxPlace *row_place(const Row *row);
// The function that a place was inlined from, or "".
const char *place_function(Arena *arena, const PtxPlace *place);

// summary.c
Kind kind_of(const PtxMnemonic *mnemonic);
const char *kind_name(Kind kind);
void summarise(const Document *document, Routine *routine);

#endif
