// From the driver's records, which abi/profile.h describes, to a Profile.
#include "base/file.h"
#include "cpu/profile/cost.h"
#include "tools/common/demangle.h"
#include "tools/profile/flops.h"
#include "tools/profile/profile.h"

#include <stdlib.h>
#include <string.h>

typedef struct Reader {
    Arena *arena;
    Profile *profile;
    Table modules, kernels; // by the file's name, and by function

    // Of the record being read.
    const KernelRecord *record;
    ProfiledKernel *kernel;
} Reader;

static Line *find_line(Reader *reader, const PtxInstruction *instruction, const ProfileSite *site) {
    ProfiledKernel *kernel = reader->kernel;
    bool is_own = !site->call_line || (instruction->source_line && !instruction->is_library);
    uint32_t number = is_own ? instruction->source_line : site->call_line;
    const PtxSourceFile *file =
        number ? ptx_find_file(kernel->module->ptx,
                               is_own ? instruction->source_file : site->call_file)
               : NULL;
    if (!file) number = instruction->line;
    uintptr_t key[] = {(uintptr_t)file, number};
    void **place = table_place(reader->arena, &kernel->lines_by_place, key, sizeof key);
    if (*place) return *place;
    Line *line = *place = NEW(reader->arena, Line);
    *line = (Line){file ? file->path : NULL, number, .is_library = file && file->is_library};
    LIST_PUSH(reader->arena, &kernel->lines, line);
    return line;
}

static Instruction *find_instruction(Reader *reader, const ProfileSite *site, uint32_t position) {
    ProfiledKernel *kernel = reader->kernel;
    const PtxFunction *function = kernel->module->ptx->functions.items[site->function];
    const PtxInstruction *ptx = &function->body->instructions.items[position];
    Line *line = find_line(reader, ptx, site);
    uintptr_t key[] = {(uintptr_t)ptx, (uintptr_t)line};
    void **place = table_place(reader->arena, &kernel->instructions_by_place, key, sizeof key);
    if (*place) return *place;
    Instruction *instruction = *place = NEW(reader->arena, Instruction);
    *instruction = (Instruction){function, ptx, .line = line};
    LIST_PUSH(reader->arena, &kernel->instructions, instruction);
    return instruction;
}

static void *counter_of(const Reader *reader, const ProfileSite *site, uint64_t worker) {
    const KernelRecord *record = reader->record;
    return (char *)record + record->counters_offset + worker * record->set_size + site->counter;
}

typedef struct Runs {
    uint64_t warps, lanes;
} Runs;

static Runs read_tally(const Reader *reader, const ProfileSite *site) {
    Runs runs = {0};
    for (uint64_t worker = 0; worker < reader->record->set_count; worker++) {
        const Tally *tally = counter_of(reader, site, worker);
        runs.warps += tally->warps;
        runs.lanes += WARP_SIZE * tally->warps - tally->idle_lanes;
    }
    return runs;
}

// What only the lanes do that pass the guard.
static void count_work(Instruction *instruction, Runs runs) {
    const PtxMnemonic *mnemonic = instruction->ptx->mnemonic;
    instruction->counts[COUNT_FLOPS] += runs.lanes * flops_of(mnemonic);
    if (mnemonic->opcode == PTX_BAR || mnemonic->opcode == PTX_BARRIER)
        instruction->counts[COUNT_BARRIERS] += runs.warps;
}

static void read_stretch(Reader *reader, const ProfileSite *site, Runs runs) {
    uint64_t **threads = &reader->kernel->module->threads[site->function];
    for (uint32_t i = site->position; i < site->position + site->length; i++) {
        Instruction *instruction = find_instruction(reader, site, i);
        instruction->counts[COUNT_WARP_INSTRUCTIONS] += runs.warps;
        instruction->counts[COUNT_ACTIVE_LANES] += runs.lanes;
        if (!instruction->ptx->guard) count_work(instruction, runs);
        if (!*threads)
            *threads =
                NEW_ARRAY(reader->arena, uint64_t, instruction->function->body->instructions.count);
        (*threads)[i] += runs.lanes;
    }
}

static void read_splits(const Reader *reader, const ProfileSite *site, Instruction *instruction) {
    Splits *sum = &instruction->splits;
    for (uint64_t worker = 0; worker < reader->record->set_count; worker++) {
        const Splits *splits = counter_of(reader, site, worker);
        *sum = (Splits){sum->count + splits->count, sum->lanes + splits->lanes,
                        sum->taken_lanes + splits->taken_lanes, sum->ragged + splits->ragged};
    }
    instruction->counts[COUNT_DIVERGENT_BRANCHES] = sum->count;
}

static void add_totals(AccessTotals *sum, const AccessTotals *part) {
    sum->requests += part->requests;
    sum->lanes += part->lanes;
    sum->cost += part->cost;
    sum->least += part->least;
    sum->excess += part->excess;
    sum->turns += part->turns;
    sum->starts |= part->starts;
    sum->strides |= part->strides;
    if (sum->sample.mask && sum->sample_weight >= part->sample_weight) return;
    sum->sample_weight = part->sample_weight;
    sum->sample = part->sample;
}

