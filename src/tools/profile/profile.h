// What a program's kernels did, added up over workers, launches and processes.
#ifndef HEDDLE_TOOLS_PROFILE_PROFILE_H
#define HEDDLE_TOOLS_PROFILE_PROFILE_H

#include "abi/profile.h"
#include "ptx/code.h"
#include "tools/common/fact.h"
#include "tools/common/sources.h"

typedef enum Count {
#define COUNT(NAME, ...) COUNT_##NAME,
#include "tools/profile/counts.def"
    COUNT_KINDS
} Count;

typedef struct CountInfo {
    const char *key, *group, *heading, *explanation;
} CountInfo;

const CountInfo *count_info(Count count);

typedef uint64_t Counts[COUNT_KINDS];

// Roughly what the counts cost together, in units of a sector. It only serves to rank them.
double weigh_counts(const Counts counts);

// An instruction takes about a quarter of a sector's time, and local memory moves whole warps'
// words.
static const double INSTRUCTION_WEIGHT = 0.25, LOCAL_REQUEST_WEIGHT = 4;

typedef struct ProfiledModule {
    const char *text;
    const PtxModule *ptx;
    uint64_t **threads; // that ran each instruction, by function and position; NULL for none
    StringList lines;   // of the text, once one is asked for
} ProfiledModule;

// A line of source within one kernel. Where the PTX has no lines, its own stand in for them.
typedef struct Line {
    const char *path; // NULL for a line of PTX
    uint32_t number;
    bool is_library;
    Counts counts;
} Line;

typedef struct MemoryUse {
    AccessForm form;
    AccessTotals totals;
} MemoryUse;

typedef struct Instruction {
    const PtxFunction *function;
    const PtxInstruction *ptx;
    Line *line;
    Counts counts;
    Splits splits;
    MemoryUse memory[2]; // by its SiteKind, from SITE_GLOBAL
} Instruction;

typedef struct ProfiledKernel {
    ProfiledModule *module;
    const PtxFunction *function;
    const char *name; // brief, unless that is another kernel's too
    KernelRecord record;
    Counts counts;
    LIST(Instruction *) instructions; // with those of the functions that it calls
    LIST(Line *) lines;               // in the order of the source
    Table instructions_by_place, lines_by_place;
} ProfiledKernel;

typedef struct Profile {
    Arena *arena;
    SourceFiles sources;
    LIST(ProfiledModule *) modules;
    LIST(ProfiledKernel *) kernels; // those that were launched, the costliest first
    ProcessRecord copies;
    uint64_t launches;
} Profile;

// Reads what the driver has left in the folder.
bool profile_read(Arena *arena, const char *folder, Profile *profile, Error *error);
// Returns the one with this text, which is added if it is new; NULL if it is not well formed.
ProfiledModule *profile_add_module(Profile *profile, const char *text, Error *error);

static inline uint32_t position_in(const PtxFunction *function, const PtxInstruction *instruction) {
    return (uint32_t)(instruction - function->body->instructions.items);
}

// "FILE:LINE", or "PTX line LINE".
const char *line_place(Arena *arena, const Line *line);
// Without its indentation; "" if the file is gone.
const char *line_text(Profile *profile, const ProfiledKernel *kernel, const Line *line);
// Its launches, its work and its copies.
FactList kernel_facts(Arena *arena, const ProfiledKernel *kernel);

#endif
