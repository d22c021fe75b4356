#include "tools/check/symbols.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define ELFUTILS_FUNCTIONS(X)                                                                      \
    X(elf_version)                                                                                 \
    X(elf_begin)                                                                                   \
    X(elf_cntl)                                                                                    \
    X(elf_rawfile)                                                                                 \
    X(elf_nextscn)                                                                                 \
    X(elf_getdata)                                                                                 \
    X(elf_strptr)                                                                                  \
    X(gelf_getehdr)                                                                                \
    X(gelf_getshdr)                                                                                \
    X(gelf_getsym)                                                                                 \
    X(gelf_getphdr)                                                                                \
    X(dwarf_begin_elf)                                                                             \
    X(dwarf_get_units)                                                                             \
    X(dwarf_haspc)                                                                                 \
    X(dwarf_child)                                                                                 \
    X(dwarf_siblingof)                                                                             \
    X(dwarf_tag)                                                                                   \
    X(dwarf_diename)                                                                               \
    X(dwarf_attr)                                                                                  \
    X(dwarf_attr_integrate)                                                                        \
    X(dwarf_formudata)                                                                             \
    X(dwarf_formstring)                                                                            \
    X(dwarf_getsrc_die) X(dwarf_lineno) X(dwarf_linesrc) X(dwarf_getsrcfiles) X(dwarf_filesrc)

// Loaded when first needed: with what it needs in turn, it would double the time to start nvcc.
typedef struct Elfutils {
#define DECLARE(name) __typeof__(name) *name;
    ELFUTILS_FUNCTIONS(DECLARE)
} Elfutils;

enum { DEEPEST_SCOPE = 1000 };

typedef struct ObjectFile {
    Elf *elf;
    Dwarf *dwarf;
    Table facts; // by address
} ObjectFile;

typedef LIST(Dwarf_Die) Scopes;

static const Elfutils *load_elfutils(Symbols *symbols) {
    if (symbols->elfutils || symbols->failure) return symbols->elfutils;
    Elfutils *api = NEW(symbols->arena, Elfutils);
    void *library = dlopen("libdw.so.1", RTLD_NOW);
#define LOAD(name) &&(api->name = dlsym(library, #name))
    if (library ELFUTILS_FUNCTIONS(LOAD)) {
        api->elf_version(EV_CURRENT);
        symbols->elfutils = api;
    } else {
        symbols->failure = string_copy(symbols->arena, dlerror());
    }
    return symbols->elfutils;
}

static ObjectFile *open_object(Symbols *symbols, const char *path) {
    ObjectFile *object = table_find_string(&symbols->objects, path);
    if (object) return object;
    object = NEW(symbols->arena, ObjectFile);
    table_set_string(symbols->arena, &symbols->objects, path, object);
    const Elfutils *api = load_elfutils(symbols);
    int file = api ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (file < 0) return object;
    object->elf = api->elf_begin(file, ELF_C_READ_MMAP, NULL);
    if (object->elf) {
        api->elf_cntl(object->elf, ELF_C_FDREAD);
        object->dwarf = api->dwarf_begin_elf(object->elf, DWARF_C_READ, NULL);
    }
    close(file);
    return object;
}

static void find_symbol(const Elfutils *api, Elf *elf, uint64_t address, FrameFacts *facts) {
    for (Elf_Scn *section = NULL; (section = api->elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!api->gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data *data = api->elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; data && api->gelf_getsym(data, i, &symbol); i++) {
            if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC ||
                address - symbol.st_value >= symbol.st_size)
                continue;
            const char *name = api->elf_strptr(elf, header.sh_link, symbol.st_name);
            if (name) facts->symbol = name;
            facts->is_local_symbol = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
            return;
        }
    }
}

// Gathers the functions and inlined calls that hold the address, innermost first. A function may
// be described inside a namespace, a class or another function, none of which holds its address.
static bool find_scopes(Symbols *symbols, Dwarf_Die *parent, uint64_t address, unsigned depth,
                        Scopes *scopes) {
    const Elfutils *api = symbols->elfutils;
    Dwarf_Die die;
    if (depth > DEEPEST_SCOPE || api->dwarf_child(parent, &die) != 0) return false;
    do {
        int tag = api->dwarf_tag(&die);
        bool holds = api->dwarf_haspc(&die, address) > 0;
        if (!holds && tag == DW_TAG_inlined_subroutine) continue;
        if (!find_scopes(symbols, &die, address, depth + 1, scopes) && !holds) continue;
        if (holds && (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine))
            LIST_PUSH(symbols->arena, scopes, die);
        return true;
    } while (api->dwarf_siblingof(&die, &die) == 0);
    return false;
}

