#include "base/program.h"

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>

// The executable is the first object visited, so this always stops the walk.
static int search_first_object(struct dl_phdr_info *object, size_t size, void *address) {
    (void)size;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t offset = (uintptr_t)address - object->dlpi_addr - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && offset < segment->p_memsz) return 1;
    }
    return -1;
}

bool address_is_in_program(const void *address) {
    return dl_iterate_phdr(search_first_object, (void *)address) > 0;
}

const char *library_holding(const void *address) {
    Dl_info place;
    return dladdr(address, &place) ? place.dli_fname : NULL;
}