static void read_probe(const Reader *reader, const ProfileSite *site, Instruction *instruction) {
    AccessTotals sum = {0};
    for (uint64_t worker = 0; worker < reader->record->set_count; worker++) {
        Probe *probe = counter_of(reader, site, worker);
        probe_settle(probe, site->form);
        add_totals(&sum, &probe->totals);
    }
    MemoryUse *use = &instruction->memory[site->form.kind - SITE_GLOBAL];
    use->form = site->form;
    add_totals(&use->totals, &sum);
    uint64_t *counts = instruction->counts;
    bool is_shared = site->form.kind == SITE_SHARED;
    counts[is_shared ? COUNT_SHARED_REQUESTS : COUNT_GLOBAL_REQUESTS] += sum.requests;
    counts[is_shared ? COUNT_SHARED_WAVEFRONTS : COUNT_GLOBAL_SECTORS] += sum.cost;
    counts[is_shared ? COUNT_BANK_CONFLICTS : COUNT_EXCESS_SECTORS] += sum.excess;
    if (!is_shared) counts[COUNT_GLOBAL_BYTES] += sum.lanes * site->form.size;
    if (is_atomic(site->form)) counts[COUNT_ATOMICS] += sum.lanes;
}

static void read_sites(Reader *reader) {
    const ProfileSite *sites = (const ProfileSite *)(reader->record + 1);
    Runs runs = {0};
    for (const ProfileSite *site = sites; site < sites + reader->record->site_count; site++) {
        Instruction *instruction = find_instruction(reader, site, site->position);
        switch (site->form.kind) {
        case SITE_STRETCH: read_stretch(reader, site, runs = read_tally(reader, site)); break;
        case SITE_GUARD: count_work(instruction, read_tally(reader, site)); break;
        case SITE_LOCAL:
            instruction->counts[COUNT_LOCAL_REQUESTS] += read_tally(reader, site).warps;
            break;
        case SITE_BRANCH:
            instruction->counts[COUNT_BRANCHES] += runs.warps;
            read_splits(reader, site, instruction);
            break;
        default: read_probe(reader, site, instruction);
        }
    }
}

static const PtxBody *body_at(const PtxModule *module, uint32_t function) {
    return function < module->functions.count ? module->functions.items[function]->body : NULL;
}

// The record lay in the memory of a program that may have written anywhere.
static bool is_intact(const KernelRecord *record, size_t size, const PtxModule *module) {
    uint64_t counters_size;
    if (record->site_count > size || record->counters_offset > size || !record->set_count ||
        record->set_count > size ||
        __builtin_mul_overflow(record->set_count, record->set_size, &counters_size) ||
        record->counters_offset < sizeof *record + record->site_count * sizeof(ProfileSite) ||
        counters_size != size - record->counters_offset ||
        (record->counters_offset | record->set_size) % sizeof(uint64_t) ||
        !body_at(module, record->function))
        return false;
    const ProfileSite *sites = (const ProfileSite *)(record + 1);
    for (const ProfileSite *site = sites; site < sites + record->site_count; site++) {
        const PtxBody *body = body_at(module, site->function);
        if (!body || site->form.kind > SITE_SHARED || site->counter % sizeof(uint64_t) ||
            (uint64_t)site->position + (site->length ? site->length : 1) >
                body->instructions.count ||
            site->counter + counter_size(site->form.kind) > record->set_size ||
            (site->form.kind >= SITE_GLOBAL &&
             (__builtin_popcount(site->form.size) != 1 || site->form.size > SECTOR_SIZE)))
            return false;
    }
    return true;
}

static void add_launches(KernelRecord *sum, const KernelRecord *part) {
    if (!sum->launches) {
        *sum = *part;
        return;
    }
    sum->launches += part->launches;
    sum->blocks += part->blocks;
    sum->threads += part->threads;
    sum->warps += part->warps;
    for (Direction way = 0; way < DIRECTION_COUNT; way++) sum->copied[way] += part->copied[way];
    sum->has_other_shapes |= part->has_other_shapes ||
                             memcmp(sum->block_size, part->block_size, sizeof sum->block_size) != 0;
    if (part->first_launch < sum->first_launch) sum->first_launch = part->first_launch;
}

static ProfiledKernel *find_kernel(Reader *reader, ProfiledModule *module, uint32_t index) {
    const PtxFunction *function = module->ptx->functions.items[index];
    uintptr_t key = (uintptr_t)function;
    void **place = table_place(reader->arena, &reader->kernels, &key, sizeof key);
    if (*place) return *place;
    ProfiledKernel *kernel = *place = NEW(reader->arena, ProfiledKernel);
    *kernel =
        (ProfiledKernel){module, function, .name = demangle_briefly(reader->arena, function->name)};
    LIST_PUSH(reader->arena, &reader->profile->kernels, kernel);
    return kernel;
}

