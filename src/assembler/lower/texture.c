// Textures and surfaces, which the driver's services read and write; see abi/texture.h.
#include "abi/texture.h"
#include "assembler/lower/lowering.h"

// Places among a service's operands.
enum {
    HANDLE,
    REQUEST,
    LAYER,
    COORDINATES,
    LEVEL = 6,
    OFFSETS,
    GRADIENTS = 10,
    OPERAND_LIMIT = 16
};
enum { SURFACE_DATA = 6 };

static uint32_t shape_of(const Lowering *l) {
    static const uint32_t shapes[] = {1,
                                      2,
                                      3,
                                      1 | TEXTURE_LAYERED,
                                      2 | TEXTURE_LAYERED,
                                      3 | TEXTURE_CUBE,
                                      3 | TEXTURE_CUBE | TEXTURE_LAYERED};
    return shapes[choice(l, "1d|2d|3d|a1d|a2d|cube|acube")];
}

static IrValue *read_handle(Lowering *l, const PtxOperand *address) {
    return read_operand(l, address->kind == PTX_OPERAND_ADDRESS ? address->elements : address,
                        PTX_U64);
}

static void read_components(Lowering *l, const PtxOperand *vector, PtxType type, unsigned count,
                            IrValue **to) {
    IrValue *values[PTX_MAX_VECTOR];
    if (read_vector(l, vector, type, values) < count)
        lowering_fail(l, "needs a vector of at least %u", count);
    for (unsigned i = 0; i < count; i++) to[i] = values[i];
}

static void read_place(Lowering *l, const PtxOperand *address, PtxType type, IrValue **operands) {
    uint32_t shape = shape_of(l);
    bool is_layered = shape & TEXTURE_LAYERED;
    if (address->kind != PTX_OPERAND_ADDRESS) lowering_fail(l, "needs a handle and coordinates");
    for (unsigned i = 0; i < OPERAND_LIMIT; i++) operands[i] = word(&l->builder, 0);
    operands[HANDLE] = read_handle(l, address);
    read_components(l, &address->elements[1], type, is_layered + (shape & TEXTURE_DIMENSIONS),
                    operands + COORDINATES - is_layered);
}

static const PtxOperand *next_operand(Lowering *l, unsigned *position) {
    if (!has_operand(l, *position)) lowering_fail(l, "has too few operands");
    return operand(l, (*position)++);
}

void lower_texture(Lowering *l) {
    IrBuilder *b = &l->builder;
    PtxType type = l->mnemonic->types[0], coordinate = l->mnemonic->types[1];
    uint32_t request = shape_of(l), dimensions = request & TEXTURE_DIMENSIONS;
    IrValue *operands[OPERAND_LIMIT], *texel[4];
    unsigned count = OFFSETS, position = 2;
    read_place(l, operand(l, 1), coordinate, operands);
    if (coordinate == PTX_S32) request |= TEXTURE_INTEGER_COORDINATES;
    if (is(l, PTX_TLD4))
        request |= TEXTURE_GATHER | choice(l, "r|g|b|a") << TEXTURE_COMPONENT_SHIFT;
    if (has(l, "level")) {
        request |= TEXTURE_LEVEL;
        operands[LEVEL] = read_operand(l, next_operand(l, &position), coordinate);
    }
    for (unsigned i = 0; i < 2 && has(l, "grad"); i++) {
        request |= TEXTURE_GRADIENT;
        read_components(l, next_operand(l, &position), PTX_F32, dimensions,
                        operands + GRADIENTS + 3 * i);
        count = OPERAND_LIMIT;
    }
    if (has_operand(l, position) && operand(l, position)->kind == PTX_OPERAND_VECTOR) {
        request |= TEXTURE_OFFSET;
        read_components(l, operand(l, position++), PTX_S32, dimensions, operands + OFFSETS);
        if (count < GRADIENTS) count = GRADIENTS;
    }
    if (has_operand(l, position)) lowering_fail(l, "compares depths, which is not supported");
    operands[REQUEST] = word(b, request);
    ir_service(b, SERVICE_TEXTURE, count, operands, 4, texel);
    for (unsigned i = 0; i < 4; i++) {
        texel[i] = ir_resize(b, IR_I32, false, texel[i]);
        if (element_type(type) == PTX_F16) texel[i] = narrow(b, PTX_F16, IR_NEAREST, texel[i]);
    }
    for (unsigned i = 0; i < 2 && type == PTX_F16X2; i++)
        texel[i] = join_parts(b, texel + 2 * i, 2);
    write_vector(l, operand(l, 0), type, texel);
    second_result(l, ir_constant(b, IR_I1, 1)); // every texel is resident
}

