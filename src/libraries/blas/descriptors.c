#include "libraries/blas/descriptors.h"

#include "libraries/blas/backend.h"

#include <stdlib.h>
#include <string.h>

// An attribute's place in a descriptor; empty if there is no such attribute.
typedef struct Place {
    void *start;
    size_t size;
} Place;

static cublasStatus_t set(Place place, const void *value, size_t size) {
    if (!place.start || !value || size != place.size) return CUBLAS_STATUS_INVALID_VALUE;
    memcpy(place.start, value, size);
    return CUBLAS_STATUS_SUCCESS;
}

// A size of zero asks only for the attribute's size.
static cublasStatus_t get(Place place, void *value, size_t size, size_t *written) {
    if (!place.start || (size ? !value || size != place.size : !written))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (size) memcpy(value, place.start, size);
    if (written) *written = place.size;
    return CUBLAS_STATUS_SUCCESS;
}

static Layout new_layout(cudaDataType type, uint64_t rows, uint64_t columns, int64_t ld) {
    return (Layout){.type = type, .rows = rows, .columns = columns, .ld = ld, .batch_count = 1};
}

static Operation new_operation(cublasComputeType_t compute_type, cudaDataType scale_type) {
    return (Operation){.compute_type = compute_type,
                       .scale_type = scale_type,
                       .fill_mode = CUBLAS_FILL_MODE_FULL,
                       .epilogue = CUBLASLT_EPILOGUE_DEFAULT,
                       .bias_type = TYPE_FROM_OUTPUT,
                       .auxiliary_type = TYPE_FROM_OUTPUT};
}

static Preference new_preference(void) {
    enum { ALIGNMENT = 256 };
    return (Preference){.implementations = UINT64_MAX,
                        .reduction_schemes = CUBLASLT_REDUCTION_SCHEME_MASK,
                        .a_alignment = ALIGNMENT,
                        .b_alignment = ALIGNMENT,
                        .c_alignment = ALIGNMENT,
                        .d_alignment = ALIGNMENT};
}

#define PLACE(attribute, Type, field)                                                              \
    case CUBLASLT_##attribute: return (Place){&own->field, sizeof(Type)};
#define UNWRAPPED(...) __VA_ARGS__

// `parameters` and `arguments` are in parentheses, and start with a comma unless they are empty.
#define DESCRIPTOR(name, Own, Attribute, ATTRIBUTES, initial, parameters, arguments)               \
    _Static_assert(sizeof(Own) <= sizeof(name##Opaque_t), "a descriptor must fit its type");       \
    static Place place_in_##Own(Own *own, Attribute attribute) {                                   \
        if (own) switch (attribute) {                                                              \
                ATTRIBUTES(PLACE)                                                                  \
            }                                                                                      \
        return (Place){0};                                                                         \
    }                                                                                              \
    cublasStatus_t name##Init_internal(name##_t descriptor, size_t size UNWRAPPED parameters) {    \
        RETURN_ON_GPU(name##Init_internal, descriptor, size UNWRAPPED arguments)                   \
        if (!descriptor) return CUBLAS_STATUS_INVALID_VALUE;                                       \
        if (size < sizeof(Own)) return CUBLAS_STATUS_ALLOC_FAILED;                                 \
        *(Own *)descriptor = initial;                                                              \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }                                                                                              \
    cublasStatus_t name##Create(name##_t *descriptor UNWRAPPED parameters) {                       \
        RETURN_ON_GPU(name##Create, descriptor UNWRAPPED arguments)                                \
        if (!descriptor) return CUBLAS_STATUS_INVALID_VALUE;                                       \
        if (!(*descriptor = calloc(1, sizeof **descriptor))) return CUBLAS_STATUS_ALLOC_FAILED;    \
        return name##Init_internal(*descriptor, sizeof **descriptor UNWRAPPED arguments);          \
    }                                                                                              \
    cublasStatus_t name##Destroy(name##_t descriptor) {                                            \
        RETURN_ON_GPU(name##Destroy, descriptor)                                                   \
        free(descriptor);                                                                          \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }                                                                                              \
    cublasStatus_t name##SetAttribute(name##_t descriptor, Attribute attribute, const void *value, \
                                      size_t size) {                                               \
        RETURN_ON_GPU(name##SetAttribute, descriptor, attribute, value, size)                      \
        return set(place_in_##Own((Own *)descriptor, attribute), value, size);                     \
    }                                                                                              \
    cublasStatus_t name##GetAttribute(name##_t descriptor, Attribute attribute, void *value,       \
                                      size_t size, size_t *written) {                              \
        RETURN_ON_GPU(name##GetAttribute, descriptor, attribute, value, size, written)             \
        return get(place_in_##Own((Own *)descriptor, attribute), value, size, written);            \
    }

DESCRIPTOR(cublasLtMatrixLayout, Layout, cublasLtMatrixLayoutAttribute_t, LAYOUT_ATTRIBUTES,
           new_layout(type, rows, columns, ld),
           (, cudaDataType type, uint64_t rows, uint64_t columns, int64_t ld),
           (, type, rows, columns, ld))
DESCRIPTOR(cublasLtMatmulDesc, Operation, cublasLtMatmulDescAttributes_t, OPERATION_ATTRIBUTES,
           new_operation(compute_type, scale_type),
           (, cublasComputeType_t compute_type, cudaDataType scale_type),
           (, compute_type, scale_type))
DESCRIPTOR(cublasLtMatmulPreference, Preference, cublasLtMatmulPreferenceAttributes_t,
           PREFERENCE_ATTRIBUTES, new_preference(), (), ())
