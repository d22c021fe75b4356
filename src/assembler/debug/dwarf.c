// Hands the PTX's DWARF on to the native object.
//
// Entries refer to each other by offset, so none may move; nor need they be understood. A label
// becomes a native one. A variable's name can only follow DW_OP_addr, and those nine bytes become
// another expression of that size. A local variable's reads its address from the frame. Any other
// calls a procedure that is added at the end of the unit, as threadIdx and its kin are.
#include "assembler/debug/program.h"

#include <string.h>

// From the DWARF standard.
enum {
    TAG_FORMAL_PARAMETER = 0x05,
    TAG_MEMBER = 0x0d,
    TAG_POINTER_TYPE = 0x0f,
    TAG_STRUCTURE_TYPE = 0x13,
    TAG_BASE_TYPE = 0x24,
    TAG_SUBPROGRAM = 0x2e,
    TAG_VARIABLE = 0x34,
    TAG_DWARF_PROCEDURE = 0x36,
    AT_LOCATION = 0x02,
    AT_NAME = 0x03,
    AT_BYTE_SIZE = 0x0b,
    AT_LOW_PC = 0x11,
    AT_HIGH_PC = 0x12,
    AT_CONST_VALUE = 0x1c,
    AT_DATA_MEMBER_LOCATION = 0x38,
    AT_ENCODING = 0x3e,
    AT_TYPE = 0x49,
    FORM_ADDR = 0x01,
    FORM_STRING = 0x08,
    FORM_BLOCK1 = 0x0a,
    FORM_DATA1 = 0x0b,
    FORM_REF4 = 0x13,
    ATE_SIGNED = 0x05,
    ATE_SIGNED_CHAR = 0x06,
    ATE_UNSIGNED = 0x07,
    OP_ADDR = 0x03,
    OP_DEREF = 0x06,
    OP_CONST4S = 0x0d,
    OP_DUP = 0x12,
    OP_DROP = 0x13,
    OP_PLUS = 0x22,
    OP_PLUS_UCONST = 0x23,
    OP_BRA = 0x28,
    OP_BREG_RBP = 0x76,
    OP_NOP = 0x96,
    OP_CALL4 = 0x99,
};

// The forms of the added entries. Their codes lie beyond any that a compiler uses.
typedef enum Abbreviation {
    BASE = 1 << 20,
    POINTER,
    STRUCTURE,
    MEMBER,
    VARIABLE,
    CONSTANT,
    PROCEDURE,
    FUNCTION,
    PARAMETER
} Abbreviation;

#define NAMED_AND_TYPED AT_NAME, FORM_STRING, AT_TYPE, FORM_REF4

// The tag, whether it has children, and pairs of attribute and form.
static const uint8_t ABBREVIATIONS[][9] = {
    {TAG_BASE_TYPE, false, AT_NAME, FORM_STRING, AT_ENCODING, FORM_DATA1, AT_BYTE_SIZE, FORM_DATA1},
    {TAG_POINTER_TYPE, false, AT_TYPE, FORM_REF4},
    {TAG_STRUCTURE_TYPE, true, AT_BYTE_SIZE, FORM_DATA1},
    {TAG_MEMBER, false, NAMED_AND_TYPED, AT_DATA_MEMBER_LOCATION, FORM_BLOCK1},
    {TAG_VARIABLE, false, NAMED_AND_TYPED, AT_LOCATION, FORM_BLOCK1},
    {TAG_VARIABLE, false, NAMED_AND_TYPED, AT_CONST_VALUE, FORM_DATA1},
    {TAG_DWARF_PROCEDURE, false, AT_LOCATION, FORM_BLOCK1},
    {TAG_SUBPROGRAM, true, AT_NAME, FORM_STRING, AT_LOW_PC, FORM_ADDR, AT_HIGH_PC, FORM_ADDR},
    {TAG_FORMAL_PARAMETER, false, NAMED_AND_TYPED, AT_LOCATION, FORM_BLOCK1},
};

