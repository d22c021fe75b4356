// flags: -lcublas
// Handles, copies, streams, graphs, pointer modes, mixed types and bad arguments.
#include "operands.cuh"

#include <cublas_v2.h>
#include <unistd.h>

static cublasHandle_t handle;
constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
constexpr auto usual = CUBLAS_GEMM_DEFAULT;
static const float one = 1, two = 2, zero = 0;

static void copies() {
    Array<float> x(1), y(2);
    STATUS(cublasSetVector(9, sizeof(float), y.initial, 2, x, 3));
    STATUS(cublasSetMatrix(3, 4, sizeof(float), y.initial, 5, x + 100, 4));
    STATUS(cublasSetVectorAsync(9, sizeof(float), y.initial, 1, x + 200, 1, nullptr));
    STATUS(cublasGetMatrix(3, 4, sizeof(float), x + 100, 4, y.initial + 50, 3));
    STATUS(cublasGetVector(5, sizeof(float), x, 3, y.initial + 70, 1));
    x.show();
    y.show();
    puts("");
    STATUS(cublasSetVector(9, 0, y.initial, 1, x, 1));
    STATUS(cublasSetVector(9, sizeof(float), y.initial, 0, x, 1));
    STATUS(cublasGetMatrix(-1, 4, sizeof(float), x, 4, y.initial, 3));
    STATUS(cublasGetVector(0, sizeof(float), x, 1, y.initial, 1));
}

