// flags: -lcublas
// Calls whose results are in host memory when they return.
#include "../runtime/recorded/show.cuh"

#include <cublasXt.h>

static bool is_near(double value, double expected) { return fabs(value - expected) < 1e-6; }

static void rotations() {
    cublasHandle_t handle;
    CHECK(!cublasCreate(&handle));
    float a = 3, b = 4, cosine, sine;
    CHECK(!cublasSrotg(handle, &a, &b, &cosine, &sine));
    CHECK(is_near(a, 5) && is_near(cosine, 0.6) && is_near(sine, 0.8));
    // The rotation keeps the weighted length of (x, y), and puts all of it into x.
    double x_weight = 2, y_weight = 3, x = 4, y = 1, rotation[5];
    CHECK(!cublasDrotmg(handle, &x_weight, &y_weight, &x, &y, rotation));
    CHECK(is_near(x_weight * x * x, 35));
    CHECK(!cublasDestroy(handle));
}

static void product() {
    cublasXtHandle_t handle;
    int device = 0;
    CHECK(!cublasXtCreate(&handle) && !cublasXtDeviceSelect(handle, 1, &device));
    CHECK(cublasXtSetBlockDim(handle, 0) == CUBLAS_STATUS_INVALID_VALUE);
    float a[] = {1, 2, 3, 4}, c[] = {1, 1, 1, 1}, one = 1;
    CHECK(!cublasXtSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a, 2, a, 2, &one, c, 2));
    CHECK(c[0] == 8 && c[1] == 11 && c[2] == 16 && c[3] == 23);
    CHECK(!cublasXtDestroy(handle));
}

int main() {
    rotations();
    product();
}