static Dwarf_Word number_of(const Elfutils *api, Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    api->dwarf_formudata(api->dwarf_attr(die, name, &attribute), &value);
    return value;
}

static bool is_stub(const Elfutils *api, Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    const char *name =
        api->dwarf_formstring(api->dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    return name && strstr(name, STUB_MARK);
}

static void find_lines(Symbols *symbols, Dwarf_Die *unit, uint64_t address, FrameFacts *facts) {
    const Elfutils *api = symbols->elfutils;
    Dwarf_Line *row = api->dwarf_getsrc_die(unit, address);
    Dwarf_Files *files;
    int line;
    if (!row || api->dwarf_lineno(row, &line) || api->dwarf_getsrcfiles(unit, &files, NULL)) return;
    Dwarf_Attribute attribute;
    const char *folder = api->dwarf_formstring(api->dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    const char *file = api->dwarf_linesrc(row, NULL, NULL);
    Scopes scopes = {0};
    find_scopes(symbols, unit, address, 0, &scopes);
    for (size_t i = 0; file; i++) {
        Dwarf_Die *scope = i < scopes.count ? &scopes.items[i] : NULL;
        const char *function = scope ? api->dwarf_diename(scope) : NULL;
        if (*file != '/' && folder) file = string_format(symbols->arena, "%s/%s", folder, file);
        LIST_PUSH(symbols->arena, &facts->lines,
                  (HostLine){file, function ? function : "", (unsigned)line,
                             scope && is_stub(api, scope)});
        if (!scope || api->dwarf_tag(scope) != DW_TAG_inlined_subroutine) break;
        file = api->dwarf_filesrc(files, number_of(api, scope, DW_AT_call_file), NULL, NULL);
        line = (int)number_of(api, scope, DW_AT_call_line);
    }
}

const FrameFacts *symbols_describe(Symbols *symbols, Frame frame) {
    ObjectFile *object = open_object(symbols, frame.object);
    void **known =
        table_place(symbols->arena, &object->facts, &frame.address, sizeof frame.address);
    if (*known) return *known;
    FrameFacts *facts = *known = NEW(symbols->arena, FrameFacts);
    facts->symbol = "";
    const Elfutils *api = symbols->elfutils;
    uint64_t call = frame.address - 1;
    if (object->elf) find_symbol(api, object->elf, call, facts);
    // Clang writes no table of the units' ranges.
    Dwarf_Die unit;
    for (Dwarf_CU *next = NULL;
         object->dwarf && !facts->lines.count &&
         api->dwarf_get_units(object->dwarf, next, &next, NULL, NULL, &unit, NULL) == 0;)
        if (unit.addr && api->dwarf_haspc(&unit, call) > 0) find_lines(symbols, &unit, call, facts);
    return facts;
}

const uint8_t *symbols_code(Symbols *symbols, const char *object, uint64_t address, size_t *size) {
    Elf *elf = open_object(symbols, object)->elf;
    const Elfutils *api = symbols->elfutils;
    size_t file_size;
    GElf_Ehdr header;
    bool is_x86 = elf && api->gelf_getehdr(elf, &header) && header.e_machine == EM_X86_64;
    const char *bytes = is_x86 ? api->elf_rawfile(elf, &file_size) : NULL;
    GElf_Phdr segment;
    for (int i = 0; bytes && api->gelf_getphdr(elf, i, &segment); i++) {
        uint64_t offset = address - segment.p_vaddr;
        if (segment.p_type != PT_LOAD || offset >= segment.p_filesz ||
            segment.p_offset > file_size || segment.p_filesz > file_size - segment.p_offset)
            continue;
        *size = segment.p_filesz - offset;
        return (const uint8_t *)bytes + segment.p_offset + offset;
    }
    return NULL;
}
