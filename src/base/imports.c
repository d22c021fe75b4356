// An ELF object calls an imported function through a slot, which a relocation names.
#include "base/imports.h"

#include "base/pages.h"
#include "base/program.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#if defined __x86_64__
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT };
#else
enum { CALL_SLOT = R_AARCH64_JUMP_SLOT, ADDRESS_SLOT = R_AARCH64_GLOB_DAT };
#endif

typedef struct Change {
    const Redirection *redirections;
    size_t count;
    bool has_sanitizer; // which stands in for the C library, under names without versions
    unsigned long long load_count; // when all objects were known to be relocated
} Change;

typedef struct Object {
    uintptr_t bias;
    const ElfW(Dyn) * dynamic;
    uintptr_t sealed_start, sealed_end; // the pages that the loader has made read-only
} Object;

static uintptr_t dynamic_value(const Object *object, ElfW(Sxword) tag) {
    for (const ElfW(Dyn) *entry = object->dynamic; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
}

// The loader has added the bias, unless the section is read-only.
static const void *dynamic_address(const Object *object, ElfW(Sxword) tag) {
    uintptr_t address = dynamic_value(object, tag);
    return (const void *)(address && address < object->bias ? address + object->bias : address);
}

static void fill_slot(const Object *object, uintptr_t slot, void (*function)(void)) {
    void *page = (void *)round_down(slot, page_size());
    bool is_sealed = slot >= object->sealed_start && slot < object->sealed_end;
    if (is_sealed && !pages_protect(page, page_size(), PAGES_READ_WRITE)) return;
    __atomic_store_n((uintptr_t *)slot, (uintptr_t)function, __ATOMIC_RELAXED);
    if (is_sealed) pages_protect(page, page_size(), PAGES_READ);
}

static void change_slots(const Change *change, const Object *object, ElfW(Sxword) table_tag,
                         ElfW(Sxword) size_tag) {
    const ElfW(Rela) *table = dynamic_address(object, table_tag);
    const ElfW(Sym) *symbols = dynamic_address(object, DT_SYMTAB);
    const ElfW(Half) *versions = dynamic_address(object, DT_VERSYM);
    const char *names = dynamic_address(object, DT_STRTAB);
    size_t count = table && versions ? dynamic_value(object, size_tag) / sizeof *table : 0;
    for (size_t i = 0; i < count; i++) {
        size_t type = ELF64_R_TYPE(table[i].r_info), index = ELF64_R_SYM(table[i].r_info);
        // A name without a version is not the C library's. One with a value is the object's own,
        // or the address by which all objects know the function.
        if ((type != CALL_SLOT && type != ADDRESS_SLOT) ||
            (versions[index] <= VER_NDX_GLOBAL && !change->has_sanitizer) ||
            symbols[index].st_value)
            continue;
        for (size_t j = 0; j < change->count; j++)
            if (strcmp(names + symbols[index].st_name, change->redirections[j].name) == 0)
                fill_slot(object, object->bias + table[i].r_offset,
                          change->redirections[j].replacement);
    }
}

// Returns nonzero if another object has been loaded meanwhile.
static int change_object(struct dl_phdr_info *loaded, size_t size, void *data) {
    (void)size;
    const Change *change = data;
    if (loaded->dlpi_adds != change->load_count) return 1;
    Object object = {.bias = loaded->dlpi_addr};
    for (size_t i = 0; i < loaded->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &loaded->dlpi_phdr[i];
        uintptr_t start = object.bias + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && (uintptr_t)change_object - start < segment->p_memsz)
            return 0;
        if (segment->p_type == PT_DYNAMIC) object.dynamic = (const void *)start;
        if (segment->p_type != PT_GNU_RELRO) continue;
        object.sealed_start = round_down(start, page_size());
        object.sealed_end = round_down(start + segment->p_memsz, page_size());
    }
    if (!object.dynamic) return 0;
    change_slots(change, &object, DT_JMPREL, DT_PLTRELSZ);
    change_slots(change, &object, DT_RELA, DT_RELASZ);
    return 0;
}

static int count_loads(struct dl_phdr_info *loaded, size_t size, void *change) {
    (void)size;
    ((Change *)change)->load_count = loaded->dlpi_adds;
    return 1;
}

void imports_redirect(const Redirection *redirections, size_t count) {
    Change change = {redirections, .count = count,
                     .has_sanitizer = dlsym(RTLD_DEFAULT, "__interceptor_read") != NULL};
    do {
        dl_iterate_phdr(count_loads, &change);
        // An object is listed before it is relocated. This returns only once that is done.
        library_holding(redirections);
    } while (dl_iterate_phdr(change_object, &change));
}