// What a name in the sections stands for: one of these.
typedef struct Target {
    const char *address; // in assembly
    const char *slot;    // the distance from the frame pointer to a variable's address
    const PtxVariable *variable;
} Target;

typedef struct Dwarf {
    const Program *program;
    Arena *arena;
    Text *out;
    Table targets;
    LIST(size_t) unit_starts; // and the end of the last
    size_t unit;
    bool *needs_procedure; // in this unit, by variable
} Dwarf;

void write_bytes(Text *assembly, const char *bytes, size_t size) {
    text_add(assembly, "\"");
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = bytes[i];
        const char escaped[] = {'\\', (char)('0' + (byte >> 6)), (char)('0' + (byte >> 3 & 7)),
                                (char)('0' + (byte & 7))};
        bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
        text_add_bytes(assembly, is_plain ? bytes + i : escaped, is_plain ? 1 : sizeof escaped);
    }
    text_add(assembly, "\"\n");
}

bool is_described(const Program *program, const Routine *routine, const PtxVariable *variable) {
    return routine->storage[variable->index].kind == STORAGE_OBJECT &&
           table_find_string(&program->referenced, variable->name);
}

static void add_target(Dwarf *dwarf, const char *name, Target target) {
    table_set_string(dwarf->arena, &dwarf->targets, name,
                     arena_copy(dwarf->arena, &target, sizeof target));
}

static void add_label(Dwarf *dwarf, const char *name) {
    add_target(dwarf, name, (Target){.address = native_label(dwarf->arena, name)});
}

static void find_targets(Dwarf *dwarf) {
    const Program *program = dwarf->program;
    add_label(dwarf, ".debug_line");
    LIST_EACH (mark, &program->marks)
        if (mark->label) add_label(dwarf, mark->label);
    LIST_EACH (section, &program->sections) {
        add_label(dwarf, section->name);
        LIST_EACH (label, &section->labels) add_label(dwarf, label->symbol);
    }
    LIST_EACH (variable, &program->module->variables)
        add_target(dwarf, (*variable)->name, (Target){.variable = *variable});
    LIST_EACH (at, &program->in_order) {
        const Routine *routine = *at;
        unsigned count = 0;
        LIST_EACH (variable, &routine->ptx->body->variables) {
            if (!is_described(program, routine, *variable)) continue;
            // LLVM defines this for each operand of llvm.localescape.
            const char *slot =
                string_format(dwarf->arena, "\".L%s$frame_escape_%u\"", routine->symbol, count++);
            add_target(dwarf, (*variable)->name, (Target){.slot = slot});
        }
    }
}

// Of an added entry, from the start of its unit.
static const char *distance_to(const Dwarf *dwarf, const char *entry) {
    return string_format(dwarf->arena, ".Lunit%zu.%s-.Lunit%zu", dwarf->unit, entry, dwarf->unit);
}

static const char *procedure_name(const Dwarf *dwarf, size_t variable) {
    return string_format(dwarf->arena, "variable%zu", variable);
}

static void write_location(Dwarf *dwarf, const Target *target) {
    if (target->slot) {
        text_format(dwarf->out, ".byte %d,0,%d\n.long %s\n.byte %d,%d\n", OP_BREG_RBP, OP_CONST4S,
                    target->slot, OP_PLUS, OP_DEREF);
        return;
    }
    dwarf->needs_procedure[target->variable->index] = true;
    text_format(dwarf->out, ".byte %d\n.long %s\n.fill 4,1,%d\n", OP_CALL4,
                distance_to(dwarf, procedure_name(dwarf, target->variable->index)), OP_NOP);
}

