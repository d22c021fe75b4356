#include "libraries/blas/elements.h"

#include <complex.h>
#include <math.h>
#include <string.h>

typedef union Single {
    float value;
    uint32_t bits;
} Single;

static inline uint32_t bits_of(float value) { return (Single){.value = value}.bits; }
static inline float float_of(uint32_t bits) { return (Single){.bits = bits}.value; }

enum {
    NARROW_SIGN = 0x8000,
    NARROW_NAN = 0x7fff,
    HALF_INFINITY = 0x7c00,
    HALF_SHIFT = 13,
    EXPONENT_GAP = (127 - 15) << 23
};

static inline float from_half(uint32_t half) {
    uint32_t magnitude = half & ~NARROW_SIGN;
    uint32_t normal = (magnitude << HALF_SHIFT) + EXPONENT_GAP;
    uint32_t bits = magnitude >= HALF_INFINITY ? normal + EXPONENT_GAP : normal;
    if (magnitude < 0x400) bits = bits_of((float)(int32_t)magnitude * 0x1p-24f);
    return float_of(bits | (half & NARROW_SIGN) << 16);
}

// Drops low bits, rounding to nearest even.
static inline uint32_t round_off(uint32_t bits, int count) {
    return (bits + (1u << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

static inline uint16_t to_half(float value) {
    float magnitude = fabsf(value);
    uint32_t half = round_off(bits_of(magnitude) - EXPONENT_GAP, HALF_SHIFT);
    // The last place of 0.5f is that of a subnormal half.
    if (magnitude < 0x1p-14f) half = bits_of(magnitude + 0.5f) - bits_of(0.5f);
    if (magnitude >= 0x1p16f) half = HALF_INFINITY;
    return isnan(value) ? NARROW_NAN : half | (bits_of(value) >> 16 & NARROW_SIGN);
}

static inline float from_brain(uint32_t brain) { return float_of(brain << 16); }
static inline uint16_t to_brain(float value) {
    return isnan(value) ? NARROW_NAN : round_off(bits_of(value), 16);
}

static inline int8_t to_byte(double value) {
    return (int8_t)lrint(fmin(fmax(value, INT8_MIN), INT8_MAX));
}
static inline int32_t to_word(double value) { return (int32_t)llrint(value); }

#define REAL_TYPES(X)                                                                              \
    X(CUDA_R_32F, float, , (float))                                                                \
    X(CUDA_R_64F, double, , )                                                                      \
    X(CUDA_R_16F, uint16_t, from_half, to_half)                                                    \
    X(CUDA_R_16BF, uint16_t, from_brain, to_brain)                                                 \
    X(CUDA_R_8I, int8_t, , to_byte)                                                                \
    X(CUDA_R_32I, int32_t, , to_word)

bool type_is_complex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F; }

cudaDataType type_real_part(cudaDataType type) {
    return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

size_t type_size(cudaDataType type) {
#define SIZE(name, Stored, widen, narrow)                                                          \
    case name: return sizeof(Stored) << type_is_complex(type);
    switch (type_real_part(type)) {
        REAL_TYPES(SIZE)
    default: return 0;
    }
}

void line_load(double *restrict values, Line line, int64_t count) {
#define LOAD(name, Stored, widen, narrow)                                                          \
    if (line.type == name)                                                                         \
        for (int64_t i = 0; i < count; i++)                                                        \
            values[i] = widen(((Stored *)line.start)[i * line.step]);
    REAL_TYPES(LOAD)
}

void line_store(Line line, const double *restrict values, int64_t count) {
#define STORE(name, Stored, widen, narrow)                                                         \
    if (line.type == name)                                                                         \
        for (int64_t i = 0; i < count; i++)                                                        \
            ((Stored *)line.start)[i * line.step] = narrow(values[i]);
    REAL_TYPES(STORE)
}

void *element_address(const void *start, cudaDataType type, int64_t index) {
    return (char *)start + index * (int64_t)type_size(type);
}

Scalar element_load(const void *address, cudaDataType type) {
    double parts[2] = {0};
    line_load(parts, (Line){(void *)address, type_real_part(type), 1}, 1 + type_is_complex(type));
    return __builtin_complex(parts[0], parts[1]);
}

void element_store(void *address, cudaDataType type, Scalar value) {
    double parts[2] = {creal(value), cimag(value)};
    line_store((Line){address, type_real_part(type), 1}, parts, 1 + type_is_complex(type));
}

static Line line_from(Line line, int64_t index) {
    return (Line){element_address(line.start, line.type, index * line.step), line.type, line.step};
}

void line_copy(Line to, Line from, int64_t count) {
    enum { CHUNK = 512 };
    if (to.type == from.type && to.step == 1 && from.step == 1) {
        memmove(to.start, from.start, count * type_size(to.type));
    } else if (type_is_complex(to.type)) {
        for (int64_t i = 0; i < count; i++)
            memmove(line_from(to, i).start, line_from(from, i).start, type_size(to.type));
    } else {
        double values[CHUNK];
        for (int64_t done = 0; done < count; done += CHUNK) {
            int64_t size = count - done < CHUNK ? count - done : CHUNK;
            line_load(values, line_from(from, done), size);
            line_store(line_from(to, done), values, size);
        }
    }
}

Line matrix_column(Matrix matrix, int64_t column) {
    return (Line){element_address(matrix.start, matrix.type, column * matrix.column_step),
                  matrix.type, matrix.row_step};
}

void matrix_copy(Matrix to, Matrix from, int64_t rows, int64_t columns) {
    if (to.start == from.start && to.type == from.type && to.row_step == from.row_step &&
        to.column_step == from.column_step)
        return;
    for (int64_t j = 0; j < columns; j++)
        line_copy(matrix_column(to, j), matrix_column(from, j), rows);
}
