#include "compiler/object.h"

#include "base/file.h"

#include <ar.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

#define THIN_MAGIC "!<thin>\n"

static Bytes slice(Bytes bytes, uint64_t offset, uint64_t size) {
    if (offset > bytes.size || size > bytes.size - offset) return (Bytes){"", 0};
    return (Bytes){bytes.start + offset, size};
}

// An archive aligns its members to two bytes only, so structures are copied out. One that lies
// outside the file reads as zero.
static void read_at(Bytes bytes, uint64_t offset, void *value, size_t size) {
    Bytes found = slice(bytes, offset, size);
    memset(value, 0, size);
    memcpy(value, found.start, found.size);
}

static const char *string_at(Bytes table, uint64_t offset) {
    bool is_ended = offset < table.size && memchr(table.start + offset, '\0', table.size - offset);
    return is_ended ? table.start + offset : "";
}

static Elf64_Ehdr file_header(Bytes object) {
    Elf64_Ehdr header;
    read_at(object, 0, &header, sizeof header);
    return header;
}

static uint64_t section_place(Bytes object, uint64_t index) {
    return file_header(object).e_shoff + index * sizeof(Elf64_Shdr);
}

static Elf64_Shdr section_header(Bytes object, uint64_t index) {
    Elf64_Shdr header;
    read_at(object, section_place(object, index), &header, sizeof header);
    return header;
}

static Bytes section_bytes(Bytes object, uint64_t index) {
    Elf64_Shdr header = section_header(object, index);
    return slice(object, header.sh_offset, header.sh_size);
}

// Returns 0 if there is none. Numbers too large for the file's header are in section 0's.
static uint64_t find_section(Bytes object, const char *name) {
    Elf64_Ehdr file = file_header(object);
    Elf64_Shdr first = section_header(object, 0);
    uint64_t count = file.e_shnum ? file.e_shnum : first.sh_size;
    Bytes names =
        section_bytes(object, file.e_shstrndx == SHN_XINDEX ? first.sh_link : file.e_shstrndx);
    for (uint64_t i = 1; i < count && i < object.size / sizeof first; i++)
        if (string_equals(string_at(names, section_header(object, i).sh_name), name)) return i;
    return 0;
}

bool object_is_relocatable(Bytes file) {
    Elf64_Ehdr header = file_header(file);
    return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ident[EI_CLASS] == ELFCLASS64 &&
           header.e_type == ET_REL;
}

Bytes object_section(Bytes object, const char *name) {
    uint64_t index = find_section(object, name);
    return index ? section_bytes(object, index) : (Bytes){"", 0};
}

// The new contents go at the file's end, so nothing else moves.
bool object_replace_section(Arena *arena, Bytes *object, const char *name, Bytes contents,
                            Error *error) {
    uint64_t index = object_is_relocatable(*object) ? find_section(*object, name) : 0;
    if (!index) return error_set(error, "the host object has no section %s", name);
    Elf64_Shdr header = section_header(*object, index);
    header.sh_offset = object->size;
    header.sh_size = contents.size;
    char *bytes = NEW_ARRAY(arena, char, object->size + contents.size);
    memcpy(bytes, object->start, object->size);
    memcpy(bytes + object->size, contents.start, contents.size);
    memcpy(bytes + section_place(*object, index), &header, sizeof header);
    *object = (Bytes){bytes, object->size + contents.size};
    return true;
}

void object_symbols(Arena *arena, Bytes object, StringList *defined, StringList *undefined) {
    uint64_t index = find_section(object, ".symtab");
    if (!index) return;
    Bytes symbols = section_bytes(object, index);
    Bytes names = section_bytes(object, section_header(object, index).sh_link);
    for (uint64_t offset = 0; offset < symbols.size; offset += sizeof(Elf64_Sym)) {
        Elf64_Sym symbol;
        read_at(symbols, offset, &symbol, sizeof symbol);
        unsigned binding = ELF64_ST_BIND(symbol.st_info);
        if (symbol.st_shndx == SHN_UNDEF ? binding == STB_GLOBAL : binding != STB_LOCAL)
            LIST_PUSH(arena, symbol.st_shndx == SHN_UNDEF ? undefined : defined,
                      string_at(names, symbol.st_name));
    }
}

static Bytes read_thin_member(Arena *arena, const char *archive, Bytes names, uint64_t offset) {
    Bytes rest = slice(names, offset, names.size - offset), member = {"", 0};
    const char *end = memmem(rest.start, rest.size, "/\n", 2);
    if (!end) return member;
    const char *path = string_slice(arena, rest.start, (size_t)(end - rest.start));
    if (*path != '/') path = string_format(arena, "%s/%s", path_folder(arena, archive), path);
    Error unused; // The host linker will say what is missing.
    member.start = file_read(arena, path, &member.size, &unused);
    return member.start ? member : (Bytes){"", 0};
}

static uint64_t read_decimal(Arena *arena, const char *field, size_t width) {
    return strtoull(string_slice(arena, field, width), NULL, 10);
}

BytesList archive_members(Arena *arena, Bytes file, const char *path) {
    BytesList members = {0};
    bool is_thin = string_starts_with(file.start, THIN_MAGIC);
    if (!is_thin && !string_starts_with(file.start, ARMAG)) return members;
    Bytes long_names = {"", 0};
    for (uint64_t offset = SARMAG; offset + sizeof(struct ar_hdr) <= file.size;) {
        struct ar_hdr header;
        read_at(file, offset, &header, sizeof header);
        offset += sizeof header;
        uint64_t size = read_decimal(arena, header.ar_size, sizeof header.ar_size);
        bool is_table =
            header.ar_name[0] == '/' && (header.ar_name[1] < '0' || header.ar_name[1] > '9');
        if (is_thin && !is_table) {
            uint64_t name = read_decimal(arena, header.ar_name + 1, sizeof header.ar_name - 1);
            LIST_PUSH(arena, &members, read_thin_member(arena, path, long_names, name));
            continue;
        }
        if (size > file.size) break;
        if (!is_table) LIST_PUSH(arena, &members, slice(file, offset, size));
        if (is_table && header.ar_name[1] == '/') long_names = slice(file, offset, size);
        offset += size + size % 2;
    }
    return members;
}
