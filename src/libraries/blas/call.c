// What all routines share: checking each argument, keeping the call, and going through its batch.
#include "libraries/blas/call.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef enum Kind {
    KIND_OPERATION,
    KIND_FILL,
    KIND_SIDE,
    KIND_DIAGONAL,
    KIND_EXTENT, // a size of the output, so there is nothing to do if it is zero
    KIND_SIZE,
    KIND_STEP,
    KIND_COUNT,
    KIND_SCALAR, // these three are on the host or the device, as the pointer mode says
    KIND_REAL_SCALAR,
    KIND_ROTATION,
    KIND_RESULT,
    KIND_INPUT,
    KIND_OUTPUT,
    KIND_LIST,
    KIND_OTHER,
} Kind;

typedef struct Field {
    Kind kind;
    size_t offset, partner_offset;
} Field;

static const Field fields[] = {
#define PARAMETER(name, kind, partner)                                                             \
    [PARAMETER_##name] = {KIND_##kind, offsetof(Call, name), offsetof(Call, partner)},
#include "libraries/blas/parameters.def"
};

#define EACH_FIELD(field, call)                                                                    \
    for (const uint8_t *each = (call)->routine->parameters; (field) = &fields[*each], *each; each++)
#define VALUE(Type, call, field) (*(Type *)((char *)(call) + (field)->offset))

enum { ROTATION_SIZE = 5 };

bool call_takes(const Call *call, Parameter parameter) {
    return memchr(call->routine->parameters, parameter, PARAMETER_LIMIT);
}

const char *operation_letter(cublasOperation_t operation) { return &"NTC"[operation]; }

static bool is_valid(const Call *call, const Field *field) {
    switch (field->kind) {
    case KIND_OPERATION: return VALUE(cublasOperation_t, call, field) <= CUBLAS_OP_C;
    case KIND_FILL: return call->uplo <= CUBLAS_FILL_MODE_UPPER;
    case KIND_SIDE: return call->side <= CUBLAS_SIDE_RIGHT;
    case KIND_DIAGONAL: return call->diag <= CUBLAS_DIAG_UNIT;
    case KIND_EXTENT:
    case KIND_SIZE:
    case KIND_COUNT: return VALUE(int64_t, call, field) >= 0;
    default: return true;
    }
}

static bool is_integer(const Field *field) {
    return field->kind >= KIND_EXTENT && field->kind <= KIND_COUNT;
}

static size_t scalar_size(const Call *call, const Field *field) {
    switch (field->kind) {
    case KIND_SCALAR: return type_size(call->alpha_type);
    case KIND_REAL_SCALAR: return type_size(type_real_part(call->precision));
    case KIND_ROTATION: return ROTATION_SIZE * type_size(call->precision);
    default: return 0;
    }
}

// An input may be null where a scalar of zero means that it is not read.
static bool may_skip_inputs(const Call *call) {
    if (call->routine->method == &method_geam) return true;
    if (!call_takes(call, PARAMETER_alpha)) return false;
    if (!call->has_host_scalars || (call_takes(call, PARAMETER_k) && !call->k)) return true;
    return call->routine->method == &method_gemm && call->alpha &&
           element_load(call->alpha, call->alpha_type) == 0;
}

static bool has_its_pointers(const Call *call) {
    const Field *field;
    EACH_FIELD (field, call) {
        if (field->kind < KIND_SCALAR || field->kind == KIND_OTHER || VALUE(void *, call, field))
            continue;
        if (field->kind != KIND_INPUT || !may_skip_inputs(call)) return false;
    }
    return true;
}

static bool is_empty(const Call *call) {
    const Field *field;
    EACH_FIELD (field, call)
        if (field->kind == KIND_EXTENT && !VALUE(int64_t, call, field)) return true;
    return !call->batch_count;
}

// Gives the arguments that the routine lacks the values that its name implies.
static void complete(Call *call) {
    call->precision = call->routine->precision;
    if (!call_takes(call, PARAMETER_batch_count)) call->batch_count = 1;
    if (!call_takes(call, PARAMETER_alpha_type)) call->alpha_type = call->precision;
    if (!call_takes(call, PARAMETER_a_type))
        call->a_type = call->b_type = call->c_type = call->precision;
    if (!call_takes(call, PARAMETER_compute_type))
        call->compute_type =
            call->precision == CUDA_R_16F ? CUBLAS_COMPUTE_16F : CUBLAS_COMPUTE_32F;
    // Level 1 takes a negative length for an empty vector.
    bool has_matrix = call_takes(call, PARAMETER_lda) || call_takes(call, PARAMETER_uplo);
    if (!has_matrix && call->n < 0) call->n = 0;
}

static cublasStatus_t check(const Call *call) {
    const Field *field;
    EACH_FIELD (field, call) {
        if (!is_valid(call, field)) return CUBLAS_STATUS_INVALID_VALUE;
        if (is_integer(field) &&
            (VALUE(int64_t, call, field) > INT_MAX || VALUE(int64_t, call, field) < INT_MIN))
            return not_supported("cuBLAS", "sizes and steps of more than 32 bits");
    }
    const Method *method = call->routine->method;
    return method->check ? method->check(call) : CUBLAS_STATUS_SUCCESS;
}

// SgemmBatched is done by sgemm.
static bool find_fortran(Routine *routine) {
    if (routine->fortran || routine->method->is_own) return true;
    char name[16] = {(char)tolower(routine->name[0])};
    size_t length = strspn(routine->name + 1, "abcdefghijklmnopqrstuvwxyz23");
    memcpy(name + 1, routine->name + 1, length);
    return (routine->fortran = openblas_function(name));
}

void call_fortran(const Call *call, int64_t member) {
    (void)member;
    FortranArguments arguments = {0};
    int integers[FORTRAN_ARGUMENT_LIMIT];
    size_t count = 0;
    const Field *field;
    EACH_FIELD (field, call) {
        switch (field->kind) {
        case KIND_OPERATION:
            arguments[count] = operation_letter(VALUE(cublasOperation_t, call, field));
            break;
        case KIND_FILL: arguments[count] = &"LU"[call->uplo]; break;
        case KIND_SIDE: arguments[count] = &"LR"[call->side]; break;
        case KIND_DIAGONAL: arguments[count] = &"NU"[call->diag]; break;
        case KIND_EXTENT:
        case KIND_SIZE:
        case KIND_STEP:
            integers[count] = (int)VALUE(int64_t, call, field);
            arguments[count] = &integers[count];
            break;
        case KIND_COUNT:
        case KIND_OTHER: continue;
        default: arguments[count] = VALUE(const void *, call, field);
        }
        count++;
    }
    fortran_call(call->routine->fortran, arguments);
}

static Call member_of_batch(const Call *call, int64_t index) {
    Call member = *call;
    const Field *field;
    EACH_FIELD (field, call) {
        if (field->kind == KIND_LIST) {
            VALUE(void *, &member, field) = VALUE(void **, call, field)[index];
        } else if (index && (field->kind == KIND_INPUT || field->kind == KIND_OUTPUT)) {
            long long stride = *(const long long *)((const char *)call + field->partner_offset);
            VALUE(void *, &member, field) =
                element_address(VALUE(void *, call, field), call->precision, index * stride);
        }
    }
    return member;
}

static void run(Job *job) {
    const Call *call = (const Call *)job;
    for (int64_t i = 0; i < call->batch_count; i++) {
        Call member = member_of_batch(call, i);
        call->routine->method->run(&member, i);
    }
}

static void keep_scalars(Call *call) {
    const Field *field;
    EACH_FIELD (field, call) {
        size_t size = scalar_size(call, field);
        void *copy = field->offset == offsetof(Call, alpha) ? call->alpha_copy : &call->beta_copy;
        if (size) VALUE(void *, call, field) = memcpy(copy, VALUE(void *, call, field), size);
    }
}

static cublasStatus_t enqueue(const Call *call, cudaStream_t stream) {
    bool must_wait = call->result && call->has_host_scalars;
    if (must_wait && stream_is_capturing(stream)) return CUBLAS_STATUS_EXECUTION_FAILED;
    Call *kept = malloc(sizeof *kept);
    if (!kept) return CUBLAS_STATUS_ALLOC_FAILED;
    *kept = *call;
    kept->job.run = run;
    if (kept->has_host_scalars) keep_scalars(kept);
    cudaError_t error = job_submit(&kept->job, stream);
    if (!error && must_wait) error = cudaStreamSynchronize(stream);
    return error ? CUBLAS_STATUS_EXECUTION_FAILED : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t call_submit(cublasHandle_t handle, Routine *routine, Call *call) {
    if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
    call->routine = routine;
    call->has_host_scalars = handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
    complete(call);
    const Method *method = routine->method;
    cublasStatus_t status = check(call);
    if (status || (is_empty(call) && !method->runs_when_empty)) return status;
    if (is_empty(call) ? !call->result : !has_its_pointers(call))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (method->submit) return method->submit(call, handle->stream);
    return find_fortran(routine) ? enqueue(call, handle->stream) : CUBLAS_STATUS_NOT_SUPPORTED;
}
