// What the files of the debug translation share.
//
// Each PTX function is lowered as always, but by itself, and emitted without any pass as scalar
// code, in the order of its text. So the module's own DWARF stays true, once its labels and
// variables have native addresses, and is handed on as it is. That, and the line table, are written
// as assembly.
#ifndef HEDDLE_ASSEMBLER_DEBUG_PROGRAM_H
#define HEDDLE_ASSEMBLER_DEBUG_PROGRAM_H

#include "abi/debug.h"
#include "assembler/emit/emitter.h"
#include "assembler/lower/lowering.h"

// Local symbols of the object.
#define MODULE_SYMBOL "heddle_debug_module"
#define PAUSE_SYMBOL "heddle_debug_pause"
#define ENTRIES_SYMBOL "cuda_thread"

// How a parameter or result travels: in memory, or in up to two registers.
typedef struct Passing {
    bool is_in_memory;
    unsigned register_count;
    bool is_float[2];
} Passing;

typedef struct Routine {
    const PtxFunction *ptx;
    const char *symbol;
    IrFunction *body;
    const IrValue *end; // the EXIT that stands for the return
    const Storage *storage;
    bool has_loops; // that its blocks know of

    Passing result, *parameters;
    bool returns_first_parameter;
    Code code;
} Routine;

// A label or a .loc, which belongs before the instructions from its line of PTX on.
typedef struct Mark {
    uint32_t ptx_line;
    const char *label; // or NULL
    uint32_t file, line, column;
} Mark;

// A symbol's address, plus the addend or less another's, belongs at this place of a section.
typedef struct Reference {
    size_t offset;
    unsigned size;
    const char *symbol;
    uint64_t addend;
    const char *subtracted; // or NULL
} Reference;

typedef struct Section {
    const char *name;
    Text bytes;
    LIST(Reference) references;
    LIST(Reference) labels;
} Section;

typedef struct Program {
    Arena *arena;
    const char *text;
    const PtxModule *module;
    Routine *routines;        // by function index; empty if there is no body
    LIST(Routine *) in_order; // of the text
    uint32_t shared_start, alloca_size;

    LIST(Mark) marks;
    LIST(Section) sections;
    Table referenced; // the names that the sections use
} Program;

// lower.c
bool lower_routines(Program *program, uint32_t stack_size, Error *error);

// annotations.c: fills in marks, sections and `referenced`.
bool read_annotations(Program *program, Error *error);

// lines.c: assembly that puts the marks among the code.
typedef struct Marker {
    const Program *program;
    size_t next;
    uint32_t file, line;
    bool is_in_prologue;
} Marker;

const char *native_label(Arena *arena, const char *label);
void write_file_table(const Program *program, Text *assembly);
// What must stand directly before the routine; for NULL, behind the last.
const char *mark_boundary(Marker *marker, const Routine *routine);
// What must stand before the code of this line of PTX, or NULL. Lines come in rising order.
const char *mark_line(Marker *marker, uint32_t ptx_line);

// dwarf.c
void write_bytes(Text *assembly, const char *bytes, size_t size);
bool write_dwarf(const Program *program, Text *assembly, Error *error);
// Whether the routine must publish this variable's address in its frame.
bool is_described(const Program *program, const Routine *routine, const PtxVariable *variable);

// The state of emitting one routine.
typedef struct Writer {
    Emitter *e;
    const Program *program;
    const Routine *routine;
    Code module, pause;
    Code thread, block, stack_bottom, position, words;
    Code *values, *registers, *objects;
    const IrValue **definitions; // by register: its only SET, or NULL

    // Of the value being emitted.
    unsigned loop_depth;
    uint32_t rank;
    uint32_t synchronised_line; // of PTX, where the block last waited for lanes
} Writer;

// routine.c
void emit_routine(Writer *w, Marker *marker);
Code code_of(Writer *w, const IrValue *value);
void emit_assembly(Emitter *e, const char *assembly);

// calls.c
void declare_routine(Emitter *e, const Program *program, Routine *routine, const Table *signatures);
Table read_signatures(const Program *program);
void receive_parameters(Writer *w);
void emit_return(Writer *w);
void emit_call(Writer *w, const IrValue *call);

// pauses.c
#define THREAD_FIELD(w, field) byte_offset_by((w)->e, (w)->thread, offsetof(DebugThread, field))
#define BLOCK_FIELD(w, field) byte_offset_by((w)->e, (w)->block, offsetof(NativeBlock, field))
Code position_word(Writer *w, unsigned index);
void record_position(Writer *w);
void emit_pause(Writer *w, DebugPause pause);
void emit_exit(Writer *w);
void fault_unless(Writer *w, Code condition, NativeFault fault);
// A WAIT, or any operation that needs a whole warp.
void emit_exchange(Writer *w, const IrValue *value);

// memory.c
Code emit_address_operation(Writer *w, const IrValue *value);
void emit_access(Writer *w, const IrValue *access);

#endif
