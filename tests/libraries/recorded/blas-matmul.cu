// flags: -lcublasLt
// cublasLtMatmul: layouts, batches, epilogues and bad descriptors.
#include "operands.cuh"

#include <cublasLt.h>
#include <string.h>

static cublasLtHandle_t handle;
static void *workspace;
enum { M = 16, N = 8, K = 24, WORKSPACE_SIZE = 32 << 20 };

template <class T> struct Problem {
    Array<T> a{1, 0.25}, b{2, 0.25}, c{3}, d{4}, bias{5}, auxiliary{6};
    cublasLtMatmulDesc_t operation;
    cublasLtMatrixLayout_t a_layout, b_layout, c_layout;
    float scalars[2] = {2, -1};
    const float *alpha = scalars;

    explicit Problem(cudaDataType type, bool transposes_a = false) {
        cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
        if (transposes_a) set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
        int rows = transposes_a ? K : M;
        cublasLtMatrixLayoutCreate(&a_layout, type, rows, M + K - rows, K);
        cublasLtMatrixLayoutCreate(&b_layout, type, K, N, K);
        cublasLtMatrixLayoutCreate(&c_layout, type, M, N, M);
    }
    ~Problem() {
        cublasLtMatmulDescDestroy(operation);
        for (auto layout : {a_layout, b_layout, c_layout}) cublasLtMatrixLayoutDestroy(layout);
    }
    template <class Value>
    cublasStatus_t set(cublasLtMatmulDescAttributes_t attribute, Value value) {
        return cublasLtMatmulDescSetAttribute(operation, attribute, &value, sizeof value);
    }
    template <class Value> void lay_out(cublasLtMatrixLayoutAttribute_t attribute, Value value) {
        for (auto layout : {a_layout, b_layout, c_layout})
            cublasLtMatrixLayoutSetAttribute(layout, attribute, &value, sizeof value);
    }
    cublasStatus_t multiply(const cublasLtMatmulAlgo_t *algorithm = nullptr) {
        return cublasLtMatmul(handle, operation, alpha, a, a_layout, b, b_layout, alpha + 1, c,
                              c_layout, d, c_layout, algorithm, workspace, WORKSPACE_SIZE, nullptr);
    }
    void show(const char *name, int digits = 9) {
        cublasLtMatmulPreferenceOpaque_t preference;
        cublasLtMatmulPreferenceInit(&preference);
        uint64_t size = WORKSPACE_SIZE;
        cublasLtMatmulPreferenceSetAttribute(&preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                             &size, sizeof size);
        cublasLtMatmulHeuristicResult_t result;
        int count = 0;
        int status = cublasLtMatmulAlgoGetHeuristic(handle, operation, a_layout, b_layout, c_layout,
                                                    c_layout, &preference, 1, &result, &count);
        printf("%s -> %d %d:", name, status, count ? multiply(&result.algo) : -1);
        d.show(digits);
        bias.show(digits);
        auxiliary.show();
        puts("");
    }
    void with_epilogue(const char *name, cublasLtEpilogue_t epilogue, int digits) {
        set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
        set(CUBLASLT_MATMUL_DESC_BIAS_POINTER,
            strstr(name, "BIAS") || strstr(name, "BGRAD") ? bias.data : nullptr);
        bool is_used = strstr(name, "AUX") || name[0] == 'D';
        set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, is_used ? auxiliary.data : nullptr);
        set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(is_used ? 32 : 0));
        show(name, digits);
    }
};

#define EPILOGUE(name, digits) problem.with_epilogue(#name, CUBLASLT_EPILOGUE_##name, digits)

template <class T> static void products(cudaDataType type) {
    printf("type %d\n", type);
    Problem<T>(type).show("plain");
    {
        Problem<T> problem(type, true);
        problem.show("transposed");
        EPILOGUE(BIAS, 9);
        EPILOGUE(RELU, 9);
        EPILOGUE(RELU_BIAS, 9);
        EPILOGUE(GELU, 3);
        EPILOGUE(GELU_BIAS, 3);
        EPILOGUE(GELU_AUX_BIAS, 3);
        EPILOGUE(DGELU, 2);
        EPILOGUE(DGELU_BGRAD, 2);
    }
    {
        Problem<T> problem(type);
        EPILOGUE(BGRADA, 9);
        problem.set(CUBLASLT_MATMUL_DESC_TRANSB, CUBLAS_OP_T);
        cublasLtMatrixLayoutInit(problem.b_layout, type, N, K, N);
        EPILOGUE(BGRADB, 9);
    }
    {
        // The gradient reads the mask that the forward pass wrote.
        Problem<T> problem(type, true);
        problem.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_AUX);
        problem.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, problem.auxiliary.data);
        problem.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(128));
        STATUS(problem.multiply());
        problem.d.show();
        problem.scalars[0] = 4;
        problem.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DRELU);
        STATUS(problem.multiply());
        problem.d.show();
        puts("");
    }
    Problem<T> problem(type);
    problem.lay_out(CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW);
    problem.show("by rows");
    problem.lay_out(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 2);
    problem.lay_out(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t(256));
    problem.show("batched");
    problem.set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE);
    problem.scalars[0] = 3;
    problem.alpha = on_device(problem.scalars, 2);
    problem.show("device scalars");
}

static void bad_descriptors() {
    Problem<float> problem(CUDA_R_32F);
    STATUS(problem.set(CUBLASLT_MATMUL_DESC_TRANSA, int64_t(0)));
    STATUS(problem.set(cublasLtMatmulDescAttributes_t(999), 0));
    size_t size = 0;
    int64_t ld = 0;
    STATUS(cublasLtMatrixLayoutGetAttribute(problem.a_layout, CUBLASLT_MATRIX_LAYOUT_LD, nullptr, 0,
                                            &size));
    STATUS(cublasLtMatrixLayoutGetAttribute(problem.a_layout, CUBLASLT_MATRIX_LAYOUT_LD, &ld, size,
                                            nullptr));
    STATUS(ld);
    problem.set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
    STATUS(problem.multiply());
    problem.set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_N);
    problem.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
    STATUS(problem.multiply());
    problem.set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_DEFAULT);
    problem.lay_out(CUBLASLT_MATRIX_LAYOUT_LD, int64_t(4));
    STATUS(problem.multiply());
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    STATUS(cublasLtCreate(&handle));
    cudaMalloc(&workspace, WORKSPACE_SIZE);
    products<float>(CUDA_R_32F);
    products<nv_bfloat16>(CUDA_R_16BF);
    bad_descriptors();
    STATUS(cublasLtDestroy(handle));
}
