// The constant operands of the texture and surface services.
//
//     TEXTURE        handle, request, layer, x, y, z, level -> four 32-bit components
//                    With TEXTURE_OFFSET, three signed texel offsets follow the level. With
//                    TEXTURE_GRADIENT they do too, and then three floats each of dP/dx and dP/dy.
//     SURFACE_LOAD   handle, request, layer, x in bytes, y, z -> low and high 64 bits
//     SURFACE_STORE  handle, request, layer, x in bytes, y, z, low and high 64 bits
//     SURFACE_REDUCE as SURFACE_STORE, with only the low 64 bits
//     HANDLE_KIND    any value -> ReferenceKind
//     TEXTURE_QUERY  handle of a texture or surface, TextureProperty, level -> value
//
// Coordinates that a shape lacks are 0.
#ifndef HEDDLE_ABI_TEXTURE_H
#define HEDDLE_ABI_TEXTURE_H

// A request is a sum of these.
enum {
    TEXTURE_DIMENSIONS = 3, // a field: 1 to 3 coordinates
    TEXTURE_LAYERED = 1 << 2,
    TEXTURE_CUBE = 1 << 3,
    TEXTURE_INTEGER_COORDINATES = 1 << 4, // else binary32
    TEXTURE_LEVEL = 1 << 5,               // the level operand is given, in the coordinates' type
    TEXTURE_GRADIENT = 1 << 6,
    TEXTURE_OFFSET = 1 << 7,
    TEXTURE_GATHER = 1 << 8,
    TEXTURE_COMPONENT_SHIFT = 9, // a field of two bits: what a gather reads
    // What a surface access does outside the surface. With neither, it traps.
    SURFACE_CLAMP = 1 << 11,
    SURFACE_ZERO = 1 << 12,
    // x counts samples, and the surface's format says what the data are.
    SURFACE_FORMATTED = 1 << 13,
    SURFACE_SIGNED = 1 << 14,
    SURFACE_REDUCTION_SHIFT = 16, // a field of three bits: a SurfaceReduction
    SURFACE_SIZE_SHIFT = 19,      // a field: the bytes of data that a surface access has, 1 to 16
};

typedef enum SurfaceReduction {
    SURFACE_ADD,
    SURFACE_MIN,
    SURFACE_MAX,
    SURFACE_AND,
    SURFACE_OR
} SurfaceReduction;

// Texture and surface objects are not references.
typedef enum ReferenceKind {
    REFERENCE_NONE,
    REFERENCE_TEXTURE,
    REFERENCE_SAMPLER,
    REFERENCE_SURFACE
} ReferenceKind;

typedef enum TextureProperty {
    TEXTURE_WIDTH,
    TEXTURE_HEIGHT,
    TEXTURE_DEPTH,
    TEXTURE_CHANNEL_TYPE,
    TEXTURE_CHANNEL_ORDER,
    TEXTURE_IS_NORMALIZED,
    TEXTURE_LAYERS,
    TEXTURE_LEVELS,
    TEXTURE_SAMPLES,
    TEXTURE_FORCES_UNNORMALIZED,
    TEXTURE_FILTER,
    TEXTURE_ADDRESS_MODE_X,
    TEXTURE_ADDRESS_MODE_Y,
    TEXTURE_ADDRESS_MODE_Z,
    TEXTURE_MEMORY_LAYOUT,
} TextureProperty;

#endif
