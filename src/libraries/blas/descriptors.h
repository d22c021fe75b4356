// What cuBLASLt's opaque descriptors hold on the CPU device. Each list has X(attribute, type,
// field), and the user's side gives and takes exactly that type.
#ifndef HEDDLE_LIBRARIES_BLAS_DESCRIPTORS_H
#define HEDDLE_LIBRARIES_BLAS_DESCRIPTORS_H

#include <cublasLt.h>

// clang-format off
#define LAYOUT_ATTRIBUTES(X) \
    X(MATRIX_LAYOUT_TYPE, cudaDataType, type) \
    X(MATRIX_LAYOUT_ORDER, cublasLtOrder_t, order) \
    X(MATRIX_LAYOUT_ROWS, uint64_t, rows) \
    X(MATRIX_LAYOUT_COLS, uint64_t, columns) \
    X(MATRIX_LAYOUT_LD, int64_t, ld) \
    X(MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t, stride) \
    X(MATRIX_LAYOUT_PLANE_OFFSET, int64_t, plane_offset) \
    X(MATRIX_LAYOUT_BATCH_COUNT, int32_t, batch_count) \
    X(MATRIX_LAYOUT_BATCH_MODE, cublasLtBatchMode_t, batch_mode)

#define OPERATION_ATTRIBUTES(X) \
    X(MATMUL_DESC_COMPUTE_TYPE, cublasComputeType_t, compute_type) \
    X(MATMUL_DESC_SCALE_TYPE, cudaDataType, scale_type) \
    X(MATMUL_DESC_POINTER_MODE, cublasLtPointerMode_t, pointer_mode) \
    X(MATMUL_DESC_TRANSA, cublasOperation_t, transa) \
    X(MATMUL_DESC_TRANSB, cublasOperation_t, transb) \
    X(MATMUL_DESC_TRANSC, cublasOperation_t, transc) \
    X(MATMUL_DESC_FILL_MODE, cublasFillMode_t, fill_mode) \
    X(MATMUL_DESC_EPILOGUE, cublasLtEpilogue_t, epilogue) \
    X(MATMUL_DESC_BIAS_POINTER, void *, bias) \
    X(MATMUL_DESC_BIAS_BATCH_STRIDE, int64_t, bias_stride) \
    X(MATMUL_DESC_BIAS_DATA_TYPE, int32_t, bias_type) \
    X(MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, int32_t, auxiliary_type) \
    X(MATMUL_DESC_EPILOGUE_AUX_POINTER, void *, auxiliary) \
    X(MATMUL_DESC_EPILOGUE_AUX_LD, int64_t, auxiliary_ld) \
    X(MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, int64_t, auxiliary_stride) \
    X(MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE, int64_t, alpha_stride) \
    X(MATMUL_DESC_A_SCALE_POINTER, void *, a_scale) \
    X(MATMUL_DESC_B_SCALE_POINTER, void *, b_scale) \
    X(MATMUL_DESC_C_SCALE_POINTER, void *, c_scale) \
    X(MATMUL_DESC_D_SCALE_POINTER, void *, d_scale) \
    X(MATMUL_DESC_AMAX_D_POINTER, void *, d_maximum) \
    X(MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER, void *, auxiliary_scale) \
    X(MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER, void *, auxiliary_maximum) \
    X(MATMUL_DESC_SM_COUNT_TARGET, int32_t, processor_target) \
    X(MATMUL_DESC_FAST_ACCUM, int8_t, accumulates_fast)

// The CPU has one algorithm, so these have no effect.
#define PREFERENCE_ATTRIBUTES(X) \
    X(MATMUL_PREF_MAX_WORKSPACE_BYTES, uint64_t, workspace_limit) \
    X(MATMUL_PREF_IMPL_MASK, uint64_t, implementations) \
    X(MATMUL_PREF_SEARCH_MODE, uint32_t, search_mode) \
    X(MATMUL_PREF_REDUCTION_SCHEME_MASK, uint32_t, reduction_schemes) \
    X(MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, uint32_t, a_alignment) \
    X(MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, uint32_t, b_alignment) \
    X(MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, uint32_t, c_alignment) \
    X(MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, uint32_t, d_alignment) \
    X(MATMUL_PREF_MAX_WAVES_COUNT, float, wave_limit)
// clang-format on

// In `bias_type` and `auxiliary_type`: the output's type decides.
enum { TYPE_FROM_OUTPUT = -1 };

#define FIELD(attribute, Type, field) Type field;
typedef struct __attribute__((may_alias)) Layout {
    LAYOUT_ATTRIBUTES(FIELD)
} Layout;
typedef struct __attribute__((may_alias)) Operation {
    OPERATION_ATTRIBUTES(FIELD)
} Operation;
typedef struct __attribute__((may_alias)) Preference {
    PREFERENCE_ATTRIBUTES(FIELD)
} Preference;
#undef FIELD

#endif
