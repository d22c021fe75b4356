// Promotes local objects to values: the parameters of inlined calls, and the stack of unoptimised
// code. An object is cut at every boundary of an access, and each piece becomes a register.
#include "assembler/ir/edit.h"
#include "assembler/passes/passes.h"

enum { MAX_PROMOTED_SIZE = 4096, MAX_PIECE_SIZE = 8 };

typedef struct Candidate {
    bool accessed, escapes;
    bool *starts_piece;  // for each offset, and for the end
    uint32_t *registers; // for each offset that starts a piece: its register plus one
} Candidate;

typedef struct Place {
    Candidate *object; // NULL if the address is not a constant offset into one
    uint64_t offset, object_size;
} Place;

static Place place_of(const IrFunction *function, Candidate *candidates, const IrValue *address) {
    uint64_t offset = 0;
    if (address->op == IR_ADD && address->operands[1]->op == IR_CONSTANT) {
        offset = address->operands[1]->immediate;
        address = address->operands[0];
    }
    if (address->op != IR_OBJECT) return (Place){0};
    return (Place){&candidates[address->immediate], offset,
                   function->objects.items[address->immediate].size};
}

static bool is_local_access(const IrValue *value) {
    return (value->op == IR_LOAD || value->op == IR_STORE) && value->access.space == IR_LOCAL;
}

static bool note_access(Arena *arena, Place place, const IrValue *access) {
    uint64_t size = ir_access_type(access) / 8;
    if (place.object_size > MAX_PROMOTED_SIZE || place.offset >= place.object_size ||
        place.offset + size * access->access.count > place.object_size)
        return false;
    Candidate *object = place.object;
    if (!object->accessed) {
        object->accessed = true;
        object->starts_piece = NEW_ARRAY(arena, bool, place.object_size + 1);
        object->registers = NEW_ARRAY(arena, uint32_t, place.object_size);
    }
    for (unsigned i = 0; i <= access->access.count; i++)
        object->starts_piece[place.offset + i * size] = true;
    return true;
}

static void find_candidates(IrFunction *function, Candidate *candidates) {
    EACH_BLOCK (block, function) {
        EACH_VALUE (value, block) {
            if (place_of(function, candidates, value).object) continue;
            for (unsigned i = 0; i < value->operand_count; i++) {
                Place place = place_of(function, candidates, value->operands[i]);
                if (place.object &&
                    (i || !is_local_access(value) || !note_access(function->arena, place, value)))
                    place.object->escapes = true;
            }
        }
    }
}

// The register for the largest piece of a whole type that starts at the offset.
static uint32_t piece_at(IrFunction *function, Candidate *object, uint64_t offset) {
    if (!object->registers[offset]) {
        unsigned room = 1;
        while (room < MAX_PIECE_SIZE && !object->starts_piece[offset + room]) room++;
        while (room & (room - 1)) room--;
        object->registers[offset] = ir_new_register(function, 8 * room) + 1;
    }
    return object->registers[offset] - 1;
}

static void promote_access(IrFunction *function, IrValue *access, Place place) {
    IrBuilder b = ir_before(function, access);
    IrType type = ir_access_type(access);
    IrValue **elements = NEW_ARRAY(function->arena, IrValue *, access->access.count);
    for (unsigned i = 0; i < access->access.count; i++) {
        elements[i] = ir_constant(&b, type, 0);
        for (unsigned bit = 0; bit < type;) {
            uint32_t reg = piece_at(function, place.object, place.offset + (i * type + bit) / 8);
            IrType piece = function->registers.items[reg];
            if (access->op == IR_STORE) {
                IrValue *shifted = ir_with(&b, IR_LSHR, access->operands[1 + i], bit);
                ir_set(&b, reg, ir_resize(&b, piece, false, shifted));
            } else {
                IrValue *widened = ir_resize(&b, type, false, ir_get(&b, reg));
                elements[i] = ir_binary(&b, IR_OR, ir_with(&b, IR_SHL, widened, bit), elements[i]);
            }
            bit += piece;
        }
    }
    ir_replace_parts(access, elements);
}

static bool promote_once(IrFunction *function) {
    Candidate *candidates = NEW_ARRAY(function->arena, Candidate, function->objects.count);
    find_candidates(function, candidates);
    IrValueList accesses = {0};
    EACH_BLOCK (block, function) {
        EACH_VALUE (value, block) {
            if (!is_local_access(value)) continue;
            const Candidate *object = place_of(function, candidates, value->operands[0]).object;
            if (object && !object->escapes) LIST_PUSH(function->arena, &accesses, value);
        }
    }
    LIST_EACH (access, &accesses)
        promote_access(function, *access, place_of(function, candidates, (*access)->operands[0]));
    return accesses.count;
}

void promote_objects(IrFunction *function) {
    // Promoting an object that held a pointer may free the object that it pointed to.
    while (function->objects.count && promote_once(function)) {
        construct_ssa(function);
        simplify(function);
    }
}
