// The viewer's page, with the counts as its heat.
#include "tools/profile/reports.h"
#include "tools/view/heat.h"

static HeatColumn column_for(Arena *arena, Count count) {
    const CountInfo *info = count_info(count);
    const char *name = !info->heading ? info->group
                       : *info->group ? string_format(arena, "%s %s", info->group, info->heading)
                                      : info->heading;
    return (HeatColumn){name, info->explanation};
}

static const HeatAccess *picture_of(Arena *arena, const MemoryUse *use) {
    if (!use || !use->totals.sample.mask) return NULL;
    const WarpAccess *sample = &use->totals.sample;
    HeatAccess *access = NEW(arena, HeatAccess);
    *access = (HeatAccess){use->form.kind == SITE_SHARED ? PTX_SHARED : PTX_GLOBAL, use->form.size,
                           .mask = sample->mask};
    // Only the low half of each address is known, so they are compared by their distances.
    uint32_t first = sample->base + sample->offsets[__builtin_ctz(sample->mask)], lowest = first;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t address = sample->base + sample->offsets[lane];
        if (sample->mask >> lane & 1 && (int32_t)(address - first) < (int32_t)(lowest - first))
            lowest = address;
    }
    lowest -= lowest % (BANK_COUNT * BANK_WIDTH);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        if (sample->mask >> lane & 1)
            access->offsets[lane] = sample->base + sample->offsets[lane] - lowest;
    return access;
}

// A function that is called from several lines has an Instruction for each.
static void add_instructions(Arena *arena, HeatKernel *heat, const ProfiledKernel *kernel) {
    Table by_line = {0};
    LIST_EACH (at, &kernel->instructions) {
        uint32_t line = (*at)->ptx->line;
        void **place = table_place(arena, &by_line, &line, sizeof line);
        if (!*place) {
            *place = NEW(arena, Counts);
            LIST_PUSH(arena, &heat->instructions, (HeatInstruction){line, *place});
        }
        for (Count count = 0; count < COUNT_KINDS; count++)
            ((uint64_t *)*place)[count] += (*at)->counts[count];
    }
}

static HeatKernel heat_of(Arena *arena, const ProfiledKernel *kernel, const AdviceList *list) {
    HeatKernel heat = {kernel->function->name, kernel->module->text,
                       .facts = kernel_facts(arena, kernel)};
    add_instructions(arena, &heat, kernel);
    LIST_EACH (line, &kernel->lines)
        if ((*line)->path)
            LIST_PUSH(arena, &heat.lines,
                      (HeatLine){(*line)->path, (*line)->number, (*line)->counts});
    LIST_EACH (advice, list) {
        if (advice->kernel && advice->kernel != kernel) continue;
        const Line *line = advice_line(advice);
        bool has_source = line && line->path;
        LIST_PUSH(arena, &heat.advice,
                  (HeatAdvice){has_source ? line->path : NULL, has_source ? line->number : 0,
                               advice->instruction ? advice->instruction->ptx->line : 0,
                               advice->problem, advice->remedy, picture_of(arena, advice->use)});
    }
    return heat;
}

// Several modules may hold a copy of one template, of which only one is used.
static void add_idle_kernels(const Profile *profile, Heat *heat) {
    Table names = {0};
    LIST_EACH (kernel, &heat->kernels) table_set_string(profile->arena, &names, kernel->name, heat);
    LIST_EACH (module, &profile->modules) {
        LIST_EACH (at, &(*module)->ptx->functions) {
            const PtxFunction *function = *at;
            if (!function->is_entry || !function->body || !function->body->instructions.count ||
                function->body->instructions.items[0].is_library ||
                (*module)->threads[function->index] || table_find_string(&names, function->name))
                continue;
            table_set_string(profile->arena, &names, function->name, heat);
            LIST_PUSH(profile->arena, &heat->kernels,
                      (HeatKernel){function->name, .ptx = (*module)->text});
        }
    }
}

bool write_page(Profile *profile, const AdviceList *advice, const char *title, const char *path,
                Error *error) {
    Arena *arena = profile->arena;
    Heat heat = {.title = title};
    for (Count count = 0; count < COUNT_KINDS; count++)
        LIST_PUSH(arena, &heat.columns, column_for(arena, count));
    // The page opens on its first kernel, which should be the one that the report leads with.
    const ProfiledKernel *worst = advice->count ? advice->items[0].kernel : NULL;
    if (worst) LIST_PUSH(arena, &heat.kernels, heat_of(arena, worst, advice));
    LIST_EACH (kernel, &profile->kernels)
        if (*kernel != worst) LIST_PUSH(arena, &heat.kernels, heat_of(arena, *kernel, advice));
    add_idle_kernels(profile, &heat);
    return heat_write_page(arena, &heat, path, error);
}