static void write_reference(const Dwarf *dwarf, const Reference *reference, const Target *target) {
    const char *address = target && target->address ? target->address : "0";
    uint64_t addend = reference->addend;
    if (string_equals(reference->symbol, ".debug_info")) {
        size_t unit = 0;
        while (unit + 2 < dwarf->unit_starts.count && dwarf->unit_starts.items[unit + 1] <= addend)
            unit++;
        address = string_format(dwarf->arena, ".Lunit%zu", unit);
        addend -= dwarf->unit_starts.items[unit];
    }
    const Target *subtracted =
        reference->subtracted ? table_find_string(&dwarf->targets, reference->subtracted) : NULL;
    text_format(dwarf->out, ".%ubyte %s+%zu-%s\n", reference->size, address, (size_t)addend,
                subtracted && subtracted->address ? subtracted->address : "0");
}

static void write_span(const Dwarf *dwarf, const Section *section, size_t first, size_t end) {
    if (first >= end) return;
    text_add(dwarf->out, ".ascii ");
    write_bytes(dwarf->out, section->bytes.bytes + first, end - first);
}

static void write_contents(Dwarf *dwarf, const Section *section, size_t at, size_t end) {
    LIST_EACH (reference, &section->references) {
        if (reference->offset < at || reference->offset + reference->size > end) continue;
        const Target *target = table_find_string(&dwarf->targets, reference->symbol);
        bool is_location = dwarf->needs_procedure && target && !target->address &&
                           reference->size == sizeof(uint64_t) && reference->offset > at &&
                           section->bytes.bytes[reference->offset - 1] == OP_ADDR;
        write_span(dwarf, section, at, reference->offset - is_location);
        if (is_location)
            write_location(dwarf, target);
        else
            write_reference(dwarf, reference, target);
        at = reference->offset + reference->size;
    }
    write_span(dwarf, section, at, end);
}

// `label`, `name` and `type` may be NULL.
static void begin_entry(const Dwarf *dwarf, const char *label, Abbreviation abbreviation,
                        const char *name, const char *type) {
    if (label) text_format(dwarf->out, ".Lunit%zu.%s:\n", dwarf->unit, label);
    text_format(dwarf->out, ".uleb128 %d\n", abbreviation);
    if (name) text_format(dwarf->out, ".asciz \"%s\"\n", name);
    if (type) text_format(dwarf->out, ".long %s\n", distance_to(dwarf, type));
}

// A place in the DebugModule, and what is reached from there: each step reads a pointer and adds.
static void write_path(const Dwarf *dwarf, size_t start, const size_t *steps, size_t count) {
    text_format(dwarf->out, ".byte 2f-1f\n1: .byte %d\n.quad " MODULE_SYMBOL "+%zu\n", OP_ADDR,
                start);
    for (size_t i = 0; i < count; i++)
        text_format(dwarf->out, ".byte %d,%d\n.uleb128 %zu\n", OP_DEREF, OP_PLUS_UCONST, steps[i]);
    text_add(dwarf->out, "2:\n");
}

static void write_types(const Dwarf *dwarf) {
    static const struct {
        const char *label, *name;
        unsigned encoding, size;
    } BASES[] = {{"char", "char", ATE_SIGNED_CHAR, 1},
                 {"int", "int", ATE_SIGNED, 4},
                 {"unsigned", "unsigned int", ATE_UNSIGNED, 4},
                 {"word", "unsigned long", ATE_UNSIGNED, 8}};
    for (size_t i = 0; i < COUNT_OF(BASES); i++) {
        begin_entry(dwarf, BASES[i].label, BASE, BASES[i].name, NULL);
        text_format(dwarf->out, ".byte %u,%u\n", BASES[i].encoding, BASES[i].size);
    }
    begin_entry(dwarf, "string", POINTER, NULL, "char");
    begin_entry(dwarf, "words", POINTER, NULL, "word");
    begin_entry(dwarf, "triple", STRUCTURE, NULL, NULL);
    text_format(dwarf->out, ".byte %zu\n", sizeof(uint32_t[3]));
    for (size_t axis = 0; axis < 3; axis++) {
        begin_entry(dwarf, NULL, MEMBER, (char[]){"xyz"[axis], '\0'}, "unsigned");
        text_format(dwarf->out, ".byte 2,%d,%zu\n", OP_PLUS_UCONST, axis * sizeof(uint32_t));
    }
    text_add(dwarf->out, ".byte 0\n");
}

