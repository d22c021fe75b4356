// What the checker in the CPU driver shares with `heddle check`, the runtime and the libraries.
//
// Every process appends its records to FINDINGS_FILE in the tool's folder, each in one write. A
// record is a run of pairs, a key and a value, all ending in NUL, up to the key "end":
//
//   kind, message, cure, group    see Finding
//   process, index                its count is the index-th uint64_t of the file named `process`
//   refused                       the call failed because of it
//   stopped                       alone: the checker has ended the process
//   role                          starts an actor, who has the keys that follow
//     action, kernel, block, thread, ptx, stream, variable
//     file, line                  a place in device code
//     object, address             a frame of a host stack, innermost first: a return address,
//                                 as the object file counts them
//
// Command and driver come from one build, so this is no stored format.
#ifndef HEDDLE_ABI_CHECK_H
#define HEDDLE_ABI_CHECK_H

#include <stdbool.h>
#include <stddef.h>

#define FINDINGS_FILE "findings"
// A process that has used the driver leaves a file of counts whose name starts so.
#define COUNTS_PREFIX "counts-"

// For each process. Further findings are counted in the last place.
enum { MAX_FINDINGS = 4096 };

typedef enum FindingKind {
#define FINDING(NAME, name, title, cure) FINDING_##NAME,
#include "abi/findings.def"
    FINDING_KIND_COUNT
} FindingKind;

typedef struct FindingWords {
    const char *name, *title, *cure;
} FindingWords;

static inline const FindingWords *finding_words(FindingKind kind) {
    static const FindingWords WORDS[] = {
#define FINDING(NAME, name, title, cure) {name, title, cure},
#include "abi/findings.def"
    };
    return &WORDS[kind];
}

// The CPU driver exports a function of this name, which returns its CheckHooks, or NULL if it is
// not checking. Programs hold this contract, so it may only be replaced under a new name.
#define CHECK_HOOKS_SYMBOL "heddleCheckHooks1"

typedef struct CheckHooks {
    // A call of the API is about to return this error.
    void (*note_error)(const char *name, const char *text);
    // The program has asked for the thread's last error.
    void (*note_errors_seen)(void);
    // Does nothing. Programs that were linked with an earlier cuBLAS call it.
    void (*retired)(bool unused);
} CheckHooks;

#endif