static bool read_kernel(Reader *reader, Arena *scratch, const char *path, Error *error) {
    size_t size;
    const KernelRecord *record = (const KernelRecord *)file_read(scratch, path, &size, error);
    if (!record) return false;
    if (size < sizeof *record || !record->launches) return true;
    ProfiledModule *module = table_find_string(
        &reader->modules,
        string_format(scratch, "%.*s.ptx", (int)sizeof record->module, record->module));
    if (!module || !is_intact(record, size, module->ptx))
        return error_set(error, "the counts are damaged; did the program write out of bounds? "
                                "`heddle check` finds that");
    reader->record = record;
    reader->kernel = find_kernel(reader, module, record->function);
    add_launches(&reader->kernel->record, record);
    reader->profile->launches += record->launches;
    read_sites(reader);
    return true;
}

static bool read_process(Reader *reader, Arena *scratch, const char *path, Error *error) {
    size_t size;
    const ProcessRecord *record = (const ProcessRecord *)file_read(scratch, path, &size, error);
    if (!record || size != sizeof *record) return record;
    ProcessRecord *sum = &reader->profile->copies;
    for (Direction way = 0; way < DIRECTION_COUNT; way++) {
        sum->copies[way] += record->copies[way];
        sum->bytes[way] += record->bytes[way];
    }
    sum->small_copies += record->small_copies;
    return true;
}

static bool read_module(Reader *reader, Arena *scratch, const char *path, Error *error) {
    (void)scratch;
    const char *text = file_read(reader->arena, path, NULL, error);
    ProfiledModule *module = text ? profile_add_module(reader->profile, text, error) : NULL;
    table_set_string(reader->arena, &reader->modules, path_name(path), module);
    return module;
}

ProfiledModule *profile_add_module(Profile *profile, const char *text, Error *error) {
    LIST_EACH (module, &profile->modules)
        if (string_equals((*module)->text, text)) return *module;
    Arena *arena = profile->arena;
    const PtxModule *ptx = ptx_parse(arena, "PTX", text, strlen(text), error);
    if (!ptx) return NULL;
    ProfiledModule *module = NEW(arena, ProfiledModule);
    *module =
        (ProfiledModule){text, ptx, .threads = NEW_ARRAY(arena, uint64_t *, ptx->functions.count)};
    LIST_PUSH(arena, &profile->modules, module);
    return module;
}

static int compare_lines(const void *left, const void *right) {
    const Line *a = *(const Line *const *)left, *b = *(const Line *const *)right;
    if (a->is_library != b->is_library) return a->is_library - b->is_library;
    int order = strcmp(a->path ? a->path : "", b->path ? b->path : "");
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

static int compare_kernels(const void *left, const void *right) {
    const ProfiledKernel *a = *(const ProfiledKernel *const *)left;
    const ProfiledKernel *b = *(const ProfiledKernel *const *)right;
    double more = weigh_counts(b->counts) - weigh_counts(a->counts);
    if (more != 0) return more > 0 ? 1 : -1;
    uint64_t first = a->record.first_launch, second = b->record.first_launch;
    return (first > second) - (first < second);
}

static void add_up(ProfiledKernel *kernel) {
    LIST_EACH (instruction, &kernel->instructions) {
        for (Count count = 0; count < COUNT_KINDS; count++) {
            (*instruction)->line->counts[count] += (*instruction)->counts[count];
            kernel->counts[count] += (*instruction)->counts[count];
        }
    }
    if (kernel->lines.count)
        qsort((void *)kernel->lines.items, kernel->lines.count, sizeof(Line *), compare_lines);
}

// Overloads, and templates whose arguments were left out, get their whole names.
static void tell_names_apart(Profile *profile) {
    Table first_named = {0};
    LIST_EACH (kernel, &profile->kernels) {
        const char *name = (*kernel)->name;
        void **place = table_place(profile->arena, &first_named, name, strlen(name));
        ProfiledKernel *other = *place;
        if (!other) *place = *kernel;
        if (!other || string_equals(other->function->name, (*kernel)->function->name)) continue;
        other->name = demangle(profile->arena, other->function->name);
        (*kernel)->name = demangle(profile->arena, (*kernel)->function->name);
    }
}

bool profile_read(Arena *arena, const char *folder, Profile *profile, Error *error) {
    static const struct {
        const char *pattern;
        bool (*read)(Reader *reader, Arena *scratch, const char *path, Error *error);
    } FILES[] = {{"*.ptx", read_module}, {"kernel-*", read_kernel}, {"process-*", read_process}};
    *profile = (Profile){arena, .sources.arena = arena};
    Reader reader = {arena, .profile = profile};
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        StringList paths = folder_list(arena, folder, FILES[i].pattern);
        LIST_EACH (path, &paths) {
            Arena scratch = {0};
            bool is_read = FILES[i].read(&reader, &scratch, *path, error);
            arena_free(&scratch);
            if (!is_read) return false;
        }
    }
    LIST_EACH (kernel, &profile->kernels) add_up(*kernel);
    if (profile->kernels.count)
        qsort((void *)profile->kernels.items, profile->kernels.count, sizeof(ProfiledKernel *),
              compare_kernels);
    tell_names_apart(profile);
    return true;
}
