#include "base/debugger.h"

#include "base/pages.h"
#include "base/system_file.h"

#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool debugger_is_attached(void) {
    static const char FIELD[] = "\nTracerPid:";
    char text[1024], path[64];
    system_file_read("/proc/self/status", text, sizeof text);
    const char *field = strstr(text, FIELD);
    long tracer = field ? strtol(field + sizeof FIELD - 1, NULL, 10) : 0;
    if (!tracer) return false;
    snprintf(path, sizeof path, "/proc/%ld/comm", tracer);
    system_file_read(path, text, sizeof text);
    return strstr(text, "gdb") || strstr(text, "lldb");
}

bool debugger_has_breakpoint_at(const void *code) {
    enum { INT3 = 0xcc };
    return *(const volatile unsigned char *)code == INT3;
}

typedef struct NoteSearch {
    const char *name;
    uint32_t type;
    const void *prefix, *found;
    size_t prefix_size;
} NoteSearch;

static void search_segment(NoteSearch *search, const char *at, size_t size, size_t alignment) {
    for (const char *end = at + size; at + sizeof(ElfW(Nhdr)) <= end && !search->found;) {
        const ElfW(Nhdr) *note = (const void *)at;
        const char *contents = at + round_up(sizeof *note + note->n_namesz, alignment);
        at = contents + round_up(note->n_descsz, alignment);
        if (at <= end && note->n_type == search->type &&
            note->n_namesz == strlen(search->name) + 1 && note->n_descsz >= search->prefix_size &&
            memcmp(note + 1, search->name, note->n_namesz) == 0 &&
            memcmp(contents, search->prefix, search->prefix_size) == 0)
            search->found = contents;
    }
}

static int search_object(struct dl_phdr_info *object, size_t size, void *data) {
    (void)size;
    NoteSearch *search = data;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_NOTE)
            search_segment(search, (const char *)(object->dlpi_addr + segment->p_vaddr),
                           segment->p_memsz, segment->p_align == 8 ? 8 : 4);
    }
    return search->found != NULL;
}

const void *loaded_note_find(const char *name, uint32_t type, const void *prefix,
                             size_t prefix_size) {
    NoteSearch search = {name, type, prefix, NULL, prefix_size};
    dl_iterate_phdr(search_object, &search);
    return search.found;
}