static const struct {
    const char *name;
    size_t step_count, steps[2];
} INDICES[] = {
    {"blockIdx", 2, {offsetof(DebugThread, block), offsetof(NativeBlock, block_index)}},
    {"threadIdx", 1, {offsetof(DebugThread, index)}},
    {"blockDim", 2, {offsetof(DebugThread, block), offsetof(NativeBlock, block_size)}},
    {"gridDim", 2, {offsetof(DebugThread, block), offsetof(NativeBlock, grid_size)}},
};

static void write_built_in_variables(const Dwarf *dwarf) {
    for (size_t i = 0; i < COUNT_OF(INDICES); i++) {
        begin_entry(dwarf, NULL, VARIABLE, INDICES[i].name, "triple");
        write_path(dwarf, offsetof(DebugModule, thread), INDICES[i].steps, INDICES[i].step_count);
    }
    begin_entry(dwarf, NULL, CONSTANT, "warpSize", "int");
    text_format(dwarf->out, ".byte %d\n", WARP_SIZE);
    // For gdb's commands in src/tools/debug.
    begin_entry(dwarf, NULL, VARIABLE, "__heddle_ptx", "string");
    write_path(dwarf, offsetof(DebugModule, ptx), NULL, 0);
    begin_entry(dwarf, NULL, VARIABLE, "__heddle_thread", "words");
    write_path(dwarf, offsetof(DebugModule, thread), NULL, 0);
}

// The last frame of a backtrace says which thread this is. Debuggers show only scalars there.
static void write_outermost_function(const Dwarf *dwarf) {
    begin_entry(dwarf, NULL, FUNCTION, ENTRIES_SYMBOL, NULL);
    text_add(dwarf->out, ".quad " ENTRIES_SYMBOL ", .L" ENTRIES_SYMBOL "_end\n");
    for (size_t i = 0; i < 2; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            size_t steps[] = {INDICES[i].steps[0], INDICES[i].steps[1]};
            steps[INDICES[i].step_count - 1] += axis * sizeof(uint32_t);
            begin_entry(dwarf, NULL, PARAMETER,
                        string_format(dwarf->arena, "%s.%c", INDICES[i].name, "xyz"[axis]),
                        "unsigned");
            write_path(dwarf, offsetof(DebugModule, thread), steps, INDICES[i].step_count);
        }
    }
    text_add(dwarf->out, ".byte 0\n");
}

// A device link leaves each object's own copy of a variable unused, yet from another file a
// debugger may find that one. So a linked module names its slots, and an empty slot defers to
// those.
static void write_procedure(const Dwarf *dwarf, const PtxVariable *variable) {
    size_t slot = offsetof(DebugModule, variables) + variable->index * sizeof(uint64_t);
    const char *linked = string_format(dwarf->arena, "\"%s.linked\"", variable->name);
    text_format(dwarf->out, ".weak %s\n.hidden %s\n", linked, linked);
    if (dwarf->unit_starts.count > 2)
        text_format(dwarf->out, ".ifndef %s\n%s = " MODULE_SYMBOL "+%zu\n.endif\n", linked, linked,
                    slot);
    begin_entry(dwarf, procedure_name(dwarf, variable->index), PROCEDURE, NULL, NULL);
    text_format(dwarf->out,
                ".byte 2f-1f\n1: .byte %d\n.quad " MODULE_SYMBOL "+%zu\n.byte %d,%d,%d\n"
                ".2byte 2f-3f\n3: .byte %d,%d\n.quad %s\n.byte %d\n2:\n",
                OP_ADDR, slot, OP_DEREF, OP_DUP, OP_BRA, OP_DROP, OP_ADDR, linked, OP_DEREF);
}

