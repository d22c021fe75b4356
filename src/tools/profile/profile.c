#include "tools/profile/profile.h"

#include "tools/profile/words.h"

#include <string.h>

const CountInfo *count_info(Count count) {
    static const CountInfo INFOS[] = {
#define COUNT(NAME, key, group, heading, explanation) {#key, group, heading, explanation},
#include "tools/profile/counts.def"
    };
    return &INFOS[count];
}

double weigh_counts(const Counts counts) {
    return (double)(counts[COUNT_GLOBAL_SECTORS] + counts[COUNT_SHARED_WAVEFRONTS]) +
           LOCAL_REQUEST_WEIGHT * (double)counts[COUNT_LOCAL_REQUESTS] +
           INSTRUCTION_WEIGHT * (double)counts[COUNT_WARP_INSTRUCTIONS];
}

const char *line_place(Arena *arena, const Line *line) {
    return line->path
               ? string_format(arena, "%s:%u", path_for_display(arena, line->path), line->number)
               : string_format(arena, "PTX line %u", line->number);
}

static const char *line_of_ptx(Arena *arena, ProfiledModule *module, uint32_t number) {
    if (!module->lines.count) {
        char *text = string_copy(arena, module->text);
        for (char *tab = text; (tab = strchr(tab, '\t'));) *tab = ' ';
        module->lines = lines_split(arena, text, strlen(text));
    }
    return lines_at(&module->lines, number);
}

const char *line_text(Profile *profile, const ProfiledKernel *kernel, const Line *line) {
    const char *text = line->path ? source_line(&profile->sources, line->path, line->number)
                                  : line_of_ptx(profile->arena, kernel->module, line->number);
    return text ? text + strspn(text, " \t") : "";
}

FactList kernel_facts(Arena *arena, const ProfiledKernel *kernel) {
    const KernelRecord *record = &kernel->record;
    const uint64_t *counts = kernel->counts;
    const uint32_t *size = record->block_size;
    const char *shape =
        record->has_other_shapes ? "several shapes"
        : size[2] > 1 ? string_format(arena, "%u x %u x %u threads", size[0], size[1], size[2])
        : size[1] > 1 ? string_format(arena, "%u x %u threads", size[0], size[1])
                      : say_several(arena, size[0], "thread", "threads");
    const char *work = string_format(arena, "%s and %s of global memory",
                                     say_several(arena, counts[COUNT_FLOPS], "FLOP", "FLOPs"),
                                     say_bytes(arena, counts[COUNT_GLOBAL_BYTES]));
    if (counts[COUNT_GLOBAL_BYTES]) {
        double intensity = (double)counts[COUNT_FLOPS] / (double)counts[COUNT_GLOBAL_BYTES];
        work = string_format(
            arena, intensity < 100 ? "%s: %.3g FLOPs per byte" : "%s: %.0f FLOPs per byte", work,
            intensity);
    }
    FactList facts = {0};
    LIST_PUSH(arena, &facts,
              (Fact){"Launches",
                     string_format(arena, "%s, with %s of %s%s", say_count(arena, record->launches),
                                   say_several(arena, record->blocks, "block", "blocks"), shape,
                                   record->launches > 1 ? " in all" : "")});
    LIST_PUSH(arena, &facts, (Fact){"Work", work});
    LIST_PUSH(
        arena, &facts,
        (Fact){"Copies", string_format(arena, "%s to the device before it, %s to the host after it",
                                       say_bytes(arena, record->copied[TO_DEVICE]),
                                       say_bytes(arena, record->copied[TO_HOST]))});
    return facts;
}
