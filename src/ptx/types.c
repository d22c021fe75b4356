// PTX's types, and constants as values of them.
#include "ptx/code.h"

#include <string.h>

static const struct {
    const char *name;
    size_t length;
    unsigned bits;
    PtxKind kind;
} types[PTX_TYPE_COUNT] = {
    {"", 0, 0, PTX_KIND_NONE},
#define TYPE(NAME, name, bits, kind) {#name, sizeof #name - 1, bits, kind},
#include "ptx/types.def"
};

unsigned ptx_type_bits(PtxType type) { return types[type].bits; }
PtxKind ptx_type_kind(PtxType type) { return types[type].kind; }
const char *ptx_type_name(PtxType type) { return types[type].name; }

PtxType ptx_type_named(const char *word, size_t length) {
    for (PtxType type = PTX_PRED; type < PTX_TYPE_COUNT; type++)
        if (types[type].length == length && memcmp(types[type].name, word, length) == 0)
            return type;
    return PTX_NO_TYPE;
}

uint64_t ptx_constant_bits(const PtxOperand *constant, PtxType type) {
    union {
        uint64_t bits;
        double number;
    } wide = {constant->value};
    union {
        uint32_t bits;
        float number;
    } narrow = {(uint32_t)constant->value};
    switch (constant->kind) {
    case PTX_OPERAND_SINGLE:
        if (type != PTX_F64) return narrow.bits;
        wide.number = narrow.number;
        return wide.bits;
    case PTX_OPERAND_DOUBLE:
        if (ptx_type_bits(type) == 64) return wide.bits;
        narrow.number = (float)wide.number;
        return narrow.bits;
    default: return type == PTX_PRED ? constant->value != 0 : constant->value;
    }
}
