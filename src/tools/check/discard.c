// The machine code after the call tells. On every path from there, the register that holds the
// result must be overwritten before it is read; a path that returns goes on in the caller. This
// works for any x86-64 program, however it was built.
#include "tools/check/discard.h"

#include "compiler/words.h"

#include <ctype.h>
#include <dlfcn.h>
#include <llvm-c/Disassembler.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_STEPS = 2000, INSTRUCTION_SIZE = 256 };

typedef struct Walk {
    Symbols *symbols;
    const Frames *frames;
    LLVMDisasmContextRef disassembler;
    __typeof__(LLVMDisasmInstruction) *disassemble;
    __typeof__(LLVMDisasmDispose) *dispose;
    Table visited;
    size_t steps;
} Walk;

typedef struct Position {
    size_t frame;
    uint64_t address;
} Position;

static bool open_disassembler(Walk *walk) {
    static const char *const preparations[] = {"LLVMInitializeX86TargetInfo",
                                               "LLVMInitializeX86TargetMC",
                                               "LLVMInitializeX86Disassembler"};
    void *llvm = dlopen(LLVM_LIBRARY, RTLD_LAZY);
    for (size_t i = 0; i < COUNT_OF(preparations); i++) {
        void (*prepare)(void) = llvm ? dlsym(llvm, preparations[i]) : NULL;
        if (!prepare) return false;
        prepare();
    }
    __typeof__(LLVMCreateDisasm) *create = dlsym(llvm, "LLVMCreateDisasm");
    walk->disassemble = dlsym(llvm, "LLVMDisasmInstruction");
    walk->dispose = dlsym(llvm, "LLVMDisasmDispose");
    walk->disassembler = create("x86_64-linux-gnu", NULL, 0, NULL, NULL);
    return walk->disassembler;
}

static bool names_result(const char *operands) {
    static const char *const registers[] = {"%rax", "%eax", "%ax", "%al", "%ah"};
    for (size_t i = 0; i < COUNT_OF(registers); i++)
        if (strstr(operands, registers[i])) return true;
    return false;
}

// In AT&T's syntax, the destination comes last.
static bool overwrites_result(const char *mnemonic, char *operands) {
    if (string_equals(operands, "%eax, %eax") && word_starts_with_any(mnemonic, "xor sub"))
        return true;
    char *comma = strrchr(operands, ','), *last = comma ? comma + 2 : operands;
    if (*last != '%' || !names_result(last)) return false;
    *last = '\0';
    return word_starts_with_any(mnemonic, "mov vmov lea pop set cvt vcvt") &&
           !names_result(operands);
}

static bool reads_result_unnamed(const char *mnemonic, const char *operands) {
    if (word_starts_with_any(mnemonic, "mul div idiv imul")) return !strchr(operands, ',');
    return word_starts_with_any(mnemonic, "clt cqt cwt cbt cmpxchg stos scas rep lock syscall");
}

static bool is_dead_from(Walk *walk, Position at) {
    for (;;) {
        void **visited = table_place(walk->symbols->arena, &walk->visited, &at, sizeof at);
        if (*visited) return true;
        *visited = walk;
        size_t size;
        char text[INSTRUCTION_SIZE];
        const uint8_t *code =
            symbols_code(walk->symbols, walk->frames->items[at.frame].object, at.address, &size);
        size = code ? walk->disassemble(walk->disassembler, (uint8_t *)code, size, at.address, text,
                                        sizeof text)
                    : 0;
        if (!size || ++walk->steps > MAX_STEPS) return false;
        at.address += size;

        text[strcspn(text, "#")] = '\0';
        for (size_t end = strlen(text); end && isspace(text[end - 1]);) text[--end] = '\0';
        char *mnemonic = text + strspn(text, " \t"), *operands = strchrnul(mnemonic, '\t');
        if (*operands) *operands++ = '\0';
        if (word_starts_with_any(mnemonic, "nop data16 cs")) continue;
        if (names_result(operands)) return overwrites_result(mnemonic, operands);
        if (reads_result_unnamed(mnemonic, operands)) return false;
        if (word_starts_with_any(mnemonic, "call ud2")) return true;
        if (string_starts_with(mnemonic, "ret")) {
            if (++at.frame == walk->frames->count) return false;
            at.address = walk->frames->items[at.frame].address;
        } else if (*mnemonic == 'j') {
            // A jump through the table of imports is a call; any other may be a switch.
            if (*operands == '*') return string_ends_with(operands, "(%rip)");
            Position target = {at.frame, at.address + (uint64_t)strtoll(operands, NULL, 0)};
            if (string_starts_with(mnemonic, "jmp"))
                at = target;
            else if (!is_dead_from(walk, target))
                return false;
        }
    }
}

static bool is_api(const char *symbol) {
    if (word_starts_with_any(symbol, "__cuda cublas curand")) return true;
    return string_starts_with(symbol, "cu") &&
           isupper(symbol[string_starts_with(symbol, "cuda") ? strlen("cuda") : strlen("cu")]);
}

// Heddle's libraries have no lines, and their inner functions are local and plain C.
static bool is_heddle(const FrameFacts *facts) {
    return !facts->lines.count &&
           (is_api(facts->symbol) || (facts->is_local_symbol && *facts->symbol != '_'));
}

bool result_is_discarded(Symbols *symbols, const Frames *frames, bool is_driver_call) {
    size_t caller = 0;
    const FrameFacts *callee = NULL, *facts = NULL;
    for (; caller < frames->count; caller++, callee = facts)
        if (!is_heddle(facts = symbols_describe(symbols, frames->items[caller]))) break;
    if (!callee || caller == frames->count) return false;
    // The runtime's own calls of the driver are not the program's.
    if (is_driver_call && (!is_api(callee->symbol) || !isupper(callee->symbol[2]) || caller > 2))
        return false;
    if (strstr(facts->symbol, STUB_MARK)) return true;
    // Else a static function of a C file without lines could pass for Heddle's.
    if (!facts->lines.count && !is_api(callee->symbol)) return false;

    Walk walk = {symbols, .frames = frames};
    if (!open_disassembler(&walk)) return false;
    bool is_dead = is_dead_from(&walk, (Position){caller, frames->items[caller].address});
    walk.dispose(walk.disassembler);
    return is_dead;
}
