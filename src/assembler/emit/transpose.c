// Between an array of structs in memory and one vector for each field. Each lane's fields move in
// pieces of 128 bits, and shuffles within such pieces do the rest, which every vector unit does
// quickly. The lanes need not be adjacent.
#include "assembler/emit/emitter.h"

enum { PIECE_BITS = 128, MAX_SIDE = 4 };

// Alternates runs of `run` elements from the low or high halves of the two vectors' pieces.
static Code interleave(Emitter *e, Code x, Code y, unsigned run, bool high) {
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(x)), side = PIECE_BITS / element_bits(x);
    uint64_t indices[MAX_LANES];
    for (unsigned i = 0; i < count; i++) {
        unsigned within = i % side, source = within / run % 2;
        indices[i] =
            source * count + i - within + high * side / 2 + within / (2 * run) * run + within % run;
    }
    return LLVMBuildShuffleVector(e->b, x, y, constant_vector(e, 32, indices, count), "");
}

// Transposes each square that the rows' pieces form.
static void transpose(Emitter *e, Code *rows, unsigned side) {
    Code mixed[MAX_SIDE];
    for (unsigned i = 0; i < side; i++)
        mixed[i] = interleave(e, rows[i & ~1U], rows[i | 1], 1, i % 2);
    for (unsigned i = 0; i < side; i++)
        rows[i] = side == 2 ? mixed[i] : interleave(e, mixed[i / 2], mixed[i / 2 + 2], 2, i % 2);
}

bool can_transpose(IrType type, unsigned field_count, unsigned lane_count) {
    return type >= IR_I32 && field_count * type >= PIECE_BITS && lane_count * type >= PIECE_BITS;
}

// Where the square that begins at `field` really begins: the last may overlap the one before.
static unsigned square_start(unsigned field, unsigned side, unsigned field_count) {
    return field + side <= field_count ? field : field_count - side;
}

void load_transposed(Emitter *e, const Code *pointers, unsigned lane_count, IrType type,
                     Code *fields, unsigned field_count) {
    unsigned side = PIECE_BITS / type;
    LLVMTypeRef piece = LLVMVectorType(integer_type(e, type), side);
    for (unsigned field = 0; field < field_count; field += side) {
        unsigned start = square_start(field, side, field_count);
        Code rows[MAX_SIDE], pieces[MAX_LANES];
        for (unsigned row = 0; row < side; row++) {
            for (unsigned lane = row; lane < lane_count; lane += side)
                pieces[lane / side] =
                    load(e, piece, byte_offset_by(e, pointers[lane], start * (type / 8)));
            rows[row] = concatenate(e, pieces, lane_count / side);
        }
        transpose(e, rows, side);
        for (unsigned row = 0; row < side; row++) fields[start + row] = rows[row];
    }
}

void store_transposed(Emitter *e, const Code *pointers, unsigned lane_count, const Code *fields,
                      unsigned field_count) {
    unsigned bits = element_bits(fields[0]), side = PIECE_BITS / bits;
    for (unsigned field = 0; field < field_count; field += side) {
        unsigned start = square_start(field, side, field_count);
        Code rows[MAX_SIDE];
        for (unsigned row = 0; row < side; row++) rows[row] = fields[start + row];
        transpose(e, rows, side);
        for (unsigned lane = 0; lane < lane_count; lane++)
            store(e, slice(e, rows[lane % side], lane - lane % side, side),
                  byte_offset_by(e, pointers[lane], start * (bits / 8)));
    }
}