void lower_query(Lowering *l) {
    IrBuilder *b = &l->builder;
    TextureProperty property =
        choice(l, "width|height|depth|channel_data_type|channel_order|normalized_coords|array_size|"
                  "num_mipmap_levels|num_samples|force_unnormalized_coords|filter_mode|addr_mode_0|"
                  "addr_mode_1|addr_mode_2|memory_layout");
    IrValue *operands[] = {read_handle(l, operand(l, 1)), word(b, property),
                           has_operand(l, 2) ? source(l, 2) : word(b, 0)};
    IrValue *answer;
    ir_service(b, SERVICE_TEXTURE_QUERY, COUNT_OF(operands), operands, 1, &answer);
    result(l, answer);
}

void lower_handle_test(Lowering *l) {
    IrBuilder *b = &l->builder;
    IrValue *handle = source(l, 1), *kind;
    ir_service(b, SERVICE_HANDLE_KIND, 1, &handle, 1, &kind);
    result(l, ir_with(b, IR_EQ, kind, REFERENCE_TEXTURE + choice(l, "texref|samplerref|surfref")));
}

void lower_surface(Lowering *l) {
    IrBuilder *b = &l->builder;
    PtxType type = l->mnemonic->types[0];
    IrType width = width_of(type);
    unsigned count = l->mnemonic->vector, per_half = IR_I64 / width;
    if (count > 2 * per_half) lowering_fail(l, "can move at most 16 bytes");
    IrValue *operands[OPERAND_LIMIT], *values[PTX_MAX_VECTOR], *halves[2];
    read_place(l, operand(l, is(l, PTX_SULD)), PTX_S32, operands);
    uint32_t mode = has(l, "clamp") ? SURFACE_CLAMP : has(l, "zero") ? SURFACE_ZERO : 0;
    if (has(l, "p")) mode |= SURFACE_FORMATTED;
    if (is_signed(type)) mode |= SURFACE_SIGNED;
    if (is(l, PTX_SURED)) mode |= choice(l, "add|min|max|and|or") << SURFACE_REDUCTION_SHIFT;
    operands[REQUEST] = word(b, shape_of(l) | mode | count * width / 8 << SURFACE_SIZE_SHIFT);
    if (is(l, PTX_SULD)) {
        ir_service(b, SERVICE_SURFACE_LOAD, SURFACE_DATA, operands, 2, halves);
        for (unsigned i = 0; i < count; i++)
            values[i] = part_of(b, halves[i / per_half], width, i % per_half);
        write_vector(l, operand(l, 0), type, values);
        return;
    }
    if (is(l, PTX_SURED)) {
        operands[SURFACE_DATA] = source(l, 1);
        ir_service(b, SERVICE_SURFACE_REDUCE, SURFACE_DATA + 1, operands, 0, NULL);
        return;
    }
    read_vector(l, operand(l, 1), type, values);
    for (unsigned i = 0; i < count; i += per_half)
        operands[SURFACE_DATA + i / per_half] =
            join_parts(b, values + i, count < per_half ? count : per_half);
    ir_service(b, SERVICE_SURFACE_STORE, SURFACE_DATA + 2, operands, 0, NULL);
}
