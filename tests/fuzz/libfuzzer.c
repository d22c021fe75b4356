// libFuzzer's way into a target.
#include "target.h"

#include <ctype.h>

typedef struct Span {
    size_t start, end;
} Span;

static bool is_in_word(uint8_t byte) { return isalnum(byte) || byte == '%' || byte == '_'; }

static bool is_in_line(uint8_t byte) { return byte != '\n'; }

static Span span_at(const uint8_t *data, size_t size, size_t place, bool (*belongs)(uint8_t)) {
    Span span = {place, place};
    while (span.start && belongs(data[span.start - 1])) span.start--;
    while (span.end < size && belongs(data[span.end])) span.end++;
    return span;
}

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)
int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    target_start();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    target_try(&arena, string_slice(&arena, (const char *)data, size), size);
    arena_free(&arena);
    return 0;
}

// Changed bytes seldom get past a lexer, so half of the mutations put one word or line of the input
// in the place of another.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    if (!size || seed % 2) return LLVMFuzzerMutate(data, size, room);
    bool (*belongs)(uint8_t) = rand_r(&seed) % 4 ? is_in_word : is_in_line;
    Span from = span_at(data, size, rand_r(&seed) % size, belongs);
    Span to = span_at(data, size, rand_r(&seed) % size, belongs);
    uint8_t piece[256];
    size_t length = from.end - from.start, new_size = size - (to.end - to.start) + length;
    if (length > sizeof piece || new_size > room) return LLVMFuzzerMutate(data, size, room);
    memcpy(piece, data + from.start, length);
    memmove(data + to.start + length, data + to.end, size - to.end);
    memcpy(data + to.start, piece, length);
    return new_size;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