static void ordering() {
    Array<float> x(1), y(2);
    cudaStream_t stream, reported;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    STATUS(cublasSetStream(handle, stream));
    STATUS(cublasGetStream(handle, &reported) || reported != stream);

    // The scalar is read at the call, and the vectors when the stream gets there.
    cudaLaunchHostFunc(stream, [](void *) { usleep(20000); }, nullptr);
    cudaMemcpyAsync(x, y + 10, 9 * sizeof(float), cudaMemcpyDeviceToDevice, stream);
    float alpha = 3;
    cublasSaxpy(handle, 9, &alpha, x, 1, y, 1);
    alpha = 5;
    EXACTLY(y, cublasSscal, 9, &alpha, y, 1);

    STATUS(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    STATUS(cublasSdot(handle, 4, x, 1, y, 1, y + 100));
    STATUS(cublasSaxpy(handle, 9, y + 100, x, 1, y, 1));
    STATUS(cudaStreamEndCapture(stream, &graph));
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphDestroy(graph);
    for (int i = 0; i < 2; i++) cudaGraphLaunch(executable, stream);
    EXACTLY(y, cublasSgemm, N, N, 3, 3, 3, y + 100, x, 3, x, 3, x + 20, y, 3);
    cudaGraphExecDestroy(executable);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
    cublasSetStream(handle, nullptr);
}

template <class In, class Out, class Scale>
static void mixed(cudaDataType in, cudaDataType out, cublasComputeType_t compute, double unit = 1) {
    Array<In> a(1, unit), b(2, unit);
    Array<Out> c(3);
    Scale alpha = number<Scale>(2, 1), beta = number<Scale>(-1);
    printf("types %d %d %d\n", in, out, compute);
    EXACTLY(c, cublasGemmEx, T, N, 12, 8, 16, &alpha, a, in, 20, b, in, 16, &beta, c, out, 16,
            compute, usual);
    EXACTLY(c, cublasGemmBatchedEx, T, N, 8, 4, 4, &alpha, (void **)a.list, in, 8, (void **)b.list,
            in, 4, &beta, (void **)c.list, out, 8, 2, compute, usual);
    EXACTLY(c, cublasGemmStridedBatchedEx, N, N, 8, 4, 4, &alpha, a, in, 8, 64, b, in, 4, 32, &beta,
            c, out, 8, 48, 3, compute, usual);
}

static void mixed_types() {
    mixed<half, half, half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
    mixed<half, half, float>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F, 13);
    mixed<half, float, float>(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    mixed<nv_bfloat16, nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F, 13);
    mixed<nv_bfloat16, float, float>(CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    mixed<float, float, float>(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
    mixed<double, double, double>(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
    mixed<cuComplex, cuComplex, cuComplex>(CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F);
    mixed<int8_t, int, int>(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I, 40);
    mixed<float, half, float>(CUDA_R_32F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
    mixed<half, float, double>(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_64F);

    constexpr auto f16 = CUDA_R_16F, f32 = CUDA_R_32F;
    Array<half> a(1), b(2), c(3), tiny(4, 0x1p-23);
    Array<float> d(5);
    half alpha = 2.f, beta = 3.f, result;
    EXACTLY(c, cublasHgemm, N, T, 5, 4, 3, &alpha, a, 8, b, 7, &beta, c, 6);
    EXACTLY(c, cublasHgemmBatched, N, N, 5, 4, 3, &alpha, a.list, 8, b.list, 7, &beta, c.list, 6,
            2);
    EXACTLY(c, cublasHgemmStridedBatched, T, T, 5, 4, 3, &alpha, a, 8, 9, b, 7, 8, &beta, c, 6, 30,
            2);
    EXACTLY(d, cublasSgemmEx, N, N, 5, 4, 3, &two, a, f16, 8, b, f16, 7, &one, d, f32, 6);
    EXACTLY(d, cublasGemmEx, N, N, 5, 4, 3, &two, a, f16, 8, b, f16, 7, &one, d, f32, 6, f32,
            usual);
    EXACTLY(b, cublasAxpyEx, 9, &two, f32, a, f16, -1, b, f16, 2, f32);
    float quarter = 0.25;
    EXACTLY(tiny, cublasScalEx, 99, &quarter, f32, tiny, f16, 1, f32);
    STATUS(cublasDotEx(handle, 30, a, f16, 1, b, f16, 2, &result, f16, f32));
    printf("%g\n", weigh(result));
    STATUS(cublasNrm2Ex(handle, 30, a, f16, 1, &result, f16, f32));
    printf("%g\n", weigh(result));
    STATUS(cublasDotEx(handle, 30, a, f16, 1, d, f32, 1, &result, f16, f32));
}

static void bad_arguments() {
    Array<float> a(1), b(2), c(3);
    float result = 7;
    int info = 7;
    STATUS(cublasSgemm(nullptr, N, N, 4, 4, 4, &one, a, 4, b, 4, &zero, c, 4));
    STATUS(cublasSgemm(handle, cublasOperation_t(7), N, 4, 4, 4, &one, a, 4, b, 4, &zero, c, 4));
    STATUS(cublasSgemm(handle, N, N, -1, 4, 4, &one, a, 4, b, 4, &zero, c, 4));
    STATUS(cublasSgemm(handle, N, N, 4, 4, -1, &one, a, 4, b, 4, &zero, c, 4));
    STATUS(cublasSgemm(handle, N, N, 4, 4, 4, &one, a, 3, b, 4, &zero, c, 4));
    STATUS(cublasSgemm(handle, N, T, 4, 5, 4, &one, a, 4, b, 4, &zero, c, 4));
    STATUS(cublasSgemm(handle, N, N, 4, 4, 4, &one, a, 4, b, 4, &zero, c, 3));
    STATUS(cublasSgemm(handle, N, N, 4, 4, 4, nullptr, a, 4, b, 4, &zero, c, 4));
    STATUS(cublasSgemm(handle, N, N, 0, 4, 4, &one, nullptr, 1, b, 4, &zero, nullptr, 1));
    STATUS(cublasSgemm(handle, N, N, 0, 4, 4, &one, a, 0, b, 4, &zero, c, 0));
    STATUS(cublasSgemmStridedBatched(handle, N, N, 4, 4, 4, &one, a, 4, 0, b, 4, 0, &zero, c, 4, 16,
                                     -1));
    STATUS(cublasSgemmStridedBatched(handle, N, N, 4, 4, 4, &one, a, 4, 0, b, 4, 0, &zero, c, 4, 16,
                                     0));
    STATUS(cublasSgemv(handle, T, 5, 4, &one, a, 4, b, 1, &zero, c, 1));
    STATUS(cublasSgbmv(handle, N, 4, 4, 2, 2, &one, a, 4, b, 1, &zero, c, 1));
    STATUS(cublasSger(handle, 4, 4, &one, a, 1, b, 0, c, 4));
    STATUS(cublasSsymv(handle, cublasFillMode_t(7), 4, &one, a, 4, b, 1, &zero, c, 1));
    STATUS(cublasSspr(handle, lower, -1, &one, a, 1, c));
    STATUS(cublasSsyrk(handle, lower, T, 4, 5, &one, a, 4, &zero, c, 4));
    STATUS(
        cublasStrsm(handle, CUBLAS_SIDE_RIGHT, lower, N, CUBLAS_DIAG_UNIT, 4, 5, &one, a, 4, b, 4));
    STATUS(cublasSgeam(handle, T, N, 4, 4, &one, c, 4, &one, b, 4, c, 4));
    STATUS(cublasSgeam(handle, N, N, 4, 4, &one, a, 3, &one, b, 4, c, 4));
    STATUS(cublasSdgmm(handle, CUBLAS_SIDE_LEFT, 4, 4, a, 3, b, 1, c, 4));
    STATUS(cublasSaxpy(handle, -1, &one, a, 1, b, 1));
    STATUS(cublasSdot(handle, -1, a, 1, b, 1, &result));
    STATUS(result);
    STATUS(cublasSgetrsBatched(handle, N, 4, 1, a.list, 3, nullptr, b.list, 4, &info, 2));
    STATUS(info);
    STATUS(cublasSetPointerMode(handle, cublasPointerMode_t(7)));
    STATUS(cublasSetMathMode(handle, cublasMath_t(99)));
    STATUS(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
    STATUS(cublasGetMathMode(handle, nullptr));
    STATUS(cublasSetWorkspace(handle, a + 1, 1024));
    STATUS(cublasSetStream(nullptr, nullptr));
    STATUS(cublasDestroy(nullptr));
    STATUS(cudaDeviceSynchronize());
    for (int status : {0, 1, 7, 15}) puts(cublasGetStatusName(cublasStatus_t(status)));
}

int main() {
    STATUS(cublasCreate(&handle));
    copies();
    ordering();
    mixed_types();
    bad_arguments();
    STATUS(cublasDestroy(handle));
}