static void write_unit(Dwarf *dwarf, const Section *section) {
    size_t unit = dwarf->unit, variable_count = dwarf->program->module->variables.count;
    const size_t *start = &dwarf->unit_starts.items[unit];
    dwarf->needs_procedure = NEW_ARRAY(dwarf->arena, bool, variable_count + 1);
    text_format(dwarf->out, ".Lunit%zu: .long .Lunit%zu.end-.Lunit%zu-4\n", unit, unit, unit);
    // The last byte ends the list of the unit's entries.
    write_contents(dwarf, section, start[0] + sizeof(uint32_t), start[1] - 1);
    write_types(dwarf);
    write_built_in_variables(dwarf);
    if (unit == 0) write_outermost_function(dwarf);
    LIST_EACH (variable, &dwarf->program->module->variables)
        if (dwarf->needs_procedure[(*variable)->index]) write_procedure(dwarf, *variable);
    text_format(dwarf->out, ".byte 0\n.Lunit%zu.end:\n", unit);
    dwarf->needs_procedure = NULL;
}

static void write_abbreviations(Dwarf *dwarf, const Section *section) {
    write_contents(dwarf, section, 0, section->bytes.length - 1);
    for (size_t i = 0; i < COUNT_OF(ABBREVIATIONS); i++) {
        const uint8_t *bytes = ABBREVIATIONS[i];
        text_format(dwarf->out, ".uleb128 %zu\n.byte %u,%u", BASE + i, bytes[0], bytes[1]);
        for (bytes += 2; *bytes; bytes++) text_format(dwarf->out, ",%u", *bytes);
        text_add(dwarf->out, ",0,0\n");
    }
    text_add(dwarf->out, ".byte 0\n");
}

static void write_section(Dwarf *dwarf, const Section *section) {
    const char *start = native_label(dwarf->arena, section->name);
    text_format(dwarf->out, ".section %s,\"\",@progbits\n%s:\n", section->name, start);
    LIST_EACH (label, &section->labels)
        text_format(dwarf->out, "%s = %s+%zu\n", native_label(dwarf->arena, label->symbol), start,
                    label->offset);
    if (string_equals(section->name, ".debug_info"))
        for (dwarf->unit = 0; dwarf->unit + 1 < dwarf->unit_starts.count; dwarf->unit++)
            write_unit(dwarf, section);
    else if (string_equals(section->name, ".debug_abbrev") && section->bytes.length)
        write_abbreviations(dwarf, section);
    else
        write_contents(dwarf, section, 0, section->bytes.length);
}

// Returns false unless the section is a series of whole units.
static bool find_units(Dwarf *dwarf, const Text *bytes) {
    size_t at = 0;
    for (uint32_t length; at + sizeof length < bytes->length; at += sizeof length + length) {
        LIST_PUSH(dwarf->arena, &dwarf->unit_starts, at);
        memcpy(&length, bytes->bytes + at, sizeof length);
        if (!length) return false;
    }
    LIST_PUSH(dwarf->arena, &dwarf->unit_starts, at);
    return at && at == bytes->length;
}

bool write_dwarf(const Program *program, Text *assembly, Error *error) {
    Dwarf dwarf = {program, program->arena, assembly, .unit = 0};
    bool has_units = false;
    LIST_EACH (section, &program->sections)
        if (string_equals(section->name, ".debug_info"))
            has_units = find_units(&dwarf, &section->bytes);
    if (!has_units)
        return error_set(error, "%s: the section .debug_info is missing or damaged",
                         program->module->name);
    find_targets(&dwarf);
    // LLVM's assembler fills this one.
    write_section(&dwarf, &(Section){.name = ".debug_line"});
    LIST_EACH (section, &program->sections)
        if (string_starts_with(section->name, ".debug_") &&
            !string_equals(section->name, ".debug_line"))
            write_section(&dwarf, section);
    return true;
}
