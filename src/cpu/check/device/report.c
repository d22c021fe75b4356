#include "cpu/check/device/report.h"

#include "base/table.h"
#include "base/text.h"
#include "cpu/check/ledger.h"

#include <ctype.h>
#include <pthread.h>

static struct {
    pthread_mutex_t lock;
    Arena arena;
    Table by_key;
} groups;

Actor actor_of(const Episode *episode, uint64_t block, uint32_t thread, uint32_t site) {
    const CheckKernel *kernel = episode->kernel;
    Actor actor = {.operation = episode->operation};
    if (!kernel) return actor;
    const CheckSite *place = &check_sites(kernel)[site];
    actor.kernel = check_name(kernel, kernel->name);
    actor.file = check_name(kernel, place->file);
    actor.line = place->line;
    actor.ptx_line = place->ptx_line;
    actor.has_block = actor.has_thread = true;
    for (int axis = 0; axis < 3; axis++) {
        actor.block[axis] = block % episode->grid_size[axis];
        actor.thread[axis] = thread % episode->block_size[axis];
        block /= episode->grid_size[axis];
        thread /= episode->block_size[axis];
    }
    return actor;
}

const char *access_noun(const CheckSite *site) {
    if (!(site->flags & SITE_WRITES)) return "read";
    return site->flags & SITE_READS ? "atomic update" : "write";
}

const CheckVariable *shared_variable_at(const CheckKernel *kernel, uint32_t offset) {
    for (uint32_t i = 0; i < kernel->variable_count; i++) {
        const CheckVariable *variable = &check_variables(kernel)[i];
        if (offset >= variable->offset &&
            (!variable->size || offset - variable->offset < variable->size))
            return variable;
    }
    return NULL;
}

// A mangled variable ends with its own name, behind that name's length, which in a function's
// variable follows an E. After it may come the E that closes a scope, or the number that tells two
// locals apart. The first such name counts, since one like `tile1d` ends with another.
static int find_own_name(const char **name) {
    const char *mangled = *name;
    bool is_local = string_starts_with(mangled, "_ZZ");
    for (const char *at = mangled; string_starts_with(mangled, "_Z") && *at; at++) {
        if (!isdigit((unsigned char)*at) || (is_local && at[-1] != 'E')) continue;
        char *rest;
        size_t length = strtoul(at, &rest, 10);
        if (!length || length > strlen(rest) ||
            rest[length + strspn(rest + length, "E_0123456789")])
            continue;
        *name = rest;
        return (int)length;
    }
    return (int)strlen(mangled);
}

void describe_variable(const CheckKernel *kernel, const CheckVariable *variable,
                       char text[PHRASE_SIZE]) {
    const char *name = variable ? check_name(kernel, variable->name) : NULL;
    int length = name ? find_own_name(&name) : 0;
    if (name)
        snprintf(text, PHRASE_SIZE, "the %sshared variable '%.*s'",
                 variable->size ? "" : "dynamic ", MINIMUM(length, PHRASE_SIZE / 4), name);
    else
        snprintf(text, PHRASE_SIZE, "shared memory");
}

void describe_place(const CheckKernel *kernel, const Tracked *allocation, uint64_t address,
                    char text[PHRASE_SIZE]) {
    if (allocation) {
        snprintf(text, PHRASE_SIZE, "byte %zu of %s", (size_t)(address - allocation->start),
                 ledger_kind_name(allocation->kind));
        return;
    }
    const CheckVariable *variable = shared_variable_at(kernel, address);
    char name[PHRASE_SIZE];
    describe_variable(kernel, variable, name);
    snprintf(text, PHRASE_SIZE, "byte %zu of %.200s",
             (size_t)address - (variable ? variable->offset : 0), name);
}

uint64_t key_of_pair(const void *first, uint64_t second) {
    Digest digest = {0};
    digest_add(&digest, (const void *)&first, sizeof first);
    digest_add(&digest, &second, sizeof second);
    uint64_t key;
    memcpy(&key, &digest, sizeof key);
    return key;
}

uint64_t key_of_line(const Actor *actor) {
    return actor->file ? key_of_pair(actor->file, actor->line) : 0;
}

uint64_t group_by(const uint64_t *keys, size_t count) {
    pthread_mutex_lock(&groups.lock);
    void *group = NULL;
    for (size_t i = 0; !group && i < count; i++)
        if (keys[i]) group = table_find(&groups.by_key, &keys[i], sizeof *keys);
    if (!group) group = NEW(&groups.arena, char);
    for (size_t i = 0; i < count; i++)
        if (keys[i]) *table_place(&groups.arena, &groups.by_key, &keys[i], sizeof *keys) = group;
    pthread_mutex_unlock(&groups.lock);
    return (uintptr_t)group;
}
